//! From the typed IR to validated WGSL, and the table that describes it to the runtime.

use proc_macro2::TokenStream;

use crate::ir::Program;

pub struct Request<'a> {
    pub name: &'a str,
    pub program: Program,
    /// The same kernel with sampling emulated in the shader, if it samples.
    pub fallback: Option<Program>,
    pub optimise: bool,
    /// The path of the `cajeta` crate.
    pub krate: &'a TokenStream,
}

pub struct Compiled {
    /// The portable, unoptimised shader.
    pub wgsl: String,
    /// A constant expression for its `Layout`.
    pub layout: TokenStream,
    /// A constant expression for the `Kernel`.
    pub kernel: TokenStream,
    /// What the optimiser chose, and why.
    pub report: String,
}

pub fn compile(request: Request) -> Result<Compiled, String> {
    Err(format!("no shader can be made for `{}` yet", request.name))
}
