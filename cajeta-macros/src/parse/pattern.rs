//! Patterns, and the variables that they bring into scope.

use proc_macro2::{Ident, Span};
use syn::spanned::Spanned;

use super::ast::{Expr, ExprKind, LocalId, Pattern, PatternKind, Selector, Shape};
use super::path::names_a_type_or_constant;
use super::{Dialect, Name, Parser, name_of};
use crate::diagnostic::with_help;

/// Only in a pattern that may fail can a bare name mean a constant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Refutable {
    Yes,
    No,
}

struct Context {
    refutable: Refutable,
    /// The pattern's own variables start here; alternatives share them.
    first_name: usize,
}

pub(super) fn member_name(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(name) => name_of(name),
        syn::Member::Unnamed(index) => index.index.to_string(),
    }
}

/// Which macro expansion a token comes from. Stable Rust shows that only in a span's debug form.
fn hygiene(span: Span) -> Option<String> {
    Some(format!("{span:?}").strip_prefix('#')?.split(' ').next()?.to_owned())
}

impl Parser<'_> {
    pub(super) fn pattern(&mut self, pattern: &syn::Pat, refutable: Refutable) -> Pattern {
        self.subpattern(pattern, &Context { refutable, first_name: self.names.len() })
    }

    pub(super) fn binding(&mut self, local: LocalId, span: Span) -> Pattern {
        Pattern { id: self.node(span), kind: PatternKind::Bind { local, by_reference: None, inner: None } }
    }

    fn subpattern(&mut self, pattern: &syn::Pat, context: &Context) -> Pattern {
        let (span, kind) = match pattern {
            syn::Pat::Paren(paren) => return self.subpattern(&paren.pat, context),
            syn::Pat::Wild(wild) => (wild.underscore_token.span, PatternKind::Wild),
            syn::Pat::Ident(name) => (name.ident.span(), self.name_pattern(name, context)),
            syn::Pat::Lit(literal) => (literal.lit.span(), PatternKind::Value(self.literal(&literal.lit))),
            syn::Pat::Path(path) => {
                (path.span(), PatternKind::Value(self.constant(path.qself.as_ref(), &path.path)))
            }
            syn::Pat::Range(range) => {
                let start = range.start.as_ref().map(|start| self.expr(start));
                let end = range.end.as_ref().map(|end| self.expr(end));
                let inclusive = matches!(range.limits, syn::RangeLimits::Closed(_));
                (range.limits.span(), PatternKind::Range { start, end, inclusive })
            }
            syn::Pat::Reference(reference) => (
                reference.and_token.span,
                PatternKind::Deref(Box::new(self.subpattern(&reference.pat, context))),
            ),
            syn::Pat::Or(or) => (
                or.span(),
                PatternKind::Or(or.cases.iter().map(|case| self.subpattern(case, context)).collect()),
            ),
            syn::Pat::Tuple(tuple) => (
                tuple.paren_token.span.join(),
                self.sequence(Shape::Tuple, tuple.elems.iter().collect(), context),
            ),
            syn::Pat::Slice(slice) => (
                slice.bracket_token.span.join(),
                self.sequence(Shape::Array, slice.elems.iter().collect(), context),
            ),
            syn::Pat::TupleStruct(tuple) => {
                let shape = Shape::Named(self.path(tuple.qself.as_ref(), &tuple.path));
                (tuple.path.span(), self.sequence(shape, tuple.elems.iter().collect(), context))
            }
            syn::Pat::Struct(record) => {
                let shape = Shape::Named(self.path(record.qself.as_ref(), &record.path));
                let fields = record.fields.iter();
                let parts = fields
                    .map(|f| (Selector::Name(member_name(&f.member)), self.subpattern(&f.pat, context)));
                (record.path.span(), PatternKind::Parts { shape, parts: parts.collect(), open: true })
            }
            _ => {
                self.unsupported(
                    pattern.span(),
                    "this kind of pattern",
                    "bind the whole value and take it apart",
                );
                (pattern.span(), PatternKind::Invalid)
            }
        };
        Pattern { id: self.node(span), kind }
    }

    fn constant(&mut self, qself: Option<&syn::QSelf>, path: &syn::Path) -> Expr {
        let path = self.path(qself, path);
        self.make(self.source.span(path.id), ExprKind::Path(path))
    }

    fn sequence(&mut self, shape: Shape, written: Vec<&syn::Pat>, context: &Context) -> PatternKind {
        let rest = written.iter().position(|part| matches!(part, syn::Pat::Rest(_)));
        let mut parts = Vec::new();
        for (at, part) in written.iter().enumerate().filter(|(at, _)| Some(*at) != rest) {
            let after_rest = rest.is_some_and(|rest| at > rest);
            let selector =
                if after_rest { Selector::FromEnd(written.len() - at) } else { Selector::FromStart(at) };
            parts.push((selector, self.subpattern(part, context)));
        }
        PatternKind::Parts { shape, parts, open: rest.is_some() }
    }

    fn name_pattern(&mut self, pattern: &syn::PatIdent, context: &Context) -> PatternKind {
        let name = name_of(&pattern.ident);
        let bare = pattern.by_ref.is_none() && pattern.mutability.is_none() && pattern.subpat.is_none();
        if bare && context.refutable == Refutable::Yes {
            if names_a_type_or_constant(&name) {
                return PatternKind::Value(self.constant(None, &pattern.ident.clone().into()));
            }
            self.source.assumed_variables.push(pattern.ident.clone());
        }
        let by_reference = pattern.by_ref.map(|_| pattern.mutability.is_some());
        let earlier = self.names[context.first_name..].iter().find(|(known, _)| *known == name);
        let local = match earlier {
            Some((_, Name::Local(local))) => *local,
            _ => self.declare(&pattern.ident, pattern.mutability.is_some() && by_reference.is_none()),
        };
        let inner = pattern.subpat.as_ref().map(|(_, inner)| Box::new(self.subpattern(inner, context)));
        PatternKind::Bind { local, by_reference, inner }
    }

    pub(super) fn declare(&mut self, ident: &Ident, mutable: bool) -> LocalId {
        let name = name_of(ident);
        if let Some(Name::Local(shadowed)) = self.lookup(&name).filter(|_| self.dialect == Dialect::User)
            && hygiene(self.body.spans[shadowed.0]) != hygiene(ident.span())
        {
            let problem = format!(
                "a macro and its caller each declare `{name}`, and device code cannot keep them apart"
            );
            self.error(ident.span(), with_help(problem, "rename one of them"));
        }
        let local = self.new_local(name.clone(), mutable, ident.span());
        self.names.push((name, Name::Local(local)));
        local
    }
}
