//! Which values differ among threads that run a function side by side, and where they part ways.

use super::*;

/// Valid while the function that it was made from stays where it is.
pub struct Varying {
    values: Vec<bool>,
    variables: Vec<bool>,
    /// Loops whose rounds the threads do not all share.
    loops: Set<Label>,
    /// Statements that only some of the threads may reach.
    divergent: Set<*const Stmt>,
    open: Vec<Label>,
    changed: bool,
}

/// The depth of the outermost label that only some threads leave; 0 is the function.
type Parting = usize;
const NO_PARTING: Parting = usize::MAX;

impl Varying {
    /// Between the threads of a workgroup.
    pub fn between_threads(function: &Function, program: &Program, callees: &[Effects]) -> Self {
        Self::analyse(function, &|stmt| {
            let effects = Effects::of(stmt, program, callees);
            effects.varies || effects.writes
        })
    }

    /// `source` names the statements whose results vary whatever their operands.
    pub fn analyse(function: &Function, source: &impl Fn(&Stmt) -> bool) -> Self {
        let mut this = Self {
            values: vec![false; function.values.len()],
            variables: vec![false; function.variables.len()],
            loops: Set::default(),
            divergent: Set::default(),
            open: Vec::new(),
            changed: true,
        };
        while std::mem::take(&mut this.changed) {
            this.block(&function.body, false, source);
        }
        this
    }

    pub fn operand(&self, operand: Operand) -> bool {
        operand.value().is_some_and(|value| self.values[value.0 as usize])
    }

    pub fn variable(&self, variable: VariableId) -> bool {
        self.variables[variable.0 as usize]
    }

    pub fn is_divergent(&self, stmt: &Stmt) -> bool {
        self.divergent.contains(&std::ptr::from_ref(stmt))
    }

    /// Whether all threads reach it together and do the same there. What is inside it may still vary.
    pub fn is_uniform(&self, stmt: &Stmt) -> bool {
        let varies = match stmt {
            Stmt::Set(variable, _) => self.variable(*variable),
            Stmt::Check { holds, .. } => self.operand(*holds),
            Stmt::Loop { label, .. } | Stmt::For { label, .. } => self.loops.contains(label),
            _ => self.any_operand(stmt) || stmt.results().iter().any(|&result| self.operand(result.into())),
        };
        !varies && !self.is_divergent(stmt)
    }

    fn any_operand(&self, stmt: &Stmt) -> bool {
        let mut varies = false;
        stmt.operands(&mut |operand| varies |= self.operand(*operand));
        varies
    }

    fn block(&mut self, block: &[Stmt], divergent: bool, source: &impl Fn(&Stmt) -> bool) -> Parting {
        let mut parting = NO_PARTING;
        for stmt in block {
            parting = parting.min(self.stmt(stmt, divergent || parting != NO_PARTING, source));
        }
        parting
    }

    fn stmt(&mut self, stmt: &Stmt, divergent: bool, source: &impl Fn(&Stmt) -> bool) -> Parting {
        if divergent {
            self.divergent.insert(stmt);
        }
        let varies = self.any_operand(stmt)
            || source(stmt)
            || matches!(stmt, Stmt::Let(_, Op::Get(variable)) if self.variable(*variable));
        stmt.results().iter().for_each(|result| self.values[result.0 as usize] |= varies);
        match stmt {
            Stmt::Set(variable, _) if (varies || divergent) && !self.variable(*variable) => {
                self.variables[variable.0 as usize] = true;
                self.changed = true;
            }
            Stmt::If { accept, reject, .. } => {
                let inner = divergent || varies;
                return self.block(accept, inner, source).min(self.block(reject, inner, source));
            }
            Stmt::Loop { label, body } | Stmt::For { label, body, .. } | Stmt::Scope { label, body } => {
                let depth = self.open.len();
                self.open.push(*label);
                let parting = self.block(body, divergent || varies || self.loops.contains(label), source);
                self.open.pop();
                if (varies || parting != NO_PARTING) && !matches!(stmt, Stmt::Scope { .. }) {
                    self.changed |= self.loops.insert(*label);
                }
                if parting <= depth {
                    return parting;
                }
            }
            Stmt::Break(label) | Stmt::Continue(label) if divergent => {
                return self.open.iter().position(|open| open == label).map_or(0, |at| at + 1);
            }
            Stmt::Return(_) if divergent => return 0,
            _ => {}
        }
        NO_PARTING
    }
}
