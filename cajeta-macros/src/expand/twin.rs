//! The twin of a function, which the CPU device runs: the user's own tokens, with resources seen as device
//! code sees them and with `.await` wherever a thread waits.

use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};

use super::loans::Loans;
use super::racy::{Access, Accesses};
use super::{Krate, Unit};
use crate::check::{self, Instance, Typed};
use crate::link::{FunctionRef, ItemRef, Target};
use crate::parse::ast::NodeId;
use crate::parse::{self, name_of};

/// Wraps the types of textures, images and samplers in `OnDevice`.
pub struct ResourceTypes<'a> {
    pub resolve: &'a dyn Fn(&[String]) -> Option<Target>,
    pub krate: &'a Krate,
}

impl VisitMut for ResourceTypes<'_> {
    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        let syn::Type::Path(path) = ty else { return visit_mut::visit_type_mut(self, ty) };
        let segments: Vec<_> = path.path.segments.iter().map(|segment| name_of(&segment.ident)).collect();
        match (self.resolve)(&segments) {
            Some(Target::Item(item)) if check::names_resource(&item) => {
                let krate = &self.krate.path;
                *ty = syn::Type::Verbatim(quote!(#krate::OnDevice<#path>));
            }
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}

pub struct Twin<'a> {
    pub(super) unit: &'a mut Unit,
    pub(super) function: FunctionRef,
    pub(super) typed: Rc<Typed>,
    pub(super) is_kernel: bool,
    pub(super) racy: Option<Accesses>,
    pub(super) loans: Loans,
    /// An element of a `Racy` has been lent out, and goes back when its statement ends.
    updates: bool,
}

/// The parentheses are the user's, so that a panic is placed there. The `*` is ours, so that no lint sees it.
pub fn dereferenced(span: Span, pointer: &TokenStream) -> TokenStream {
    let star = quote_spanned!(Span::call_site().located_at(span)=> *);
    quote_spanned!(span=> (#star #pointer))
}

impl<'a> Twin<'a> {
    pub fn of(unit: &'a mut Unit, signature: &syn::Signature) -> Option<Self> {
        let (linked, id) = (&unit.root.linked, unit.source.node_of(signature)?);
        let function = FunctionRef::function(
            linked,
            linked.unit.functions.iter().position(|function| function.id == id)?,
        );
        let typed = check::instance(&Instance::alone(function.clone()));
        Some(Self {
            unit,
            function,
            typed,
            is_kernel: false,
            racy: None,
            loans: Loans::default(),
            updates: false,
        })
    }

    pub fn of_kernel(self, racy: Option<Accesses>) -> Self {
        Self { is_kernel: true, racy, ..self }
    }

    pub fn rewrite(mut self, signature: &mut syn::Signature, body: &mut syn::Block) {
        let krate = self.unit.krate.path.clone();
        if self.unit.keeps_bodies() {
            let waits = check::waits(&self.function);
            let loans = if waits { self.lend_parameters(signature) } else { TokenStream::new() };
            self.visit_block_mut(body);
            // With glam's traits in scope, a user's trait cannot silently take the place of one.
            let start = quote! {
                #![allow(unused_parens)]
                #[allow(unused_imports, clippy::wildcard_imports)]
                use #krate::__private::traits::*;
                #loans
            };
            body.stmts.insert(0, syn::Stmt::Item(syn::Item::Verbatim(start)));
            signature.asyncness = waits.then(Default::default);
        } else {
            body.stmts = vec![syn::Stmt::Expr(syn::Expr::Verbatim(quote!(::core::unreachable!())), None)];
            signature.inputs.iter_mut().for_each(|input| {
                if let syn::FnArg::Typed(input) = input {
                    *input.pat = syn::Pat::Verbatim(quote!(_));
                }
            });
        }

        let linked = &self.unit.root.linked;
        let resolve = |segments: &[String]| {
            let own = linked.unit.items.iter().position(|item| segments == [item.name.as_str()]);
            let named = || linked.unit.references.iter().position(|reference| reference.segments == segments);
            own.map(|index| Target::Item(ItemRef::item(linked, index)))
                .or_else(|| Some(linked.targets[named()?].clone()))
        };
        let mut resources = ResourceTypes { resolve: &resolve, krate: &self.unit.krate };
        resources.visit_signature_mut(signature);
        resources.visit_block_mut(body);

        for (input, parameter) in signature.inputs.iter_mut().zip(&self.function.parameters) {
            if let (syn::FnArg::Typed(input), Some(local), Some(racy)) =
                (input, parameter.pattern.variable(), &self.racy)
                && racy.slices.contains(&local)
                && let syn::Type::Reference(slice) = super::kernel::unwrapped(&input.ty)
            {
                let slice = &slice.elem;
                *input.ty = syn::Type::Verbatim(
                    quote!(#krate::__private::Racy<'_, #krate::__private::ElementOf<#slice>>),
                );
            }
        }
    }

    fn access(&self, expr: &syn::Expr) -> Option<Access> {
        self.racy.as_ref()?.elements.get(&self.unit.source.node_of(expr)?).copied()
    }

    fn assignment(&mut self, assign: &mut syn::ExprAssign) -> Option<TokenStream> {
        let mut place = &mut *assign.left;
        while let syn::Expr::Paren(syn::ExprParen { expr, .. })
        | syn::Expr::Group(syn::ExprGroup { expr, .. }) = place
        {
            place = expr;
        }
        let (Some(Access::Store), syn::Expr::Index(element)) = (self.access(place), place) else {
            return None;
        };
        self.visit_expr_mut(&mut assign.right);
        self.visit_expr_mut(&mut element.index);
        let (slice, index, value) = (&element.expr, &element.index, &assign.right);
        Some(quote_spanned!(slice.span()=> #slice.store(#value, #index)))
    }

    fn index(&mut self, id: NodeId, element: &syn::ExprIndex) -> Option<TokenStream> {
        let (base, index, span) = (&element.expr, &element.index, element.expr.span());
        match self.racy.as_ref().and_then(|racy| racy.elements.get(&id)) {
            Some(Access::Load) => Some(quote_spanned!(span=> #base.load(#index))),
            Some(_) => {
                self.updates = true;
                Some(dereferenced(span, &quote_spanned!(span=> #base.at(#index))))
            }
            None => self.typed.callee(id).map(|_| quote_spanned!(span=> #base.at(#index))),
        }
    }
}

impl VisitMut for Twin<'_> {
    /// Constants inside the body are other functions.
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let outer = self.loans.mark();
        for statement in &mut block.stmts {
            visit_mut::visit_stmt_mut(self, statement);
            if let syn::Stmt::Local(local) = statement
                && let Some(declaration) = self.shared_variable(local)
            {
                *statement = syn::Stmt::Item(syn::Item::Verbatim(declaration));
            }
        }
        self.loans.end_scope(outer);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        visit_mut::visit_field_value_mut(self, field);
        if !matches!(field.expr, syn::Expr::Path(_)) {
            field.colon_token.get_or_insert_default();
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        // A node is known by its address, so it is looked up before anything in it moves.
        let Some(id) = self.unit.source.node_of(expr).filter(|id| self.function.holds(*id)) else {
            return visit_mut::visit_expr_mut(self, expr);
        };
        if let syn::Expr::Assign(assign) = expr
            && let Some(store) = self.assignment(assign)
        {
            *expr = syn::Expr::Verbatim(store);
            return;
        }
        let outer_updates = std::mem::take(&mut self.updates);
        visit_mut::visit_expr_mut(self, expr);
        let rewritten = match &*expr {
            syn::Expr::Index(element) => self.index(id, element),
            syn::Expr::Path(_) => self.variable(id),
            syn::Expr::Assign(_) | syn::Expr::Binary(_) if std::mem::take(&mut self.updates) => {
                Some(quote!({ #expr; }))
            }
            syn::Expr::Call(_) | syn::Expr::MethodCall(_) => self
                .typed
                .callee(id)
                .is_some_and(|callee| check::waits(&callee.function))
                .then(|| self.awaited(self.unit.source.span(id), expr.to_token_stream())),
            _ => None,
        };
        self.updates |= outer_updates;
        if let Some(tokens) = rewritten {
            *expr = syn::Expr::Verbatim(tokens);
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let source = &mut self.unit.source;
        let Some(mut arguments) = source.node_of(call).and_then(|id| source.macro_arguments.remove(&id))
        else {
            return;
        };
        arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        let name = parse::last_name(&call.path);
        call.tokens = match (name.as_str(), &arguments[..]) {
            ("matches", [value, guard @ ..]) => {
                let Ok((_, pattern)) = parse::matches_arguments.parse2(call.tokens.clone()) else { return };
                quote!(#value, #pattern #(if #guard)*)
            }
            // The message would show the rewritten condition.
            ("assert" | "debug_assert", [condition]) => {
                let message = parse::assertion_format(call);
                quote!(#condition, #message)
            }
            _ => quote!(#(#arguments),*),
        };
    }
}
