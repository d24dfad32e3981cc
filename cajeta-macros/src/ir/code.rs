//! Writing new statements into a function.

use super::*;

impl Function {
    pub fn new_value(&mut self, scalar: Scalar) -> Value {
        self.values.push(scalar);
        Value(self.values.len() as u32 - 1)
    }

    pub fn new_variable(&mut self, name: Option<&str>, scalar: Scalar) -> VariableId {
        self.variables.push(Variable { name: name.map(str::to_owned), scalar });
        VariableId(self.variables.len() as u32 - 1)
    }

    pub fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    /// Whether it stores less than a word to a buffer.
    pub fn is_narrow_store(&self, stmt: &Stmt) -> bool {
        matches!(stmt, Stmt::Store(access, value) if access.narrow_bytes(self.scalar_of(*value)).is_some())
    }

    pub fn scalar_of(&self, operand: Operand) -> Scalar {
        match operand {
            Operand::Value(value) => self.values[value.0 as usize],
            Operand::Constant(constant) => constant.scalar,
        }
    }
}

/// A block under construction.
pub struct Code<'a> {
    pub function: &'a mut Function,
    pub block: Block,
}

impl<'a> Code<'a> {
    pub fn new(function: &'a mut Function) -> Self {
        Self { function, block: Vec::new() }
    }

    pub fn push(&mut self, stmt: Stmt) {
        self.block.push(stmt);
    }

    pub fn op(&mut self, scalar: Scalar, op: Op) -> Operand {
        if let Some(constant) = fold(&op, scalar) {
            return constant.into();
        }
        let value = self.function.new_value(scalar);
        self.push(Stmt::Let(value, op));
        value.into()
    }

    pub fn binary(&mut self, op: Binary, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        let (a, b) = (a.into(), b.into());
        let scalar = if op.compares() { Scalar::Bool } else { self.function.scalar_of(a) };
        self.op(scalar, Op::Binary(op, a, b))
    }

    pub fn cast(&mut self, scalar: Scalar, a: Operand) -> Operand {
        if self.function.scalar_of(a) == scalar { a } else { self.op(scalar, Op::Cast(a)) }
    }

    /// `a * factor + b`, in integers.
    pub fn scale_add(&mut self, a: Operand, factor: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        let product = self.binary(Binary::Mul, a, factor);
        self.binary(Binary::Add, product, b)
    }

    pub fn select(&mut self, condition: Operand, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        let a = a.into();
        self.op(self.function.scalar_of(a), Op::Select(condition, a, b.into()))
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Operand>) -> Operand {
        conditions.into_iter().reduce(|a, b| self.binary(Binary::And, a, b)).unwrap_or(true.into())
    }

    pub fn builtin(&mut self, builtin: Builtin) -> Operand {
        self.op(Scalar::U32, Op::Builtin(builtin))
    }

    /// Whether the grid has a thread at these coordinates.
    pub fn in_grid(&mut self, thread: [Operand; 3]) -> Operand {
        let inside = [0, 1, 2].map(|axis| {
            let size = self.builtin(Builtin::GridSize(axis));
            self.binary(Binary::Lt, thread[axis as usize], size)
        });
        self.all(inside)
    }

    pub fn get(&mut self, variable: VariableId) -> Operand {
        self.op(self.function.variables[variable.0 as usize].scalar, Op::Get(variable))
    }

    /// The statements that `write` adds, as a block of their own.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.block);
        write(self);
        std::mem::replace(&mut self.block, outer)
    }

    pub fn when(&mut self, condition: Operand, accept: Block) {
        self.push(Stmt::If { condition, accept, reject: Vec::new() });
    }

    pub fn unless(&mut self, condition: Operand, reject: Block) {
        self.push(Stmt::If { condition, accept: Vec::new(), reject });
    }

    /// Runs what `write` adds for each `U32` in `start..end`.
    pub fn repeat(&mut self, [start, end]: [Operand; 2], write: impl FnOnce(&mut Self, Operand, Label)) {
        let (label, counter) = (self.function.new_label(), self.function.new_value(Scalar::U32));
        let body = self.nested(|code| write(code, counter.into(), label));
        self.push(Stmt::For { label, counter, start, end, inclusive: false, body });
    }
}
