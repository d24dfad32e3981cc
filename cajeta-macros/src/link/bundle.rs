//! Carries checked units from one expansion to another, as string literals.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote;

use super::{ItemRef, Linked, Target, library};
use crate::diagnostic::{Diagnostic, with_help};
use crate::memo::Memo;
use crate::parse::ast::Unit;
use crate::parse::{self, Dialect, Source};

thread_local! {
    static UNITS: Memo<u64, Rc<Linked>> = Memo::new();
}

/// What an item's macro answers: `(item "its unit" "a dependency" ..)`, `(broken "why")`, or `()` if the
/// path names no device item.
pub fn answer(item: usize, bundles: &[Literal]) -> TokenStream {
    let item = Literal::usize_unsuffixed(item);
    quote!((#item #(#bundles)*))
}

pub fn broken_answer(message: &str) -> TokenStream {
    quote!((broken #message))
}

fn not_device_code(name: &str) -> String {
    let mut help = format!("put `#[device]` on `{name}`, or on the inline module that holds it");
    if super::may_be_a_variant(name) {
        help += &format!("; if it is a variant, write `ItsEnum::{name}`");
    }
    with_help(format!("`{name}` is not device code"), help)
}

/// A unit that has just been linked, with what it takes to export it.
pub struct Root {
    pub linked: Rc<Linked>,
    pub errors: Vec<Diagnostic>,
    source: String,
    dependencies: Vec<Literal>,
}

#[derive(Default)]
struct Received {
    literals: Vec<Literal>,
    texts: HashMap<u64, String>,
}

/// `answers` holds one group for each reference that is not a built-in.
pub fn link(
    items: &[syn::Item],
    options: &TokenStream,
    unit: Unit,
    source: &Source,
    answers: TokenStream,
    crate_name: &str,
) -> Root {
    let mut answers = answers.into_iter();
    let (mut received, mut errors) = (Received::default(), Vec::new());
    let mut targets = Vec::new();
    for reference in &unit.references {
        let target = library::builtin(&reference.segments, crate_name).or_else(|| {
            let tokens: Vec<_> = match answers.next() {
                Some(TokenTree::Group(answer)) => answer.stream().into_iter().collect(),
                _ => Vec::new(),
            };
            let target = received.accept(&tokens);
            if target.is_none() {
                errors.push(match &tokens[..] {
                    [TokenTree::Ident(_), TokenTree::Literal(why)] => {
                        Diagnostic::for_rustc(reference.node, text(why))
                    }
                    _ => Diagnostic::new(reference.node, not_device_code(&reference.segments.join("::"))),
                });
            }
            target
        });
        targets.push(target.unwrap_or(Target::Broken));
    }

    let file = source.spans.first().map(|span| span.file()).unwrap_or_default();
    let positions: Vec<_> = source
        .starts
        .iter()
        .map(|span| span.start())
        .map(|at| (at.line as u32, at.column as u32 + 1))
        .collect();
    let source = quote!(#(#items)*).to_string().replace("$crate", parse::DOLLAR_CRATE);
    let mut hasher = DefaultHasher::new();
    (
        &source,
        super::tail(&file),
        &positions,
        targets.iter().map(describe).collect::<Vec<_>>(),
        options.to_string(),
    )
        .hash(&mut hasher);
    let linked = Linked::new(hasher.finish(), unit, targets, file, positions);
    Root { linked, errors, source, dependencies: received.literals }
}

impl Root {
    /// This unit's bundle, then those of all that it depends on.
    pub fn bundles(&self) -> Vec<Literal> {
        let Linked { id, file, targets, positions, waiting, .. } = &*self.linked;
        let targets: Vec<_> = targets.iter().map(describe).collect();
        let waiting: Vec<_> = waiting.get().into_iter().flatten().map(usize::to_string).collect();
        let positions: Vec<_> = positions.iter().map(|(line, column)| format!("{line}:{column}")).collect();
        let lines =
            [format!("{id:016x}"), file.clone(), targets.join(" "), waiting.join(" "), positions.join(" ")];
        let own = Literal::string(&(lines.join("\n") + "\n" + &self.source));
        remember(&self.linked);
        std::iter::once(own).chain(self.dependencies.iter().cloned()).collect()
    }
}

fn remember(linked: &Rc<Linked>) {
    UNITS.with(|units| units.insert(linked.id, linked.clone()));
}

fn describe(target: &Target) -> String {
    match target {
        Target::Item(item) => format!("{:x}:{}", item.unit.id, item.index),
        Target::Primitive(primitive) => primitive.name().to_owned(),
        Target::Broken => "?".to_owned(),
    }
}

fn text(literal: &Literal) -> String {
    match syn::Lit::new(literal.clone()) {
        syn::Lit::Str(text) => text.value(),
        _ => String::new(),
    }
}

impl Received {
    fn accept(&mut self, answer: &[TokenTree]) -> Option<Target> {
        let (item, bundles) = answer.split_first()?;
        let item = item.to_string().parse().ok()?;
        let mut own = None;
        for bundle in bundles {
            let TokenTree::Literal(literal) = bundle else { return None };
            let written = literal.to_string();
            let id = u64::from_str_radix(written.get(1..17)?, 16).ok()?;
            own.get_or_insert(id);
            if self.texts.insert(id, written).is_none() {
                self.literals.push(literal.clone());
            }
        }
        self.item(own?, item, &mut HashSet::new())
    }

    fn item(&self, unit: u64, index: usize, entered: &mut HashSet<u64>) -> Option<Target> {
        let known = UNITS.with(|units| units.get(&unit));
        let linked = match known {
            _ if unit == library::ID => library::unit(),
            Some(linked) => linked,
            None if entered.insert(unit) => self.load(unit, entered)?,
            None => return None,
        };
        (index < linked.unit.items.len()).then(|| Target::Item(ItemRef::item(&linked, index)))
    }

    fn load(&self, id: u64, entered: &mut HashSet<u64>) -> Option<Rc<Linked>> {
        let bundle = text(&self.texts.get(&id)?.parse().ok()?);
        let [_, file, targets, waiting, positions, source] = bundle.splitn(6, '\n').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let targets = targets.split_whitespace().map(|target| match target.split_once(':') {
            Some((unit, item)) => self.item(u64::from_str_radix(unit, 16).ok()?, item.parse().ok()?, entered),
            None => parse::Primitive::named(target).map(Target::Primitive),
        });
        let targets: Vec<_> = targets.collect::<Option<_>>()?;
        let positions = positions.split_whitespace().filter_map(|position| {
            let (line, column) = position.split_once(':')?;
            Some((line.parse().ok()?, column.parse().ok()?))
        });
        let unit = parse::unit(&syn::parse_str::<syn::File>(source).ok()?.items, &[], Dialect::User).unit;
        if unit.references.len() != targets.len() {
            return None;
        }
        let linked = Linked::new(id, unit, targets, file.to_owned(), positions.collect());
        linked
            .waiting
            .get_or_init(|| waiting.split_whitespace().filter_map(|index| index.parse().ok()).collect());
        remember(&linked);
        entered.remove(&id);
        Some(linked)
    }
}
