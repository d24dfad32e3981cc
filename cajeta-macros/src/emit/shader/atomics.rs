//! Atomics, with compare-and-swap loops for those that the device lacks, and the other collective steps.

use naga::{AtomicFunction, CollectiveOperation, Expression, Statement, SubgroupOperation};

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

    pub fn barrier(&mut self) {
        self.push(Statement::ControlBarrier(self.globals.survey.barrier));
    }

    pub fn vote(&mut self, holds: Term) -> Term {
        let ballot_box = self.globals.ballot_box.unwrap_or_else(|| {
            self.globals.take_shared(4);
            let ty = self.globals.ty(naga::TypeInner::Atomic(naga::Scalar::U32));
            self.globals.declare("votes", naga::AddressSpace::WorkGroup, ty)
        });
        self.globals.ballot_box = Some(ballot_box);
        let pointer = self.global(ballot_box);
        self.store(pointer, 0u32);
        self.barrier();
        self.when(holds, |this| this.store(pointer, 1u32));
        let ty = self.globals.scalar(Scalar::U32);
        let result = self.leaf(Expression::WorkGroupUniformLoadResult { ty });
        self.push(Statement::WorkGroupUniformLoad { pointer, result });
        self.binary(Binary::Ne, Term::Computed(result, Scalar::U32), 0u32)
    }

    pub fn subgroup(&mut self, op: SubgroupOp, operands: &[Operand], results: &[Value]) {
        self.globals.interface.features.insert("SUBGROUP");
        let (argument, ty) =
            (self.operand(operands[0]), self.globals.scalar(self.source.scalar_of(operands[0])));
        let lane = operands.get(1).map(|&lane| self.operand(lane));
        let result = self.leaf(match op {
            SubgroupOp::Ballot => Expression::SubgroupBallotResult,
            _ => Expression::SubgroupOperationResult { ty },
        });
        let collective = |op, collective_op| Statement::SubgroupCollectiveOperation {
            op,
            collective_op,
            argument,
            result,
        };
        self.push(match op {
            SubgroupOp::Sum => collective(SubgroupOperation::Add, CollectiveOperation::Reduce),
            SubgroupOp::Min => collective(SubgroupOperation::Min, CollectiveOperation::Reduce),
            SubgroupOp::Max => collective(SubgroupOperation::Max, CollectiveOperation::Reduce),
            SubgroupOp::Any => collective(SubgroupOperation::Any, CollectiveOperation::Reduce),
            SubgroupOp::All => collective(SubgroupOperation::All, CollectiveOperation::Reduce),
            SubgroupOp::PrefixSum => collective(SubgroupOperation::Add, CollectiveOperation::ExclusiveScan),
            SubgroupOp::Ballot => Statement::SubgroupBallot { result, predicate: Some(argument) },
            SubgroupOp::Shuffle => {
                let mode = naga::GatherMode::Shuffle(lane.expect("a shuffle names a lane"));
                Statement::SubgroupGather { mode, argument, result }
            }
        });
        self.define_parts(results, result);
    }
}
