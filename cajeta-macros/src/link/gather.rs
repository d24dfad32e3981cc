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
    (name.to_string(), super::tail(&name.span().file()), start.line, start.column).hash(&mut hasher);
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
    /// Beside the item, since what it defines must be seen there. A missing macro ends the chain.
    Item,
}

/// Asks each of `paths` for its answer, and then calls `resume! { { state } answers.. }`.
pub fn ask(paths: &[&syn::Path], state: &TokenStream, scope: Scope, krate: &TokenStream) -> TokenStream {
    let names: Vec<_> = paths.iter().filter_map(|path| Some(&path.segments.last()?.ident)).collect();
    let suffix = names.first().map(|first| unique_suffix(first)).unwrap_or_default();
    // If rustc cannot find one of these macros, its name is the message.
    let aliases = names.iter().enumerate().map(|(at, name)| {
        format_ident!("{}_needs_the_device_attribute_{suffix}_{at}", name.unraw(), span = name.span())
    });
    let (aliases, paths): (Vec<_>, Vec<_>) = aliases.zip(paths.iter().map(|path| importable(path))).unzip();
    let imports = quote!(#(#[allow(unused_imports)] use #paths as #aliases;)*);

    let resume = quote!(#krate::__private::resume);
    let (mut links, mut batches) = (aliases.clone(), TokenStream::new());
    while links.len() > MAX_CHAIN {
        let round = links.len();
        let names = links.chunks(MAX_CHAIN).enumerate().map(|(at, batch)| {
            let name = format_ident!("__cajeta_batch_{suffix}_{round}_{at}");
            batches.extend(chain(batch, &resume, &quote!({ batch #name })));
            name
        });
        links = names.collect();
    }
    match scope {
        // An import is not known to lack a macro while a macro call beside it might still define one.
        Scope::Block => {
            let last = chain(&links, &resume, &quote!({ {} #state }));
            quote! {
                const _: () = {
                    #(#[allow(unused_imports)] use #krate::__private::unmarked as #aliases;)*
                    { #imports { #batches #last } }
                };
            }
        }
        Scope::Item => {
            let (demand, receipt) = demand_an_answer(&names, &suffix);
            let last = chain(&links, &resume, &quote!({ { #receipt } #state }));
            quote!(#demand #imports #batches #last)
        }
    }
}

/// An error, and the item that silences it once the chain has run to its end.
fn demand_an_answer(names: &[&Ident], suffix: &str) -> (TokenStream, TokenStream) {
    let list: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
    let message = format!("this uses {}, which must be device code", list.join(" and "));
    // Which of several it is cannot be told from here.
    let (span, label) = match names {
        [name] => (
            Span::call_site().located_at(name.span()),
            "put `#[device]` on it, or on the inline module that holds it",
        ),
        _ => (Span::call_site(), "one of them lacks `#[device]`; another error points at it"),
    };
    let on_variants = names
        .iter()
        .any(|name| super::may_be_a_variant(&name.to_string()))
        .then(|| quote!(note = "a variant is written with its enum, as in `Mode::Fast`"));
    let answered = format_ident!("DeviceCode{suffix}", span = span);
    let demand = quote_spanned! {span=>
        #[diagnostic::on_unimplemented(
            message = #message,
            label = #label,
            note = "if it has that, it has an error of its own or calls back here, and a GPU cannot recurse",
            #on_variants
        )]
        trait #answered {
            const LINKED: () = ();
        }
        const _: () = <() as #answered>::LINKED;
    };
    (demand, quote!(#[allow(non_local_definitions)] impl #answered for () {}))
}

fn chain(links: &[Ident], resume: &TokenStream, state: &TokenStream) -> TokenStream {
    let mut links = links.iter().map(|link| quote!(#link)).chain([resume.clone()]);
    let first = links.next();
    quote!(#first! { #([#links])* #state })
}
