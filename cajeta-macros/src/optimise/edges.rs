//! Places a coarsened workgroup in the grid, and shares out the slow work at the grid's edges.
//!
//! A group that fails its guard runs its threads one after another, and a short launch would wait for
//! that. So each group at an edge can have helpers: further workgroups, each of which runs some rounds.

use super::coarsen::Arrangement;
use super::symbols::Symbols;
use crate::ir::*;

/// The most workgroups that share one group's rounds.
const MAX_PARTS: u32 = 8;

pub struct Placement {
    /// The group's first thread.
    pub origin: [Operand; 3],
    /// Whether this workgroup runs the fast path, if the guard holds.
    pub leads: Operand,
    /// The rounds that it runs if the guard fails.
    pub rounds: [Operand; 2],
}

pub struct Edges {
    arrangement: Arrangement,
    /// Whether a group that would reach past the grid moves back, over its neighbour.
    overlaps: bool,
    /// The workgroups for each group at an edge.
    parts: u32,
}

/// A workgroup's place along one axis.
struct Place {
    group: Operand,
    /// 0, or which of its group's helpers it is.
    part: Operand,
    at_edge: Operand,
    /// A helper for the last group, where that is the first too.
    is_spare: Operand,
}

impl Edges {
    /// `guard_fails` says whether the guard is likely to fail there, even for groups inside the grid.
    pub fn new(arrangement: Arrangement, plain: &Program, axes: usize, guard_fails: bool) -> Self {
        let overlaps = is_repeatable(plain);
        let shares = axes > 1 && (guard_fails || !overlaps);
        let parts = if shares { (arrangement.copies() / 2).clamp(1, MAX_PARTS) } else { 1 };
        Self { arrangement, overlaps, parts }
    }

    /// The workgroups that come ahead of the grid's own, along x and along y.
    pub fn helpers(&self) -> u32 {
        2 * (self.parts - 1)
    }

    /// Also defines the first and last of the group's threads along each axis.
    pub fn place(&self, symbols: &Symbols, code: &mut Code) -> Placement {
        let copies = self.arrangement.copies();
        let mut groups = [0, 1, 2].map(|axis| code.builtin(Builtin::GroupId(axis)));
        let (mut leads, mut rounds) = (true.into(), [0u32.into(), copies.into()]);
        if self.parts > 1 {
            let [x, y] = [0, 1].map(|axis| self.along(axis, groups[axis], code));
            (groups[0], groups[1]) = (x.group, y.group);
            let part = code.binary(Binary::Add, x.part, y.part);
            leads = code.binary(Binary::Eq, part, 0u32);

            // A corner has helpers along both axes, and needs only those along x.
            let helps_row = code.binary(Binary::Ne, y.part, 0u32);
            let helps_corner = code.binary(Binary::And, helps_row, x.at_edge);
            let is_spare = code.binary(Binary::Or, x.is_spare, y.is_spare);
            let is_idle = code.binary(Binary::Or, is_spare, helps_corner);
            let at_edge = code.binary(Binary::Or, x.at_edge, y.at_edge);
            let share = copies / self.parts;
            let count = code.select(at_edge, share, copies);
            let count = code.select(is_idle, 0u32, count);
            let first = code.binary(Binary::Mul, part, share);
            rounds = [first, code.binary(Binary::Add, first, count)];
        }
        let origin = [0, 1, 2].map(|axis| self.first_thread(axis, groups[axis], symbols, code));
        Placement { origin, leads, rounds }
    }

    /// Helpers come first, so that they start early, and serve the first and the last group in turn.
    fn along(&self, axis: usize, id: Operand, code: &mut Code) -> Place {
        let size = code.builtin(Builtin::GridSize(axis as u8));
        let last_thread = code.binary(Binary::Sub, size, 1u32);
        let last = code.binary(Binary::Div, last_thread, self.arrangement.covers()[axis]);
        let helps = code.binary(Binary::Lt, id, self.helpers());
        let side = code.binary(Binary::And, id, 1u32);
        let [helped, own] =
            [code.binary(Binary::Mul, side, last), code.binary(Binary::Sub, id, self.helpers())];
        let group = code.select(helps, helped, own);
        let pair = code.binary(Binary::Shr, id, 1u32);
        let helper = code.binary(Binary::Add, pair, 1u32);
        let [is_first, is_last] = [0u32.into(), last].map(|edge| code.binary(Binary::Eq, group, edge));
        let is_far = code.binary(Binary::Eq, side, 1u32);
        Place {
            group,
            part: code.select(helps, helper, 0u32),
            at_edge: code.binary(Binary::Or, is_first, is_last),
            is_spare: code.all([helps, is_far, is_first]),
        }
    }

    fn first_thread(&self, axis: usize, group: Operand, symbols: &Symbols, code: &mut Code) -> Operand {
        let ([first, last], covers) = (symbols.edges[axis], self.arrangement.covers()[axis]);
        let step = symbols.threads_in_step(axis).min(1 << covers.trailing_zeros());
        let mut steps = code.binary(Binary::Mul, group, covers / step);
        if self.overlaps && covers > 1 {
            let size = code.builtin(Builtin::GridSize(axis as u8));
            let size = code.binary(Binary::Max, size, covers);
            let room = code.binary(Binary::Sub, size, covers - (step - 1));
            let room = code.binary(Binary::Shr, room, step.ilog2());
            steps = code.binary(Binary::Min, steps, room);
        }
        code.push(Stmt::Let(first, Op::Binary(Binary::Mul, steps, step.into())));
        code.push(Stmt::Let(last, Op::Binary(Binary::Add, first.into(), (covers - 1).into())));
        first.into()
    }
}

/// Whether a thread that runs twice leaves what it leaves when it runs once: it reads nothing that is written.
fn is_repeatable(program: &Program) -> bool {
    let feeds_back = |stmt: &Stmt, function: &Function| match stmt {
        Stmt::Let(_, Op::Load(access)) => {
            matches!(program.space(access.memory), Space::Buffer { .. })
                && !program.is_read_only(access.memory)
        }
        Stmt::ReadTexel { argument, .. } => program.is_image(*argument),
        // Two runs may round differently, and their narrow stores would then mix bits.
        _ => matches!(stmt, Stmt::Atomic { .. }) || function.is_narrow_store(stmt),
    };
    !program.reached().any(|function| contains(&function.body, &|stmt| feeds_back(stmt, function)))
}
