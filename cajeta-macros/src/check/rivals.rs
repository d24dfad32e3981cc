//! Where a type and its traits both offer a name: which one rustc takes, or that device code cannot tell.

use super::lookup::in_trait;
use super::{Checker, Instance, Ty};
use crate::parse::ast::{Expr, TypeKind};
use crate::parse::is_method_of_std_trait;

impl Checker<'_> {
    pub(super) fn member(&mut self, ty: &Ty, name: &str, is_parameter: bool) -> Option<Instance> {
        let user = &self.instance.function;
        match is_parameter {
            false => self.resolver.member(&user.unit, ty, name),
            // A trait that is out of sight may have a method of any name.
            true if user.has_unknown_bounds && !is_method_of_std_trait(name) => None,
            true => self.resolver.member_of_parameter(&user.unit, ty, name),
        }
    }

    pub(super) fn has_own_from(&mut self, ty: &Ty) -> bool {
        let mark = self.resolver.inference.mark();
        let found = ty.item().and_then(|_| self.member(ty, "from", false));
        self.resolver.inference.undo(mark);
        found.is_some_and(|from| !in_trait(&from.function) && !from.function.unit.is_library())
    }

    /// Whether rustc knows the value, which is a `ty` in this instance, only as one of a type parameter.
    pub(super) fn is_of_a_parameter(&self, value: &Expr, ty: &Ty, method: &str) -> bool {
        let Instance { function, arguments } = self.instance;
        let may_matter = function.has_unknown_bounds || (ty.is_users() && is_method_of_std_trait(method));
        may_matter
            && arguments.iter().any(|argument| argument.peeled() == ty)
            && *super::instance(&Instance::alone(function.clone())).ty(value.id).peeled() == Ty::Unknown
    }

    /// Whether rustc, which tries the receiver as it is written first, may find a trait's method before `method`.
    pub(super) fn may_be_passed_over(&mut self, method: &Instance, receiver: &Ty) -> bool {
        let (function, receiver) = (&method.function, self.resolver.inference.deep(receiver));
        let takes_reference = matches!(function.parameters[0].ty.kind, TypeKind::Reference { .. });
        if function.unit.is_library() || takes_reference == receiver.target().is_some() {
            return false;
        }
        if in_trait(function) {
            // An `impl` for the reference may be out of sight.
            return !takes_reference;
        }
        let is_ordered =
            matches!(function.name.as_str(), "min" | "max" | "clamp") && receiver.peeled().derives("Ord");
        let rival = self.resolver.member_of_parameter(&function.unit, &receiver, &function.name);
        (is_ordered && takes_reference) || rival.is_some_and(|rival| !rival.function.unit.is_library())
    }
}
