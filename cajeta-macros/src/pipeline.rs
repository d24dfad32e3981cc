//! The compiler from end to end.
//!
//! An item that names other device items takes two expansions: the first asks them for their source, and
//! the second ([`resume`]) has their answers.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::check::{self, Passing};
use crate::diagnostic::{Diagnostic, with_help};
use crate::expand::{self, Krate};
use crate::link::gather::{self, Scope};
use crate::link::{FunctionRef, bundle, library, module};
use crate::parse::ast::ItemKind;
use crate::parse::{self, Dialect, Options, Parsed};
use crate::{emit, lower, optimise};

/// Begins the message for a shader that naga refuses, which no input should lead to.
pub const INTERNAL_ERROR: &str = "cajeta has a bug, and made an invalid shader of this kernel";

pub fn kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    let function = match parse::single_item(item) {
        Ok(syn::Item::Fn(function)) => function,
        Ok(other) => return expand::misplaced(&other, "`#[kernel]` goes on a function"),
        Err(error) => return error.into_compile_error(),
    };
    let (marker, state) = (expand::kernel_type(&function), quote!(kernel (#options) #function));
    let rest = translate_kernel(options, function, Answers::Ask(state));
    quote!(#marker #rest)
}

pub fn device(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = match parse::single_item(item) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error(),
    };
    let krate = Krate::find();
    let mut output = match options.is_empty() {
        true => TokenStream::new(),
        false => syn::Error::new_spanned(options, "`#[device]` takes no options").into_compile_error(),
    };
    let begin = |items: Vec<syn::Item>| {
        let (types, state) = (expand::device_types(&items, &krate), quote!(device () #(#items)*));
        let rest = translate_unit(items, Answers::Ask(state));
        quote!(#types #rest)
    };
    let has_name = parse::item_name(&item).is_some();
    output.extend(match &mut item {
        syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => {
            let (device_items, others) = module::sort(std::mem::take(items), &krate.path);
            let (units, homeless) = module::units(device_items);
            let help = "put it in the `#[device] mod` that defines its type";
            let problem = with_help("this `impl` is for no type of this module", help);
            let homeless = homeless.iter().map(|block| expand::misplaced(block, &problem));
            let expanded = units.into_iter().map(begin).chain(homeless).map(syn::Item::Verbatim);
            *items = others.into_iter().chain(expanded).collect();
            item.into_token_stream()
        }
        syn::Item::Impl(_) => {
            let help = "put the type and its `impl` together in a `#[device] mod`";
            expand::misplaced(&item, &with_help("`#[device]` cannot go on an `impl`", help))
        }
        _ if has_name => begin(vec![item]),
        _ => expand::misplaced(
            &item,
            "`#[device]` goes on a `fn`, `const`, `type`, `struct`, `enum` or inline `mod`",
        ),
    });
    output
}

/// The input is `{ { receipt } kind (options) items.. } answers..`, or `{ batch name } answers..`.
pub fn resume(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let Some(TokenTree::Group(state)) = input.next() else { return TokenStream::new() };
    let (mut state, answers) = (state.stream().into_iter(), input.collect());
    let (mut output, kind, options) = match (state.next(), state.next(), state.next()) {
        (Some(TokenTree::Group(receipt)), Some(TokenTree::Ident(kind)), Some(TokenTree::Group(options))) => {
            (receipt.stream(), kind, options.stream())
        }
        (_, Some(TokenTree::Ident(batch)), _) => return gather::relay(&batch, &answers),
        _ => return TokenStream::new(),
    };
    let resumed = match kind == "kernel" {
        true => syn::parse2(state.collect())
            .map(|function| translate_kernel(options, function, Answers::Given(answers))),
        false => syn::parse2(state.collect())
            .map(|file: syn::File| translate_unit(file.items, Answers::Given(answers))),
    };
    output.extend(resumed.unwrap_or_else(syn::Error::into_compile_error));
    output
}

enum Answers {
    /// With the state to resume from.
    Ask(TokenStream),
    Given(TokenStream),
}

impl Answers {
    /// The answers, or else the macro calls that fetch them.
    fn or_questions(self, parsed: &Parsed, scope: Scope, krate: &Krate) -> Result<TokenStream, TokenStream> {
        let state = match self {
            Self::Given(answers) => return Ok(answers),
            Self::Ask(state) => state,
        };
        let references = parsed.unit.references.iter().zip(&parsed.source.references);
        let unknown =
            references.filter(|(reference, _)| library::builtin(&reference.segments, &krate.name).is_none());
        let paths: Vec<_> = unknown.map(|(_, path)| path).collect();
        if paths.is_empty() {
            Ok(TokenStream::new())
        } else {
            Err(gather::ask(&paths, &state, scope, &krate.path))
        }
    }
}

/// Parses, links and checks, or gives the macro calls that must come first.
fn analyse(
    items: &[syn::Item],
    (options, workgroup): (&TokenStream, &[syn::Expr]),
    answers: Answers,
    scope: Scope,
) -> Result<(expand::Unit, Vec<usize>), TokenStream> {
    let (parsed, krate) = (parse::unit(items, workgroup, Dialect::User), Krate::find());
    let answers = answers.or_questions(&parsed, scope, &krate)?;
    let Parsed { unit, source, workgroup, mut errors } = parsed;
    let mut root = bundle::link(items, options, unit, &source, answers, &krate.name);
    errors.append(&mut root.errors);
    errors.extend(check::unit(&root.linked));
    Ok((expand::Unit { root, source, errors, krate }, workgroup))
}

fn translate_unit(mut items: Vec<syn::Item>, answers: Answers) -> TokenStream {
    match analyse(&items, (&TokenStream::new(), &[]), answers, Scope::Item) {
        Ok((unit, _)) => expand::device_unit(&mut items, unit),
        Err(questions) => questions,
    }
}

fn translate_kernel(written: TokenStream, function: syn::ItemFn, answers: Answers) -> TokenStream {
    let mut items = [syn::Item::Fn(function)];
    let parsed_options = Options::parse(written.clone());
    let options = parsed_options.as_ref().ok();
    let workgroup = options.map_or(&[][..], |options| &options.workgroup);
    let (mut unit, sides) = match analyse(&items, (&written, workgroup), answers, Scope::Block) {
        Ok(analysed) => analysed,
        Err(questions) => return questions,
    };
    let ([syn::Item::Fn(function)], ItemKind::Function(index)) =
        (&mut items, &unit.root.linked.unit.items[0].kind)
    else {
        return TokenStream::new();
    };
    let entry = FunctionRef::function(&unit.root.linked, *index);
    let passing = check::kernel(&entry, &mut unit.errors);

    let compiled = options.filter(|_| unit.errors.is_empty()).and_then(|options| {
        let compiled = compile(&entry, &passing, &sides, options, &unit.krate);
        compiled.map_err(|errors| unit.errors = errors).ok()
    });
    let explain = options.is_some_and(|options| options.explain);
    let expanded = expand::kernel(function, unit, expand::Kernel { entry, passing, compiled, explain });
    let bad_options = parsed_options.err().map(syn::Error::into_compile_error);
    quote!(#bad_options #expanded)
}

/// From a checked kernel through the IR, the optimiser and naga to validated WGSL.
fn compile(
    entry: &FunctionRef,
    passing: &[Option<Passing>],
    sides: &[usize],
    options: &Options,
    krate: &Krate,
) -> Result<emit::Compiled, Vec<Diagnostic>> {
    let passing: Option<Vec<_>> = passing.iter().copied().collect();
    let passing = passing
        .ok_or_else(|| vec![Diagnostic::for_rustc(entry.id, "the type of a parameter is not known")])?;
    let lower::Lowered { program, fallback } =
        lower::kernel(entry, &passing, sides, &krate.path.to_string())?;
    let request = emit::Request {
        name: &entry.name,
        schedules: optimise::kernel(program, options.optimise),
        fallback: fallback.map(|program| optimise::fallback(program, options.optimise)),
        krate: &krate.path,
    };
    emit::compile(request)
        .map_err(|message| vec![Diagnostic::new(entry.id, format!("{INTERNAL_ERROR}: {message}"))])
}
