//! Adds up what one thread of a kernel does, and how much of that its neighbours do too.

use std::collections::BTreeMap;

use super::footprint::{CENTRE, Footprint};
use crate::ir::*;
use crate::optimise::inline::{self, Expanded};
use crate::optimise::polynomial::Polynomial;
use crate::optimise::rolling::can_roll;
use crate::optimise::symbols::{Atom, Symbols};
use crate::optimise::tile::Tile;

const TRANSCENDENTAL: f32 = 4.0;
/// The library's own functions mostly take a short way through.
const COLD_CALL: f32 = 10.0;
/// What a loop with open bounds is taken to run.
const OPEN_ROUNDS: f32 = 12.0;
/// Indexed by the axes that the work depends on: neither, x, y, both.
pub type ByAxes = [f32; 4];

#[derive(Default)]
pub struct Work {
    pub instructions: ByAxes,
    /// Of textures, and then of buffers: the reads that are in no footprint.
    pub fetches: ByAxes,
    pub words: ByAxes,
    pub code: ByAxes,
    pub footprints: BTreeMap<(usize, u32, u32, Vec<Polynomial>), Footprint>,
    /// Those that neighbouring threads could join.
    pub narrow_stores: f32,
    pub samples: bool,
    pub has_arrays: bool,
    /// Whether threads go to a buffer each at its own index.
    pub streams: bool,
}

impl Work {
    pub fn of(program: &Program, symbols: &Symbols, tiles: &[Tile], used: &Set<Value>) -> Self {
        let (entry, callees) = (&program.entry, inline::expanded(program));
        let varying = [0, 1].map(|axis| {
            Varying::analyse(entry, &|stmt| match stmt {
                Stmt::Let(_, Op::Builtin(builtin)) => *builtin == Builtin::ThreadId(axis),
                _ => stmt.access().is_some_and(|access| !program.is_read_only(access.memory)),
            })
        });
        let mut tally = Tally {
            entry,
            program,
            symbols,
            tiles,
            callees,
            used,
            varying,
            blocks: 0,
            work: Self::default(),
        };
        tally.block(&entry.body, Context { rounds: 1.0, counter: None, apart: false });
        tally.work
    }
}

fn likely_rounds(stmt: &Stmt) -> f32 {
    match stmt {
        _ if stmt.wrap_test().is_some() => 0.0,
        _ if stmt.is_endless() => OPEN_ROUNDS,
        Stmt::For { .. } | Stmt::Loop { .. } => stmt.rounds().map_or(OPEN_ROUNDS, |rounds| rounds as f32),
        _ => 1.0,
    }
}

/// How often one thread is likely to run a statement that passes `test`.
pub fn times_run(block: &[Stmt], test: &dyn Fn(&Stmt) -> bool) -> f32 {
    let mut count = block.iter().filter(|stmt| test(stmt)).count() as f32;
    for stmt in block {
        stmt.blocks(&mut |inner| count += likely_rounds(stmt) * times_run(inner, test));
    }
    count
}

/// Where a block lies.
#[derive(Clone, Copy)]
struct Context {
    rounds: f32,
    /// The counter of the loop whose body it is, if that can roll.
    counter: Option<Value>,
    /// Whether the threads run it one after another.
    apart: bool,
}

struct Tally<'a> {
    entry: &'a Function,
    program: &'a Program,
    symbols: &'a Symbols,
    tiles: &'a [Tile],
    callees: Vec<Expanded>,
    used: &'a Set<Value>,
    varying: [Varying; 2],
    blocks: usize,
    work: Work,
}

impl Tally<'_> {
    fn block(&mut self, block: &[Stmt], context: Context) {
        self.blocks += 1;
        let id = self.blocks;
        for stmt in block {
            let varies = |axis: usize| context.apart || !self.varying[axis].is_uniform(stmt);
            let axes = usize::from(varies(0)) + 2 * usize::from(varies(1));
            let weight = self.weight(stmt);
            self.work.instructions[axes] += weight * context.rounds;
            self.work.code[axes] +=
                weight.min(1.0) + if matches!(stmt, Stmt::Call { .. }) { weight / 2.0 } else { 0.0 };
            let space = stmt.access().map(|access| self.program.space(access.memory));
            self.work.has_arrays |= matches!(space, Some(Space::Private { .. }));
            self.work.streams |= axes != 0 && matches!(space, Some(Space::Buffer { .. }));
            self.work.samples |= matches!(stmt, Stmt::ReadTexel { read: TexelRead::Sample { .. }, .. });
            if !context.apart && self.entry.is_narrow_store(stmt) && self.steps_along_x(stmt) == Some(1) {
                self.work.narrow_stores += context.rounds;
            }
            let is_read = matches!(
                (stmt, space),
                (Stmt::ReadTexel { .. }, _) | (Stmt::Let(..), Some(Space::Buffer { .. }))
            );
            if is_read && self.add_to_footprint(stmt, id, context).is_none() {
                (if space.is_some() { &mut self.work.words } else { &mut self.work.fetches })[axes] +=
                    context.rounds;
            }
            let rounds = likely_rounds(stmt);
            let counter = if let Stmt::For { counter, body, .. } = stmt {
                can_roll(body).then_some(*counter)
            } else {
                None
            };
            stmt.blocks(&mut |inner| {
                self.block(inner, Context { rounds: context.rounds * rounds, counter, apart: axes != 0 })
            });
        }
    }

    /// How many elements further on the next thread along x makes this access.
    fn steps_along_x(&self, stmt: &Stmt) -> Option<i64> {
        self.symbols.polynomial(stmt.access()?.index)?.split(self.symbols.thread[0])?.0.as_constant()
    }

    fn weight(&self, stmt: &Stmt) -> f32 {
        match *stmt {
            // Coordinates and addresses are mostly shared or folded into the access.
            Stmt::Let(value, _) if self.symbols.polynomial(value.into()).is_some() => 0.2,
            Stmt::Let(_, Op::Get(_) | Op::Bitcast(_)) | Stmt::Set(..) => 0.3,
            Stmt::Let(
                _,
                Op::Unary(
                    Unary::Sqrt
                    | Unary::Exp
                    | Unary::Exp2
                    | Unary::Ln
                    | Unary::Log2
                    | Unary::Sin
                    | Unary::Cos,
                    _,
                ),
            ) => TRANSCENDENTAL,
            Stmt::Let(_, Op::Binary(Binary::Div | Binary::Rem | Binary::Pow, _, Operand::Value(_))) => {
                TRANSCENDENTAL
            }
            Stmt::Call { function, .. } if self.program.functions[function.0 as usize].cold => COLD_CALL,
            Stmt::Call { function, .. } => self.callees[function.0 as usize].size as f32,
            _ => 1.0,
        }
    }

    fn add_to_footprint(&mut self, stmt: &Stmt, block: usize, context: Context) -> Option<()> {
        let (source, part, [across, down]) = match stmt.access() {
            Some(access) => (access.memory.0, access.offset + 1, self.as_rows(*access)?),
            None => {
                let (argument, at) = self.symbols.fetch(stmt, self.entry, self.program)?;
                let along = |axis: usize| at.get(axis).cloned().unwrap_or_default();
                let depth = along(2).constant.rem_euclid(1 << 16) as u32;
                (argument + (depth << 16), 0, [along(0), along(1)])
            }
        };
        let slope = |position: &Polynomial, atom| position.split(atom)?.0.as_constant();
        let [(x, threads_across), (y, threads_down)] = [(0, &across), (1, &down)].map(|(along, position)| {
            let coarse = position.atoms().find_map(|atom| match self.symbols.atoms[&atom] {
                Atom::Coarse { axis, threads } if axis == along => Some((atom, threads)),
                _ => None,
            });
            coarse.unwrap_or((self.symbols.thread[along], 1))
        });
        let is_aligned = slope(&across, y)? == 0 && slope(&down, x)? == 0 && across.constant.abs() < CENTRE;
        let thread_step = [slope(&across, x).filter(|step| step.abs() <= 8)?, slope(&down, y)?];
        let tile = self.tiles.iter().position(|tile| tile.reads.contains_key(&stmt.results()[0]));
        (is_aligned && (tile.is_some() || !context.apart)).then_some(())?;

        let words = stmt.results().iter().filter(|result| self.used.contains(*result)).count() as f32;
        let key = (block, source, part, vec![across.with_constant(0), down.with_constant(0)]);
        let footprint = self.work.footprints.entry(key).or_default();
        *footprint.points.entry(down.constant).or_default() |= 1 << (across.constant + CENTRE);
        // Threads that run apart share nothing.
        footprint.thread_step = if context.apart { [16, 1 << 20] } else { thread_step };
        let round_step =
            context.counter.and_then(|counter| Some([slope(&across, counter)?, slope(&down, counter)?]));
        footprint.threads_in_step = [threads_across, threads_down];
        footprint.round_step = round_step.filter(|&step| step != [0, 0]);
        (footprint.rounds, footprint.is_fetch, footprint.tile) = (context.rounds, part == 0, tile);
        footprint.words = footprint.words.max(words);
        Some(())
    }

    /// A buffer's index as a column and a row, where a row is as long as one step along y.
    fn as_rows(&self, access: Access) -> Option<[Polynomial; 2]> {
        let index =
            self.symbols.polynomial(access.index).filter(|_| self.program.is_read_only(access.memory))?;
        let (pitch, rest) = index.split(self.symbols.thread[1])?;
        let mut row = Polynomial::from(self.symbols.thread[1]);
        let column = match (pitch.as_constant(), pitch.as_atom()) {
            (Some(0), _) => return Some([rest, Polynomial::default()]),
            (Some(pitch), _) => {
                row.constant = (rest.constant as f64 / pitch as f64).round() as i64;
                rest.with_constant(rest.constant - row.constant * pitch)
            }
            (_, pitch) => {
                let (rows, column) = rest.split(pitch?)?;
                row = row.plus(&rows, 1)?;
                column
            }
        };
        Some([column, row])
    }
}
