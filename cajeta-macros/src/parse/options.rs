//! The arguments of `#[kernel(..)]`.

use proc_macro2::TokenStream;
use syn::parse::Parser;

use crate::diagnostic::with_help;

pub struct Options {
    /// One to three sides, or none where the compiler chooses.
    pub workgroup: Vec<syn::Expr>,
    pub optimise: bool,
    pub explain: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { workgroup: Vec::new(), optimise: true, explain: false }
    }
}

impl Options {
    pub fn parse(tokens: TokenStream) -> syn::Result<Self> {
        super::limit_nesting(&tokens)?;
        let mut options = Self::default();
        let parser = syn::meta::parser(|meta| {
            if meta.path.is_ident("workgroup") {
                options.workgroup = match meta.value()?.parse()? {
                    syn::Expr::Array(sides) => sides.elems.into_iter().collect(),
                    side => vec![side],
                };
                if !(1..=3).contains(&options.workgroup.len()) {
                    let help = "write `workgroup = 256` or `workgroup = [16, 16]`";
                    return Err(meta.error(with_help("a workgroup has one, two or three sides", help)));
                }
            } else if meta.path.is_ident("optimize") {
                options.optimise = meta.value()?.parse::<syn::LitBool>()?.value;
            } else if meta.path.is_ident("explain") {
                options.explain = true;
            } else {
                let help = "the options are `workgroup = [x, y, z]`, `optimize = false` and `explain`";
                return Err(meta.error(with_help("`#[kernel]` has no such option", help)));
            }
            Ok(())
        });
        parser.parse2(tokens)?;
        Ok(options)
    }
}
