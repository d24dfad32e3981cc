//! The form of a kernel for workgroups that pass one test, in which checks and edge cases are settled.

use super::guard::Guard;
use super::symbols::Symbols;
use super::{clean_entry, interior, promote, unroll, with_entry};
use crate::ir::*;

/// A loop is unrolled for the fast path if that gives at most this many statements.
const MAX_UNROLLED: usize = 2000;
/// Settling bounds lets loops unroll, and that shows more bounds.
const MAX_ROUNDS: usize = 4;

pub struct FastPath {
    pub program: Program,
    pub symbols: Symbols,
    /// All that `program` takes for granted.
    pub guard: Guard,
    checks: usize,
    bounds: usize,
}

impl FastPath {
    /// `wraps` says whether a remainder by a size is likely to be a wrap round the edge.
    pub fn of(mut program: Program, wraps: bool) -> Self {
        let (mut symbols, mut guard) = (Symbols::new(&mut program.entry), Guard::default());
        let (mut checks, mut bounds) = (0, 0);
        for _ in 0..MAX_ROUNDS {
            let outcome = with_entry(&mut program, |entry, program| {
                interior::specialise(entry, program, &mut symbols, &mut guard, wraps)
            });
            if outcome.branches || outcome.checks + outcome.bounds > 0 {
                clean_entry(&mut program);
            }
            (checks, bounds) = (checks + outcome.checks, bounds + outcome.bounds);
            if !unroll_reads(&mut program) && !outcome.branches {
                break;
            }
        }
        with_entry(&mut program, |entry, program| symbols.study(entry, program));
        Self { program, symbols, guard, checks, bounds }
    }

    pub fn settles_anything(&self) -> bool {
        self.checks + self.bounds > 0
    }

    pub fn describe(&self) -> String {
        let Self { checks, bounds, .. } = self;
        format!(
            "  One test for each group settles {checks} checks and {bounds} comparisons; a group that fails it runs the plain code."
        )
    }
}

/// Lays open which reads are neighbours, and which entries of tables and arrays are meant.
fn unroll_reads(program: &mut Program) -> bool {
    let reads = |stmt: &Stmt| matches!(stmt, Stmt::ReadTexel { .. }) || stmt.access().is_some();
    if size(&program.entry.body) > MAX_UNROLLED || !unroll::unroll(&mut program.entry, MAX_UNROLLED, &reads) {
        return false;
    }
    clean_entry(program);
    if promote::promote_in_entry(program) {
        clean_entry(program);
    }
    true
}
