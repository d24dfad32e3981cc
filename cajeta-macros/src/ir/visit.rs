//! Ways to go over statements and their parts.

use std::slice;

use super::{Access, AtomicOp, Block, Label, Op, Operand, Sampling, Stmt, TexelRead, Value, VariableId};

/// Defines the visitors once for shared and once for mutable references.
macro_rules! visitors {
    ($operands:ident, $results:ident, $blocks:ident, $one:ident $(, $mut:tt)?) => {
        impl Access {
            fn $operands(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Operand)) {
                visit(&$($mut)? self.index);
                if let Some(offset) = &$($mut)? self.dynamic_offset {
                    visit(offset);
                }
            }
        }

        impl Op {
            pub fn $operands(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Operand)) {
                match self {
                    Op::Unary(_, a) | Op::Cast(a) | Op::Bitcast(a) | Op::UnpackHalf(a) => visit(a),
                    Op::Binary(_, a, b) => {
                        visit(a);
                        visit(b);
                    }
                    Op::MulAdd(a, b, c) | Op::Select(a, b, c) => {
                        visit(a);
                        visit(b);
                        visit(c);
                    }
                    Op::Load(access) => access.$operands(visit),
                    Op::Get(_) | Op::Builtin(_) | Op::Specialised { .. } => {}
                }
            }
        }

        impl Stmt {
            /// The operands of this statement itself, not of those inside it.
            pub fn $operands(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Operand)) {
                match self {
                    Stmt::Let(_, op) => op.$operands(visit),
                    Stmt::Set(_, a) | Stmt::If { condition: a, .. } | Stmt::Vote { holds: a, .. } => visit(a),
                    Stmt::Store(access, value) => {
                        access.$operands(visit);
                        visit(value);
                    }
                    Stmt::Atomic { op, access, .. } => {
                        access.$operands(visit);
                        use AtomicOp::*;
                        match op {
                            Load => {}
                            Store(a) | Swap(a) | Add(a) | Sub(a) | Min(a) | Max(a) | And(a) | Or(a) | Xor(a) => {
                                visit(a)
                            }
                            CompareExchange { expected, new } => [expected, new].into_iter().for_each(visit),
                        }
                    }
                    Stmt::ReadTexel { read: TexelRead::Fetch { at, level }, .. } => {
                        at.into_iter().chain(level).for_each(visit)
                    }
                    Stmt::ReadTexel { read: TexelRead::Sample { at, how, .. }, .. } => {
                        at.into_iter().for_each(&mut *visit);
                        match how {
                            Sampling::Level(level) => visit(level),
                            Sampling::Gradients { dx, dy } => dx.into_iter().chain(dy).for_each(visit),
                            Sampling::Gather { .. } => {}
                        }
                    }
                    Stmt::WriteTexel { at, texel, .. } => at.into_iter().chain(texel).for_each(visit),
                    Stmt::Subgroup { operands: all, .. }
                    | Stmt::Call { arguments: all, .. }
                    | Stmt::Fault { details: all, .. }
                    | Stmt::Return(all) => all.into_iter().for_each(visit),
                    Stmt::Check { holds, details, .. } => [holds].into_iter().chain(details).for_each(visit),
                    Stmt::For { start, end, .. } => [start, end].into_iter().for_each(visit),
                    Stmt::Barrier | Stmt::Loop { .. } | Stmt::Scope { .. } | Stmt::Break(_) | Stmt::Continue(_) => {}
                }
            }

            /// The values that it defines.
            pub fn $results(&$($mut)? self) -> &$($mut)? [Value] {
                match self {
                    Stmt::Let(value, _)
                    | Stmt::Atomic { result: Some(value), .. }
                    | Stmt::For { counter: value, .. }
                    | Stmt::Vote { result: value, .. } => slice::$one(value),
                    Stmt::ReadTexel { results, .. } => results,
                    Stmt::Subgroup { results, .. } | Stmt::Call { results, .. } => results,
                    _ => &$($mut)? [],
                }
            }

            /// The blocks directly inside it.
            pub fn $blocks(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Block)) {
                match self {
                    Stmt::If { accept, reject, .. } => {
                        visit(accept);
                        visit(reject);
                    }
                    Stmt::Loop { body, .. } | Stmt::For { body, .. } | Stmt::Scope { body, .. } => visit(body),
                    _ => {}
                }
            }
        }
    };
}

visitors!(operands, results, blocks, from_ref);
visitors!(operands_mut, results_mut, blocks_mut, from_mut, mut);

impl Stmt {
    /// The memory that it reads or writes.
    pub fn access(&self) -> Option<&Access> {
        match self {
            Stmt::Let(_, Op::Load(access)) | Stmt::Store(access, _) | Stmt::Atomic { access, .. } => {
                Some(access)
            }
            _ => None,
        }
    }

    /// The label that it defines.
    pub fn label(&self) -> Option<Label> {
        match self {
            Stmt::Loop { label, .. } | Stmt::For { label, .. } | Stmt::Scope { label, .. } => Some(*label),
            _ => None,
        }
    }

    /// Whether control never goes on to the next statement.
    pub fn is_exit(&self) -> bool {
        matches!(self, Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(_))
    }

    /// Whether it is or holds a `Return`, or an exit to a label outside it.
    pub fn escapes(&self) -> bool {
        let (mut inner, mut escapes) = (Vec::new(), false);
        walk(slice::from_ref(self), &mut |stmt| match stmt {
            Stmt::Break(label) | Stmt::Continue(label) => escapes |= !inner.contains(label),
            Stmt::Return(_) => escapes = true,
            _ => inner.extend(stmt.label()),
        });
        escapes
    }

    /// Whether it is or holds a `Continue` of the loop with this label.
    pub fn continues(&self, label: Label) -> bool {
        self.contains(&|stmt| matches!(stmt, Stmt::Continue(target) if *target == label))
    }

    pub fn breaks(&self, label: Label) -> bool {
        self.contains(&|stmt| matches!(stmt, Stmt::Break(target) if *target == label))
    }

    /// Whether the whole workgroup must reach it together.
    pub fn is_collective(&self) -> bool {
        matches!(self, Stmt::Barrier | Stmt::Subgroup { .. } | Stmt::Vote { .. })
    }

    /// How often a `For` with constant bounds runs, if nothing leaves it early.
    pub fn rounds(&self) -> Option<i128> {
        let Stmt::For { start, end, inclusive, .. } = *self else { return None };
        Some((end.constant()?.as_integer() - start.constant()?.as_integer() + i128::from(inclusive)).max(0))
    }

    /// Whether it is a `For` through all values of a word, which stands for a loop with no end of its own.
    pub fn is_endless(&self) -> bool {
        self.rounds().is_some_and(|rounds| rounds > u32::MAX.into())
    }

    /// The condition, if this branch holds the rounds of a loop after its counter has wrapped around.
    pub fn wrap_test(&self) -> Option<Operand> {
        let Stmt::If { condition, accept, reject } = self else { return None };
        (reject.is_empty() && accept.last()?.is_endless()).then_some(*condition)
    }

    /// A copy with each of its blocks replaced.
    pub fn map_blocks(&self, map: &mut impl FnMut(&Block) -> Block) -> Stmt {
        match *self {
            Stmt::If { condition, ref accept, ref reject } => {
                Stmt::If { condition, accept: map(accept), reject: map(reject) }
            }
            Stmt::Loop { label, ref body } => Stmt::Loop { label, body: map(body) },
            Stmt::Scope { label, ref body } => Stmt::Scope { label, body: map(body) },
            Stmt::For { label, counter, start, end, inclusive, ref body } => {
                Stmt::For { label, counter, start, end, inclusive, body: map(body) }
            }
            _ => self.clone(),
        }
    }

    /// Whether `test` holds for this statement or one inside it.
    pub fn contains(&self, test: &impl Fn(&Stmt) -> bool) -> bool {
        test(self)
            || match self {
                Stmt::If { accept, reject, .. } => contains(accept, test) || contains(reject, test),
                Stmt::Loop { body, .. } | Stmt::For { body, .. } | Stmt::Scope { body, .. } => {
                    contains(body, test)
                }
                _ => false,
            }
    }
}

/// Whether `test` holds for a statement at any depth.
pub fn contains(block: &[Stmt], test: &impl Fn(&Stmt) -> bool) -> bool {
    block.iter().any(|stmt| stmt.contains(test))
}

/// Visits every statement, each before those inside it.
pub fn walk<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        match stmt {
            Stmt::If { accept, reject, .. } => {
                walk(accept, visit);
                walk(reject, visit);
            }
            Stmt::Loop { body, .. } | Stmt::For { body, .. } | Stmt::Scope { body, .. } => walk(body, visit),
            _ => {}
        }
    }
}

/// The number of statements at any depth.
pub fn size(block: &[Stmt]) -> usize {
    let mut size = 0;
    walk(block, &mut |_| size += 1);
    size
}

/// The variables that are set at any depth, some perhaps more than once.
pub fn assigned(block: &[Stmt]) -> Vec<VariableId> {
    let mut all = Vec::new();
    walk(block, &mut |stmt| {
        if let Stmt::Set(variable, _) = stmt {
            all.push(*variable);
        }
    });
    all
}

/// Replaces every statement by what `replace` pushes, each after those inside it.
pub fn rewrite(block: &mut Block, replace: &mut impl FnMut(Stmt, &mut Block)) {
    let old = std::mem::replace(block, Vec::with_capacity(block.len()));
    for mut stmt in old {
        stmt.blocks_mut(&mut |inner| rewrite(inner, replace));
        replace(stmt, block);
    }
}
