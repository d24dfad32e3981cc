//! Items and signatures.

use proc_macro2::{Ident, Span};
use syn::spanned::Spanned;
use syn::visit::Visit;

use super::ast::{
    Enum, Expr, Function, Generic, Impl, Item, ItemKind, NodeId, Parameter, Role, Struct, Type, TypeKind,
    Variant,
};
use super::pattern::Refutable;
use super::{Dialect, Name, Parser, Primitive, last_name, name_of, traits};
use crate::diagnostic::with_help;

fn is_public(visibility: &syn::Visibility) -> bool {
    matches!(visibility, syn::Visibility::Public(_))
}

fn has_attribute(attributes: &[syn::Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}

/// The entries of every `#[name(..)]`.
fn listed(attributes: &[syn::Attribute], name: &str) -> Vec<syn::Meta> {
    let parser = syn::punctuated::Punctuated::<syn::Meta, syn::Token![,]>::parse_terminated;
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
    lists.filter_map(|list| list.parse_args_with(parser).ok()).flatten().collect()
}

fn derives(attributes: &[syn::Attribute]) -> Vec<String> {
    listed(attributes, "derive").iter().map(|derive| last_name(derive.path())).collect()
}

pub fn c_alignment(attributes: &[syn::Attribute]) -> Option<u32> {
    let hints = listed(attributes, "repr");
    let has = |name| hints.iter().any(|hint| hint.path().is_ident(name));
    let alignments =
        hints.iter().filter_map(|hint| hint.require_list().ok()?.parse_args::<syn::LitInt>().ok());
    let alignment = alignments.filter_map(|number| number.base10_parse().ok()).fold(1, u32::max);
    ((has("C") || has("transparent")) && !has("packed")).then_some(alignment)
}

/// Finds `#[cfg]`, which reaches a macro unevaluated.
struct Conditions(Vec<Span>);

impl Visit<'_> for Conditions {
    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        if attribute.path().is_ident("cfg") {
            self.0.push(attribute.path().span());
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn items(&mut self, items: &'a [syn::Item]) {
        let mut named = Vec::new();
        let mut conditions = Conditions(Vec::new());
        for item in items {
            if self.dialect == Dialect::User {
                conditions.visit_item(item);
            }
            if let Some((ident, visibility)) = super::item_name(item) {
                named.push((self.declare_item(ident, is_public(visibility)), item));
            }
        }
        for span in conditions.0 {
            let what = "`#[cfg]`: it is not yet evaluated when a kernel is translated";
            self.unsupported(span, what, "put it on a whole item, above `#[kernel]` or `#[device]`");
        }
        for (index, item) in named {
            self.define(index, item);
            self.unit.items[index].generics = std::mem::take(&mut self.generics);
        }
        for item in items {
            if let syn::Item::Impl(block) = item {
                self.implementation(block);
            }
        }
    }

    fn implementation(&mut self, block: &'a syn::ItemImpl) {
        self.declare_generics(&block.generics);
        let shared_generics = self.generics.len();
        let self_ty = self.ty(&block.self_ty);
        self.owner = Some((self.unit.impls.len(), block));
        let trait_path = block.trait_.as_ref().map(|(path, _)| path);
        let trait_argument =
            match trait_path.and_then(|path| path.segments.last()).map(|last| &last.arguments) {
                Some(syn::PathArguments::AngleBracketed(list)) => self.angle_bracketed(list).pop(),
                _ => None,
            };
        let trait_name = trait_path.map(last_name);
        self.unit.impls.push(Impl { generics: shared_generics, self_ty, trait_name, trait_argument });
        for member in &block.items {
            match member {
                // std does not say which of the two it calls on the parts of an array or a tuple.
                syn::ImplItem::Fn(f) if trait_path.is_some() && f.sig.ident == "ne" => {
                    self.unsupported(f.sig.ident.span(), "a `ne` of your own", "remove it: `!=` negates `eq`")
                }
                syn::ImplItem::Fn(f) => {
                    self.function(&f.attrs, is_public(&f.vis) || trait_path.is_some(), &f.sig, &f.block);
                }
                syn::ImplItem::Const(c) => {
                    self.constant_item(&c.ident, is_public(&c.vis), &c.ty, &c.expr);
                }
                syn::ImplItem::Type(_) => {}
                _ => self.unsupported(member.span(), "macros in an `impl`", "write the items out"),
            }
            self.generics.truncate(shared_generics);
        }
        self.generics.clear();
        self.owner = None;
    }
}

impl Parser<'_> {
    pub(super) fn declare_item(&mut self, ident: &Ident, public: bool) -> usize {
        let (name, index) = (name_of(ident), self.unit.items.len());
        self.names.push((name.clone(), Name::Item(index)));
        self.unit.items.push(Item { name, public, generics: Vec::new(), kind: ItemKind::Invalid });
        index
    }

    fn define(&mut self, index: usize, item: &syn::Item) {
        self.unit.items[index].kind = match item {
            syn::Item::Fn(f) => {
                ItemKind::Function(self.function(&f.attrs, is_public(&f.vis), &f.sig, &f.block))
            }
            syn::Item::Const(constant) => return self.define_constant(index, constant),
            syn::Item::Type(alias) => {
                self.declare_generics(&alias.generics);
                ItemKind::Alias(self.declared_ty(&alias.ty))
            }
            syn::Item::Struct(record) => {
                self.declare_generics(&record.generics);
                let fields = record.fields.members().zip(&record.fields);
                let fields = fields
                    .map(|(name, field)| (super::pattern::member_name(&name), self.declared_ty(&field.ty)))
                    .collect();
                ItemKind::Struct(Struct {
                    fields,
                    c_alignment: c_alignment(&record.attrs),
                    derives: derives(&record.attrs),
                })
            }
            syn::Item::Enum(choice) => {
                let variants = choice.variants.iter().map(|variant| self.variant(variant)).collect();
                let repr = listed(&choice.attrs, "repr")
                    .iter()
                    .find_map(|hint| Primitive::named(&last_name(hint.path())));
                ItemKind::Enum(Enum { variants, repr, derives: derives(&choice.attrs) })
            }
            _ => ItemKind::Invalid,
        };
    }

    fn variant(&mut self, variant: &syn::Variant) -> Variant {
        if !matches!(variant.fields, syn::Fields::Unit) {
            let help = "keep the data in a struct beside a field-less enum, or use `Option`";
            self.unsupported(variant.ident.span(), "enums with fields", help);
        }
        Variant {
            name: name_of(&variant.ident),
            discriminant: variant.discriminant.as_ref().map(|(_, value)| self.number(value)),
            is_default: has_attribute(&variant.attrs, "default"),
        }
    }

    fn declare_generics(&mut self, generics: &syn::Generics) {
        for parameter in &generics.params {
            let generic = match parameter {
                syn::GenericParam::Lifetime(_) => continue,
                syn::GenericParam::Type(parameter) => {
                    let bounds = parameter.bounds.iter().filter_map(|bound| match bound {
                        syn::TypeParamBound::Trait(bound) if self.dialect == Dialect::Library => {
                            Some(last_name(&bound.path))
                        }
                        _ => None,
                    });
                    let bounds = bounds.collect();
                    let default = parameter.default.as_ref().map(|(_, ty)| self.ty(ty));
                    Generic { name: name_of(&parameter.ident), is_const: false, bounds, default, ty: None }
                }
                syn::GenericParam::Const(parameter) => {
                    let ty = Primitive::named(&quote::ToTokens::to_token_stream(&parameter.ty).to_string());
                    if ty.is_none() {
                        self.unsupported(
                            parameter.ty.span(),
                            "this type of const parameter",
                            "use an integer or `bool`",
                        );
                    }
                    let default = parameter.default.as_ref().map(|(_, value)| self.number(value));
                    Generic {
                        name: name_of(&parameter.ident),
                        is_const: true,
                        bounds: Vec::new(),
                        default,
                        ty,
                    }
                }
            };
            self.generics.push(generic);
        }
    }

    pub(super) fn define_constant(&mut self, index: usize, item: &syn::ItemConst) {
        self.declare_generics(&item.generics);
        let function = self.constant_item(&item.ident, is_public(&item.vis), &item.ty, &item.expr);
        self.unit.items[index].kind = ItemKind::Function(function);
    }

    fn constant_item(&mut self, ident: &Ident, public: bool, ty: &syn::Type, value: &syn::Expr) -> usize {
        let id = self.node(ident.span());
        let index = self
            .with_body(id, name_of(ident), |parser| (Vec::new(), parser.declared_ty(ty), parser.expr(value)));
        self.unit.functions[index].public = public;
        index
    }

    pub(super) fn anonymous_constant(&mut self, value: &syn::Expr) -> usize {
        let id = self.node(value.span());
        let outer = std::mem::take(&mut self.generics);
        let index = self.with_body(id, "constant".to_owned(), |parser| {
            (Vec::new(), parser.make_type(value.span(), TypeKind::Infer), parser.expr(value))
        });
        self.generics = outer;
        self.unit.functions[index].owner = None;
        index
    }

    /// Adds a constant, which [`Self::function`] may then turn into more.
    fn with_body(
        &mut self,
        id: NodeId,
        name: String,
        parse: impl FnOnce(&mut Self) -> (Vec<Parameter>, Type, Expr),
    ) -> usize {
        let outer_body = std::mem::take(&mut self.body);
        let has_locals = self.names.iter().any(|(_, name)| matches!(name, Name::Local(_)));
        let outer_names = has_locals.then(|| self.names.clone());
        if has_locals {
            self.names.retain(|(_, name)| !matches!(name, Name::Local(_)));
        }
        let (parameters, result, body) = self.scoped(parse);
        if let Some(names) = outer_names {
            self.names = names;
        }
        self.unit.functions.push(Function {
            id,
            end: NodeId(self.source.spans.len() as u32),
            name,
            role: Role::Constant,
            public: false,
            owner: self.owner.map(|(index, _)| index),
            generics: self.generics.clone(),
            has_unknown_bounds: false,
            has_self: false,
            parameters,
            result,
            locals: std::mem::replace(&mut self.body, outer_body).locals,
            body,
        });
        self.unit.functions.len() - 1
    }

    fn function(
        &mut self,
        attributes: &[syn::Attribute],
        public: bool,
        signature: &syn::Signature,
        block: &syn::Block,
    ) -> usize {
        if let Some(keyword) = signature.asyncness {
            self.unsupported(keyword.span, "`async`", "threads wait for each other with `barrier()`");
        }
        if let syn::Safety::Unsafe(keyword) = &signature.safety {
            self.unsupported(keyword.span, "`unsafe`", "the optimiser removes needless checks");
        }
        self.declare_generics(&signature.generics);
        let id = self.node(signature.ident.span());
        self.remember(signature, id);
        let index = self.with_body(id, name_of(&signature.ident), |parser| {
            let parameters = signature.inputs.iter().map(|input| parser.parameter(input)).collect();
            let result = match &signature.output {
                syn::ReturnType::Type(_, ty) => parser.declared_ty(ty),
                syn::ReturnType::Default => {
                    parser.make_type(signature.ident.span(), TypeKind::Tuple(Vec::new()))
                }
            };
            (parameters, result, parser.block(block))
        });
        let in_library = self.dialect == Dialect::Library;
        let mut generics =
            self.owner.map(|(_, owner)| &owner.generics).into_iter().chain([&signature.generics]);
        let function = &mut self.unit.functions[index];
        function.public = public;
        function.has_unknown_bounds = !in_library && generics.any(traits::has_unknown_bounds);
        function.has_self = signature.receiver().is_some();
        function.role = match () {
            () if in_library && has_attribute(attributes, "intrinsic") => Role::Intrinsic,
            () if in_library && has_attribute(attributes, "cold") => Role::Outlined,
            () if in_library && has_attribute(attributes, "constant") => Role::Constant,
            () => Role::Function,
        };
        index
    }

    fn parameter(&mut self, input: &syn::FnArg) -> Parameter {
        let receiver = match input {
            syn::FnArg::Receiver(receiver) => receiver,
            syn::FnArg::Typed(typed) => {
                return Parameter {
                    ty: self.declared_ty(&typed.ty),
                    pattern: self.pattern(&typed.pat, Refutable::No),
                };
            }
        };
        let span = receiver.self_token.span;
        let own_type = |parser: &mut Self| match parser.owner {
            Some((_, owner)) => parser.ty(&owner.self_ty),
            None => {
                parser.error(
                    span,
                    with_help("this function takes `self`", "put its type and `impl` in a `#[device] mod`"),
                );
                parser.make_type(span, TypeKind::Invalid)
            }
        };
        let ty = match &receiver.kind {
            syn::ReceiverKind::Typed(_, ty) => self.declared_ty(ty),
            syn::ReceiverKind::Reference(_, _, mutability) => {
                let target = Box::new(own_type(self));
                self.make_type(span, TypeKind::Reference { mutable: mutability.is_some(), target })
            }
            _ => own_type(self),
        };
        let local = self.declare(&Ident::new("self", span), receiver.mutability.is_some());
        Parameter { pattern: self.binding(local, span), ty }
    }
}
