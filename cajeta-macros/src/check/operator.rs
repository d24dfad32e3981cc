//! Operators and conversions, whose meaning waits for the types of both sides.

use std::iter::successors;

use super::inference::Class;
use super::{BOOL, Checker, Kind, Meaning, Ty};
use crate::diagnostic::with_help;
use crate::link::FunctionRef;
use crate::parse::Primitive;
use crate::parse::ast::{Expr, NodeId, Operator};

pub enum Obligation {
    Binary(Binary),
    From { source: Ty, target: Ty },
}

pub struct Binary {
    operator: Operator,
    assigns: bool,
    left: Ty,
    right: Ty,
    result: Ty,
}

pub struct Pending {
    node: NodeId,
    obligation: Obligation,
}

enum Overload {
    Found(Ty),
    Ambiguous,
    Missing,
}

fn method_name(operator: Operator) -> String {
    match operator {
        Operator::Ne => "eq".to_owned(),
        _ => format!("{operator:?}").to_lowercase(),
    }
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, id: NodeId, method: &str, operand: &Expr) -> Ty {
        let ty = self.value(operand);
        self.solve(false);
        let (written, ty) = (self.resolver.inference.shallow(&ty), self.resolver.inference.peeled(&ty));
        if self.is_primitive(&ty) || ty.lane().is_some() || matches!(ty, Ty::Unknown | Ty::Variable(_)) {
            return ty;
        }
        match self.first_overload(id, [(method, [&written; 2]), (method, [&ty; 2])], true) {
            Overload::Found(result) => result,
            _ => self.missing_operator(id, &written, &written),
        }
    }

    pub(super) fn binary(
        &mut self,
        id: NodeId,
        operator: Operator,
        assigns: bool,
        left: &Expr,
        right: &Expr,
    ) -> Ty {
        let (left, right) = (self.value(left), self.value(right));
        let result = if operator.compares() { BOOL } else { self.fresh() };
        let ty = if assigns { Ty::unit() } else { result.clone() };
        self.require(id, Obligation::Binary(Binary { operator, assigns, left, right, result }), ty)
    }

    pub(super) fn require(&mut self, node: NodeId, obligation: Obligation, ty: Ty) -> Ty {
        if !self.attempt(node, &obligation, false) {
            self.pending.push(Pending { node, obligation });
        }
        ty
    }

    /// Settles what can be settled; at `last`, everything.
    pub(super) fn solve(&mut self, last: bool) {
        while !self.pending.is_empty() {
            let before = self.pending.len();
            let mut pending = std::mem::take(&mut self.pending);
            pending.retain(|pending| !self.attempt(pending.node, &pending.obligation, false));
            if last && pending.len() == before {
                let first = pending.remove(0);
                self.attempt(first.node, &first.obligation, true);
            }
            self.pending = pending;
            if self.pending.len() == before {
                return;
            }
        }
    }

    /// In `a + b.into()` nothing but `a` can say what `b` becomes.
    pub(super) fn aim_conversions(&mut self) {
        let inference = &mut self.resolver.inference;
        for pending in &self.pending {
            let Obligation::Binary(Binary { left, right, .. }) = &pending.obligation else { continue };
            let (left, right) = (inference.peeled(left), inference.shallow(right));
            let is_converted = |other: &Pending| matches!(&other.obligation, Obligation::From { target, .. } if inference.shallow(target) == right);
            if inference.class(&right) == Some(Class::Any) && self.pending.iter().any(is_converted) {
                inference.unify(&left, &right);
            }
        }
        self.solve(false);
    }

    fn is_primitive(&self, ty: &Ty) -> bool {
        ty.primitive().is_some()
            || matches!(self.resolver.inference.class(ty), Some(Class::Integer | Class::Float))
    }

    fn attempt(&mut self, node: NodeId, obligation: &Obligation, force: bool) -> bool {
        let (Obligation::Binary(Binary { left: a, right: b, .. })
        | Obligation::From { source: a, target: b }) = obligation;
        let [a, b] = [a, b].map(|ty| self.resolver.inference.peeled(ty));
        if a == Ty::Unknown || b == Ty::Unknown {
            for side in [&a, &b].into_iter().filter(|side| matches!(side, Ty::Variable(_))) {
                self.resolver.inference.unify(side, &Ty::Unknown);
            }
            if let Obligation::Binary(binary) = obligation {
                self.resolver.inference.unify(&binary.result, &Ty::Unknown);
            }
            return true;
        }
        let open = |side: &Ty| self.resolver.inference.class(side) == Some(Class::Any);
        if open(&a) || open(&b) {
            let compares = matches!(obligation, Obligation::Binary(binary) if binary.operator.compares());
            let one_side_decides = compares && open(&a) != open(&b);
            if !force && !one_side_decides {
                return false;
            }
            self.unify(node, &a, &b);
        }
        let [a, b] = [a, b].map(|ty| self.resolver.inference.shallow(&ty));
        match obligation {
            Obligation::Binary(binary) => {
                let result = self
                    .on_lanes(node, binary, &a, &b)
                    .or_else(|| self.on_others(node, binary, [&a, &b], force));
                result.map(|ty| self.unify(node, &ty, &binary.result)).is_some()
            }
            Obligation::From { source, target } => {
                match self.first_overload(node, [("from", [target, source]), ("from", [&b, &a])], force) {
                    Overload::Found(_) => true,
                    Overload::Ambiguous => false,
                    Overload::Missing => {
                        let [a, b] = [source, target].map(|ty| self.resolver.inference.deep(ty));
                        self.error(node, format!("device code has no conversion from `{a}` to `{b}`"));
                        true
                    }
                }
            }
        }
    }

    /// The result, if both sides are numbers or vectors.
    fn on_lanes(&mut self, node: NodeId, binary: &Binary, left: &Ty, right: &Ty) -> Option<Ty> {
        let Binary { operator, assigns, .. } = *binary;
        if operator.compares() {
            return self.is_primitive(left).then(|| self.unify(node, right, left)).map(|()| BOOL);
        }
        if ![left, right].iter().all(|side| side.lane().is_some() || self.is_primitive(side)) {
            return None;
        }
        if let (Some((_, [_, a])), Some((_, [_, b]))) = (left.builtin(), right.builtin()) {
            self.unify(node, b, a);
        }
        if !operator.shifts() {
            self.unify(node, right.lane().unwrap_or(right), left.lane().unwrap_or(left));
        }
        if *left == Ty::Primitive(Primitive::F16) && operator == Operator::Rem {
            return Some(
                self.error(node, with_help("device code has no `%` on `f16`", "convert with `to_f32()`")),
            );
        }
        Some(match (left.lane(), right.lane()) {
            (None, Some(_)) if assigns || operator.shifts() => {
                self.ill_typed(node, "a vector does not fit in a number")
            }
            (None, Some(_)) => right.clone(),
            _ => left.clone(),
        })
    }

    /// The result, or `None` if several `impl`s still fit.
    fn on_others(&mut self, node: NodeId, binary: &Binary, sides: [&Ty; 2], force: bool) -> Option<Ty> {
        let name = method_name(binary.operator);
        let (assigning, written) = (format!("{name}_assign"), [&binary.left, &binary.right]);
        let [left, right] = written.map(|side| {
            successors(Some(&self.resolver.inference.deep(side)), |ty| Some(ty.target()?.0)).count()
        });
        let are_alike = left == right;
        let forms = match binary.operator {
            _ if binary.assigns => {
                vec![(&*assigning, written), (&assigning, sides), (&name, written), (&name, sides)]
            }
            // std compares references by their targets.
            Operator::Eq | Operator::Ne if are_alike => {
                vec![(&*name, sides)]
            }
            _ => vec![(&*name, written), (&name, sides)],
        };
        match self.first_overload(node, forms, force) {
            Overload::Found(result) => return Some(result),
            Overload::Ambiguous => return None,
            Overload::Missing => {}
        }
        let [left, right] = sides;
        if matches!(binary.operator, Operator::Eq | Operator::Ne)
            && (are_alike || !left.is_users())
            && !left.is(&Kind::Slice)
            && !right.is(&Kind::Slice)
        {
            self.unify(node, right, left);
            return Some(BOOL);
        }
        Some(self.missing_operator(node, &binary.left, &binary.right))
    }

    /// The first form is the one that rustc calls. For built-in types another may stand in for it. A user's type
    /// could have an `impl` of the first that is out of sight and does something else.
    fn first_overload<'f>(
        &mut self,
        node: NodeId,
        forms: impl IntoIterator<Item = (&'f str, [&'f Ty; 2])>,
        force: bool,
    ) -> Overload {
        for (at, (name, [ty, argument])) in forms.into_iter().enumerate() {
            if at > 0 && [ty, argument].iter().any(|side| self.resolver.inference.deep(side).is_users()) {
                break;
            }
            let candidates = self.resolver.trait_members(&self.instance.function.unit, ty, argument, name);
            if !candidates.is_empty() {
                return self.overload(node, candidates, [ty, argument], force);
            }
        }
        Overload::Missing
    }

    fn overload(
        &mut self,
        node: NodeId,
        candidates: Vec<FunctionRef>,
        [ty, argument]: [&Ty; 2],
        force: bool,
    ) -> Overload {
        let undecided = [ty, argument].iter().any(|side| self.resolver.inference.class(side).is_some());
        if candidates.len() > 1 && undecided && !force {
            return Overload::Ambiguous;
        }
        let first = candidates.into_iter().next();
        let Some(callee) = first.and_then(|function| self.resolver.instantiate(function, ty, Some(argument)))
        else {
            return Overload::Missing;
        };
        let result = self.resolver.ty(&callee.function.unit, &callee.arguments, &callee.function.result);
        self.mean(node, Meaning::Call(callee));
        Overload::Found(result)
    }

    fn missing_operator(&mut self, node: NodeId, left: &Ty, right: &Ty) -> Ty {
        let [left, right] = [left, right].map(|ty| self.resolver.inference.deep(ty));
        let problem = format!("device code has no such operator for `{left}` and `{right}`");
        if [&left, &right].iter().all(|ty| !ty.is_users()) {
            return if left == right { self.error(node, problem) } else { self.ill_typed(node, problem) };
        }
        self.error(
            node,
            with_help(problem, "an operator's `impl` must be in the `#[device] mod` of its type"),
        )
    }
}
