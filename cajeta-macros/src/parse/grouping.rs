//! Makes the invisible groups of `macro_rules!` fragments visible.
//!
//! `n * $e` means `n * (1 + 2)` where `$e` is `1 + 2`, but rustc forgets that for tokens that have been
//! through a procedural macro, and text has no way to say it.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};

pub struct Parenthesise;

impl VisitMut for Parenthesise {
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    /// A range pattern takes no parentheses.
    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        if !matches!(pattern, syn::Pat::Range(_)) {
            visit_mut::visit_pat_mut(self, pattern);
        }
    }

    fn visit_token_stream_mut(&mut self, tokens: &mut TokenStream) {
        let regrouped = std::mem::take(tokens).into_iter().map(|token| {
            let TokenTree::Group(group) = token else { return token.into() };
            let mut inner = group.stream();
            self.visit_token_stream_mut(&mut inner);
            if group.delimiter() == Delimiter::None
                && syn::parse2(inner.clone()).is_ok_and(|expr| needs_parentheses(&expr))
            {
                return quote!((#inner));
            }
            let mut regrouped = Group::new(group.delimiter(), inner);
            regrouped.set_span(group.span());
            regrouped.into_token_stream()
        });
        *tokens = regrouped.collect();
    }

    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let syn::Expr::Group(group) = expr
            && needs_parentheses(&group.expr)
        {
            let paren_token = syn::token::Paren(Span::call_site().located_at(group.group_token.span));
            let inner = Box::new(std::mem::replace(&mut *group.expr, syn::Expr::PLACEHOLDER));
            *expr = syn::Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token, expr: inner });
        }
    }
}

fn needs_parentheses(expr: &syn::Expr) -> bool {
    use syn::Expr as E;
    !matches!(
        expr,
        E::Path(_)
            | E::Call(_)
            | E::MethodCall(_)
            | E::Field(_)
            | E::Index(_)
            | E::Group(_)
            | E::Paren(_)
            | E::Array(_)
    ) && !matches!(expr, E::Lit(literal) if !literal.to_token_stream().to_string().starts_with('-'))
}
