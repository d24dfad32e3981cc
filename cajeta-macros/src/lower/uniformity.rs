//! Refuses a barrier that only some threads of a workgroup reach.

use super::{Lowerer, Spot};
use crate::diagnostic::{Diagnostic, with_help};
use crate::ir::{self, Builtin, Effects, Op, Operand, Scalar, Stmt, Varying};
use crate::parse::ast::NodeId;

impl Lowerer {
    pub(super) fn note_origin(&mut self, operand: Operand, node: NodeId) {
        if let Some(value) = operand.value().filter(|_| self.program.workgroup.is_some()) {
            let spot = self.spot(node);
            self.builder.origins.insert(value, spot);
        }
    }

    /// Adds a statement that the whole workgroup must reach. An unused value before it says where it is.
    pub(super) fn collective(&mut self, id: NodeId, stmt: Stmt) {
        let marker = self.builder.function.new_value(Scalar::U32);
        self.note_origin(marker.into(), id);
        self.push(Stmt::Let(marker, Op::Builtin(Builtin::GridSize(0))));
        self.push(stmt);
    }

    /// The entry is the function under construction.
    pub(super) fn check_uniformity(&mut self) {
        if !ir::contains(&self.builder.block, &Stmt::is_collective) {
            return;
        }
        let entry = ir::Function { body: self.builder.block.clone(), ..self.builder.function.clone() };
        let callees = Effects::of_callees(&self.program);
        let varying = Varying::between_threads(&entry, &self.program, &callees);
        let mut all = Vec::new();
        ir::walk(&entry.body, &mut |stmt| all.push(stmt));
        let Some(at) = all.iter().position(|stmt| stmt.is_collective() && varying.is_divergent(stmt)) else {
            return;
        };

        let decision = |stmt: &Stmt| match *stmt {
            Stmt::If { condition, .. } if varying.operand(condition) => condition.value(),
            Stmt::For { counter, start, end, .. } if varying.operand(start) || varying.operand(end) => {
                Some(counter)
            }
            _ => None,
        };
        let encloses = |stmt: &&&Stmt| stmt.contains(&|inner| std::ptr::eq(inner, all[at]));
        let exits = |stmt: &&&Stmt| stmt.contains(&Stmt::is_exit);
        let suspects = all
            .iter()
            .filter(encloses)
            .chain(all[..at].iter().rev().filter(exits))
            .chain(all[at..].iter().filter(exits));
        let origin =
            |value: Option<ir::Value>| -> Option<Spot> { self.builder.origins.get(&value?).cloned() };
        let cause = origin(suspects.filter_map(|stmt| decision(stmt)).next());
        let Some(place) = origin(all[at - 1].results().first().copied()) else { return };

        let what = if matches!(all[at], Stmt::Barrier) {
            "barrier or shared variable"
        } else {
            "subgroup operation"
        };
        let help =
            "move it out of the branch or loop, and guard the work around it instead of returning early";
        let problem = format!("only some threads of the workgroup may reach this {what}");
        self.report_at(&place, Diagnostic::new(place.node, with_help(problem, help)));
        if let Some(cause) = cause {
            let problem =
                format!("this can differ between threads, and decides whether they reach the {what}");
            self.report_at(&cause, Diagnostic::new(cause.node, problem));
        }
    }
}
