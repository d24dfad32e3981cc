//! Removes what nothing needs: unused values and channels, unread variables, empty constructs.

use crate::ir::*;

pub fn remove_everywhere(program: &mut Program) {
    let effects = Effects::of_callees(program);
    program.all_functions_mut().for_each(|function| remove(function, &effects));
}

pub fn remove(function: &mut Function, callees: &[Effects]) {
    let mut live = Live {
        callees,
        values: vec![false; function.values.len()],
        variables: vec![false; function.variables.len()],
        labels: vec![false; function.labels as usize],
        changed: true,
    };
    while std::mem::take(&mut live.changed) {
        live.mark(&function.body);
    }
    live.sweep(&mut function.body);
}

struct Live<'a> {
    callees: &'a [Effects],
    values: Vec<bool>,
    variables: Vec<bool>,
    labels: Vec<bool>,
    changed: bool,
}

impl Live<'_> {
    /// Whether a statement is needed for its own sake, not for those inside it.
    fn needs(&self, stmt: &Stmt) -> bool {
        let used = || stmt.results().iter().any(|result| self.values[result.0 as usize]);
        match stmt {
            Stmt::Let(value, _) => self.values[value.0 as usize],
            Stmt::ReadTexel { .. } => used(),
            Stmt::Set(variable, _) => self.variables[variable.0 as usize],
            Stmt::Call { function, .. } => {
                let callee = self.callees[function.0 as usize];
                callee.faults || callee.writes || callee.spins || used()
            }
            Stmt::Check { holds, .. } => *holds != true.into(),
            Stmt::If { .. } | Stmt::For { .. } | Stmt::Scope { .. } => false,
            _ => true,
        }
    }

    fn mark(&mut self, block: &[Stmt]) -> bool {
        let mut any = false;
        for stmt in block.iter().rev() {
            let mut needed = self.needs(stmt);
            stmt.blocks(&mut |inner| needed |= self.mark(inner));
            if !needed {
                continue;
            }
            any = true;
            stmt.operands(&mut |operand| {
                if let Operand::Value(value) = operand {
                    self.values[value.0 as usize] = true;
                }
            });
            match stmt {
                Stmt::Let(_, Op::Get(variable)) => {
                    self.changed |= !std::mem::replace(&mut self.variables[variable.0 as usize], true);
                }
                Stmt::Break(label) => self.labels[label.0 as usize] = true,
                _ => {}
            }
        }
        any
    }

    fn sweep(&self, block: &mut Block) {
        let mut kept = Vec::with_capacity(block.len());
        // Variables that are set again before anything could read them.
        let mut overwritten = Set::default();
        while let Some(mut stmt) = block.pop() {
            let mut needed = self.needs(&stmt);
            let mut leaves = stmt.is_exit();
            stmt.blocks_mut(&mut |inner| {
                self.sweep(inner);
                needed |= !inner.is_empty();
                leaves |= !inner.is_empty();
            });
            if leaves {
                overwritten.clear();
            }
            match &mut stmt {
                _ if !needed => continue,
                Stmt::Set(variable, _) if !overwritten.insert(*variable) => continue,
                Stmt::Let(_, Op::Get(variable)) => _ = overwritten.remove(variable),
                Stmt::Atomic { result, .. } => {
                    *result = result.filter(|result| self.values[result.0 as usize])
                }
                Stmt::Scope { label, body } if !self.labels[label.0 as usize] => {
                    kept.extend(body.drain(..).rev());
                    continue;
                }
                _ => {}
            }
            kept.push(stmt);
        }
        kept.reverse();
        if let Some(exit) = kept.iter().position(Stmt::is_exit) {
            kept.truncate(exit + 1);
        }
        *block = kept;
    }
}
