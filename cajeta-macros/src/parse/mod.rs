//! From syn's tree to the syntax of device code. Local names are resolved here, and whatever device code
//! cannot hold is refused.

pub mod ast;
mod expr;
mod grouping;
mod item;
mod macros;
mod nesting;
mod options;
mod path;
mod pattern;
mod primitive;
mod statement;
mod traits;
mod walk;

use std::any::TypeId;
use std::collections::HashMap;

use ast::{Expr, ExprKind, Generic, Local, LocalId, NodeId, Unit};
pub use item::c_alignment;
pub use macros::{assertion_format, matches_arguments};
use nesting::limit_nesting;
pub use options::Options;
pub use primitive::Primitive;
use proc_macro2::{Ident, Span};
pub use statement::is_shared;
use syn::ext::IdentExt;
pub use traits::{is_device_trait, is_method_of_std_trait};

use crate::diagnostic::{Diagnostic, with_help};

/// Later stages recurse over the tree, so its depth bounds their stack.
const MAX_DEPTH: u32 = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    User,
    Library,
}

pub struct Parsed {
    pub unit: Unit,
    pub source: Source,
    /// The functions that compute the declared workgroup's sides.
    pub workgroup: Vec<usize>,
    pub errors: Vec<Diagnostic>,
}

/// The way back from a unit to the tokens that it was parsed from.
#[derive(Default)]
pub struct Source {
    /// For each node, the token that its errors point at.
    pub spans: Vec<Span>,
    /// For each node, the token that Rust would name as the place of a panic.
    pub starts: Vec<Span>,
    /// syn's nodes have no identity but their address.
    pub nodes: HashMap<(usize, TypeId), NodeId>,
    /// The arguments of each `assert!` and its kin, which syn leaves as tokens.
    pub macro_arguments: HashMap<NodeId, Vec<syn::Expr>>,
    /// The variable that each use names, and that each `#[shared] let` declares.
    pub variables: HashMap<NodeId, LocalId>,
    /// [`Unit::references`] as written.
    pub references: Vec<syn::Path>,
    /// Names that were taken for new variables where Rust would prefer a constant.
    pub assumed_variables: Vec<Ident>,
}

impl Source {
    pub fn span(&self, node: NodeId) -> Span {
        self.spans[node.0 as usize]
    }

    pub fn node_of<T: 'static>(&self, syntax: &T) -> Option<NodeId> {
        self.nodes.get(&address(syntax)).copied()
    }
}

fn address<T: 'static>(syntax: &T) -> (usize, TypeId) {
    (std::ptr::from_ref(syntax).addr(), TypeId::of::<T>())
}

pub fn single_item(tokens: proc_macro2::TokenStream) -> syn::Result<syn::Item> {
    limit_nesting(&tokens)?;
    syn::parse::Parser::parse2(refuse_second_attribute, tokens.clone())?;
    let mut item = syn::parse2(tokens)?;
    syn::visit_mut::VisitMut::visit_item_mut(&mut grouping::Parenthesise, &mut item);
    Ok(item)
}

/// Each further attribute would expand the whole item again.
fn refuse_second_attribute(item: syn::parse::ParseStream) -> syn::Result<proc_macro2::TokenStream> {
    let is_ours =
        |attribute: &syn::Attribute| matches!(last_name(attribute.path()).as_str(), "kernel" | "device");
    match item.call(syn::Attribute::parse_outer)?.into_iter().find(is_ours) {
        Some(second) => {
            Err(syn::Error::new_spanned(second, "an item takes one `#[kernel]` or `#[device]`: remove this"))
        }
        None => item.parse(),
    }
}

/// `items` must stay where they are for as long as [`Source::node_of`] is used.
pub fn unit(items: &[syn::Item], workgroup: &[syn::Expr], dialect: Dialect) -> Parsed {
    let mut parser = Parser {
        dialect,
        unit: Unit::default(),
        source: Source::default(),
        errors: Vec::new(),
        names: Vec::new(),
        own_items: items.iter().filter_map(item_name).count(),
        generics: Vec::new(),
        owner: None,
        body: Body::default(),
        depth: 0,
    };
    parser.items(items);
    let workgroup = workgroup.iter().map(|side| parser.anonymous_constant(side)).collect();
    Parsed { unit: parser.unit, source: parser.source, workgroup, errors: parser.errors }
}

struct Parser<'a> {
    dialect: Dialect,
    unit: Unit,
    source: Source,
    errors: Vec<Diagnostic>,
    /// What is in scope, innermost last.
    names: Vec<(String, Name)>,
    /// How many of the unit's items stand outside any body.
    own_items: usize,
    generics: Vec<Generic>,
    owner: Option<(usize, &'a syn::ItemImpl)>,
    body: Body,
    depth: u32,
}

/// Stands in scope for a glob import, which has been refused. Any name after it may be one of its own.
const GLOB: &str = "*";

#[derive(Clone)]
enum Name {
    Local(LocalId),
    Item(usize),
    /// From a `use` inside a body.
    Import(syn::Path),
}

#[derive(Default)]
struct Body {
    locals: Vec<Local>,
    spans: Vec<Span>,
    /// The enclosing loops and labelled blocks: the label, the node, and whether it is a loop.
    targets: Vec<(Option<String>, NodeId, bool)>,
}

/// Stands for `$crate` in source text, which could not be parsed again with it.
pub const DOLLAR_CRATE: &str = "__dollar_crate";

pub fn name_of(ident: &Ident) -> String {
    match ident.unraw().to_string() {
        name if name == "$crate" || name == DOLLAR_CRATE => "crate".to_owned(),
        name => name,
    }
}

pub fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|last| name_of(&last.ident)).unwrap_or_default()
}

impl Parser<'_> {
    fn node(&mut self, span: Span) -> NodeId {
        self.source.spans.push(span);
        self.source.starts.push(span);
        NodeId(self.source.spans.len() as u32 - 1)
    }

    fn remember<T: 'static>(&mut self, syntax: &T, node: NodeId) {
        if self.dialect == Dialect::User {
            self.source.nodes.insert(address(syntax), node);
        }
    }

    fn make(&mut self, span: Span, kind: ExprKind) -> Expr {
        let id = self.node(span);
        if let (ExprKind::Local(local), Dialect::User) = (&kind, self.dialect) {
            self.source.variables.insert(id, *local);
        }
        Expr { id, kind }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        let node = self.node(span);
        self.errors.push(Diagnostic::new(node, message));
    }

    fn unsupported(&mut self, span: Span, what: &str, help: &str) {
        self.error(span, unsupported(what, help));
    }

    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.len();
        let parsed = parse(self);
        self.names.truncate(outer);
        parsed
    }

    fn lookup(&self, name: &str) -> Option<&Name> {
        self.names.iter().rev().find(|(known, _)| known == name).map(|(_, meaning)| meaning)
    }

    fn new_local(&mut self, name: String, mutable: bool, span: Span) -> LocalId {
        self.body.locals.push(Local { name, mutable });
        self.body.spans.push(span);
        LocalId(self.body.locals.len() - 1)
    }
}

fn unsupported(what: &str, help: &str) -> String {
    with_help(format!("device code cannot use {what}"), help)
}

/// The name of an item that device code can refer to.
pub fn item_name(item: &syn::Item) -> Option<(&Ident, &syn::Visibility)> {
    match item {
        syn::Item::Fn(item) => Some((&item.sig.ident, &item.vis)),
        syn::Item::Const(syn::ItemConst { ident, vis, .. })
        | syn::Item::Type(syn::ItemType { ident, vis, .. })
        | syn::Item::Struct(syn::ItemStruct { ident, vis, .. })
        | syn::Item::Enum(syn::ItemEnum { ident, vis, .. }) => Some((ident, vis)),
        _ => None,
    }
}
