//! What is mutated: every kernel and device item in the repository.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Token, parenthesized};

use super::expander::split_attribute;
use super::sites::Sites;
use crate::link::library;
use crate::parse;

const FOLDERS: [&str; 4] = ["benches/suite", "examples", "tests", "ui-tests/tests"];

pub struct Item {
    pub text: String,
    pub sites: LazyCell<Sites, Box<dyn FnOnce() -> Sites>>,
    file: PathBuf,
    /// The names by which others can use it. A kernel has none.
    names: Vec<String>,
}

#[derive(Default)]
pub struct Corpus {
    pub items: Vec<Item>,
    pub kernels: Vec<usize>,
    /// The names of the built-in functions and methods.
    pub builtins: Vec<String>,
}

impl Corpus {
    pub fn read() -> Self {
        let mut corpus = Self::default();
        for folder in FOLDERS {
            corpus.read_path(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder));
        }
        corpus.builtins = library::unit().unit.functions.iter().map(|it| it.name.clone()).collect();
        corpus.builtins.retain(|name| syn::parse_str::<Ident>(name).is_ok());
        corpus
    }

    fn read_path(&mut self, path: &Path) {
        if path.is_dir() && !path.ends_with("target") {
            let mut entries: Vec<_> = fs::read_dir(path).unwrap().map(|it| it.unwrap().path()).collect();
            entries.sort();
            entries.iter().for_each(|entry| self.read_path(entry));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(path).unwrap();
            let file = syn::parse_str(&source).expect("the corpus is Rust");
            Reader { corpus: self, path, source: &source }.visit_file(&file);
        }
    }

    /// `kernel` and the device items that it seems to reach, which are sought in its file and then its folder.
    pub fn program(&self, kernel: usize) -> Vec<usize> {
        let (mut program, mut done) = (vec![kernel], 0);
        while let Some(Item { text, file, .. }) = program.get(done).map(|&at| &self.items[at]) {
            let near = (0..self.items.len()).filter(|&at| self.items[at].file.parent() == file.parent());
            let mut near: Vec<_> = near.filter(|&at| !self.items[at].names.is_empty()).collect();
            near.sort_by_key(|&at| self.items[at].file != *file);
            let mut words: HashSet<_> = text.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
            for at in near {
                let used = self.items[at].names.iter().filter(|name| words.remove(name.as_str())).count();
                if used > 0 && !program.contains(&at) {
                    program.push(at);
                }
            }
            done += 1;
        }
        program
    }
}

struct Reader<'a> {
    corpus: &'a mut Corpus,
    path: &'a Path,
    source: &'a str,
}

impl Reader<'_> {
    fn add(&mut self, text: String, names: Vec<String>) {
        if names.is_empty() {
            self.corpus.kernels.push(self.corpus.items.len());
        }
        let copy = text.clone();
        let sites = LazyCell::new(Box::new(move || Sites::of(&copy)) as _);
        self.corpus.items.push(Item { text, sites, file: self.path.to_owned(), names });
    }
}

fn names(item: &syn::Item) -> Vec<String> {
    match item {
        syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => {
            items.iter().flat_map(names).collect()
        }
        _ => parse::item_name(item).map(|(name, _)| name.to_string()).into_iter().collect(),
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &syn::Item) {
        let Some((attribute, ..)) = split_attribute(item.to_token_stream()) else {
            return visit::visit_item(self, item);
        };
        let names = if attribute == "kernel" { Vec::new() } else { names(item) };
        self.add(self.source[item.span().byte_range()].to_owned(), names);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if call.path.is_ident("rows") {
            let rows = |input: ParseStream| input.parse_terminated(row, Token![;]);
            for kernel in call.parse_body_with(rows).expect("rows") {
                self.add(kernel.to_string(), Vec::new());
            }
        }
    }
}

/// A row of the language tests, `name(input: Type = value, ..) -> Type { .. } == value`, as a kernel.
fn row(input: ParseStream) -> syn::Result<TokenStream> {
    let (name, inside): (Ident, _) = (input.parse()?, {
        let inside;
        parenthesized!(inside in input);
        inside
    });
    let (mut parameters, mut reads, mut constants) = (Vec::new(), Vec::new(), Vec::new());
    while !inside.is_empty() {
        let syn::PatType { pat, ty, .. } = inside.parse()?;
        let (_, value, _): (Token![=], syn::Expr, Option<Token![,]>) =
            (inside.parse()?, inside.parse()?, inside.parse()?);
        parameters.push(quote!(#pat: &[#ty]));
        reads.push(quote!(let #pat = #pat[0];));
        constants.push(quote!(let #pat: #ty = #value;));
    }
    let (_, result, body): (Token![->], syn::Type, syn::Block) =
        (input.parse()?, input.parse()?, input.parse()?);
    let _: (Token![==], syn::Expr) = (input.parse()?, input.parse()?);
    // Constants reach the folder, which is a second implementation of every operation.
    let bindings = if name.to_string().len() % 3 == 0 { constants } else { reads };
    Ok(quote!(#[kernel] fn #name(#(#parameters,)* out: &mut [#result]) { #(#bindings)* out[0] = #body; }))
}
