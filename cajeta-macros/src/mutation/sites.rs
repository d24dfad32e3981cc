//! The places in an item's text that a mutation can replace.

use std::ops::Range;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};

/// By the name of their section in `fragments.txt`.
pub type Kind = &'static str;

#[derive(Default)]
pub struct Sites(pub Vec<(Kind, Range<usize>)>);

impl Sites {
    pub fn of(text: &str) -> Self {
        let mut sites = Self::default();
        sites.visit_item(&syn::parse_str(text).expect("the corpus is Rust"));
        sites
    }

    fn add(&mut self, kind: Kind, node: &impl Spanned) {
        self.0.push((kind, node.span().byte_range()));
    }
}

macro_rules! record {
    ($($method:ident($node:ident) as $kind:literal,)*) => {$(
        fn $method(&mut self, node: &syn::$node) {
            self.add($kind, node);
            visit::$method(self, node);
        }
    )*};
}

impl Visit<'_> for Sites {
    record! {
        visit_bin_op(BinOp) as "operator",
        visit_expr(Expr) as "expression",
        visit_field(Field) as "field",
        visit_fn_arg(FnArg) as "parameter",
        visit_ident(Ident) as "name",
        visit_impl_item(ImplItem) as "member",
        visit_item(Item) as "item",
        visit_lit(Lit) as "literal",
        visit_pat(Pat) as "pattern",
        visit_signature(Signature) as "signature",
        visit_stmt(Stmt) as "statement",
        visit_type(Type) as "type",
        visit_variant(Variant) as "variant",
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.add("method", &call.method);
        visit::visit_expr_method_call(self, call);
    }

    /// Its name is not a token of its own.
    fn visit_lifetime(&mut self, _: &syn::Lifetime) {}

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        if !attribute.path().is_ident("doc") {
            self.add("attribute", attribute);
        }
    }
}
