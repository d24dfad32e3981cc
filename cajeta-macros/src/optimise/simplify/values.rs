//! What is known of each value: its op, range and polynomial. Equal values are computed once.

use super::ranges::{self, Range};
use super::{Simplifier, Undo};
use crate::ir::*;
use crate::optimise::polynomial::{Polynomial, is_word};

/// How many clamps and casts are looked through for a bound.
const MAX_BOUND_DEPTH: u32 = 4;

/// What makes two results equal. The numbers count the writes that came before a read.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Op(Scalar, Op, u32),
    Sum(Scalar, Polynomial),
    Texel(u32, TexelRead, u32),
    Call(FunctionId, Vec<Operand>),
}

#[derive(Clone, Default)]
pub struct Known {
    op: Option<Op>,
    pub range: Option<Range>,
    polynomial: Option<Polynomial>,
}

impl Simplifier<'_> {
    pub fn fresh(&mut self, scalar: Scalar) -> Value {
        self.known.push(Known::default());
        self.code.function.new_value(scalar)
    }

    pub fn known(&self, value: Value) -> &Known {
        &self.known[value.0 as usize - self.renamed.len()]
    }

    pub fn known_mut(&mut self, value: Value) -> &mut Known {
        &mut self.known[value.0 as usize - self.renamed.len()]
    }

    fn op_of(&self, operand: Operand) -> Option<Op> {
        self.known(operand.value()?).op.clone()
    }

    fn scalar(&self, operand: Operand) -> Scalar {
        self.code.function.scalar_of(operand)
    }

    /// `None` for floats.
    pub fn range(&self, operand: Operand) -> Option<Range> {
        match operand {
            _ if self.scalar(operand).is_float() => None,
            Operand::Constant(constant) => Some((constant.as_integer(), constant.as_integer())),
            Operand::Value(value) => self.known(value).range.or_else(|| Some(self.scalar(operand).limits())),
        }
    }

    /// The operand, or the constant that it is known to be here.
    pub fn settled(&self, operand: Operand) -> Operand {
        match operand.value().and_then(|value| self.known(value).range) {
            Some((low, high)) if low == high => Constant::integer(self.scalar(operand), low).into(),
            _ => operand,
        }
    }

    pub fn remember(&mut self, key: Key, operand: Operand) {
        let old = self.table.insert(key.clone(), operand);
        self.undo.push(Undo::Key(key, old));
    }

    /// An operand for the op's result; a new value only if there is none yet.
    pub fn op(&mut self, scalar: Scalar, op: Op) -> Operand {
        if let Some(constant) = fold(&op, scalar) {
            return constant.into();
        }
        if let Some(simpler) = self.identity(scalar, &op) {
            return simpler;
        }
        let range = (!scalar.is_float())
            .then(|| ranges::of(&op, scalar, self.program, &|operand| self.range(operand)));
        if let Some((low, _)) = range.filter(|(low, high)| low == high) {
            return Constant::integer(scalar, low).into();
        }
        let mut polynomial = is_word(scalar).then(|| self.polynomial(&op)).flatten();
        if let Some(sum) = &polynomial {
            if let Some(constant) = sum.as_constant() {
                return Constant::integer(scalar, constant.into()).into();
            }
            if let Some(atom) = sum.as_atom().filter(|&atom| self.scalar(atom.into()) == scalar) {
                return atom.into();
            }
        }
        let mut key = match (&polynomial, &op) {
            (Some(sum), _) => Key::Sum(scalar, sum.clone()),
            (_, Op::Load(access)) => Key::Op(scalar, op.clone(), self.writes_to(access.memory)),
            _ => Key::Op(scalar, op.clone(), 0),
        };
        let mut found = self.table.get(&key).copied();
        // A value whose terms cancelled must not stand in for others: WGSL would not see that it is uniform.
        if found.is_none() && self.waits && polynomial.take_if(|sum| self.cancels(&op, sum)).is_some() {
            key = Key::Op(scalar, op.clone(), 0);
            found = self.table.get(&key).copied();
        }
        if let Some(found) = found {
            range.into_iter().for_each(|range| self.narrow(found, range));
            return self.settled(found);
        }
        let value = self.fresh(scalar);
        *self.known_mut(value) = Known { op: (!scalar.is_float()).then(|| op.clone()), range, polynomial };
        self.code.push(Stmt::Let(value, op));
        self.remember(key, value.into());
        value.into()
    }

    fn polynomial_of(&self, value: Value) -> Polynomial {
        self.known(value).polynomial.clone().unwrap_or_else(|| value.into())
    }

    fn polynomial(&self, op: &Op) -> Option<Polynomial> {
        Polynomial::of(op, self.code.function, &|value| Some(self.polynomial_of(value)))
    }

    fn cancels(&self, op: &Op, sum: &Polynomial) -> bool {
        let mut lost = false;
        op.operands(&mut |operand| {
            let parts = operand.value().map(|value| self.polynomial_of(value)).unwrap_or_default();
            lost |= parts.atoms().any(|atom| sum.atoms().all(|kept| kept != atom));
        });
        lost
    }

    fn identity(&mut self, scalar: Scalar, op: &Op) -> Option<Operand> {
        let (yes, no) = (Operand::from(true), Operand::from(false));
        match *op {
            Op::Cast(a) | Op::Bitcast(a) if self.scalar(a) == scalar => Some(a),
            Op::Load(access) => match self.program.space(access.memory) {
                Space::Constant(table) => {
                    table.get(access.index.constant()?.bits as usize).map(|&entry| entry.into())
                }
                _ => None,
            },
            Op::Unary(Unary::Not, a) => match self.op_of(a)? {
                Op::Unary(Unary::Not, inner) => Some(inner),
                inner => self.opposite(&inner).map(|opposite| self.op(scalar, opposite)),
            },
            Op::Select(condition, a, _) if condition == yes => Some(a),
            Op::Select(condition, a, b) if condition == no || a == b => Some(b),
            Op::Select(condition, a, b) if b == no => {
                Some(self.op(scalar, Op::Binary(Binary::And, condition, a)))
            }
            Op::Select(condition, a, b) if a == yes => {
                Some(self.op(scalar, Op::Binary(Binary::Or, condition, b)))
            }
            Op::Select(condition, a, b) if scalar.is_integer() => match self.op_of(condition)? {
                Op::Binary(Binary::Lt | Binary::Le, low, high) if (low, high) == (a, b) => {
                    Some(self.op(scalar, Op::Binary(Binary::Min, b, a)))
                }
                Op::Binary(Binary::Lt | Binary::Le, low, high) if (low, high) == (b, a) => {
                    Some(self.op(scalar, Op::Binary(Binary::Max, b, a)))
                }
                _ => None,
            },
            Op::Binary(Binary::Lt, a, b) if self.is_below(a, b, MAX_BOUND_DEPTH) => Some(yes),
            Op::Binary(op, a, b) => {
                let simpler = self.binary_identity(op, a, b, self.range(a)?, self.range(b)?);
                simpler.or_else(|| self.by_power_of_two(op, a.value()?, b.constant()?.as_integer()))
            }
            _ => None,
        }
    }

    /// Whether `a < b` follows from how `a` was bounded, as by `x.min(b - 1)` or `x % b`.
    fn is_below(&self, a: Operand, b: Operand, depth: u32) -> bool {
        let (Some(left), Some(right), Some(bound)) = (self.range(a), self.range(b), b.value()) else {
            return false;
        };
        let (min, max) = self.scalar(a).limits();
        let trails = || {
            (is_word(self.scalar(a)) && is_word(self.scalar(b))).then_some(())?;
            let gap = self.polynomial_of(bound).plus(&self.polynomial_of(a.value()?), -1)?.as_constant()?;
            Some(gap > 0 && right.0 - i128::from(gap) >= min && right.1 - i128::from(gap) <= max)
        };
        let below = |part| depth > 0 && self.is_below(part, b, depth - 1);
        let fits = |part| self.range(part).is_some_and(|(low, high)| min <= low && high <= max);
        left.1 < right.0
            || match self.op_of(a) {
                Some(Op::Binary(Binary::Min, p, q)) => below(p) || below(q),
                Some(Op::Binary(Binary::Max, p, q) | Op::Select(_, p, q)) => below(p) && below(q),
                Some(Op::Binary(Binary::Rem, _, divisor)) => divisor == b && right.0 > 0,
                Some(Op::Cast(part) | Op::Bitcast(part)) if fits(part) && below(part) => true,
                _ => trails() == Some(true),
            }
    }

    /// Settles the low bits of a sum whose terms are all multiples of a power of two, such as `8 * x + 3`.
    fn by_power_of_two(&mut self, op: Binary, a: Value, b: i128) -> Option<Operand> {
        let (scalar, range) = (self.scalar(a.into()), self.range(a.into())?);
        let (divides, power) = match op {
            Binary::And => (false, b + 1),
            Binary::Shr => (true, 1 << (b % 32)),
            Binary::Div | Binary::Rem if range.0 >= 0 => (op == Binary::Div, b),
            _ => return None,
        };
        let sum = self.known(a).polynomial.as_ref().filter(|_| power > 1 && power.count_ones() == 1)?;
        sum.terms.iter().all(|&(_, factor)| i128::from(factor) % power == 0).then_some(())?;
        let (rest, (min, max)) = (i128::from(sum.constant), scalar.limits());
        let integer = |value| Operand::from(Constant::integer(scalar, value));
        if !divides {
            return (power <= 1 << 31).then(|| integer(rest.rem_euclid(power)));
        }
        if rest == 0 {
            let shift = Op::Binary(Binary::Shr, a.into(), power.ilog2().into());
            return (op == Binary::Div).then(|| self.op(scalar, shift));
        }
        (range.0 - rest >= min && range.1 - rest <= max).then_some(())?;
        let multiple = self.op(scalar, Op::Binary(Binary::Sub, a.into(), integer(rest)));
        let quotient = self.op(scalar, Op::Binary(Binary::Shr, multiple, power.ilog2().into()));
        Some(self.op(scalar, Op::Binary(Binary::Add, quotient, integer(rest.div_euclid(power)))))
    }

    fn binary_identity(
        &self,
        op: Binary,
        a: Operand,
        b: Operand,
        left: Range,
        right: Range,
    ) -> Option<Operand> {
        let covers = |(mask, high): Range, (least, most): Range| {
            mask == high && mask & (mask + 1) == 0 && least >= 0 && most <= mask
        };
        match op {
            Binary::Eq | Binary::Le if a == b => Some(true.into()),
            Binary::Ne | Binary::Lt if a == b => Some(false.into()),
            Binary::Min | Binary::Max | Binary::And | Binary::Or if a == b => Some(a),
            Binary::Min | Binary::Max if left.1 <= right.0 => Some(if op == Binary::Min { a } else { b }),
            Binary::Min | Binary::Max if right.1 <= left.0 => Some(if op == Binary::Min { b } else { a }),
            Binary::And if covers(right, left) => Some(a),
            Binary::And if covers(left, right) => Some(b),
            Binary::Or if a == true.into() || b == true.into() => Some(true.into()),
            Binary::Or | Binary::Xor | Binary::Shr if right == (0, 0) => Some(a),
            Binary::Or | Binary::Xor if left == (0, 0) => Some(b),
            Binary::Div if right == (1, 1) => Some(a),
            Binary::Rem if left.0 >= 0 && left.1 < right.0 => Some(a),
            _ => None,
        }
    }

    /// The comparison of integers that holds exactly when `op` does not.
    fn opposite(&self, op: &Op) -> Option<Op> {
        match *op {
            Op::Binary(_, a, _) if self.scalar(a).is_float() => None,
            Op::Binary(Binary::Lt, a, b) => Some(Op::Binary(Binary::Le, b, a)),
            Op::Binary(Binary::Le, a, b) => Some(Op::Binary(Binary::Lt, b, a)),
            Op::Binary(Binary::Eq, a, b) => Some(Op::Binary(Binary::Ne, a, b)),
            Op::Binary(Binary::Ne, a, b) => Some(Op::Binary(Binary::Eq, a, b)),
            _ => None,
        }
    }

    /// For the rest of the block, the operand lies in `range` too.
    pub fn narrow(&mut self, operand: Operand, range: Range) {
        let (Some(value), Some(old)) = (operand.value(), self.range(operand)) else { return };
        let new = (old.0.max(range.0), old.1.min(range.1));
        if new != old && new.0 <= new.1 {
            let old = self.known_mut(value).range.replace(new);
            self.undo.push(Undo::Range(value, old));
        }
    }

    /// For the rest of the block, `condition` is `holds`.
    pub fn assume(&mut self, condition: Operand, holds: bool) {
        if self.settled(condition).constant().is_some() {
            return;
        }
        self.narrow(condition, (holds.into(), holds.into()));
        match self.op_of(condition) {
            Some(Op::Unary(Unary::Not, inner)) => self.assume(inner, !holds),
            Some(Op::Binary(op @ (Binary::And | Binary::Or), a, b)) if holds == (op == Binary::And) => {
                self.assume(a, holds);
                self.assume(b, holds);
            }
            Some(op) => {
                if let Some(opposite) = self.opposite(&op) {
                    self.assume_comparison(if holds { op } else { opposite });
                }
            }
            None => {}
        }
    }

    pub fn assume_comparison(&mut self, comparison: Op) {
        let (Op::Binary(op, a, b), Some(opposite)) = (comparison.clone(), self.opposite(&comparison)) else {
            return;
        };
        self.remember(Key::Op(Scalar::Bool, comparison, 0), true.into());
        self.remember(Key::Op(Scalar::Bool, opposite, 0), false.into());
        let (Some(left), Some(right)) = (self.range(a), self.range(b)) else { return };
        let gap = i128::from(op == Binary::Lt);
        match op {
            Binary::Lt | Binary::Le => {
                self.narrow(a, (left.0, right.1 - gap));
                self.narrow(b, (left.0 + gap, right.1));
            }
            Binary::Ne if right == (left.0, left.0) => self.narrow(a, (left.0 + 1, left.1)),
            _ => {}
        }
    }
}
