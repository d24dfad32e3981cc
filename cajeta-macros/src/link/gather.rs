//! The macros by which items hand each other their bundles.
//!
//! Each takes `[next macro] rest..` and calls the next with its own answer added to the rest. The last in
//! the chain is `resume!`, which is the compiler again.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::bundle::not_device_code;

/// Each link of a chain counts towards rustc's recursion limit of 128.
const MAX_CHAIN: usize = 32;

/// An import that is named like one of these would be ambiguous with it.
const STD_MACROS: [&str; 22] = [
    "assert",
    "cfg",
    "column",
    "concat",
    "dbg",
    "env",
    "file",
    "format",
    "include",
    "line",
    "matches",
    "panic",
    "print",
    "stringify",
    "todo",
    "vec",
    "write",
    "test",
    "bench",
    "derive",
    "inline",
    "path",
];

thread_local! {
    static TIMES_SEEN: RefCell<HashMap<u64, u32>> = RefCell::default();
}

/// A suffix that no other expansion in this crate has, and that is the same in every build of it.
fn unique_suffix(name: &Ident) -> String {
    let mut hasher = DefaultHasher::new();
    let start = name.span().start();
    (name.to_string(), name.span().file(), start.line, start.column).hash(&mut hasher);
    let place = hasher.finish();
    let times =
        TIMES_SEEN.with_borrow_mut(|seen| *seen.entry(place).and_modify(|times| *times += 1).or_default());
    format!("{:08x}{times}", place as u32)
}

/// A macro that passes `answers` on.
pub fn relay(name: &Ident, answers: &TokenStream) -> TokenStream {
    quote! {
        macro_rules! #name {
            ([$($next:tt)*] $($rest:tt)*) => { $($next)*! { $($rest)* #answers } };
            ($($probe:tt)*) => {};
        }
    }
}

/// Makes `answer` available wherever the item can be named, and gives the item the second name `witness`.
pub fn export(
    name: &Ident,
    witness: &Ident,
    visibility: &syn::Visibility,
    answer: &TokenStream,
) -> TokenStream {
    let hidden = format_ident!("__cajeta_{}_{}", name.unraw(), unique_suffix(name), span = Span::call_site());
    let exported = matches!(visibility, syn::Visibility::Public(_)).then(|| quote!(#[macro_export]));
    let original = importable(&name.clone().into());
    let definition = relay(&hidden, answer);
    quote! {
        #[doc(hidden)]
        #[allow(non_local_definitions, unused_macros)]
        #exported
        #definition
        #[doc(hidden)]
        #[allow(unused_imports, unreachable_pub)]
        #visibility use {#hidden as #name, #original as #witness};
    }
}

pub fn importable(path: &syn::Path) -> TokenStream {
    let is_taken = path.get_ident().is_some_and(|name| STD_MACROS.iter().any(|taken| name == taken));
    if is_taken { quote_spanned!(path.span()=> self::#path) } else { quote!(#path) }
}

/// Where a chain may be expanded.
pub enum Scope {
    /// In a block of its own, where a missing macro can fall back on an outer one.
    Block,
    /// Beside the item, since what it defines must be seen there.
    Item,
}

/// Asks each of `paths` for its answer, and then calls `resume! { state answers.. }`.
pub fn ask(paths: &[&syn::Path], state: &TokenStream, scope: Scope, krate: &TokenStream) -> TokenStream {
    let first = paths.first().and_then(|path| path.segments.last());
    let suffix = first.map(|first| unique_suffix(&first.ident)).unwrap_or_default();
    let (mut imports, mut fallbacks, mut probes) =
        (TokenStream::new(), TokenStream::new(), TokenStream::new());
    let mut links = Vec::new();
    for (at, path) in paths.iter().enumerate() {
        let Some(last) = path.segments.last().map(|last| &last.ident) else { continue };
        let span = last.span();
        // If rustc cannot find this macro, its name is the message.
        let alias = format_ident!("{}_needs_the_device_attribute_{suffix}_{at}", last.unraw(), span = span);
        let imported = importable(path);
        let import = quote!(#[allow(unused_imports)] use #imported as #alias;);
        let fallback = quote!(#[allow(unused_imports)] use #krate::__private::unmarked as #alias;);
        if matches!(scope, Scope::Item) {
            let message = not_device_code(&last.to_string())
                + "\nnote: if it is marked, it is part of a cycle of calls, and a GPU cannot recurse";
            let complaint = quote_spanned!(path.span()=> ::core::compile_error!(#message););
            probes.extend(quote!(const _: () = { #fallback { #import #alias! { #complaint } } };));
        }
        imports.extend(import);
        fallbacks.extend(fallback);
        links.push(quote!(#alias));
    }

    let resume = quote!(#krate::__private::resume);
    let mut batches = TokenStream::new();
    while links.len() > MAX_CHAIN {
        let round = links.len();
        let names = links.chunks(MAX_CHAIN).enumerate().map(|(at, batch)| {
            let name = format_ident!("__cajeta_batch_{suffix}_{round}_{at}");
            batches.extend(chain(batch, &resume, &quote!({ batch #name })));
            quote!(#name)
        });
        links = names.collect();
    }
    let last = chain(&links, &resume, state);
    match scope {
        Scope::Block => quote!(const _: () = { #fallbacks { #imports #batches #last } };),
        Scope::Item => quote!(#probes #imports #batches #last),
    }
}

fn chain(links: &[TokenStream], resume: &TokenStream, state: &TokenStream) -> TokenStream {
    let mut links = links.iter().chain([resume]);
    let first = links.next();
    quote!(#first! { #([#links])* #state })
}
