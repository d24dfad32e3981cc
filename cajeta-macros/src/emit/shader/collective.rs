//! What a whole workgroup or subgroup does together: barriers, votes and subgroup operations.

use naga::{CollectiveOperation, Expression, Statement, SubgroupOperation};

use super::builder::{Builder, Term};
use crate::ir::*;

impl Builder<'_, '_> {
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
