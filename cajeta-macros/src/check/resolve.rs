//! From written types to types.

use std::rc::Rc;

use super::inference::{Class, Inference};
use super::{Instance, Kind, Ty};
use crate::diagnostic::Diagnostic;
use crate::link::{FunctionRef, ItemRef, Linked, Target};
use crate::parse::Primitive;
use crate::parse::ast::{Enum, ItemKind, NodeId, Path, Role, Root, Type, TypeKind};

const MAX_ALIAS_DEPTH: u32 = 16;

#[derive(Default)]
pub struct Resolver {
    pub inference: Inference,
    pub errors: Vec<Diagnostic>,
    /// The unit being checked. What is wrong in any other has been reported there.
    home: Option<u64>,
    depth: u32,
}

/// What the start of a path names.
pub enum Named {
    Type(Ty),
    Function(FunctionRef),
}

/// Whether left-out type arguments take their defaults or are inferred.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Type,
    Expression,
}

impl Resolver {
    pub fn at_home(unit: &Linked) -> Self {
        Self { home: Some(unit.id), ..Self::default() }
    }

    fn report(&mut self, unit: &Linked, error: Diagnostic) -> Ty {
        if self.home == Some(unit.id) {
            self.errors.push(error);
        }
        Ty::Unknown
    }

    pub fn ty(&mut self, unit: &Rc<Linked>, generics: &[Ty], written: &Type) -> Ty {
        let mut inner = |ty: &Type| self.ty(unit, generics, ty);
        match &written.kind {
            TypeKind::Path(path) => self.type_path(unit, generics, path),
            TypeKind::Reference { mutable, target } => Ty::reference(*mutable, inner(target)),
            TypeKind::Slice(element) => Ty::new(Kind::Slice, [inner(element)]),
            TypeKind::Array(element, len) => Ty::new(Kind::Array, [inner(element), inner(len)]),
            TypeKind::Tuple(parts) => Ty::Applied(Kind::Tuple, parts.iter().map(inner).collect()),
            TypeKind::Never => Ty::never(),
            TypeKind::Infer if self.home.is_some() => self.inference.fresh(Class::Any),
            TypeKind::Number(number) => Ty::Number(*number),
            TypeKind::Computed(_) => self.argument(unit, generics, written, None),
            TypeKind::Infer | TypeKind::Invalid => Ty::Unknown,
        }
    }

    /// A type, or a constant of the `expected` type. Without one that is `usize`, as wide as rustc's.
    pub fn argument(
        &mut self,
        unit: &Rc<Linked>,
        generics: &[Ty],
        written: &Type,
        expected: Option<Primitive>,
    ) -> Ty {
        let TypeKind::Computed(index) = written.kind else { return self.ty(unit, generics, written) };
        let expected = match expected {
            None | Some(Primitive::Usize) => Primitive::U64,
            Some(Primitive::Isize) => Primitive::I64,
            Some(other) => other,
        };
        self.evaluate(
            unit,
            written.id,
            Instance::new(FunctionRef::function(unit, index), [Ty::Primitive(expected)]),
        )
    }

    fn evaluate(&mut self, unit: &Linked, node: NodeId, constant: Instance) -> Ty {
        let is_constant = constant.function.role == Role::Constant;
        match is_constant.then(|| crate::lower::evaluate_integer(&constant)).flatten() {
            Some(number) => Ty::Number(number),
            None => self
                .report(unit, Diagnostic::for_rustc(node, "this is not an integer constant of device code")),
        }
    }

    fn type_path(&mut self, unit: &Rc<Linked>, generics: &[Ty], path: &Path) -> Ty {
        let (ty, member) = match (self.named(unit, generics, path, Position::Type), &path.member) {
            (Named::Function(constant), _) => return self.evaluate(unit, path.id, Instance::alone(constant)),
            (Named::Type(ty), Some((member, _))) if ty != Ty::Unknown => (self.inference.deep(&ty), member),
            (Named::Type(ty), _) => return ty,
        };
        if let Some((format, _)) = ty.builtin().filter(|_| member == "Texel") {
            return Ty::Primitive(texel_of(format));
        }
        if let Some(integer) = ty.primitive().filter(|_| matches!(member.as_str(), "Signed" | "Unsigned")) {
            let prefix = if member == "Signed" { "i" } else { "u" };
            return Primitive::named(&format!("{prefix}{}", &integer.name()[1..]))
                .map_or(Ty::Unknown, Ty::Primitive);
        }
        match self.member(unit, &ty, member) {
            _ if ty == Ty::Unknown => ty,
            Some(found) => self.evaluate(
                unit,
                path.id,
                Instance::new(found.function, self.inference.all_deep(&found.arguments)),
            ),
            None => {
                self.report(unit, Diagnostic::new(path.id, format!("device code knows no `{ty}::{member}`")))
            }
        }
    }

    pub fn named(&mut self, unit: &Rc<Linked>, generics: &[Ty], path: &Path, position: Position) -> Named {
        let item = match &path.root {
            Root::Generic(index) => return Named::Type(generics.get(*index).cloned().unwrap_or(Ty::Unknown)),
            Root::Type(ty) => return Named::Type(self.ty(unit, generics, ty)),
            Root::Invalid => return Named::Type(Ty::Unknown),
            Root::Item(index) => ItemRef::item(unit, *index),
            Root::Reference(index) => match &unit.targets[*index] {
                Target::Item(item) => item.clone(),
                Target::Primitive(primitive) => return Named::Type(Ty::Primitive(*primitive)),
                Target::Broken => return Named::Type(Ty::Unknown),
            },
        };
        if let ItemKind::Function(index) = item.kind {
            return Named::Function(FunctionRef::function(&item.unit, index));
        }
        let mut arguments: Vec<_> = path
            .arguments
            .iter()
            .zip(&item.generics)
            .map(|(ty, generic)| self.argument(unit, generics, ty, generic.ty))
            .collect();
        if self.depth >= MAX_ALIAS_DEPTH {
            return Named::Type(
                self.report(unit, Diagnostic::for_rustc(path.id, "this type is defined by itself")),
            );
        }
        self.depth += 1;
        for generic in &item.generics[arguments.len()..] {
            arguments.push(match &generic.default {
                _ if position == Position::Expression && path.arguments.is_empty() => {
                    self.inference.fresh(Class::Any)
                }
                Some(default) => self.argument(&item.unit, &arguments, default, generic.ty),
                None => self.report(unit, Diagnostic::for_rustc(path.id, "a type argument is missing")),
            });
        }
        let ty = match &item.kind {
            ItemKind::Alias(definition) => self.ty(&item.unit, &arguments, definition),
            ItemKind::Struct(_) | ItemKind::Enum(_) => Ty::new(Kind::Item(item.clone()), arguments),
            _ => Ty::Unknown,
        };
        self.depth -= 1;
        Named::Type(ty)
    }

    /// The value of each variant.
    pub fn discriminants(&mut self, unit: &Rc<Linked>, definition: &Enum) -> Vec<i128> {
        let (mut next, repr) = (0, definition.repr.or(Some(Primitive::Isize)));
        let values = definition.variants.iter().map(|variant| {
            let given = variant
                .discriminant
                .as_ref()
                .and_then(|value| self.argument(unit, &[], value, repr).number());
            let value = given.unwrap_or(next);
            next = value.saturating_add(1);
            value
        });
        values.collect()
    }
}

/// What the texels of an image format are read and written as.
pub fn texel_of(format: &str) -> Primitive {
    let by_suffix = [("Uint", Primitive::U32), ("Sint", Primitive::I32)];
    by_suffix.iter().find(|(suffix, _)| format.ends_with(suffix)).map_or(Primitive::F32, |(_, texel)| *texel)
}

/// Whether the item is a texture, an image or a sampler, or an alias of one.
pub fn names_resource(item: &ItemRef) -> bool {
    let arguments = vec![Ty::Unknown; item.generics.len()];
    match &item.kind {
        ItemKind::Alias(definition) => {
            Resolver::default().ty(&item.unit, &arguments, definition).is_resource()
        }
        _ => Ty::new(Kind::Item(item.clone()), arguments).is_resource(),
    }
}
