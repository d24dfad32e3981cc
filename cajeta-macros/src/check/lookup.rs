//! Finds the `impl` that supplies a method, a constant or an operator.

use std::rc::Rc;

use super::inference::Class;
use super::resolve::Resolver;
use super::{Instance, Ty};
use crate::link::{FunctionRef, Linked, library};
use crate::parse::Primitive;

/// The library's bounds are families of primitives.
fn in_family(primitive: Primitive, family: &str) -> bool {
    let float = matches!(primitive, Primitive::F32 | Primitive::F64);
    match family {
        "Float" => float,
        "Integer" => primitive.is_integer(),
        "Signed" => primitive.is_signed_integer(),
        "Unsigned" => primitive.is_integer() && !primitive.is_signed_integer(),
        "SignedNumber" => float || primitive.is_signed_integer(),
        "Number" => float || primitive.is_integer(),
        "Wide" => primitive.is_integer() && primitive.bits() == 64,
        "Primitive" => true,
        _ => false,
    }
}

pub fn in_trait(function: &FunctionRef) -> bool {
    function.owner.is_some_and(|at| function.unit.unit.impls[at].trait_name.is_some())
}

impl Resolver {
    /// The first function or constant called `name` that `ty` has, as seen from `user`.
    pub fn member(&mut self, user: &Linked, ty: &Ty, name: &str) -> Option<Instance> {
        self.candidates(user, &[ty], name)
            .into_iter()
            .find_map(|function| self.instantiate(function, ty, None))
    }

    /// The same for a type parameter that stands for `ty`, which has no methods but those of traits.
    pub fn member_of_parameter(&mut self, user: &Linked, ty: &Ty, name: &str) -> Option<Instance> {
        let candidates = self.candidates(user, &[ty], name).into_iter();
        candidates
            .filter(|f| in_trait(f) || f.unit.is_library())
            .find_map(|function| self.instantiate(function, ty, None))
    }

    /// Every `name` in an `impl Trait<argument> for ty`. Nothing is unified yet.
    pub fn trait_members(&mut self, user: &Linked, ty: &Ty, argument: &Ty, name: &str) -> Vec<FunctionRef> {
        let mut candidates = self.candidates(user, &[ty, argument], name);
        candidates.retain(|function| {
            let mark = self.inference.mark();
            let fits = self.instantiate(function.clone(), ty, Some(argument)).is_some();
            self.inference.undo(mark);
            fits
        });
        candidates
    }

    fn candidates(&self, user: &Linked, types: &[&Ty], name: &str) -> Vec<FunctionRef> {
        let mut units: Vec<Rc<Linked>> = Vec::new();
        let homes = types.iter().filter_map(|ty| Some(self.inference.peeled(ty).item()?.0.unit.clone()));
        for unit in homes.filter(|unit| !unit.is_library()).chain([library::unit()]) {
            if units.iter().all(|known| known.id != unit.id) {
                units.push(unit);
            }
        }
        let members = units
            .iter()
            .flat_map(|unit| unit.members(name).iter().map(|at| FunctionRef::function(unit, *at)));
        let mut members: Vec<_> =
            members.filter(|f| f.public || !f.unit.is_library() || user.is_library()).collect();
        // Rust prefers a type's own methods to those of its traits.
        members.sort_by_key(|f| (f.unit.is_library(), in_trait(f)));
        members
    }

    /// Unifies the header of the function's `impl` with the types, or leaves them as they were.
    pub fn instantiate(
        &mut self,
        function: FunctionRef,
        ty: &Ty,
        trait_argument: Option<&Ty>,
    ) -> Option<Instance> {
        let unit = function.unit.clone();
        let owner = &unit.unit.impls[function.owner?];
        let mark = self.inference.mark();
        let arguments: Vec<_> = function.generics.iter().map(|_| self.inference.fresh(Class::Any)).collect();
        let self_ty = self.ty(&unit, &arguments, &owner.self_ty);
        let mut fits = self.inference.unify(&self_ty, ty);
        if let Some(given) = trait_argument.filter(|_| fits) {
            let declared = owner
                .trait_argument
                .as_ref()
                .map_or(self_ty, |declared| self.ty(&unit, &arguments, declared));
            fits = owner.trait_name.is_some() && self.inference.unify(&declared, given);
        }
        let mut bounded = function.generics.iter().zip(&arguments).take(owner.generics);
        if fits && bounded.all(|(generic, ty)| generic.bounds.iter().all(|family| self.satisfies(ty, family)))
        {
            return Some(Instance::new(function, arguments));
        }
        self.inference.undo(mark);
        None
    }

    fn satisfies(&self, ty: &Ty, family: &str) -> bool {
        match (self.inference.shallow(ty), self.inference.class(ty)) {
            (Ty::Primitive(primitive), _) => in_family(primitive, family),
            (_, Some(Class::Integer)) => {
                in_family(Primitive::I32, family) && in_family(Primitive::U32, family)
            }
            (_, Some(Class::Float)) => in_family(Primitive::F32, family),
            (ty, _) => matches!(ty, Ty::Unknown | Ty::Variable(_)),
        }
    }
}
