//! Copying statements under fresh names.

use super::*;

/// Gives each value, variable and label of copied statements a new name. Values and labels that the
/// statements do not define themselves keep theirs, unless they are bound here.
pub struct Renaming<'a> {
    source: &'a Function,
    values: Vec<Option<Operand>>,
    pub variables: Map<VariableId, VariableId>,
    labels: Map<Label, Label>,
}

impl<'a> Renaming<'a> {
    /// `source` supplies the types.
    pub fn new(source: &'a Function) -> Self {
        Self {
            source,
            values: vec![None; source.values.len()],
            variables: Map::default(),
            labels: Map::default(),
        }
    }

    pub fn bind(&mut self, value: Value, to: Operand) {
        self.values[value.0 as usize] = Some(to);
    }

    pub fn operand(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Value(value) => self.values[value.0 as usize].unwrap_or(operand),
            Operand::Constant(_) => operand,
        }
    }

    pub fn block(&mut self, block: &[Stmt], target: &mut Function) -> Block {
        let mut copy = block.to_vec();
        copy.iter_mut().for_each(|stmt| self.rename(stmt, target));
        copy
    }

    fn rename(&mut self, stmt: &mut Stmt, target: &mut Function) {
        stmt.operands_mut(&mut |operand| *operand = self.operand(*operand));
        for result in stmt.results_mut() {
            let fresh = target.new_value(self.source.values[result.0 as usize]);
            self.bind(*result, fresh.into());
            *result = fresh;
        }
        match stmt {
            Stmt::Let(_, Op::Get(variable)) | Stmt::Set(variable, _) => {
                let old = &self.source.variables[variable.0 as usize];
                let fresh = || target.new_variable(old.name.as_deref(), old.scalar);
                *variable = *self.variables.entry(*variable).or_insert_with(fresh);
            }
            Stmt::Loop { label, .. } | Stmt::For { label, .. } | Stmt::Scope { label, .. } => {
                let fresh = target.new_label();
                self.labels.insert(*label, fresh);
                *label = fresh;
            }
            Stmt::Break(label) | Stmt::Continue(label) => *label = *self.labels.get(label).unwrap_or(label),
            _ => {}
        }
        stmt.blocks_mut(&mut |block| block.iter_mut().for_each(|stmt| self.rename(stmt, target)));
    }
}
