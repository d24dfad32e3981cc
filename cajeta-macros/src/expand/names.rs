//! Has rustc confirm what the compiler has assumed about names and layouts.

use std::collections::{BTreeMap, HashSet};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Unit;
use crate::check::{self, Ty};
use crate::link::{FunctionRef, ItemRef, Target, gather};
use crate::parse::Primitive;
use crate::parse::ast::{ItemKind, Role};

impl Unit {
    pub(super) fn name_assertions(&self) -> TokenStream {
        let linked = &self.root.linked;
        let references = linked.targets.iter().zip(&linked.unit.references).zip(&self.source.references);
        let assertions = references.filter_map(|((target, reference), path)| {
            let span = self.source.span(reference.node);
            match target {
                // `std::f32` is a module.
                Target::Primitive(primitive)
                    if reference.segments.len() == 1 || *primitive == Primitive::F16 =>
                {
                    Some(self.same_type(span, path, primitive.name(), &quote!()))
                }
                Target::Item(item) if item.unit.is_library() => {
                    Some(self.same_item(span, path, item, &reference.segments))
                }
                _ => None,
            }
        });
        let unhidden = self.unhidden_items();
        // A constant of this name would make the pattern an error.
        let variables = &self.source.assumed_variables;
        quote! {
            #[allow(warnings, unused, clippy::all, clippy::pedantic, clippy::nursery)]
            const _: () = {
                #(#assertions)*
                #unhidden
                #(let #variables @ _ = ();)*
            };
        }
    }

    /// A plain item can hide a device item, from a glob or an outer scope, and leave its macro in sight. Then the
    /// hidden item's witness is in sight too, and is ambiguous with the one made here.
    fn unhidden_items(&self) -> TokenStream {
        let mut modules = BTreeMap::<_, (TokenStream, TokenStream, TokenStream)>::new();
        let mut seen = HashSet::new();
        for (target, path) in self.root.linked.targets.iter().zip(&self.source.references) {
            let (Target::Item(item), Some(last)) = (target, path.segments.last()) else { continue };
            let (root, steps) = (path.leading_colon, path.segments.iter().take(path.segments.len() - 1));
            let module = if path.segments.len() == 1 { quote!(self::) } else { quote!(#root #(#steps::)*) };
            let (name, path) = (witness(item, last.ident.span()), gather::importable(path));
            if item.unit.is_library() || !seen.insert((module.to_string(), name.to_string())) {
                continue;
            }
            let (_, ours, uses) = modules.entry(module.to_string()).or_insert((module, quote!(), quote!()));
            ours.extend(quote!(use #path as #name;));
            uses.extend(quote!(use #name as _;));
        }
        modules.into_values().map(|(module, ours, uses)| quote!({ #ours { use #module *; #uses } })).collect()
    }

    fn same_type(&self, span: Span, path: &syn::Path, name: &str, arguments: &TokenStream) -> TokenStream {
        let (krate, name) = (&self.krate.path, format_ident!("{name}"));
        let written = quote_spanned!(span=> #path #arguments);
        quote!(#krate::__private::same_type::<#written, #krate::__private::names::#name #arguments>();)
    }

    fn same_item(&self, span: Span, path: &syn::Path, item: &ItemRef, segments: &[String]) -> TokenStream {
        let (krate, name) = (&self.krate.path, format_ident!("{}", item.name));
        let original = quote!(#krate::__private::names::#name);
        let argument = match item.name.as_str() {
            "Image2D" | "Image3D" => quote!(#krate::formats::R32Float),
            _ => quote!(::core::primitive::u32),
        };
        let arguments = vec![argument; item.generics.len()];
        let arguments = if arguments.is_empty() { quote!() } else { quote!(::<#(#arguments),*>) };
        let same_value = |written: TokenStream, original| {
            let written = quote_spanned!(span=> &#written);
            quote!(#krate::__private::same_value(&#original, #written);)
        };
        let ItemKind::Function(index) = item.kind else {
            return match item.name.as_str() {
                "Default" => same_value(quote!(<() as #path>::default), quote!(<() as #original>::default)),
                _ => self.same_type(span, path, &item.name, &arguments),
            };
        };
        if FunctionRef::function(&item.unit, index).role != Role::Constant || item.name == "None" {
            return same_value(quote!(#path #arguments), quote!(#original #arguments));
        }
        let message = format!(
            "device code takes `{name}` for std's, and this is another: rename it, or write `std::f64::consts::{name}` in full"
        );
        let original = if segments.iter().any(|segment| segment == "f64") {
            quote!(::core::f64::consts::#name)
        } else {
            original
        };
        let number = if item.generics.is_empty() {
            quote!(::core::primitive::u8)
        } else {
            quote!(::core::primitive::f64)
        };
        let same_size = quote!(::core::mem::size_of_val(&#path) == ::core::mem::size_of_val(&#original));
        quote_spanned!(span=> ::core::assert!(#same_size && #path as #number == #original as #number, #message);)
    }
}

/// A second name for a device item, which nothing hides. If rustc shows it, it is the message.
pub fn witness(item: &ItemRef, span: Span) -> Ident {
    format_ident!(
        "{}_is_hidden_by_an_item_that_is_not_device_code_{:x}",
        item.name,
        item.unit.id as u32,
        span = span
    )
}

/// glam's features can change the alignment of its types.
pub fn layout_assertion(written: &syn::Type, element: &Ty) -> Option<TokenStream> {
    let layout = check::layout(element).ok().filter(|_| element.scalar().is_none())?;
    let size = layout.size as usize;
    let message = format!(
        "device code takes a `{element}` to have {size} bytes: turn off glam's `scalar-math` and `cuda` features"
    );
    Some(quote!(
        const _: () = ::core::assert!(::core::mem::size_of::<#written>() == #size, #message);
    ))
}
