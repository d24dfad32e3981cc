//! Plays rustc's part: calls the attributes, and follows the chains of macros by which items link.
//!
//! It has no modules. A path means the last thing that was defined under its last segment.

use std::collections::HashMap;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};

use crate::pipeline::{self, INTERNAL_ERROR};

#[derive(Debug, PartialEq)]
pub enum Answer {
    Diagnostic(String),
    Shader,
    /// The mutation has taken the kernel away, and what is left is accepted.
    NoKernel,
}

#[derive(Default)]
struct Expander {
    /// What each macro adds to a chain.
    relays: HashMap<String, TokenStream>,
    /// From the name that an import gives to the name that it takes.
    imports: HashMap<String, String>,
    calls: Vec<(String, TokenStream)>,
    diagnostics: Vec<String>,
    shaders: Vec<String>,
    /// An expansion that is not Rust.
    garbled: Option<String>,
}

pub fn expand(items: &[String]) -> Result<Answer, String> {
    let mut expander = Expander::default();
    for item in items {
        match item.parse() {
            Ok(tokens) => expander.attribute(tokens),
            // Such as `0x1.0`, which rustc refuses before any macro sees it.
            Err(error) => return Ok(Answer::Diagnostic(format!("{error}"))),
        };
    }
    while !expander.calls.is_empty() {
        let ready = expander.calls.iter().position(|(name, _)| expander.relay(name).is_some());
        let (name, input) = expander.calls.remove(ready.unwrap_or(0));
        expander.call(&name, input);
    }
    let Expander { diagnostics, shaders, garbled, .. } = expander;
    if let Some(why) = garbled.or_else(|| diagnostics.iter().find(|it| it.contains(INTERNAL_ERROR)).cloned())
    {
        return Err(why);
    }
    if !diagnostics.is_empty() {
        return Ok(Answer::Diagnostic(diagnostics.join("\n")));
    }
    shaders.iter().try_for_each(|wgsl| validate(wgsl))?;
    Ok(if shaders.is_empty() { Answer::NoKernel } else { Answer::Shader })
}

fn validate(wgsl: &str) -> Result<(), String> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.to_string())?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(&module).map_err(|error| error.to_string())?;
    if module.entry_points.is_empty() { Err("neither a diagnostic nor a shader".to_owned()) } else { Ok(()) }
}

fn last_name(tokens: TokenStream) -> Option<String> {
    let names = tokens.into_iter().filter(|token| matches!(token, TokenTree::Ident(_)));
    names.last().map(|name| name.to_string())
}

fn contents(token: Option<TokenTree>) -> TokenStream {
    if let Some(TokenTree::Group(group)) = token { group.stream() } else { TokenStream::new() }
}

/// The name and options of an item's `#[kernel]` or `#[device]`, and the item without it. It does not parse
/// the item, which may be too deep for syn.
pub fn split_attribute(item: TokenStream) -> Option<(String, TokenStream, TokenStream)> {
    let mut tokens: Vec<_> = item.into_iter().collect();
    let attributes = tokens.as_chunks::<2>().0.iter().take_while(|pair| pair[0].to_string() == "#");
    let (at, name, inside) = attributes.enumerate().find_map(|(at, pair)| {
        let inside = contents(Some(pair[1].clone()));
        let name = last_name(inside.clone()).filter(|name| name == "kernel" || name == "device")?;
        Some((2 * at, name, inside))
    })?;
    tokens.drain(at..at + 2);
    Some((name, contents(inside.into_iter().last()), tokens.into_iter().collect()))
}

impl Expander {
    /// Whether `item` has one of our attributes.
    fn attribute(&mut self, item: TokenStream) -> bool {
        let Some((name, options, item)) = split_attribute(item) else { return false };
        self.absorb(if name == "kernel" { pipeline::kernel } else { pipeline::device }(options, item));
        true
    }

    fn absorb(&mut self, expansion: TokenStream) {
        match syn::parse2(expansion) {
            Ok(file) => self.visit_file(&file),
            Err(error) => self.garbled = Some(format!("the expansion is not Rust: {error}")),
        }
    }

    fn relay(&self, name: &str) -> Option<&TokenStream> {
        let names = std::iter::successors(Some(name), |name| self.imports.get(*name).map(String::as_str));
        names.take(self.imports.len() + 1).find_map(|name| self.relays.get(name))
    }

    fn call(&mut self, name: &str, input: TokenStream) {
        if name == "resume" {
            return self.absorb(pipeline::resume(input));
        }
        let answers = self.relay(name).cloned().unwrap_or_else(|| quote!(()));
        let mut input = input.into_iter();
        let next = last_name(contents(input.next())).expect("a chain ends in `resume`");
        self.calls.insert(0, (next, input.chain(answers).collect()));
    }
}

impl Visit<'_> for Expander {
    fn visit_item(&mut self, item: &syn::Item) {
        if !self.attribute(item.to_token_stream()) {
            visit::visit_item(self, item);
        }
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        match &item.ident {
            // `(..) => { ..! { $($rest)* answers.. } };`
            Some(name) => {
                let call = contents(item.mac.tokens.clone().into_iter().nth(3));
                let answers = contents(call.into_iter().last()).into_iter().skip(3);
                self.relays.insert(name.to_string(), answers.collect());
            }
            None => self.visit_macro(&item.mac),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let (name, input) = (last_name(call.path.to_token_stream()).unwrap_or_default(), call.tokens.clone());
        if name == "compile_error" {
            self.diagnostics.push(input.to_string());
        } else if name.contains("_needs_the_device_attribute_") || name.starts_with("__cajeta_batch") {
            self.calls.push((name, input));
        }
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        let name = &function.sig.ident;
        if name == "refused" && function.sig.generics.const_params().any(|it| it.ident == "LATE") {
            self.diagnostics.push(function.block.to_token_stream().to_string());
        }
    }

    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        if let syn::ImplItem::Const(constant) = item
            && constant.ident == "WGSL"
            && let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(wgsl), .. }) = &constant.expr
        {
            self.shaders.push(wgsl.value());
        }
    }

    fn visit_use_rename(&mut self, import: &syn::UseRename) {
        self.imports.insert(import.rename.to_string(), import.ident.to_string());
    }
}
