//! One naga function under construction.

use half::f16;
use naga::{Expression, Handle, Literal, Span, Statement};

use super::interface::{Globals, Word};
use super::statements::{Exit, Frame};
use super::vectors::Vectors;
use crate::ir::*;

pub type Expr = Handle<Expression>;

/// An expression is given a name before it nests deeper than this, since parsers recurse.
const MAX_DEPTH: u8 = 8;

/// A scalar. Constants are kept apart and folded here, because WGSL refuses many constant expressions.
#[derive(Clone, Copy)]
pub enum Term {
    Constant(Constant),
    Computed(Expr, Scalar),
}

impl Term {
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Constant(constant) => constant.scalar,
            Self::Computed(_, scalar) => scalar,
        }
    }

    pub fn constant(self) -> Option<Constant> {
        match self {
            Self::Constant(constant) => Some(constant),
            Self::Computed(..) => None,
        }
    }
}

impl<T: Into<Constant>> From<T> for Term {
    fn from(constant: T) -> Self {
        Self::Constant(constant.into())
    }
}

pub struct Builder<'a, 'p> {
    pub globals: &'a mut Globals<'p>,
    pub source: &'a Function,
    pub frames: Vec<Frame>,
    pub exit_flags: Map<Exit, Expr>,
    pub vectors: Vectors,
    function: naga::Function,
    block: naga::Block,
    /// The first expression that no `Emit` covers yet.
    unemitted: usize,
    depths: Vec<u8>,
    values: Vec<Option<Term>>,
    variables: Vec<Option<Expr>>,
    literals: Map<Constant, Expr>,
    hidden: Map<Constant, Expr>,
    pointers: Map<Handle<naga::GlobalVariable>, Expr>,
    inputs: Vec<(naga::BuiltIn, Expr)>,
}

impl<'a, 'p> Builder<'a, 'p> {
    /// Also gives the built-in inputs that the function takes after its own parameters.
    pub fn function(
        globals: &'a mut Globals<'p>,
        source: &'a Function,
    ) -> (naga::Function, Vec<naga::BuiltIn>) {
        Self::with_body(globals, source, |this| {
            this.statements(&source.body);
            // WGSL wants a return on every path, also on those that cannot be taken.
            if !source.results.is_empty() && !source.body.last().is_some_and(Stmt::is_exit) {
                let zeros: Vec<Operand> =
                    source.results.iter().map(|&scalar| Constant::zero(scalar).into()).collect();
                this.statements(&[Stmt::Return(zeros)]);
            }
        })
    }

    /// A function with the signature of `source`, and the body that `write` adds.
    pub fn with_body(
        globals: &'a mut Globals<'p>,
        source: &'a Function,
        write: impl FnOnce(&mut Self),
    ) -> (naga::Function, Vec<naga::BuiltIn>) {
        let result = match source.results[..] {
            [] => None,
            [scalar] => Some(globals.scalar(scalar)),
            ref scalars => Some(globals.tuple(scalars)),
        };
        let result = result.map(|ty| naga::FunctionResult { ty, binding: None });
        let mut this = Self {
            globals,
            source,
            frames: Vec::new(),
            exit_flags: Map::default(),
            vectors: Vectors::default(),
            function: naga::Function { name: Some(source.name.clone()), result, ..Default::default() },
            block: naga::Block::new(),
            unemitted: 0,
            depths: Vec::new(),
            values: vec![None; source.values.len()],
            variables: vec![None; source.variables.len()],
            literals: Map::default(),
            hidden: Map::default(),
            pointers: Map::default(),
            inputs: Vec::new(),
        };
        for &parameter in &source.parameters {
            let ty = this.globals.scalar(source.scalar_of(parameter.into()));
            let argument = this.argument(None, ty);
            this.define_as(parameter, argument);
        }
        this.function.body = this.nested(write);
        (this.function, this.inputs.into_iter().map(|(input, _)| input).collect())
    }

    fn argument(&mut self, name: Option<&str>, ty: Handle<naga::Type>) -> Expr {
        self.function.arguments.push(naga::FunctionArgument {
            name: name.map(Into::into),
            ty,
            binding: None,
        });
        self.leaf(Expression::FunctionArgument(self.function.arguments.len() as u32 - 1))
    }

    /// Callees take these as arguments: a private variable would not count as uniform.
    pub fn input(&mut self, input: naga::BuiltIn) -> Expr {
        if let Some(&(_, expr)) = self.inputs.iter().find(|(known, _)| *known == input) {
            return expr;
        }
        let (name, ty) = match input {
            naga::BuiltIn::GlobalInvocationId => ("thread", self.globals.vector(Scalar::U32, 3)),
            naga::BuiltIn::WorkGroupId => ("group", self.globals.vector(Scalar::U32, 3)),
            naga::BuiltIn::LocalInvocationId => ("local", self.globals.vector(Scalar::U32, 3)),
            naga::BuiltIn::LocalInvocationIndex => ("local_index", self.globals.scalar(Scalar::U32)),
            _ => ("subgroup", self.globals.scalar(Scalar::U32)),
        };
        let expr = self.argument(Some(name), ty);
        self.inputs.push((input, expr));
        expr
    }

    fn flush(&mut self) {
        let expressions = &self.function.expressions;
        if self.unemitted < expressions.len() {
            self.block.push(Statement::Emit(expressions.range_from(self.unemitted)), Span::UNDEFINED);
            self.unemitted = expressions.len();
        }
    }

    pub fn push(&mut self, statement: Statement) {
        self.vectors.forget_loads();
        self.flush();
        self.block.push(statement, Span::UNDEFINED);
    }

    /// The statements that `write` adds, as a block of their own.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) -> naga::Block {
        self.flush();
        let outer = std::mem::take(&mut self.block);
        self.vectors.forget_loads();
        write(self);
        self.vectors.forget_loads();
        self.flush();
        std::mem::replace(&mut self.block, outer)
    }

    pub fn when(&mut self, condition: Term, write: impl FnOnce(&mut Self)) {
        let condition = self.expr(condition);
        let accept = self.nested(write);
        self.push(Statement::If { condition, accept, reject: naga::Block::new() });
    }

    /// An expression that no `Emit` may cover.
    pub fn leaf(&mut self, expression: Expression) -> Expr {
        self.flush();
        self.depths.push(0);
        self.unemitted += 1;
        self.function.expressions.append(expression, Span::UNDEFINED)
    }

    /// An expression over `parts`, evaluated here.
    pub fn emit(&mut self, expression: Expression, parts: &[Expr]) -> Expr {
        let mut depth = 0;
        for part in parts {
            depth = depth.max(self.depths[part.index()] + 1);
        }
        let expr = self.function.expressions.append(expression, Span::UNDEFINED);
        if depth >= MAX_DEPTH {
            self.function.named_expressions.insert(expr, "step".into());
            depth = 0;
        }
        self.depths.push(depth);
        expr
    }

    pub fn load(&mut self, pointer: Expr, scalar: Scalar) -> Term {
        Term::Computed(self.emit(Expression::Load { pointer }, &[]), scalar)
    }

    pub fn store(&mut self, pointer: Expr, value: impl Into<Term>) {
        let value = self.expr(value.into());
        self.push(Statement::Store { pointer, value });
    }

    pub fn part(&mut self, base: Expr, index: u32) -> Expr {
        self.emit(Expression::AccessIndex { base, index }, &[base])
    }

    /// A vector, or the one term itself.
    pub fn vector(&mut self, terms: &[Term]) -> Expr {
        if let [term] = terms {
            return self.expr(*term);
        }
        let ty = self.globals.vector(terms[0].scalar(), terms.len());
        self.compose(ty, terms)
    }

    pub fn compose(&mut self, ty: Handle<naga::Type>, terms: &[Term]) -> Expr {
        let components: Vec<_> = terms.iter().map(|&term| self.expr(term)).collect();
        self.emit(Expression::Compose { ty, components: components.clone() }, &components)
    }

    pub fn global(&mut self, global: Handle<naga::GlobalVariable>) -> Expr {
        if !self.pointers.contains_key(&global) {
            let pointer = self.leaf(Expression::GlobalVariable(global));
            self.pointers.insert(global, pointer);
        }
        self.pointers[&global]
    }

    pub fn parameter(&mut self, word: Word) -> Term {
        let (block, member) = (self.globals.parameters(), self.globals.member(word));
        let block = self.global(block);
        let pointer = self.part(block, member);
        self.load(pointer, Scalar::U32)
    }

    /// A pointer to a new local.
    pub fn local(&mut self, name: Option<&str>, scalar: Scalar, init: Option<Expr>) -> Expr {
        let local = naga::LocalVariable { name: name.map(Into::into), ty: self.globals.scalar(scalar), init };
        let local = self.function.local_variables.append(local, Span::UNDEFINED);
        self.leaf(Expression::LocalVariable(local))
    }

    pub fn variable(&mut self, variable: VariableId) -> Expr {
        let at = variable.0 as usize;
        let Variable { name, scalar } = &self.source.variables[at];
        let pointer = self.variables[at].unwrap_or_else(|| self.local(name.as_deref(), *scalar, None));
        *self.variables[at].insert(pointer)
    }

    pub fn define(&mut self, value: Value, term: Term) {
        self.values[value.0 as usize] = Some(term);
    }

    pub fn define_as(&mut self, value: Value, expr: Expr) {
        self.define(value, Term::Computed(expr, self.source.scalar_of(value.into())));
    }

    /// Defines `values` as the parts of a vector or struct, or the one value as the whole.
    pub fn define_parts(&mut self, values: &[Value], whole: Expr) {
        for (at, &value) in values.iter().enumerate() {
            let part = if values.len() == 1 { whole } else { self.part(whole, at as u32) };
            self.define_as(value, part);
        }
    }

    pub fn term(&self, operand: Operand) -> Term {
        match operand {
            Operand::Constant(constant) => Term::Constant(constant),
            Operand::Value(value) => {
                self.values[value.0 as usize].expect("a value is defined before its uses")
            }
        }
    }

    pub fn terms(&self, operands: &[Operand]) -> Vec<Term> {
        operands.iter().map(|&operand| self.term(operand)).collect()
    }

    pub fn operand(&mut self, operand: Operand) -> Expr {
        self.expr(self.term(operand))
    }

    pub fn expr(&mut self, term: Term) -> Expr {
        let constant = match term {
            Term::Computed(expr, _) => return expr,
            Term::Constant(constant) => constant,
        };
        if let Some(&expr) = self.literals.get(&constant) {
            return expr;
        }
        self.globals.scalar(constant.scalar);
        let Some(literal) = literal(constant) else {
            let words = [constant.bits as u32, (constant.bits >> 32) as u32];
            let term = self.join_words(constant.scalar, |this, at| this.hide(words[at as usize].into()));
            return self.expr(term);
        };
        let expr = self.leaf(Expression::Literal(literal));
        self.literals.insert(constant, expr);
        expr
    }

    /// A constant that WGSL's own evaluation cannot see, and so cannot refuse.
    pub fn hide(&mut self, constant: Constant) -> Term {
        if !self.hidden.contains_key(&constant) {
            let init = self.expr(constant.into());
            let pointer = self.local(Some("constant"), constant.scalar, Some(init));
            self.hidden.insert(constant, pointer);
        }
        self.load(self.hidden[&constant], constant.scalar)
    }
}

/// WGSL has no infinity or NaN, and the shortest decimal for `f32::MAX` lies above it.
pub fn literal(constant: Constant) -> Option<Literal> {
    let bits = constant.bits;
    Some(match constant.scalar {
        _ if !constant.is_finite() => return None,
        Scalar::F32 if constant.as_float().abs() == f32::MAX.into() => return None,
        Scalar::Bool => Literal::Bool(bits != 0),
        Scalar::I32 => Literal::I32(bits as i32),
        Scalar::U32 => Literal::U32(bits as u32),
        Scalar::I64 => Literal::I64(bits as i64),
        Scalar::U64 => Literal::U64(bits),
        Scalar::F16 => Literal::F16(f16::from_bits(bits as u16)),
        Scalar::F32 => Literal::F32(f32::from_bits(bits as u32)),
        Scalar::F64 => Literal::F64(f64::from_bits(bits)),
    })
}
