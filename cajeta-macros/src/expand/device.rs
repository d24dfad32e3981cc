//! What `#[device]` items expand to.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;

use super::twin::{ResourceTypes, Twin};
use super::{Krate, Unit, names};
use crate::link::{ItemRef, bundle, gather, library};
use crate::parse;

/// The types and constants, which need not wait for what they name.
pub fn device_types(items: &[syn::Item], krate: &Krate) -> TokenStream {
    let mut output = TokenStream::new();
    for item in items {
        match item {
            syn::Item::Struct(record) => {
                let mut record = record.clone();
                let resolve = |segments: &[String]| library::builtin(segments, &krate.name);
                ResourceTypes { resolve: &resolve, krate }.visit_fields_mut(&mut record.fields);
                output.extend([
                    record.to_token_stream(),
                    struct_traits(&record, &krate.path),
                    without_drop(&record.ident, &record.generics),
                ]);
            }
            syn::Item::Enum(choice) => output.extend([
                choice.to_token_stream(),
                enum_traits(choice, &krate.path),
                without_drop(&choice.ident, &choice.generics),
            ]),
            syn::Item::Const(_) | syn::Item::Type(_) => item.to_tokens(&mut output),
            _ => {}
        }
    }
    output
}

/// A GPU runs no destructor. If the type has one, these `impl`s conflict, and the trait's name is the message.
fn without_drop(name: &syn::Ident, generics: &syn::Generics) -> TokenStream {
    let (parameters, arguments, clause) = generics.split_for_impl();
    let message = syn::Ident::new("DeviceTypesCannotImplementDrop", name.span());
    quote! {
        #[allow(dead_code, drop_bounds)]
        const _: () = {
            trait #message {}
            impl<T: ::core::ops::Drop> #message for T {}
            impl #parameters #message for #name #arguments #clause {}
        };
    }
}

/// The functions, and the macros by which other items find all of them.
pub fn device_unit(items: &mut [syn::Item], mut unit: Unit) -> TokenStream {
    let mut output = TokenStream::new();
    for item in items.iter_mut() {
        match item {
            syn::Item::Fn(f) => twin(&mut unit, &mut f.attrs, &mut f.sig, &mut f.block),
            syn::Item::Impl(block) => {
                for member in &mut block.items {
                    if let syn::ImplItem::Fn(f) = member {
                        twin(&mut unit, &mut f.attrs, &mut f.sig, &mut f.block);
                    }
                }
            }
            _ => continue,
        }
        item.to_tokens(&mut output);
    }
    let bundles = unit.errors.first().map_or_else(|| Ok(unit.root.bundles()), Err);
    for (index, (name, visibility)) in items.iter().filter_map(parse::item_name).enumerate() {
        let answer = match &bundles {
            Ok(bundles) => bundle::answer(index, bundles),
            Err(error) => bundle::broken_answer(&error.message),
        };
        if name != "_" {
            let witness = names::witness(&ItemRef::item(&unit.root.linked, index), Span::call_site());
            output.extend(gather::export(name, &witness, visibility, &answer));
        }
    }
    output.extend([unit.name_assertions(), unit.error_tokens()]);
    output
}

fn twin(
    unit: &mut Unit,
    attributes: &mut Vec<syn::Attribute>,
    signature: &mut syn::Signature,
    body: &mut syn::Block,
) {
    if let Some(twin) = Twin::of(unit, signature) {
        twin.rewrite(signature, body);
    }
    if !attributes.iter().any(|attribute| attribute.path().is_ident("inline")) {
        attributes.push(syn::parse_quote!(#[inline]));
    }
}

/// The header of an `impl` that holds only if the type is `Copy` and each of `fields` has the trait too.
/// Without `for<>` a bound that does not hold would be an error.
fn conditional_impl(
    name: &syn::Ident,
    generics: &syn::Generics,
    implemented: &TokenStream,
    fields: &[&syn::Type],
) -> TokenStream {
    let (parameters, arguments, clause) = generics.split_for_impl();
    let given = clause.into_iter().flat_map(|clause| &clause.predicates);
    quote! {
        impl #parameters #implemented for #name #arguments where
            #(#given,)*
            #(for<'__any> #fields: #implemented,)*
            for<'__any> Self: ::core::marker::Copy + ::core::marker::Send + ::core::marker::Sync + 'static
    }
}

fn value_impl(
    header: &TokenStream,
    words: &TokenStream,
    write: &TokenStream,
    krate: &TokenStream,
) -> TokenStream {
    quote! {
        #[automatically_derived]
        #[allow(private_bounds, unused_variables)]
        #header {
            const WORDS: ::core::primitive::usize = #words;

            #[inline]
            fn write(&self, words: &mut #krate::__private::Words) {
                #write
            }
        }
    }
}

fn struct_traits(record: &syn::ItemStruct, krate: &TokenStream) -> TokenStream {
    let is_conditional =
        |field: &syn::Field| field.attrs.iter().any(|attribute| attribute.path().is_ident("cfg"));
    // rustc reports a field called `_`, and then still calls the macro.
    let is_nameless = |field: &syn::Field| field.ident.as_ref().is_some_and(|name| name == "_");
    let mut fields = record.fields.iter();
    if record.generics.lifetimes().next().is_some() || fields.any(|it| is_conditional(it) || is_nameless(it))
    {
        return TokenStream::new();
    }
    let types: Vec<_> = record.fields.iter().map(|field| &field.ty).collect();
    let members: Vec<_> = record.fields.members().collect();
    let (value, element) = (quote!(#krate::Value), quote!(#krate::Element));
    let header = |implemented| conditional_impl(&record.ident, &record.generics, implemented, &types);
    let (words, write) =
        (quote!(0 #(+ <#types as #value>::WORDS)*), quote!(#(#value::write(&{ self.#members }, words);)*));
    let mut output = value_impl(&header(&value), &words, &write, krate);
    if parse::c_alignment(&record.attrs).is_some() {
        let header = header(&element);
        // Sound, since each field is an `Element`, is aligned, and is visited at its own offset.
        output.extend(quote! {
            #[automatically_derived]
            #[allow(private_bounds, unused_variables)]
            unsafe #header {
                #[inline]
                fn scalars(base: usize, visit: &mut impl ::core::ops::FnMut(usize, usize)) {
                    #(<#types as #element>::scalars(base + ::core::mem::offset_of!(Self, #members), visit);)*
                }
            }
        });
    }
    output
}

fn enum_traits(choice: &syn::ItemEnum, krate: &TokenStream) -> TokenStream {
    if choice.variants.is_empty()
        || choice.variants.iter().any(|variant| !matches!(variant.fields, syn::Fields::Unit))
    {
        return TokenStream::new();
    }
    let header = conditional_impl(&choice.ident, &choice.generics, &quote!(#krate::Value), &[]);
    value_impl(&header, &quote!(1), &quote!(words.push(*self as ::core::primitive::u32);), krate)
}
