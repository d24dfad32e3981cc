//! Operators and casts, with Rust's meaning at every width.

use super::{Flow, Lowerer, Tree, scalar_of};
use crate::check::{self, Instance, Ty};
use crate::ir::{Binary, Constant, Operand, Unary};
use crate::link::library;
use crate::parse::Primitive;
use crate::parse::ast::{Expr, ExprKind, NodeId, Operator};

#[derive(Clone, Copy, PartialEq)]
pub enum Equality {
    /// As in a pattern.
    Structural,
    /// As `==`, which the user may have overloaded.
    Trait,
}

/// The primitive of a number or of a vector's lanes.
fn lane_of(ty: &Ty) -> Option<Primitive> {
    ty.peeled().lane().unwrap_or(ty.peeled()).primitive()
}

impl Lowerer {
    /// Brings an integer that is narrower than a word back into its range.
    pub(super) fn wrapped(&mut self, primitive: Primitive, value: Operand) -> Operand {
        let spare = 32u32.saturating_sub(primitive.bits());
        if spare == 0 || !primitive.is_integer() {
            value
        } else if primitive.is_signed_integer() {
            let raised = self.binary(Binary::Shl, value, spare);
            self.binary(Binary::Shr, raised, spare)
        } else {
            self.binary(Binary::And, value, u32::MAX >> spare)
        }
    }

    pub(super) fn cast_expr(&mut self, id: NodeId, operand: &Expr) -> Flow {
        let (from, to) = (self.ty(operand.id), self.ty(id));
        let value = self.expr(operand)?;
        if from == to
            || (from.target().is_some()
                && to.target().is_some()
                && from.peeled().element() == to.peeled().element())
        {
            return Ok(value);
        }
        let (from, to) = from
            .scalar()
            .zip(to.primitive().filter(|to| *to != Primitive::Bool))
            .ok_or_else(|| self.ill_formed(id))?;
        let value = self.scalar(id, &value)?;
        let value = self.convert(scalar_of(to), value);
        if !to.is_integer() || to.bits() >= 32 {
            return Ok(value.into());
        }
        if !from.is_float() {
            return Ok(self.wrapped(to, value).into());
        }
        let raised = self.with_number(Binary::Max, value, to.range().0);
        Ok(self.with_number(Binary::Min, raised, to.range().1).into())
    }

    pub(super) fn unary_expr(&mut self, expr: &Expr, operand: &Expr) -> Flow {
        let (id, value) = (expr.id, self.expr(operand)?);
        if let Some(overload) = self.typed().callee(id) {
            return self.call_operator(id, overload, vec![value]);
        }
        let negates = matches!(expr.kind, ExprKind::Negate(_));
        let fits = |lane: &Primitive| {
            if negates { lane.is_float() || lane.is_signed_integer() } else { !lane.is_float() }
        };
        let ty = self.ty(id);
        let lane = lane_of(&ty).filter(fits).ok_or_else(|| self.ill_formed(id))?;
        self.lanewise(id, [(&value, &ty)], |this, [value]| {
            let result = this.unary(if negates { Unary::Neg } else { Unary::Not }, value);
            Ok(this.wrapped(lane, result))
        })
    }

    /// A number beside a vector stands for all its lanes.
    fn lanewise<const N: usize>(
        &mut self,
        id: NodeId,
        sides: [(&Tree, &Ty); N],
        apply: impl Fn(&mut Self, [Operand; N]) -> Flow<Operand>,
    ) -> Flow {
        let at = |this: &mut Self, lane: usize| {
            let mut operands = [Operand::from(0u32); N];
            for (operand, (tree, ty)) in operands.iter_mut().zip(sides) {
                let part = if ty.peeled().lane().is_some() { this.part(tree, lane) } else { tree.clone() };
                *operand = this.scalar(id, &part)?;
            }
            apply(this, operands).map(Tree::Scalar)
        };
        match sides.iter().find_map(|(_, ty)| ty.peeled().builtin()?.1.get(1)?.number()) {
            Some(width) => {
                (0..width as usize).map(|lane| at(self, lane)).collect::<Flow<_>>().map(Tree::Parts)
            }
            None => at(self, 0),
        }
    }

    pub(super) fn binary_expr(&mut self, id: NodeId, operator: Operator, left: &Expr, right: &Expr) -> Flow {
        let (a, b) = (self.expr(left)?, self.expr(right)?);
        self.apply(id, operator, (a, left.id), (b, right.id))
    }

    fn apply(
        &mut self,
        id: NodeId,
        operator: Operator,
        (a, left): (Tree, NodeId),
        (b, right): (Tree, NodeId),
    ) -> Flow {
        let typed = self.typed();
        let (left, right) = (typed.ty(left), typed.ty(right));
        let result = match typed.callee(id) {
            Some(overload) => self.call_operator(id, overload, vec![a, b])?,
            None if matches!(operator, Operator::Eq | Operator::Ne) => {
                self.equal(id, a, b, left, Equality::Trait)?.into()
            }
            None => {
                let (lane, count) = lane_of(left).zip(lane_of(right)).ok_or_else(|| self.ill_formed(id))?;
                if operator.shifts() && !count.is_integer() {
                    return Err(self.ill_formed(id));
                }
                // glam keeps a `Vec4` in a SIMD register, where its `%` rounds the quotient down.
                let floors = operator == Operator::Rem
                    && [left, right].iter().any(|ty| ty.peeled().to_string() == "Vec4");
                self.lanewise(id, [(&a, left), (&b, right)], |this, [a, b]| {
                    if floors {
                        let quotient = this.binary(Binary::Div, a, b);
                        let whole = this.unary(Unary::Floor, quotient);
                        let product = this.binary(Binary::Mul, whole, b);
                        return Ok(this.binary(Binary::Sub, a, product));
                    }
                    this.arithmetic(id, operator, lane, a, b)
                })?
            }
        };
        if operator != Operator::Ne {
            return Ok(result);
        }
        let equal = self.scalar(id, &result)?;
        Ok(self.unary(Unary::Not, equal).into())
    }

    /// Adds or removes the references that the `impl` expects.
    fn call_operator(&mut self, id: NodeId, overload: &Instance, values: Vec<Tree>) -> Flow {
        let callee = check::instance(overload);
        let arguments = values.into_iter().zip(&callee.parameters).map(|(value, ty)| match ty.target() {
            Some(_) => Ok(value.reference()),
            None => self.load(id, &value.peeled()),
        });
        let arguments = arguments.collect::<Flow<_>>()?;
        self.call(id, overload, arguments)
    }

    pub(super) fn assign(
        &mut self,
        id: NodeId,
        operator: Option<Operator>,
        place: &Expr,
        value: &Expr,
    ) -> Flow<()> {
        // Rust evaluates the right side first, unless the operator is a trait's method.
        let value_first =
            operator.is_none() || self.ty(place.id).primitive().is_some_and(|ty| ty != Primitive::F16);
        let early = value_first.then(|| self.expr(value)).transpose()?;
        let target = self.place(place)?;
        let mut result = early.map_or_else(|| self.expr(value), Ok)?;
        if let Some(operator) = operator {
            if let Some(overload) =
                self.typed().callee(id).filter(|overload| overload.function.name.ends_with("_assign"))
            {
                return self.call_operator(id, overload, vec![target, result]).map(drop);
            }
            let old = self.load(id, &target)?;
            if self.frame().typed.defaulted_floats.contains(&place.id) {
                self.expr(place)?;
            }
            result = self.apply(id, operator, (old, place.id), (result, value.id))?;
        }
        self.store(id, &target, &result)
    }

    fn arithmetic(
        &mut self,
        id: NodeId,
        operator: Operator,
        lane: Primitive,
        a: Operand,
        b: Operand,
    ) -> Flow<Operand> {
        let (op, a, b) = match operator {
            Operator::Gt => (Binary::Lt, b, a),
            Operator::Ge => (Binary::Le, b, a),
            Operator::Lt => (Binary::Lt, a, b),
            Operator::Le => (Binary::Le, a, b),
            Operator::Eq | Operator::Ne => (Binary::Eq, a, b),
            Operator::Add => (Binary::Add, a, b),
            Operator::Sub => (Binary::Sub, a, b),
            Operator::Mul => (Binary::Mul, a, b),
            Operator::Div => (Binary::Div, a, b),
            Operator::Rem => (Binary::Rem, a, b),
            Operator::BitAnd => (Binary::And, a, b),
            Operator::BitOr => (Binary::Or, a, b),
            Operator::BitXor => (Binary::Xor, a, b),
            Operator::Shl => (Binary::Shl, a, self.shift_count(lane, b)),
            Operator::Shr => (Binary::Shr, a, self.shift_count(lane, b)),
        };
        let bitwise = matches!(op, Binary::And | Binary::Or | Binary::Xor);
        match lane {
            Primitive::Bool if op.compares() => {
                let [a, b] = [a, b].map(|side| self.convert(scalar_of(Primitive::U32), side));
                return Ok(self.binary(op, a, b));
            }
            Primitive::Bool if !bitwise => return Err(self.ill_formed(id)),
            _ if lane.is_float() && (bitwise || operator.shifts()) => return Err(self.ill_formed(id)),
            _ if lane.is_float() && op == Binary::Rem => {
                let remainder = Instance::new(library::function("remainder"), [Ty::Primitive(lane)]);
                let result = self.call(id, &remainder, vec![a.into(), b.into()])?;
                return self.scalar(id, &result);
            }
            _ if lane.is_integer() && matches!(op, Binary::Div | Binary::Rem) => {
                self.check_division(id, op, lane, a, b)?
            }
            _ => {}
        }
        let result = self.binary(op, a, b);
        Ok(if matches!(op, Binary::Add | Binary::Sub | Binary::Mul | Binary::Shl) {
            self.wrapped(lane, result)
        } else {
            result
        })
    }

    fn shift_count(&mut self, lane: Primitive, count: Operand) -> Operand {
        let count = self.convert(scalar_of(Primitive::U32), count);
        if lane.bits() < 32 { self.binary(Binary::And, count, lane.bits() - 1) } else { count }
    }

    fn check_division(
        &mut self,
        id: NodeId,
        op: Binary,
        lane: Primitive,
        a: Operand,
        b: Operand,
    ) -> Flow<()> {
        let (by_zero, overflow) = match op {
            Binary::Div => ("attempt to divide by zero", "attempt to divide with overflow"),
            _ => (
                "attempt to calculate the remainder with a divisor of zero",
                "attempt to calculate the remainder with overflow",
            ),
        };
        let not_zero = self.with_number(Binary::Ne, b, 0);
        self.check(id, not_zero, by_zero, &[])?;
        let minus_one = Constant::integer(scalar_of(lane), -1);
        if !lane.is_signed_integer() || b.constant().is_some_and(|b| b != minus_one) {
            return Ok(());
        }
        let (not_least, not_minus_one) =
            (self.with_number(Binary::Ne, a, lane.range().0), self.binary(Binary::Ne, b, minus_one));
        let fits = self.binary(Binary::Or, not_least, not_minus_one);
        self.check(id, fits, overflow, &[])
    }

    pub(super) fn equal(&mut self, id: NodeId, a: Tree, b: Tree, ty: &Ty, how: Equality) -> Flow<Operand> {
        let ty = ty.peeled();
        if a == Tree::Absent || b == Tree::Absent {
            return Ok(true.into());
        }
        if let Some(own) = check::trait_function(ty, "eq").filter(|_| how == Equality::Trait) {
            let result = self.call_operator(id, &own, vec![a, b])?;
            return self.scalar(id, &result);
        }
        if how == Equality::Trait {
            self.require_derive(id, ty, "PartialEq")?;
        }
        if ty.scalar().is_some() {
            let (a, b) = (self.scalar(id, &a)?, self.scalar(id, &b)?);
            return Ok(self.binary(Binary::Eq, a, b));
        }
        let parts = match ty.array() {
            Some((element, len)) => vec![element.clone(); len as usize],
            None if ty.element().is_some() || ty.is_resource() => return Err(self.ill_formed(id)),
            None => ty.parts(),
        };
        let mut all = Operand::from(true);
        for (position, part) in parts.iter().enumerate() {
            let (left, right) = (self.part(&a, position), self.part(&b, position));
            let equal = if position == 1 && matches!(ty.builtin(), Some(("Option", _))) {
                let (left_flag, right_flag) = (self.part(&a, 0), self.part(&b, 0));
                let (left_flag, right_flag) = (self.scalar(id, &left_flag)?, self.scalar(id, &right_flag)?);
                let both = self.binary(Binary::And, left_flag, right_flag);
                let inner = |this: &mut Self| this.equal(id, left, right, part, how).map(Tree::Scalar);
                let equal = self.branch(id, both, inner, |_| Ok(Operand::from(true).into()))?;
                self.scalar(id, &equal)?
            } else {
                self.equal(id, left, right, part, how)?
            };
            all = self.binary(Binary::And, all, equal);
        }
        Ok(all)
    }
}
