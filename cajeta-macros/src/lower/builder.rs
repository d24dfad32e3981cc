//! Appends statements to a function, folding constants and reusing equal values as it goes.

use super::{Lowerer, Spot};
use crate::ir::{self, Binary, Block, Constant, Map, Op, Operand, Scalar, Stmt, Value};

#[derive(Default)]
pub struct Builder {
    pub function: ir::Function,
    pub block: Block,
    numbered: Map<(Op, Scalar), Value>,
    /// The keys of `numbered` in order, so that a block's can be dropped at its end.
    order: Vec<(Op, Scalar)>,
    /// Where conditions and barriers come from, for the uniformity check to point at.
    pub origins: Map<Value, Spot>,
    /// How many loops enclose this point.
    pub loops: u32,
}

/// A point in the block under construction.
#[derive(Clone, Copy)]
pub struct Mark {
    statements: usize,
    numbered: usize,
}

impl Builder {
    pub fn mark(&self) -> Mark {
        Mark { statements: self.block.len(), numbered: self.order.len() }
    }

    pub fn since(&self, mark: Mark) -> &[Stmt] {
        &self.block[mark.statements..]
    }

    /// Takes back what has been added since the mark.
    pub fn split_off(&mut self, mark: Mark) -> Block {
        for key in self.order.drain(mark.numbered..) {
            self.numbered.remove(&key);
        }
        self.block.split_off(mark.statements)
    }

    pub fn finish(self) -> ir::Function {
        ir::Function { body: self.block, ..self.function }
    }
}

/// What an operation is without computing anything.
fn simplified(op: &Op, scalar: Scalar) -> Option<Operand> {
    match *op {
        Op::Select(Operand::Constant(condition), accept, reject) => {
            Some(if condition.bits == 0 { reject } else { accept })
        }
        Op::Select(_, accept, reject) if accept == reject => Some(accept),
        Op::Select(condition, accept, reject) if accept == true.into() && reject == false.into() => {
            Some(condition)
        }
        Op::Binary(op, a, b) if !scalar.is_float() => {
            let (constant, other, on_right) = match (a, b) {
                (other, Operand::Constant(constant)) => (constant, other, true),
                (Operand::Constant(constant), other) => (constant, other, false),
                _ => return None,
            };
            match (op, constant.bits) {
                (Binary::Add | Binary::Or | Binary::Xor, 0) | (Binary::Mul, 1) => Some(other),
                (Binary::Sub | Binary::Shl | Binary::Shr, 0) | (Binary::Div, 1) if on_right => Some(other),
                (Binary::Mul | Binary::And, 0) => Some(constant.into()),
                (Binary::And, 1) if scalar == Scalar::Bool => Some(other),
                (Binary::Or, 1) if scalar == Scalar::Bool => Some(constant.into()),
                _ => None,
            }
        }
        _ => None,
    }
}

impl Lowerer {
    pub(super) fn push(&mut self, stmt: Stmt) {
        self.builder.block.push(stmt);
    }

    /// The statements that `lower` adds, as a block of their own.
    pub(super) fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let mark = self.builder.mark();
        let result = lower(self);
        (self.builder.split_off(mark), result)
    }

    pub(super) fn scalar_type(&self, operand: Operand) -> Scalar {
        self.builder.function.scalar_of(operand)
    }

    pub(super) fn op(&mut self, scalar: Scalar, op: Op) -> Operand {
        if let Some(known) = ir::fold(&op, scalar).map(Operand::Constant).or_else(|| simplified(&op, scalar))
        {
            return known;
        }
        let repeatable = match &op {
            Op::Get(_) => false,
            Op::Load(access) => self.program.is_read_only(access.memory),
            _ => true,
        };
        let key = (op, scalar);
        if let Some(value) = repeatable.then(|| self.builder.numbered.get(&key)).flatten() {
            return (*value).into();
        }
        let value = self.builder.function.new_value(scalar);
        self.push(Stmt::Let(value, key.0.clone()));
        if repeatable {
            self.builder.numbered.insert(key.clone(), value);
            self.builder.order.push(key);
        }
        value.into()
    }

    pub(super) fn binary(&mut self, op: Binary, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        let (a, b) = (a.into(), b.into());
        self.op(if op.compares() { Scalar::Bool } else { self.scalar_type(a) }, Op::Binary(op, a, b))
    }

    /// `a` and an integer, taken as of the same type.
    pub(super) fn with_number(&mut self, op: Binary, a: Operand, number: i128) -> Operand {
        self.binary(op, a, Constant::integer(self.scalar_type(a), number))
    }

    pub(super) fn unary(&mut self, op: ir::Unary, a: Operand) -> Operand {
        self.op(self.scalar_type(a), Op::Unary(op, a))
    }

    pub(super) fn select(&mut self, condition: Operand, accept: Operand, reject: Operand) -> Operand {
        match self.scalar_type(accept) {
            Scalar::Bool if reject == false.into() => self.binary(Binary::And, condition, accept),
            Scalar::Bool if accept == true.into() => self.binary(Binary::Or, condition, reject),
            scalar => self.op(scalar, Op::Select(condition, accept, reject)),
        }
    }

    pub(super) fn convert(&mut self, scalar: Scalar, a: Operand) -> Operand {
        if self.scalar_type(a) == scalar { a } else { self.op(scalar, Op::Cast(a)) }
    }

    pub(super) fn bitcast(&mut self, scalar: Scalar, a: Operand) -> Operand {
        if self.scalar_type(a) == scalar { a } else { self.op(scalar, Op::Bitcast(a)) }
    }

    pub(super) fn get(&mut self, variable: ir::VariableId) -> Operand {
        self.op(self.builder.function.variables[variable.0 as usize].scalar, Op::Get(variable))
    }

    /// Runs what `body` adds for each `U32` below `count`.
    pub(super) fn repeat<T>(&mut self, count: u32, body: impl FnOnce(&mut Self, Operand) -> T) -> T {
        let (label, counter) =
            (self.builder.function.new_label(), self.builder.function.new_value(Scalar::U32));
        let (body, result) = self.nested(|this| body(this, counter.into()));
        self.push(Stmt::For {
            label,
            counter,
            start: 0u32.into(),
            end: count.into(),
            inclusive: false,
            body,
        });
        result
    }
}
