//! Shows errors, each once and none because of another.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::Unit;
use crate::link::Target;

/// An error on the attribute, and the item as it was.
pub fn misplaced(item: &syn::Item, message: &str) -> TokenStream {
    let span = if let syn::Item::Impl(block) = item { block.impl_token.span } else { Span::call_site() };
    let mut tokens = syn::Error::new(span, message).into_compile_error();
    item.to_tokens(&mut tokens);
    tokens
}

impl Unit {
    /// Whether rustc is to see the bodies. It would repeat our own errors in the words of generated code.
    pub(super) fn keeps_bodies(&self) -> bool {
        self.errors.iter().all(|error| error.left_to_rustc)
            && !self.root.linked.targets.iter().any(|target| matches!(target, Target::Broken))
    }

    pub(super) fn error_tokens(&self) -> TokenStream {
        let mut own: Vec<_> = self.errors.iter().filter(|error| !error.left_to_rustc).collect();
        own.sort_by_key(|error| (self.root.linked.position(error.node), &error.message));
        own.dedup_by_key(|error| (self.root.linked.position(error.node), &error.message));
        match self.errors.first() {
            Some(first) if own.is_empty() => deferred(self.source.span(first.node), &first.message),
            _ => own
                .iter()
                .map(|error| {
                    syn::Error::new(self.source.span(error.node), &error.message).into_compile_error()
                })
                .collect(),
        }
    }
}

/// An error that is raised only as code is generated, which rustc does not get to if it has its own.
fn deferred(span: Span, message: &str) -> TokenStream {
    let panic = quote_spanned!(span=> ::core::panic!("{}", #message));
    quote! {
        const _: () = {
            fn refused<const LATE: bool>() {
                const { if LATE { #panic } }
            }
            #[used]
            static REFUSED: fn() = refused::<true>;
        };
    }
}

/// A warning, by the one means that stable Rust has.
pub fn warning(span: Span, message: &str) -> TokenStream {
    let name = quote_spanned!(span=> explain);
    quote! {
        const _: () = {
            #[deprecated = #message]
            const fn explain() {}
            #name();
        };
    }
}
