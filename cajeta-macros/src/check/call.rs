//! Paths, calls and methods.

use super::operator::Obligation;
use super::resolve::{Named, Position};
use super::ty::LANE_NAMES;
use super::{Checker, Instance, Kind, Meaning, Ty};
use crate::diagnostic::with_help;
use crate::link::FunctionRef;
use crate::parse::Primitive;
use crate::parse::ast::{Expr, ExprKind, NodeId, Path, Role, Root, Type};

impl Checker<'_> {
    pub(super) fn named(&mut self, path: &Path) -> Named {
        self.resolver.named(
            &self.instance.function.unit,
            &self.instance.arguments,
            path,
            Position::Expression,
        )
    }

    pub(super) fn path_type(&mut self, path: &Path) -> Ty {
        match self.named(path) {
            Named::Type(ty) if path.member.is_none() || ty == Ty::Unknown => {
                self.resolver.inference.deep(&ty)
            }
            _ => self.ill_typed(path.id, "this is not a struct"),
        }
    }

    fn with_fresh_arguments(&mut self, function: FunctionRef) -> Instance {
        let arguments: Vec<_> = function.generics.iter().map(|_| self.fresh()).collect();
        Instance::new(function, arguments)
    }

    /// A constant, a variant or a unit struct.
    pub(super) fn path_value(&mut self, id: NodeId, path: &Path) -> Ty {
        if let (Root::Generic(index), None) = (&path.root, &path.member) {
            return self.const_parameter(id, *index);
        }
        let (constant, generics) = match (self.named(path), &path.member) {
            (Named::Function(constant), None) => (self.free_constant(constant, path), &path.arguments),
            (Named::Type(Ty::Unknown), _) => return Ty::Unknown,
            (Named::Type(ty), None)
                if ty.as_struct().is_some() && ty.builtin().is_none() && ty.fields().is_empty() =>
            {
                self.mean(id, Meaning::Construct);
                return ty;
            }
            (Named::Type(ty), Some((name, generics))) => {
                let variant = ty
                    .as_enum()
                    .and_then(|known| known.variants.iter().position(|known| known.name == *name));
                if let Some(variant) = variant {
                    self.mean(id, Meaning::Number(super::discriminants(&ty)[variant]));
                    return ty;
                }
                match self.member(&ty, name, matches!(path.root, Root::Generic(_))) {
                    Some(constant) => (constant, generics),
                    None => return self.no_such_member(id, &ty, name),
                }
            }
            _ => return self.ill_typed(id, "this is not a value"),
        };
        if constant.function.role != Role::Constant {
            let problem =
                format!("device code can call `{}`, but not pass it around", constant.function.name);
            return self.error(id, problem);
        }
        self.apply(id, constant, generics, 0, &[])
    }

    /// std's `PI` and its kin are `f32` unless their path says otherwise.
    fn free_constant(&mut self, constant: FunctionRef, path: &Path) -> Instance {
        match &path.root {
            Root::Reference(index)
                if constant.generics.first().is_some_and(|generic| generic.bounds == ["Float"]) =>
            {
                let segments = &self.instance.function.unit.unit.references[*index].segments;
                let wide = segments.iter().any(|segment| segment == "f64");
                Instance::new(constant, [Ty::Primitive(if wide { Primitive::F64 } else { Primitive::F32 })])
            }
            _ => self.with_fresh_arguments(constant),
        }
    }

    pub(super) fn call(&mut self, id: NodeId, path: &Path, arguments: &[Expr]) -> Ty {
        let (callee, generics) = match (self.named(path), &path.member) {
            (Named::Function(function), None) => (self.with_fresh_arguments(function), &path.arguments),
            (Named::Type(Ty::Unknown), _) => return self.unchecked(arguments),
            (Named::Type(ty), None) if ty.as_struct().is_some() && ty.builtin().is_none() => {
                self.mean(id, Meaning::Construct);
                self.arguments(id, &ty.parts(), arguments);
                return ty;
            }
            (Named::Type(ty), Some((name, generics))) => {
                let is_parameter = matches!(path.root, Root::Generic(_));
                if let ("from", [source]) = (name.as_str(), arguments)
                    && (is_parameter || !self.has_own_from(&ty))
                {
                    let source = self.value(source);
                    return self.require(id, Obligation::From { source, target: ty.clone() }, ty);
                }
                match self.member(&ty, name, is_parameter) {
                    Some(member) => (member, generics),
                    None if name == "default" && arguments.is_empty() => {
                        self.mean(id, Meaning::Default);
                        return if matches!(ty.builtin(), Some(("Default", _))) { self.fresh() } else { ty };
                    }
                    None => {
                        self.unchecked(arguments);
                        return self.no_such_member(id, &ty, name);
                    }
                }
            }
            _ => return self.ill_typed(id, "this is not a function"),
        };
        if callee.function.role == Role::Constant {
            return self.ill_typed(id, "a constant is not a function");
        }
        self.apply(id, callee, generics, 0, arguments)
    }

    /// The arguments of a call that is not understood still have their own mistakes.
    fn unchecked(&mut self, arguments: &[Expr]) -> Ty {
        arguments.iter().for_each(|argument| self.expect(argument, &Ty::Unknown));
        Ty::Unknown
    }

    fn arguments(&mut self, id: NodeId, parameters: &[Ty], arguments: &[Expr]) {
        if parameters.len() != arguments.len() {
            self.unchecked(arguments);
            self.ill_typed(id, format!("this takes {} arguments, not {}", parameters.len(), arguments.len()));
            return;
        }
        arguments.iter().zip(parameters).for_each(|(argument, ty)| self.expect(argument, ty));
    }

    /// Records the call and gives its result. The first `checked` parameters have been matched already.
    pub(super) fn apply(
        &mut self,
        id: NodeId,
        callee: Instance,
        generics: &[Type],
        checked: usize,
        arguments: &[Expr],
    ) -> Ty {
        let function = callee.function.clone();
        let inherited = function.owner.map_or(0, |owner| function.unit.unit.impls[owner].generics);
        let declared = function.generics.iter().zip(callee.arguments.iter()).skip(inherited);
        for (written, (generic, argument)) in generics.iter().zip(declared) {
            let Instance { function: caller, arguments: known } = self.instance;
            let ty = self.resolver.argument(&caller.unit, known, written, generic.ty);
            self.unify(written.id, &ty, argument);
        }
        let mut resolve = |ty: &Type| self.resolver.ty(&function.unit, &callee.arguments, ty);
        let parameters: Vec<_> =
            function.parameters.iter().skip(checked).map(|parameter| resolve(&parameter.ty)).collect();
        self.arguments(id, &parameters, arguments);
        let result = self.resolver.ty(&function.unit, &callee.arguments, &function.result);
        self.mean(id, Meaning::Call(callee));
        result
    }

    pub(super) fn method(&mut self, id: NodeId, name: &str, generics: &[Type], arguments: &[Expr]) -> Ty {
        let (receiver, rest) = (&arguments[0], &arguments[1..]);
        let written = self.value(receiver);
        let ty = self.known_target(id, &written);
        if ty == Ty::Unknown {
            return self.unchecked(rest);
        }
        if let Some(swizzled) = self.swizzle(id, &ty, name).filter(|_| rest.is_empty()) {
            return swizzled;
        }
        let wider = match (&ty, ty.builtin()) {
            (Ty::Applied(Kind::Array, arguments), _) => Some(Ty::new(Kind::Slice, [arguments[0].clone()])),
            (_, Some(("Range" | "RangeInclusive" | "RangeFrom", item))) => {
                Some(Ty::of_library("Iterator", item))
            }
            _ => None,
        };
        let is_parameter = self.is_of_a_parameter(receiver, &ty, name);
        let found = std::iter::once(&ty).chain(&wider).find_map(|ty| self.member(ty, name, is_parameter));
        match found.filter(|method| method.function.has_self) {
            Some(method) if self.may_be_passed_over(&method, &written) => {
                self.unchecked(rest);
                let problem = format!("device code cannot tell which `{name}` of `{ty}` this is");
                self.error(id, with_help(problem, format!("write `{ty}::{name}(..)`, or the operator")))
            }
            Some(method) => self.apply(id, method, generics, 1, rest),
            None if name == "into_iter" && rest.is_empty() => {
                let item = self.item_type(id, &written);
                Ty::of_library("Iterator", [item])
            }
            None if name == "into" && rest.is_empty() => {
                let target = self.fresh();
                self.require(id, Obligation::From { source: written, target: target.clone() }, target)
            }
            None if is_parameter => {
                self.unchecked(rest);
                let help =
                    "generic code has only operators, `Default` and `From`: write this for the type itself";
                self.error(
                    id,
                    with_help(
                        format!("device code cannot see the trait that gives `{ty}` this `{name}`"),
                        help,
                    ),
                )
            }
            None => {
                self.unchecked(rest);
                self.no_such_method(id, receiver, &ty, name)
            }
        }
    }

    fn swizzle(&mut self, id: NodeId, ty: &Ty, name: &str) -> Option<Ty> {
        let lane = ty.lane().filter(|_| (2..=4).contains(&name.len()))?;
        let lanes = &LANE_NAMES[..ty.fields().len()];
        let positions = name.chars().map(|letter| lanes.iter().position(|name| name.starts_with(letter)));
        self.mean(id, Meaning::Fields(positions.collect::<Option<_>>()?));
        Some(Ty::of_library("Vector", [lane.clone(), Ty::Number(name.len() as i128)]))
    }

    pub(super) fn no_such_method(&mut self, id: NodeId, receiver: &Expr, ty: &Ty, name: &str) -> Ty {
        let subject = match receiver.kind {
            ExprKind::Local(local) => self.instance.function.locals[local.0].name.as_str(),
            _ => "texture",
        };
        let filters = name.starts_with("sample") || name == "gather";
        let message = match ty.builtin() {
            Some(("Texture", [shape, texel]))
                if filters && texel.primitive().is_some_and(Primitive::is_integer) =>
            {
                let coordinates = match shape.to_string().as_str() {
                    "D1" => "x",
                    "D2" => "x, y",
                    "D3" => "x, y, z",
                    "Cube" => "x, y, face",
                    _ => "x, y, layer",
                };
                let problem = format!("integer textures cannot be filtered: `{subject}` is a `{ty}`");
                with_help(problem, format!("read one texel with `{subject}.fetch({coordinates})`"))
            }
            Some(("Image", _)) if filters => with_help(
                format!("`{subject}` is an image, which cannot be sampled"),
                "declare the parameter as a texture",
            ),
            Some(("Iterator" | "Range" | "RangeInclusive", _)) => with_help(
                format!("device code has no `{name}` on iterators"),
                "write a `for` loop; it takes `rev`, `step_by`, `enumerate`, `zip`, `skip`, `take` and `copied`",
            ),
            _ => return self.no_such_member(id, ty, name),
        };
        self.error(id, message)
    }

    fn no_such_member(&mut self, id: NodeId, ty: &Ty, name: &str) -> Ty {
        let ty = self.resolver.inference.deep(ty);
        let help = match ty.item() {
            _ if matches!(ty, Ty::Variable(_)) => {
                return self.ill_typed(id, format!("`{name}` needs a number of a known type"));
            }
            Some((item, _)) if !item.unit.is_library() => {
                format!("put `{}` and its `impl` together in a `#[device] mod`", item.name)
            }
            _ if name == "map" => {
                "device code takes no function as a value: apply it to each part, or `match`".to_owned()
            }
            _ => "write it as a `#[device]` function".to_owned(),
        };
        self.error(id, with_help(format!("`{ty}` has no `{name}` in device code"), help))
    }
}
