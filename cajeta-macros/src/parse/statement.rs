//! Blocks and the statements in them.

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::ast::{Declaration, Expr, ExprKind, Pattern, PatternKind, Selector, Shape, Statement};
use super::pattern::Refutable;
use super::{GLOB, Name, Parser, name_of};
use crate::diagnostic::with_help;

pub fn is_shared(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("shared")
}

impl Parser<'_> {
    pub(super) fn block(&mut self, block: &syn::Block) -> Expr {
        self.scoped(|parser| {
            parser.inner_items(block);
            let (mut statements, mut tail) = (Vec::new(), None);
            for (at, statement) in block.stmts.iter().enumerate() {
                let (expr, terminated) = match statement {
                    syn::Stmt::Item(_) => continue,
                    syn::Stmt::Local(local) => {
                        statements.push(Statement::Let(Box::new(parser.declaration(local))));
                        continue;
                    }
                    syn::Stmt::Expr(expr, semicolon) => (parser.expr(expr), semicolon.is_some()),
                    syn::Stmt::Macro(call) => (parser.macro_call(&call.mac), call.semi_token.is_some()),
                };
                if terminated || at + 1 < block.stmts.len() {
                    statements.push(Statement::Expr(expr));
                } else {
                    tail = Some(Box::new(expr));
                }
            }
            parser.make(block.brace_token.span.open(), ExprKind::Block { statements, tail })
        })
    }

    /// Items are in scope throughout their block, so they are declared before anything is parsed.
    fn inner_items(&mut self, block: &syn::Block) {
        let mut constants = Vec::new();
        for statement in &block.stmts {
            match statement {
                syn::Stmt::Item(syn::Item::Const(item)) => {
                    constants.push((self.declare_item(&item.ident, false), item))
                }
                syn::Stmt::Item(syn::Item::Use(item)) => {
                    let start = syn::Path { leading_colon: item.leading_colon, segments: Default::default() };
                    self.import(start, &item.tree);
                }
                syn::Stmt::Item(item) => {
                    self.unsupported(
                        item.span(),
                        "items inside a body, other than `const` and `use`",
                        "move it out and mark it `#[device]`",
                    );
                    if let syn::Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
                    | syn::Item::Struct(syn::ItemStruct { ident, .. }) = item
                    {
                        self.declare_item(ident, false);
                    }
                }
                _ => {}
            }
        }
        for (index, item) in constants {
            let outer = (std::mem::take(&mut self.generics), self.owner.take());
            self.define_constant(index, item);
            (self.generics, self.owner) = outer;
        }
    }

    fn import(&mut self, mut path: syn::Path, tree: &syn::UseTree) {
        let (last, rename) = match tree {
            syn::UseTree::Path(step) => {
                path.segments.push(step.ident.clone().into());
                return self.import(path, &step.tree);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(path.clone(), tree));
            }
            syn::UseTree::Glob(glob) => {
                self.names.push((GLOB.to_owned(), Name::Import(path)));
                return self.unsupported(
                    glob.span(),
                    "a glob import inside a body",
                    "import each item by name",
                );
            }
            syn::UseTree::Name(name) => (&name.ident, None),
            syn::UseTree::Rename(rename) => (&rename.ident, Some(&rename.rename)),
        };
        if last != "self" {
            path.segments.push(last.clone().into());
        }
        if let Some(name) = rename.or(path.segments.last().map(|last| &last.ident)) {
            self.names.push((name_of(name), Name::Import(path.clone())));
        }
    }

    fn declaration(&mut self, local: &syn::Local) -> Declaration {
        let (pattern, ty) = match &local.pat {
            syn::Pat::Type(typed) => (&*typed.pat, Some(self.ty(&typed.ty))),
            pattern => (pattern, None),
        };
        let value = local.init.as_ref().map(|init| self.expr(&init.expr));
        let otherwise =
            local.init.as_ref().and_then(|init| init.diverge.as_ref()).map(|(_, block)| self.expr(block));
        let pattern = self.pattern(pattern, if otherwise.is_some() { Refutable::Yes } else { Refutable::No });
        let span = self.source.span(pattern.id);
        let mut shared = local.attrs.iter().any(is_shared);
        if shared && (pattern.variable().is_none() || value.is_none() || otherwise.is_some()) {
            let help = "write `#[shared] let mut tile = [0.0f32; 256];`";
            self.error(span, with_help("a shared variable has one name and a starting value", help));
            shared = false;
        }
        let id = self.node(span);
        self.remember(local, id);
        self.source.variables.extend(pattern.variable().filter(|_| shared).map(|variable| (id, variable)));
        Declaration { id, shared, pattern, ty, value, otherwise }
    }

    pub(super) fn synthetic_let(&mut self, pattern: Pattern, value: Expr) -> Statement {
        let id = self.node(self.source.span(pattern.id));
        Statement::Let(Box::new(Declaration {
            id,
            shared: false,
            pattern,
            ty: None,
            value: Some(value),
            otherwise: None,
        }))
    }

    /// `(a, b) = value` as `{ let (x, y) = value; a = x; b = y; }`.
    pub(super) fn destructuring_assignment(
        &mut self,
        target: &syn::Expr,
        value: Expr,
        span: Span,
    ) -> ExprKind {
        let mut statements = Vec::new();
        let pattern = self.assignee(target, span, &mut statements);
        statements.insert(0, self.synthetic_let(pattern, value));
        ExprKind::Block { statements, tail: None }
    }

    fn assignee(&mut self, target: &syn::Expr, span: Span, assignments: &mut Vec<Statement>) -> Pattern {
        let (shape, parts) = match target {
            syn::Expr::Tuple(tuple) => (Shape::Tuple, &tuple.elems),
            syn::Expr::Array(array) => (Shape::Array, &array.elems),
            syn::Expr::Infer(_) => return Pattern { id: self.node(span), kind: PatternKind::Wild },
            place => {
                let local = self.new_local("part".to_owned(), false, span);
                let (place, value) =
                    (Box::new(self.expr(place)), Box::new(self.make(span, ExprKind::Local(local))));
                assignments.push(Statement::Expr(
                    self.make(span, ExprKind::Assign { operator: None, place, value }),
                ));
                return self.binding(local, span);
            }
        };
        let parts = parts.iter().enumerate();
        let parts = parts
            .map(|(at, part)| (Selector::FromStart(at), self.assignee(part, span, assignments)))
            .collect();
        Pattern { id: self.node(span), kind: PatternKind::Parts { shape, parts, open: false } }
    }
}
