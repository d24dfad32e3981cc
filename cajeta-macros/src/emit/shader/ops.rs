//! Operations with Rust's meaning, from WGSL's.

use naga::{BinaryOperator as Operator, BuiltIn, Expression, MathFunction as Math, UnaryOperator};

use super::builder::{Builder, Expr, Term};
use super::interface::{Word, naga_scalar};
use crate::ir::*;

impl Builder<'_, '_> {
    pub fn op(&mut self, op: &Op, result: Scalar) -> Term {
        match *op {
            Op::Unary(op, a) => self.unary(op, self.term(a)),
            Op::Binary(op, a, b) => self.disguised(op, self.term(a), self.term(b)),
            Op::MulAdd(a, b, c) => self.mul_add([a, b, c].map(|operand| self.term(operand))),
            Op::Select(condition, a, b) => self.select(self.term(condition), self.term(a), self.term(b)),
            Op::Cast(a) => self.disguised_cast(self.term(a), result),
            Op::Bitcast(a) => self.bitcast(self.term(a), result),
            Op::UnpackHalf(a) => self.unpack_half(self.term(a)),
            Op::Get(variable) => {
                let pointer = self.variable(variable);
                self.load(pointer, result)
            }
            Op::Load(access) => self.read(access, result),
            Op::Builtin(builtin) => self.builtin(builtin),
            Op::Specialised { argument, word } => self.specialised(Word::Argument { index: argument, word }),
        }
    }

    /// A pipeline constant. It passes through a variable, so that WGSL evaluates and refuses no expression over it.
    pub fn specialised(&mut self, word: Word) -> Term {
        let constant = self.globals.pipeline_constant(word);
        let init = self.leaf(Expression::Override(constant));
        let pointer = self.local(Some("specialised"), Scalar::U32, Some(init));
        self.load(pointer, Scalar::U32)
    }

    fn builtin(&mut self, builtin: Builtin) -> Term {
        let sides = self.globals.interface.workgroup;
        let (input, axis) = match builtin {
            Builtin::LocalId(axis) if self.globals.in_one_row => {
                let index = self.builtin(Builtin::LocalIndex);
                let step = sides[..axis.into()].iter().copied().fold(1, u32::saturating_mul);
                let steps = self.binary(Binary::Div, index, step);
                return self.binary(Binary::Rem, steps, sides[axis as usize]);
            }
            Builtin::ThreadId(axis) if self.globals.in_one_row => {
                let (group, local) =
                    (self.builtin(Builtin::GroupId(axis)), self.builtin(Builtin::LocalId(axis)));
                return self.scale_add(group, sides[axis as usize], local);
            }
            Builtin::GridSize(axis) => return self.parameter(Word::GridSize(axis)),
            Builtin::ThreadIndex => unreachable!("the thread's index is spelled out beforehand"),
            Builtin::ThreadId(axis) => (BuiltIn::GlobalInvocationId, Some(axis)),
            Builtin::GroupId(axis) => (BuiltIn::WorkGroupId, Some(axis)),
            Builtin::LocalId(axis) => (BuiltIn::LocalInvocationId, Some(axis)),
            Builtin::LocalIndex => (BuiltIn::LocalInvocationIndex, None),
            Builtin::SubgroupSize => (BuiltIn::SubgroupSize, None),
            Builtin::SubgroupLane => (BuiltIn::SubgroupInvocationId, None),
            Builtin::SubgroupId => (BuiltIn::SubgroupId, None),
            Builtin::SubgroupCount => (BuiltIn::NumSubgroups, None),
        };
        let whole = self.input(input);
        let Some(axis) = axis else {
            self.globals.interface.features.extend((builtin != Builtin::LocalIndex).then_some("SUBGROUP"));
            return Term::Computed(whole, Scalar::U32);
        };
        let id = Term::Computed(self.part(whole, axis.into()), Scalar::U32);
        let per_group = match builtin {
            Builtin::ThreadId(_) => sides[axis as usize],
            Builtin::GroupId(_) => 1,
            _ => return id,
        };
        let first = self.parameter(Word::FirstGroup(axis));
        self.scale_add(first, per_group, id)
    }

    /// `a * factor + b` for `U32`s, without the steps that change nothing.
    pub fn scale_add(&mut self, a: Term, factor: u32, b: impl Into<Term>) -> Term {
        let (product, b) = (if factor == 1 { a } else { self.binary(Binary::Mul, a, factor) }, b.into());
        if b.constant() == Some(0u32.into()) { product } else { self.binary(Binary::Add, product, b) }
    }

    fn math(&mut self, fun: Math, terms: &[Term]) -> Term {
        let parts: Vec<Expr> = terms.iter().map(|&term| self.expr(term)).collect();
        let (arg1, arg2) = (parts.get(1).copied(), parts.get(2).copied());
        let expr = self.emit(Expression::Math { fun, arg: parts[0], arg1, arg2, arg3: None }, &parts);
        Term::Computed(expr, terms[0].scalar())
    }

    pub fn unary(&mut self, op: Unary, a: Term) -> Term {
        if let Some(folded) = a.constant().and_then(|a| fold(&Op::Unary(op, a.into()), a.scalar)) {
            return folded.into();
        }
        let fun = match op {
            Unary::Neg | Unary::Not => {
                let op = match op {
                    Unary::Neg => UnaryOperator::Negate,
                    _ if a.scalar() == Scalar::Bool => UnaryOperator::LogicalNot,
                    _ => UnaryOperator::BitwiseNot,
                };
                let expr = self.expr(a);
                return Term::Computed(self.emit(Expression::Unary { op, expr }, &[expr]), a.scalar());
            }
            Unary::Abs => Math::Abs,
            Unary::CountOnes => Math::CountOneBits,
            Unary::LeadingZeros => Math::CountLeadingZeros,
            Unary::TrailingZeros => Math::CountTrailingZeros,
            Unary::ReverseBits => Math::ReverseBits,
            Unary::Floor => Math::Floor,
            Unary::Ceil => Math::Ceil,
            Unary::Trunc => Math::Trunc,
            Unary::RoundTiesEven => Math::Round,
            Unary::Sqrt => Math::Sqrt,
            Unary::Exp => Math::Exp,
            Unary::Exp2 => Math::Exp2,
            Unary::Ln => Math::Log,
            Unary::Log2 => Math::Log2,
            Unary::Sin => Math::Sin,
            Unary::Cos => Math::Cos,
            Unary::Tan => Math::Tan,
            Unary::Asin => Math::Asin,
            Unary::Acos => Math::Acos,
            Unary::Atan => Math::Atan,
        };
        self.math(fun, &[a])
    }

    pub fn binary(&mut self, op: Binary, a: impl Into<Term>, b: impl Into<Term>) -> Term {
        let (a, mut b) = (a.into(), b.into());
        let scalar = a.scalar();
        let result = if op.compares() { Scalar::Bool } else { scalar };
        if let (Term::Constant(a), Term::Constant(b)) = (a, b)
            && let Some(folded) = fold(&Op::Binary(op, a.into(), b.into()), result)
        {
            return folded.into();
        }
        let op = match op {
            Binary::Add => Operator::Add,
            Binary::Sub => Operator::Subtract,
            Binary::Mul => Operator::Multiply,
            Binary::Div | Binary::Rem => {
                if let Term::Constant(divisor) = b
                    && (a.constant().is_some()
                        || divisor.bits == 0
                        || (scalar.is_float() && divisor.as_float() == 0.0))
                {
                    b = self.hide(divisor);
                }
                if op == Binary::Div { Operator::Divide } else { Operator::Modulo }
            }
            Binary::And => Operator::And,
            Binary::Or => Operator::InclusiveOr,
            Binary::Xor if scalar == Scalar::Bool => Operator::NotEqual,
            Binary::Xor => Operator::ExclusiveOr,
            Binary::Shl | Binary::Shr => {
                b = self.binary(Binary::And, b, scalar.bits() - 1);
                if op == Binary::Shl { Operator::ShiftLeft } else { Operator::ShiftRight }
            }
            Binary::Eq => Operator::Equal,
            // Vulkan's own is false for NaN.
            Binary::Ne if scalar.is_float() => {
                let equal = self.binary(Binary::Eq, a, b);
                return self.unary(Unary::Not, equal);
            }
            Binary::Ne => Operator::NotEqual,
            Binary::Lt => Operator::Less,
            Binary::Le => Operator::LessEqual,
            Binary::Min => return self.math(Math::Min, &[a, b]),
            Binary::Max => return self.math(Math::Max, &[a, b]),
            Binary::Pow => return self.math(Math::Pow, &[a, b]),
            Binary::Atan2 => return self.math(Math::Atan2, &[a, b]),
        };
        let (left, right) = (self.expr(a), self.expr(b));
        Term::Computed(self.emit(Expression::Binary { op, left, right }, &[left, right]), result)
    }

    fn mul_add(&mut self, [a, b, c]: [Term; 3]) -> Term {
        if let (Term::Constant(a), Term::Constant(b), Term::Constant(c)) = (a, b, c)
            && let Some(folded) = fold(&Op::MulAdd(a.into(), b.into(), c.into()), a.scalar)
        {
            return folded.into();
        }
        self.math(Math::Fma, &[a, b, c])
    }

    pub fn select(&mut self, condition: Term, accept: impl Into<Term>, reject: impl Into<Term>) -> Term {
        let (accept, reject) = (accept.into(), reject.into());
        if let Term::Constant(condition) = condition {
            return if condition.bits != 0 { accept } else { reject };
        }
        let scalar = accept.scalar();
        let parts @ [condition, accept, reject] = [condition, accept, reject].map(|term| self.expr(term));
        Term::Computed(self.emit(Expression::Select { condition, accept, reject }, &parts), scalar)
    }

    /// WGSL's conversion.
    fn convert(&mut self, a: Term, to: Scalar) -> Term {
        if a.scalar() == to {
            return a;
        }
        self.globals.scalar(to);
        let expr = self.expr(a);
        Term::Computed(self.emit(Expression::As { expr, target: naga_scalar(to) }, &[expr]), to)
    }

    pub fn cast(&mut self, a: Term, to: Scalar) -> Term {
        if let Some(folded) = a.constant().and_then(|a| fold(&Op::Cast(a.into()), to)) {
            return folded.into();
        }
        match (a.scalar(), to) {
            (Scalar::F16, _) if to.is_integer() => {
                let wide = self.convert(a, Scalar::F32);
                self.saturate(wide, to)
            }
            (from, _) if from.is_float() && to.is_integer() => self.saturate(a, to),
            (from, Scalar::F16) if from.is_integer() => {
                let wide = self.convert(a, Scalar::F32);
                self.convert(wide, to)
            }
            // The width changes first, so that the source's sign decides how it is extended.
            (Scalar::I32, Scalar::U64) => {
                let wide = self.convert(a, Scalar::I64);
                self.convert(wide, to)
            }
            (Scalar::U32, Scalar::I64) => {
                let wide = self.convert(a, Scalar::U64);
                self.convert(wide, to)
            }
            _ => self.convert(a, to),
        }
    }

    /// WGSL stops at the last float below the maximum, and leaves NaN open.
    fn saturate(&mut self, a: Term, to: Scalar) -> Term {
        let max = to.limits().1;
        let converted = self.convert(a, to);
        let too_large = self.binary(Binary::Le, Constant::float(a.scalar(), (max + 1) as f64), a);
        let saturated = self.select(too_large, Constant::integer(to, max), converted);
        let nan = self.is_nan(a);
        self.select(nan, Constant::zero(to), saturated)
    }

    /// By its bits, since fast math folds `x != x` away.
    pub fn is_nan(&mut self, a: Term) -> Term {
        let single = self.cast(a, Scalar::F32);
        let bits = self.bitcast(single, Scalar::U32);
        let magnitude = self.binary(Binary::And, bits, u32::MAX >> 1);
        self.binary(Binary::Lt, f32::INFINITY.to_bits(), magnitude)
    }

    fn reinterpret(&mut self, expr: Expr, ty: naga::Handle<naga::Type>) -> Expr {
        self.emit(Expression::Bitcast { expr, ty }, &[expr])
    }

    pub fn bitcast(&mut self, a: Term, to: Scalar) -> Term {
        let expr = match (a, a.scalar(), to) {
            (_, from, _) if from == to => return a,
            (Term::Constant(a), ..) => return Constant::integer(to, a.bits.into()).into(),
            (Term::Computed(word, _), _, Scalar::F16) => {
                let halves = self.globals.vector(Scalar::F16, 2);
                let halves = self.reinterpret(word, halves);
                return Term::Computed(self.part(halves, 0), to);
            }
            (_, Scalar::F16, _) => self.vector(&[a, Constant::zero(Scalar::F16).into()]),
            (Term::Computed(expr, _), ..) => expr,
        };
        let ty = self.globals.scalar(to);
        Term::Computed(self.reinterpret(expr, ty), to)
    }

    fn unpack_half(&mut self, word: Term) -> Term {
        if let Some(folded) = word.constant().and_then(|word| fold(&Op::UnpackHalf(word.into()), Scalar::F32))
        {
            return folded.into();
        }
        let halves = self.math(Math::Unpack2x16float, &[word]);
        let halves = self.expr(halves);
        Term::Computed(self.part(halves, 0), Scalar::F32)
    }

    /// A scalar from the one or two words that hold it, low first.
    pub fn join_words(&mut self, scalar: Scalar, mut word: impl FnMut(&mut Self, u32) -> Term) -> Term {
        let low = word(self, 0);
        match scalar.bits() {
            1 => self.binary(Binary::Ne, low, 0u32),
            64 => {
                let high = word(self, 1);
                let [low, high] = [low, high].map(|word| self.cast(word, Scalar::U64));
                let high = self.binary(Binary::Shl, high, 32u32);
                let whole = self.binary(Binary::Or, low, high);
                self.bitcast(whole, scalar)
            }
            _ => self.bitcast(low, scalar),
        }
    }

    /// The one or two words that hold a scalar, low first.
    pub fn split_words(&mut self, a: Term) -> Vec<Term> {
        match a.scalar().bits() {
            1 => vec![self.cast(a, Scalar::U32)],
            64 => {
                let whole = self.bitcast(a, Scalar::U64);
                let high = self.binary(Binary::Shr, whole, 32u32);
                vec![self.cast(whole, Scalar::U32), self.cast(high, Scalar::U32)]
            }
            _ => vec![self.bitcast(a, Scalar::U32)],
        }
    }
}
