//! Runs IR that needs no device.

use super::Tree;
use crate::ir::{
    self, Constant, Function, Label, Map, MemoryId, Op, Operand, Program, Space, Stmt, Value, VariableId,
};

/// Runs `block` and replaces the operands of `result` by their values. If that takes anything but
/// computation, or more than `fuel` steps, or if it faults, nothing changes and the answer is `false`.
pub fn run(program: &Program, function: &Function, block: &[Stmt], result: &mut Tree, fuel: u32) -> bool {
    let mut machine = Machine { program, private: Map::default(), fuel };
    let mut state = State { function, values: Map::default(), variables: Map::default() };
    if !matches!(machine.block(&mut state, block), Some(Next::Statement)) {
        return false;
    }
    let mut known = result.clone();
    known.replace_operands(&mut |operand| state.read(operand).map_or(operand, Operand::Constant));
    let succeeded = known.is_constant();
    if succeeded {
        *result = known;
    }
    succeeded
}

struct Machine<'a> {
    program: &'a Program,
    private: Map<(MemoryId, u64), Constant>,
    fuel: u32,
}

struct State<'a> {
    function: &'a Function,
    values: Map<Value, Constant>,
    variables: Map<VariableId, Constant>,
}

enum Next {
    Statement,
    Break(Label),
    Continue(Label),
    Return(Vec<Constant>),
}

impl State<'_> {
    fn read(&self, operand: Operand) -> Option<Constant> {
        operand.constant().or_else(|| self.values.get(&operand.value()?).copied())
    }

    fn read_all(&self, operands: &[Operand]) -> Option<Vec<Constant>> {
        operands.iter().map(|operand| self.read(*operand)).collect()
    }
}

impl<'a> Machine<'a> {
    fn block(&mut self, state: &mut State, block: &[Stmt]) -> Option<Next> {
        self.fuel = self.fuel.checked_sub(block.len() as u32 + 1)?;
        for stmt in block {
            match self.stmt(state, stmt)? {
                Next::Statement => {}
                jump => return Some(jump),
            }
        }
        Some(Next::Statement)
    }

    fn stmt(&mut self, state: &mut State, stmt: &Stmt) -> Option<Next> {
        match stmt {
            Stmt::Let(value, op) => {
                let result = self.op(state, op, state.function.scalar_of((*value).into()))?;
                state.values.insert(*value, result);
            }
            Stmt::Set(variable, value) => drop(state.variables.insert(*variable, state.read(*value)?)),
            Stmt::Store(access, value)
                if matches!(self.program.space(access.memory), Space::Private { .. }) =>
            {
                self.private.insert((access.memory, state.read(access.index)?.bits), state.read(*value)?);
            }
            Stmt::Check { holds, .. } if state.read(*holds)?.bits != 0 => {}
            Stmt::If { condition, accept, reject } => {
                return self.block(state, if state.read(*condition)?.bits == 0 { reject } else { accept });
            }
            Stmt::Scope { label, body } => return self.rounds(state, *label, body, None, 0..=0),
            Stmt::Loop { label, body } => return self.rounds(state, *label, body, None, 0..=i128::MAX),
            Stmt::For { label, counter, start, end, inclusive, body } => {
                let last = state.read(*end)?.as_integer() - i128::from(!inclusive);
                return self.rounds(
                    state,
                    *label,
                    body,
                    Some(*counter),
                    state.read(*start)?.as_integer()..=last,
                );
            }
            Stmt::Call { function, arguments, results } => {
                let function = &self.program.functions[function.0 as usize];
                let values = function.parameters.iter().copied().zip(state.read_all(arguments)?).collect();
                let mut inner = State { function, values, variables: Map::default() };
                let Next::Return(values) = self.block(&mut inner, &function.body)? else { return None };
                state.values.extend(results.iter().copied().zip(values));
            }
            Stmt::Break(label) => return Some(Next::Break(*label)),
            Stmt::Continue(label) => return Some(Next::Continue(*label)),
            Stmt::Return(values) => return state.read_all(values).map(Next::Return),
            _ => return None,
        }
        Some(Next::Statement)
    }

    fn rounds(
        &mut self,
        state: &mut State,
        own: Label,
        body: &[Stmt],
        counter: Option<Value>,
        rounds: std::ops::RangeInclusive<i128>,
    ) -> Option<Next> {
        for round in rounds {
            if let Some(counter) = counter {
                state
                    .values
                    .insert(counter, Constant::integer(state.function.scalar_of(counter.into()), round));
            }
            match self.block(state, body)? {
                Next::Break(label) if label == own => break,
                Next::Continue(label) if label == own => {}
                Next::Statement => {}
                jump => return Some(jump),
            }
        }
        Some(Next::Statement)
    }

    fn op(&self, state: &State, op: &Op, scalar: ir::Scalar) -> Option<Constant> {
        match op {
            // A join reads the variables of paths that were not taken.
            Op::Get(variable) => {
                Some(state.variables.get(variable).copied().unwrap_or(Constant::zero(scalar)))
            }
            Op::Load(access) => {
                let index = state.read(access.index)?.bits;
                match self.program.space(access.memory) {
                    Space::Constant(table) => table.get(index as usize).copied(),
                    _ => self.private.get(&(access.memory, index)).copied(),
                }
            }
            _ => {
                let mut op = op.clone();
                op.operands_mut(&mut |operand| {
                    *operand = state.read(*operand).map_or(*operand, Operand::Constant)
                });
                ir::fold(&op, scalar)
            }
        }
    }
}
