//! Integers as polynomials in the thread's coordinates, loop counters and values that all threads share.

use super::polynomial::{Polynomial, is_word};
use crate::ir::*;

#[derive(Clone)]
pub enum Atom {
    /// The same for the whole workgroup, and computed by this op in the prelude.
    Uniform(Op),
    /// The user's thread along an axis, or a coordinate of the GPU's.
    Thread(Builtin),
    /// A place along an axis of a workgroup that has this many threads there.
    Lane { threads: u32 },
    /// The same for this many neighbouring threads along an axis, and one more for the next as many.
    Coarse { axis: usize, threads: u32 },
    /// The least or greatest coordinate, along an axis, of the user's threads in this workgroup.
    Edge,
    /// A counter from `start` up to `end - gap`.
    Counter { start: Polynomial, end: Polynomial, gap: i64, signed: bool },
}

/// Atoms are values of the entry function that only the prelude defines, so they outlive its rewriting.
pub struct Symbols {
    /// Computes every uniform atom. It reads no memory but the parameters, so it may run anywhere.
    pub prelude: Block,
    pub atoms: Map<Value, Atom>,
    pub thread: [Value; 3],
    /// The first and the last of the workgroup's threads along each axis.
    pub edges: [[Value; 2]; 3],
    table: Map<(Scalar, Op), Value>,
    /// For values of the body: their twins in the prelude, their polynomials and their ops.
    uniform: Map<Value, Operand>,
    polynomials: Map<Value, Polynomial>,
    ops: Map<Value, Op>,
}

impl Symbols {
    pub fn new(function: &mut Function) -> Self {
        let (mut atoms, mut table) = (Map::default(), Map::default());
        let mut atom = |kind| {
            let value = function.new_value(Scalar::U32);
            atoms.insert(value, kind);
            value
        };
        let thread = [0, 1, 2].map(|axis| {
            let value = atom(Atom::Thread(Builtin::ThreadId(axis)));
            table.insert((Scalar::U32, Op::Builtin(Builtin::ThreadId(axis))), value);
            value
        });
        let edges = [(); 3].map(|()| [atom(Atom::Edge), atom(Atom::Edge)]);
        let (uniform, polynomials, ops) = Default::default();
        Self { prelude: Vec::new(), atoms, thread, edges, table, uniform, polynomials, ops }
    }

    /// Learns the whole body.
    pub fn study(&mut self, function: &mut Function, program: &Program) {
        let body = std::mem::take(&mut function.body);
        walk(&body, &mut |stmt| self.note(stmt, function, program));
        function.body = body;
    }

    /// Learns one statement, whose operands are known.
    pub fn note(&mut self, stmt: &Stmt, function: &mut Function, program: &Program) {
        match *stmt {
            Stmt::Let(value, ref op) if !function.scalar_of(value.into()).is_float() => {
                let scalar = function.scalar_of(value.into());
                self.ops.insert(value, op.clone());
                let twin = self.twin(value, op, function, program);
                if is_word(scalar) {
                    let own = Polynomial::of(op, function, &|value| self.polynomials.get(&value).cloned());
                    let atom = || {
                        twin.and_then(|twin| twin.value().map(Into::into).or_else(|| self.polynomial(twin)))
                    };
                    if let Some(polynomial) = own.or_else(atom).or_else(|| self.coarse(value, op)) {
                        self.polynomials.insert(value, polynomial);
                    }
                }
            }
            Stmt::Let(value, ref op) => drop(self.twin(value, op, function, program)),
            Stmt::For { counter, start, end, inclusive, .. } => {
                if let (Some(start), Some(end)) = (self.polynomial(start), self.polynomial(end)) {
                    let signed = function.scalar_of(counter.into()).is_signed();
                    self.atoms
                        .insert(counter, Atom::Counter { start, end, gap: (!inclusive).into(), signed });
                    self.polynomials.insert(counter, counter.into());
                }
            }
            _ => {}
        }
    }

    /// The atom for the op, if it reads only what is the same for all threads, or is a thread's coordinate.
    fn twin(&mut self, value: Value, op: &Op, function: &mut Function, program: &Program) -> Option<Operand> {
        let scalar = function.scalar_of(value.into());
        let mut shared = match op {
            Op::Get(_) => false,
            Op::Load(access) => {
                matches!(program.space(access.memory), Space::Words { .. })
                    && access.index.constant().is_some()
            }
            _ => true,
        };
        op.operands(&mut |operand| shared = shared && self.uniform(*operand).is_some());
        if !shared {
            return None;
        }
        let mut op = op.clone();
        op.operands_mut(&mut |operand| *operand = self.uniform(*operand).unwrap_or(*operand));
        let kind = match op {
            Op::Builtin(Builtin::GridSize(_) | Builtin::GroupId(_)) => Atom::Uniform(op.clone()),
            Op::Builtin(Builtin::LocalId(axis)) if let Some(group) = program.workgroup => {
                Atom::Lane { threads: group[axis as usize] }
            }
            Op::Builtin(builtin) => Atom::Thread(builtin),
            _ => Atom::Uniform(op.clone()),
        };
        let is_uniform = matches!(kind, Atom::Uniform(_));
        let twin = fold(&op, scalar).map(Operand::from).unwrap_or_else(|| {
            let twin = self.table.entry((scalar, op.clone())).or_insert_with(|| {
                let twin = function.new_value(scalar);
                self.prelude.extend(is_uniform.then_some(Stmt::Let(twin, op)));
                self.atoms.insert(twin, kind);
                twin
            });
            (*twin).into()
        });
        if is_uniform {
            self.uniform.insert(value, twin);
        }
        Some(twin)
    }

    /// A new atom, if the op divides a thread's coordinate by a power of two.
    fn coarse(&mut self, value: Value, op: &Op) -> Option<Polynomial> {
        let (dividend, divisor) = match *op {
            Op::Binary(Binary::Shr, a, Operand::Constant(count)) => (a, 1 << (count.bits % 32)),
            Op::Binary(Binary::Div, a, Operand::Constant(divisor)) => (a, divisor.bits as i64),
            _ => return None,
        };
        let [(term, factor)] = self.polynomial(dividend)?.terms[..] else { return None };
        let axis = self.thread.iter().position(|&thread| term.single() == Some(thread))?;
        let threads = [2, 4, 8].into_iter().find(|&threads| i64::from(threads) * factor == divisor)?;
        self.atoms.insert(value, Atom::Coarse { axis, threads });
        Some(value.into())
    }

    /// The same value in the prelude.
    pub fn uniform(&self, operand: Operand) -> Option<Operand> {
        operand.value().map_or(Some(operand), |value| self.uniform.get(&value).copied())
    }

    pub fn polynomial(&self, operand: Operand) -> Option<Polynomial> {
        match operand {
            Operand::Constant(constant) => {
                is_word(constant.scalar).then(|| i64::from(constant.bits as i32).into())
            }
            Operand::Value(value) => self.polynomials.get(&value).cloned(),
        }
    }

    pub fn polynomials(&self) -> impl Iterator<Item = &Polynomial> {
        self.polynomials.values()
    }

    pub fn op(&self, operand: Operand) -> Option<&Op> {
        self.ops.get(&operand.value()?)
    }

    pub fn follows_thread(&self, polynomial: &Polynomial) -> bool {
        polynomial.atoms().any(|atom| {
            matches!(self.atoms[&atom], Atom::Thread(_) | Atom::Lane { .. } | Atom::Coarse { .. })
        })
    }

    /// How many neighbouring threads along an axis share a coordinate that is derived from theirs.
    pub fn threads_in_step(&self, along: usize) -> u32 {
        let threads = self.atoms.values().filter_map(|atom| match *atom {
            Atom::Coarse { axis, threads } if axis == along => Some(threads),
            _ => None,
        });
        threads.max().unwrap_or(1)
    }

    /// The argument and the word of it that an atom is.
    pub fn word(&self, atom: Value, program: &Program) -> Option<(u32, u64)> {
        let Atom::Uniform(Op::Load(access)) = &self.atoms[&atom] else { return None };
        let Space::Words { argument } = *program.space(access.memory) else { return None };
        Some((argument, access.index.constant()?.bits))
    }

    /// If `operand` is an `i32` kept within an axis of the texture, on one side or both: that `i32`, and the
    /// steps that bound it.
    pub fn clamp(
        &self,
        operand: Operand,
        side: (u32, u64),
        function: &Function,
        program: &Program,
    ) -> Option<(Operand, Vec<Operand>)> {
        let is_last = |bound: Operand| {
            let size = self
                .polynomial(bound)
                .filter(|last| last.constant == -1)
                .and_then(|last| last.with_constant(0).as_atom());
            size.is_some_and(|size| self.word(size, program) == Some(side))
        };
        // What a step bounds, and whether from above.
        let step = |operand: Operand| match *self.op(operand)? {
            Op::Binary(Binary::Max, a, b) | Op::Binary(Binary::Max, b, a) if b == 0i32.into() => {
                Some((a, false))
            }
            Op::Binary(Binary::Min, a, b) | Op::Binary(Binary::Min, b, a) if is_last(b) => Some((a, true)),
            _ => None,
        };
        let (Op::Cast(outer) | Op::Bitcast(outer)) = *self.op(operand)? else { return None };
        let (inner, is_upper) = step(outer).filter(|_| function.scalar_of(outer) == Scalar::I32)?;
        Some(match step(inner) {
            Some((position, inner_is_upper)) if inner_is_upper != is_upper => (position, vec![outer, inner]),
            _ => (inner, vec![outer]),
        })
    }

    /// The texture and the position of a read of level 0. No read lies outside its texture, so each is of
    /// the texel nearest to its position, whether it is clamped or not.
    pub fn fetch(
        &self,
        stmt: &Stmt,
        function: &Function,
        program: &Program,
    ) -> Option<(u32, Vec<Polynomial>)> {
        let Stmt::ReadTexel { argument, read: TexelRead::Fetch { ref at, level }, .. } = *stmt else {
            return None;
        };
        if program.is_image(argument) || level.is_some_and(|level| level != 0u32.into()) {
            return None;
        }
        let position = (0..).zip(at).map(|(axis, &operand)| {
            let clamp = self.clamp(operand, (argument, axis), function, program);
            self.polynomial(clamp.map_or(operand, |(position, _)| position))
        });
        Some((argument, position.collect::<Option<_>>()?))
    }
}
