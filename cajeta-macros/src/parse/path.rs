//! Paths and types.

use syn::spanned::Spanned;

use super::ast::{NodeId, Path, Reference, Root, Type, TypeKind};
use super::{Dialect, GLOB, Name, Parser, Primitive, name_of};
use crate::diagnostic::Diagnostic;

const HEAP_TYPES: [&str; 11] =
    ["Vec", "String", "Box", "Rc", "Arc", "HashMap", "HashSet", "BTreeMap", "BTreeSet", "VecDeque", "Cow"];
const OTHER_STD_TYPES: [&str; 7] = ["str", "char", "u128", "i128", "Result", "Cell", "RefCell"];

/// Rust's naming conventions tell `Type::member` from `module::item`.
pub(super) fn names_a_type_or_constant(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

impl Parser<'_> {
    pub(super) fn path(&mut self, qself: Option<&syn::QSelf>, written: &syn::Path) -> Path {
        let span = written.segments.last().map_or_else(|| written.span(), |last| last.ident.span());
        let id = self.node(span);
        self.source.starts[id.0 as usize] = written.segments.first().map_or(span, |first| first.ident.span());
        let invalid = Path { id, root: Root::Invalid, arguments: Vec::new(), member: None };
        let expanded = self.expand_import(written);
        let path = expanded.as_ref().unwrap_or(written);
        let segments: Vec<_> = path.segments.iter().collect();

        let (root, arguments, rest) = match qself {
            Some(qself) if qself.as_token.is_some() => {
                self.unsupported(span, "`<T as Trait>::` paths", "name the type or call the method directly");
                return invalid;
            }
            Some(qself) => match self.ty(&qself.ty) {
                Type {
                    kind: TypeKind::Path(Path { root: root @ Root::Generic(_), member: None, .. }),
                    ..
                } => (root, Vec::new(), &segments[..]),
                ty => (Root::Type(Box::new(ty)), Vec::new(), &segments[..]),
            },
            None => {
                let names: Vec<_> = segments.iter().map(|segment| name_of(&segment.ident)).collect();
                let is_item = |at: &usize| {
                    let in_consts = names.get(at + 1).is_some_and(|next| next == "consts");
                    names_a_type_or_constant(&names[*at])
                        || (Primitive::named(&names[*at]).is_some() && !in_consts)
                };
                let Some(last) = (0..names.len()).find(is_item).or(names.len().checked_sub(1)) else {
                    return invalid;
                };
                let root = self.root(id, path, &names[..=last]);
                (root, self.generic_arguments(&segments[last].arguments), &segments[last + 1..])
            }
        };
        let member = match rest {
            [] => None,
            [member] => Some((name_of(&member.ident), self.generic_arguments(&member.arguments))),
            _ => {
                self.unsupported(span, "paths through an associated type", "name the type itself");
                return invalid;
            }
        };
        Path { id, root, arguments, member }
    }

    fn expand_import(&self, path: &syn::Path) -> Option<syn::Path> {
        let first = path.segments.first().filter(|_| path.leading_colon.is_none())?;
        let Name::Import(target) = self.lookup(&name_of(&first.ident))? else { return None };
        let mut expanded = target.clone();
        expanded.segments.last_mut()?.arguments = first.arguments.clone();
        expanded.segments.extend(path.segments.iter().skip(1).cloned());
        Some(expanded)
    }

    fn root(&mut self, id: NodeId, path: &syn::Path, names: &[String]) -> Root {
        let own_name = match names {
            [name] => Some(name),
            [module, name] if module == "self" => Some(name),
            _ => None,
        };
        if let Some(name) = own_name {
            // `self::` looks past all that a function declares.
            let is_bare = names.len() == 1;
            let is_hidden = matches!(self.lookup(name), Some(&Name::Item(item)) if item >= self.own_items);
            if is_bare
                && !is_hidden
                && let Some(index) = self.generics.iter().position(|generic| generic.name == *name)
            {
                return Root::Generic(index);
            }
            if let Some((_, owner)) = self.owner.filter(|_| name == "Self") {
                // A header that says `Self` is rustc's to refuse, and must not recurse here.
                let outer = self.owner.take();
                let ty = self.ty(&owner.self_ty);
                self.owner = outer;
                return Root::Type(Box::new(ty));
            }
            let item = self.names.iter().rev().find_map(|(known, meaning)| match meaning {
                Name::Item(item) if known == name && (is_bare || *item < self.own_items) => Some(*item),
                _ => None,
            });
            if let Some(item) = item {
                return Root::Item(item);
            }
        }
        if self.refuses_std_type(&path.segments[names.len() - 1].ident, names) || self.lookup(GLOB).is_some()
        {
            return Root::Invalid;
        }
        // Each macro has a `$crate` of its own.
        let is_from_macro = |path: &syn::Path| names[0] == "crate" && path.segments[0].ident != "crate";
        let is_same = |(known, written): (&Reference, &syn::Path)| {
            known.segments == names
                && written.leading_colon.is_some() == path.leading_colon.is_some()
                && !is_from_macro(written)
                && !is_from_macro(path)
        };
        if let Some(known) = self.unit.references.iter().zip(&self.source.references).position(is_same) {
            return Root::Reference(known);
        }
        let segments =
            path.segments.iter().take(names.len()).map(|s| syn::PathSegment::from(s.ident.clone()));
        self.source
            .references
            .push(syn::Path { leading_colon: path.leading_colon, segments: segments.collect() });
        self.unit.references.push(Reference { node: id, segments: names.to_vec() });
        Root::Reference(self.unit.references.len() - 1)
    }

    fn refuses_std_type(&mut self, ident: &syn::Ident, names: &[String]) -> bool {
        let name = names[names.len() - 1].as_str();
        if name != "Self" && names.len() > 1 && !matches!(names[0].as_str(), "std" | "core" | "alloc") {
            return false;
        }
        if HEAP_TYPES.contains(&name) {
            let help = "use an array, or a slice of a `KernelBuffer`";
            self.unsupported(ident.span(), &format!("`{name}`: a GPU thread has no heap"), help);
        } else if OTHER_STD_TYPES.contains(&name) {
            let help =
                "it has numbers of up to 64 bits, `bool`, `Option`, tuples, arrays and `#[device]` types";
            self.unsupported(ident.span(), &format!("`{name}`"), help);
        } else if name == "Self" {
            self.unsupported(ident.span(), "`Self` here", "write the type's name");
        } else {
            return false;
        }
        true
    }

    pub(super) fn generic_arguments(&mut self, arguments: &syn::PathArguments) -> Vec<Type> {
        match arguments {
            syn::PathArguments::AngleBracketed(list) => self.angle_bracketed(list),
            _ => Vec::new(),
        }
    }

    pub(super) fn angle_bracketed(&mut self, list: &syn::AngleBracketedGenericArguments) -> Vec<Type> {
        let arguments = list.args.iter().filter_map(|argument| match argument {
            syn::GenericArgument::Type(ty) => Some(self.ty(ty)),
            syn::GenericArgument::Const(value) => Some(self.number(value)),
            _ => None,
        });
        arguments.collect()
    }

    /// A constant expression in a type.
    pub(super) fn number(&mut self, value: &syn::Expr) -> Type {
        let value = super::expr::unwrapped(value);
        let kind = match value {
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(literal), .. }) => {
                literal.base10_parse().map_or(TypeKind::Invalid, TypeKind::Number)
            }
            syn::Expr::Path(path) => TypeKind::Path(self.path(path.qself.as_ref(), &path.path)),
            syn::Expr::Infer(_) => TypeKind::Infer,
            // A const parameter may stand in braces.
            syn::Expr::Block(block)
                if let [syn::Stmt::Expr(inner, None)] = &block.block.stmts[..]
                    && block.label.is_none() =>
            {
                return self.number(inner);
            }
            _ => TypeKind::Computed(self.anonymous_constant(value)),
        };
        self.make_type(value.span(), kind)
    }

    pub(super) fn make_type(&mut self, span: proc_macro2::Span, kind: TypeKind) -> Type {
        Type { id: self.node(span), kind }
    }

    /// A type outside any body, where nothing is inferred.
    pub(super) fn declared_ty(&mut self, written: &syn::Type) -> Type {
        let ty = self.ty(written);
        if !has_placeholder(&ty) {
            return ty;
        }
        self.errors.push(Diagnostic::for_rustc(ty.id, "`_` is not allowed here"));
        Type { kind: TypeKind::Invalid, ..ty }
    }

    pub(super) fn ty(&mut self, ty: &syn::Type) -> Type {
        let refuse = |parser: &mut Self, what, help| {
            parser.unsupported(ty.span(), what, help);
            (ty.span(), TypeKind::Invalid)
        };
        let (span, kind) = match ty {
            syn::Type::Group(group) => return self.ty(&group.elem),
            syn::Type::Paren(paren) => return self.ty(&paren.elem),
            syn::Type::Path(path) => {
                if let Some(definition) = self.associated_type(&path.path) {
                    let outer = self.depth;
                    self.depth += super::MAX_DEPTH / 4;
                    let ty = (outer < super::MAX_DEPTH).then(|| self.ty(definition));
                    self.depth = outer;
                    return ty.unwrap_or_else(|| self.make_type(definition.span(), TypeKind::Invalid));
                }
                let path = self.path(path.qself.as_ref(), &path.path);
                (self.source.span(path.id), TypeKind::Path(path))
            }
            syn::Type::Reference(reference) => {
                let target = Box::new(self.ty(&reference.elem));
                (
                    self.source.span(target.id),
                    TypeKind::Reference { mutable: reference.mutability.is_some(), target },
                )
            }
            syn::Type::Slice(slice) => {
                (slice.bracket_token.span.join(), TypeKind::Slice(Box::new(self.ty(&slice.elem))))
            }
            syn::Type::Array(array) => {
                let kind = TypeKind::Array(Box::new(self.ty(&array.elem)), Box::new(self.number(&array.len)));
                (array.bracket_token.span.join(), kind)
            }
            syn::Type::Tuple(tuple) => (
                tuple.paren_token.span.join(),
                TypeKind::Tuple(tuple.elems.iter().map(|part| self.ty(part)).collect()),
            ),
            syn::Type::Never(never) => (never.bang_token.span, TypeKind::Never),
            syn::Type::Infer(infer) => (infer.underscore_token.span, TypeKind::Infer),
            syn::Type::TraitObject(_) => refuse(
                self,
                "trait objects: a GPU has no indirect calls",
                "use a generic function, or `match` on an enum",
            ),
            syn::Type::FnPtr(_) => refuse(
                self,
                "function pointers: a GPU has no indirect calls",
                "pass an enum and `match` on it",
            ),
            syn::Type::ImplTrait(_) => {
                refuse(self, "`impl Trait`", "name a type parameter, as in `fn f<T: Copy>(x: T)`")
            }
            syn::Type::Ptr(_) => refuse(self, "raw pointers", "use a reference or a slice"),
            _ => refuse(self, "this kind of type", "write the type out"),
        };
        self.make_type(span, kind)
    }
}

impl<'a> Parser<'a> {
    /// What `Self::Output` stands for.
    fn associated_type(&self, path: &syn::Path) -> Option<&'a syn::Type> {
        let (_, owner) = self.owner.filter(|_| self.dialect == Dialect::User)?;
        if path.segments.len() != 2 || path.segments[0].ident != "Self" {
            return None;
        }
        owner.items.iter().find_map(|item| match item {
            syn::ImplItem::Type(alias) if alias.ident == path.segments[1].ident => Some(&alias.ty),
            _ => None,
        })
    }
}

fn has_placeholder(ty: &Type) -> bool {
    match &ty.kind {
        TypeKind::Infer => true,
        TypeKind::Path(path) => path.arguments.iter().any(has_placeholder),
        TypeKind::Reference { target: inner, .. } | TypeKind::Slice(inner) => has_placeholder(inner),
        TypeKind::Array(element, len) => has_placeholder(element) || has_placeholder(len),
        TypeKind::Tuple(parts) => parts.iter().any(has_placeholder),
        _ => false,
    }
}
