//! Atomics, with compare-and-swap loops for those that the device lacks.

use naga::{AtomicFunction, Expression, Statement};

use super::builder::{Builder, Expr, Term};
use super::interface::naga_scalar;
use crate::ir::*;

impl Builder<'_, '_> {
    /// Gives the old value, if it is wanted.
    pub fn modify(&mut self, pointer: Expr, fun: AtomicFunction, value: Term, wanted: bool) -> Option<Term> {
        let scalar = value.scalar();
        let (value, ty) = (self.expr(value), self.globals.scalar(scalar));
        let wanted = wanted || matches!(fun, AtomicFunction::Exchange { .. });
        let result = wanted.then(|| self.leaf(Expression::AtomicResult { ty, comparison: false }));
        self.push(Statement::Atomic { pointer, fun, value, result });
        result.map(|result| Term::Computed(result, scalar))
    }

    pub fn atomic(&mut self, op: AtomicOp, access: Access, scalar: Scalar, wanted: bool) -> Option<Term> {
        let place = self.place(access, scalar);
        let (pointer, stored) = (self.pointer(&place, 0), place.storage.scalar);
        let as_stored = |this: &mut Self, operand| this.bitcast(this.term(operand), stored);
        let (fun, binary, operand) = match op {
            AtomicOp::Load => {
                let old = self.load(pointer, stored);
                return Some(self.bitcast(old, scalar));
            }
            AtomicOp::Store(value) => {
                let value = as_stored(self, value);
                self.store(pointer, value);
                return None;
            }
            AtomicOp::Swap(value) => {
                let value = as_stored(self, value);
                let old = self.modify(pointer, AtomicFunction::Exchange { compare: None }, value, true)?;
                return Some(self.bitcast(old, scalar));
            }
            AtomicOp::CompareExchange { expected, new } => {
                let (expected, new) = (as_stored(self, expected), as_stored(self, new));
                let old = self.update(pointer, stored, |this, old| {
                    let matches = this.binary(Binary::Eq, old, expected);
                    this.select(matches, new, old)
                });
                return Some(self.bitcast(old, scalar));
            }
            AtomicOp::Add(operand) => (AtomicFunction::Add, Binary::Add, operand),
            AtomicOp::Sub(operand) => (AtomicFunction::Subtract, Binary::Sub, operand),
            AtomicOp::Min(operand) => (AtomicFunction::Min, Binary::Min, operand),
            AtomicOp::Max(operand) => (AtomicFunction::Max, Binary::Max, operand),
            AtomicOp::And(operand) => (AtomicFunction::And, Binary::And, operand),
            AtomicOp::Or(operand) => (AtomicFunction::InclusiveOr, Binary::Or, operand),
            AtomicOp::Xor(operand) => (AtomicFunction::ExclusiveOr, Binary::Xor, operand),
        };
        let operand = self.term(operand);
        if stored == scalar {
            return self.modify(pointer, fun, operand, wanted);
        }
        let old = self.update(pointer, stored, |this, old| {
            let old = this.bitcast(old, scalar);
            let new = this.combine(binary, old, operand);
            this.bitcast(new, stored)
        });
        Some(self.bitcast(old, scalar))
    }

    fn combine(&mut self, op: Binary, old: Term, operand: Term) -> Term {
        let better = match op {
            Binary::Min if old.scalar().is_float() => self.binary(Binary::Lt, operand, old),
            Binary::Max if old.scalar().is_float() => self.binary(Binary::Lt, old, operand),
            _ => return self.binary(op, old, operand),
        };
        let nan = self.is_nan(old);
        let replaces = self.binary(Binary::Or, better, nan);
        self.select(replaces, operand, old)
    }

    /// Replaces the value by `new(old)` in one atomic step, and gives `old`. Some thread wins each round.
    fn update(&mut self, pointer: Expr, stored: Scalar, new: impl FnOnce(&mut Self, Term) -> Term) -> Term {
        let seen = self.local(Some("seen"), stored, None);
        let first = self.load(pointer, stored);
        self.store(seen, first);
        let body = self.nested(|this| {
            let old = this.load(seen, stored);
            let new = new(this, old);
            let unchanged = this.binary(Binary::Eq, new, old);
            this.when(unchanged, |this| this.push(Statement::Break));
            let outcome = naga::PredeclaredType::AtomicCompareExchangeWeakResult(naga_scalar(stored));
            let ty = this.globals.module.generate_predeclared_type(outcome);
            let (fun, value) = (AtomicFunction::Exchange { compare: Some(this.expr(old)) }, this.expr(new));
            let result = this.leaf(Expression::AtomicResult { ty, comparison: true });
            this.push(Statement::Atomic { pointer, fun, value, result: Some(result) });
            let (found, exchanged) = (this.part(result, 0), this.part(result, 1));
            this.when(Term::Computed(exchanged, Scalar::Bool), |this| this.push(Statement::Break));
            this.store(seen, Term::Computed(found, stored));
        });
        self.push(Statement::Loop { body, continuing: naga::Block::new(), break_if: None });
        self.load(seen, stored)
    }
}
