//! Specialises a kernel for workgroups away from every edge, where checks pass and bounds do not bind.
//!
//! Whatever it takes for granted goes into a [`Guard`]. A workgroup that fails it runs the kernel as written.

use super::guard::{Claims, Guard};
use super::polynomial::{Polynomial, is_word};
use super::symbols::Symbols;
use crate::ir::*;

#[derive(Default)]
pub struct Outcome {
    pub checks: usize,
    /// Comparisons, clamps and remainders that were settled.
    pub bounds: usize,
    /// Whether a branch or a loop changed, which may lay more open.
    pub branches: bool,
}

/// `wraps` says whether a remainder by a size is likely to be a wrap round the edge.
pub fn specialise(
    entry: &mut Function,
    program: &Program,
    symbols: &mut Symbols,
    guard: &mut Guard,
    wraps: bool,
) -> Outcome {
    symbols.study(entry, program);
    let (mut divisors, mut kept, mut in_texture) = (Vec::new(), Set::default(), Map::default());
    let mut wrap_tests = Set::default();
    walk(&entry.body, &mut |stmt| match *stmt {
        Stmt::Let(_, Op::Binary(Binary::Rem, _, divisor)) => divisors.extend(symbols.polynomial(divisor)),
        // A clamp to a texture costs next to nothing, and lets the groups at its edge run fast too.
        Stmt::ReadTexel { argument, read: TexelRead::Fetch { ref at, .. }, .. } => {
            for (axis, &coordinate) in (0..).zip(at) {
                if let Some((_, steps)) = symbols.clamp(coordinate, (argument, axis), entry, program)
                    && steps.len() == 2
                {
                    kept.extend(steps);
                    in_texture.insert(coordinate, (argument, axis));
                }
            }
        }
        _ => wrap_tests.extend(stmt.wrap_test()),
    });
    guard.guess(symbols, &divisors, program);

    let body = std::mem::take(&mut entry.body);
    let (decided, outcome) = Default::default();
    let mut this = Interior {
        program,
        symbols,
        guard,
        code: Code::new(entry),
        wraps,
        kept,
        wrap_tests,
        in_texture,
        decided,
        outcome,
    };
    this.block(body, true);
    let Interior { code, outcome, .. } = this;
    entry.body = code.block;
    outcome
}

struct Interior<'a> {
    program: &'a Program,
    symbols: &'a mut Symbols,
    guard: &'a mut Guard,
    code: Code<'a>,
    wraps: bool,
    kept: Set<Operand>,
    wrap_tests: Set<Operand>,
    /// Coordinates that are clamped, each with the word that holds its texture's size.
    in_texture: Map<Operand, (u32, u64)>,
    decided: Map<Operand, bool>,
    outcome: Outcome,
}

impl Interior<'_> {
    /// `certain` says that no open branch leads here. Under one, a check may well fail for threads that never reach it.
    fn block(&mut self, block: Block, certain: bool) {
        for stmt in block {
            match stmt {
                Stmt::Let(value, op) => {
                    let settled = self.settle(value, &op);
                    self.outcome.bounds += usize::from(settled.is_some());
                    self.push(Stmt::Let(value, settled.unwrap_or(op)));
                }
                Stmt::Check { holds, .. }
                    if self.verdict(holds) == Some(true) || (certain && self.claim(holds)) =>
                {
                    self.outcome.checks += 1;
                }
                Stmt::If { condition, accept, reject } if self.verdict(condition).is_some() => {
                    self.outcome.branches = true;
                    self.block(if self.verdict(condition) == Some(true) { accept } else { reject }, certain);
                }
                mut stmt => {
                    self.symbols.note(&stmt, self.code.function, self.program);
                    let certain = certain && !matches!(stmt, Stmt::If { .. });
                    stmt.blocks_mut(&mut |inner| {
                        let outer = std::mem::take(&mut self.code.block);
                        self.block(std::mem::take(inner), certain);
                        *inner = std::mem::replace(&mut self.code.block, outer);
                    });
                    self.outcome.branches |= self.count_from_zero(&mut stmt).is_some();
                    self.code.push(stmt);
                }
            }
            if self.code.block.last().is_some_and(Stmt::is_exit) {
                break;
            }
        }
    }

    fn push(&mut self, stmt: Stmt) {
        self.symbols.note(&stmt, self.code.function, self.program);
        self.code.push(stmt);
    }

    /// Makes a loop over the positions around a thread into one over offsets, which all threads share.
    fn count_from_zero(&mut self, stmt: &mut Stmt) -> Option<()> {
        let Stmt::For { counter, start, end, body, .. } = stmt else { return None };
        let (scalar, mut claims) = (self.scalar(*start), Claims::default());
        let (from, to) = (self.symbols.polynomial(*start)?, self.symbols.polynomial(*end)?);
        let length = to.clone().plus(&from, -1)?;
        (self.symbols.follows_thread(&from) && !self.symbols.follows_thread(&length)).then_some(())?;
        for (bound, signed) in [(&from, scalar.is_signed()), (&to, scalar.is_signed()), (&length, true)] {
            self.guard.exact(bound, signed, self.symbols, &mut claims)?;
        }
        self.guard.add(claims);
        let offset = self.code.function.new_value(Scalar::I32);
        let position = self.code.nested(|code| {
            let offset = code.cast(scalar, offset.into());
            code.push(Stmt::Let(*counter, Op::Binary(Binary::Add, *start, offset)));
        });
        body.splice(..0, position);
        self.code.block.extend_from_slice(&self.symbols.prelude);
        (*counter, *start, *end) = (offset, 0i32.into(), length.write(Scalar::I32, &mut self.code));
        Some(())
    }

    fn verdict(&self, condition: Operand) -> Option<bool> {
        condition
            .constant()
            .map(|constant| constant.bits != 0)
            .or_else(|| self.decided.get(&condition).copied())
    }

    /// A simpler op that gives the same in the interior.
    fn settle(&mut self, value: Value, op: &Op) -> Option<Op> {
        let result = match *op {
            Op::Select(condition, a, b) => {
                let chosen = if self.verdict(condition)? { a } else { b };
                self.verdict(chosen)
                    .filter(|_| self.scalar(chosen) == Scalar::Bool)
                    .map_or(chosen, Into::into)
            }
            Op::Unary(Unary::Not, a) if self.scalar(a) == Scalar::Bool => (!self.verdict(a)?).into(),
            Op::Binary(op @ (Binary::And | Binary::Or), a, b) if self.scalar(a) == Scalar::Bool => {
                let (sides, decisive) = ([self.verdict(a), self.verdict(b)], op == Binary::Or);
                if sides.contains(&Some(decisive)) { decisive } else { sides[0].and(sides[1])? }.into()
            }
            _ if self.kept.contains(&Operand::Value(value)) => return None,
            Op::Binary(Binary::Lt, a, size) if self.is_in_texture(a, size) => true.into(),
            Op::Unary(Unary::Abs, a) if self.moves(a, 0i32.into()) && self.order(0i32.into(), 0, a) => a,
            Op::Binary(Binary::Eq, a, Operand::Constant(b))
                if self.wrap_tests.contains(&Operand::Value(value)) && self.stays_short_of(a, b) =>
            {
                false.into()
            }
            Op::Binary(Binary::Rem, a, size) => return self.unwrap(a, size),
            Op::Binary(op, a, b) if self.moves(a, b) => self.compare(op, a, b)?,
            _ => return None,
        };
        if let Some(verdict) = result.constant().filter(|constant| constant.scalar == Scalar::Bool) {
            self.decided.insert(value.into(), verdict.bits != 0);
        }
        Some(Op::Bitcast(result))
    }

    fn scalar(&self, operand: Operand) -> Scalar {
        self.code.function.scalar_of(operand)
    }

    fn is_in_texture(&self, coordinate: Operand, size: Operand) -> bool {
        self.in_texture.get(&coordinate).is_some_and(|&side| {
            let size = self.symbols.polynomial(size).and_then(|size| size.as_atom());
            size.and_then(|size| self.symbols.word(size, self.program)) == Some(side)
        })
    }

    /// Whether the difference depends on the thread: only then has the grid an interior where its sign is fixed.
    fn moves(&self, a: Operand, b: Operand) -> bool {
        let difference = || self.symbols.polynomial(a)?.plus(&self.symbols.polynomial(b)?, -1);
        is_word(self.scalar(a))
            && difference().is_some_and(|difference| self.symbols.follows_thread(&difference))
    }

    fn compare(&mut self, op: Binary, a: Operand, b: Operand) -> Option<Operand> {
        // The gaps by which `a` has to lie below or above `b`, and the results then.
        let (below, above, results): (_, _, [Operand; 2]) = match op {
            Binary::Lt => (1, 0, [true.into(), false.into()]),
            Binary::Le => (0, 1, [true.into(), false.into()]),
            Binary::Eq | Binary::Ne => (1, 1, [(op == Binary::Ne).into(); 2]),
            Binary::Min => (0, 0, [a, b]),
            Binary::Max => (0, 0, [b, a]),
            _ => return None,
        };
        if self.order(a, below, b) { Some(results[0]) } else { self.order(b, above, a).then_some(results[1]) }
    }

    /// Claims that `a` is not `end`, if that is the far end of its type.
    fn stays_short_of(&mut self, a: Operand, end: Constant) -> bool {
        let (least, greatest) = end.scalar.limits();
        let is_far = is_word(end.scalar) && end.bits != 0 && [least, greatest].contains(&end.as_integer());
        let mut claims = Claims::default();
        let polynomial = self.symbols.polynomial(a).filter(|_| is_far);
        let exact =
            polynomial.and_then(|a| self.guard.exact(&a, end.scalar.is_signed(), self.symbols, &mut claims));
        exact.map(|()| self.guard.add(claims)).is_some()
    }

    /// Claims that `low + gap <= high`, if that is likely.
    fn order(&mut self, low: Operand, gap: i64, high: Operand) -> bool {
        let signed = self.scalar(low).is_signed();
        let claims = || {
            self.guard.ordered(
                &self.symbols.polynomial(low)?,
                gap,
                &self.symbols.polynomial(high)?,
                signed,
                self.symbols,
            )
        };
        claims().map(|claims| self.guard.add(claims)).is_some()
    }

    /// `a % size` is `a` or, as in `(x - 1 + size) % size`, `a - size`.
    fn unwrap(&mut self, a: Operand, size: Operand) -> Option<Op> {
        if !self.wraps || size.constant().is_some() || !self.moves(a, size) {
            return None;
        }
        let (dividend, divisor) = (self.symbols.polynomial(a)?, self.symbols.polynomial(size)?);
        let (turns, claims) = [0, 1].into_iter().find_map(|turns| {
            let rest = dividend.clone().plus(&divisor, -turns)?;
            let order = |low: &Polynomial, gap, high| self.guard.ordered(low, gap, high, false, self.symbols);
            Some((turns, [order(&rest, 1, &divisor)?, order(&rest, 0, &dividend)?]))
        })?;
        claims.into_iter().for_each(|claims| self.guard.add(claims));
        Some(if turns == 0 { Op::Bitcast(a) } else { Op::Binary(Binary::Sub, a, size) })
    }

    /// Claims that a check's condition holds, if the guard can test that.
    fn claim(&mut self, condition: Operand) -> bool {
        if let Some(verdict) = self.verdict(condition) {
            return verdict;
        }
        let comparison = match self.symbols.op(condition) {
            Some(&Op::Binary(Binary::And, a, b)) => return self.claim(a) && self.claim(b),
            Some(&Op::Binary(op @ (Binary::Lt | Binary::Le), a, b)) => {
                self.order(a, (op == Binary::Lt).into(), b)
            }
            _ => false,
        };
        let shared = self.symbols.uniform(condition).and_then(Operand::value);
        comparison || shared.map(|shared| self.guard.require(shared)).is_some()
    }
}
