//! The Rust that the attributes expand to.

mod device;
mod errors;
mod kernel;
mod loans;
mod names;
mod racy;
mod twin;

pub use device::{device_types, device_unit};
pub use errors::misplaced;
pub use kernel::{Kernel, kernel, kernel_type};
use proc_macro_crate::FoundCrate;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::diagnostic::Diagnostic;
use crate::link::bundle::Root;
use crate::parse::Source;

/// What the earlier stages have found out about the items being expanded.
pub struct Unit {
    pub root: Root,
    pub source: Source,
    pub errors: Vec<Diagnostic>,
    pub krate: Krate,
}

/// The `cajeta` crate, under the name that the user has given it.
pub struct Krate {
    pub name: String,
    pub path: TokenStream,
}

impl Krate {
    pub fn find() -> Self {
        let name = match proc_macro_crate::crate_name("cajeta") {
            Ok(FoundCrate::Name(name)) => name,
            _ => "cajeta".to_owned(),
        };
        let ident = format_ident!("{name}");
        Self { name, path: quote!(::#ident) }
    }
}
