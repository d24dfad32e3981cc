//! The compiler behind `#[kernel]` and `#[device]`. Programs use it through the `cajeta` crate.
//!
//! `pipeline.rs` shows the stages in order, and each has a folder.

mod check;
mod diagnostic;
mod emit;
mod expand;
mod ir;
mod link;
mod lower;
mod memo;
#[cfg(test)]
mod mutation;
mod optimise;
mod parse;
mod pipeline;

use proc_macro::TokenStream;

// The `cajeta` crate documents the two attributes, where its examples can use them.

#[allow(missing_docs)]
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::kernel(options.into(), item.into()).into()
}

#[allow(missing_docs)]
#[proc_macro_attribute]
pub fn device(options: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::device(options.into(), item.into()).into()
}

/// Takes up an item again once what it names has answered.
#[doc(hidden)]
#[proc_macro]
pub fn resume(input: TokenStream) -> TokenStream {
    pipeline::resume(input.into()).into()
}
