//! Estimates what each way of coarsening a kernel costs, and picks the cheapest.
//!
//! Costs are in the time of one simple instruction, for each of the user's threads.

use std::collections::BTreeMap;

use super::coarsen::Arrangement;
use super::inline::{self, Expanded};
use super::polynomial::Polynomial;
use super::rolling::can_roll;
use super::symbols::{Atom, Symbols};
use super::tile::Tile;
use crate::ir::*;

/// A texture unit serves this many times fewer reads than there are instructions, whatever the channels.
const FETCH: f32 = 30.0;
/// For each word that is read from a buffer's cache or from shared memory.
const WORD: f32 = 4.0;
/// A store of less than a word takes two atomic steps, unless those of four neighbours are joined.
const NARROW_STORE: f32 = 60.0;
const TRANSCENDENTAL: f32 = 4.0;
/// The library's own functions mostly take a short way through.
const COLD_CALL: f32 = 10.0;
/// Starting a GPU thread and waiting for its first read.
const THREAD: f32 = 60.0;
/// What a loop with open bounds is taken to run.
const OPEN_ROUNDS: f32 = 12.0;
/// Coarsening has to save this share of the time.
const MIN_GAIN: f32 = 0.05;

/// The statements of the interleaved threads, which bounds the time in the macro and in the driver.
const MAX_CODE: f32 = 2600.0;
/// What every device has.
const MAX_SHARED_BYTES: u32 = 16384;

#[derive(Clone, Debug)]
pub struct Choice {
    pub arrangement: Arrangement,
    /// Which of the candidate tiles are used.
    pub tiles: Vec<usize>,
    pub rolls: bool,
    pub cost: f32,
    /// Reads of textures and buffers for each of the user's threads.
    pub reads: f32,
}

/// Reads that differ only by constant offsets, as points of a lattice.
#[derive(Default)]
struct Footprint {
    /// By row, a bit for each column.
    points: BTreeMap<i64, u128>,
    /// How far the points move for the next thread along x and along y, and for the next round.
    thread_step: [i64; 2],
    round_step: Option<[i64; 2]>,
    /// How many neighbouring threads along each axis take one such step together.
    threads_in_step: [u32; 2],
    rounds: f32,
    words: f32,
    is_fetch: bool,
    tile: Option<usize>,
}

/// The column of offset 0.
const CENTRE: i64 = 48;

impl Footprint {
    /// The reads of a block of threads, and how many of them are new in each round.
    fn count(&self, block: [u32; 2]) -> (f32, f32) {
        let shifted = |bits: u128, by: i64| {
            if by < 0 { bits.unbounded_shr(-by as u32) } else { bits.unbounded_shl(by as u32) }
        };
        let block = [0, 1].map(|axis| block[axis].min(block[axis] / self.threads_in_step[axis] + 1));
        let mut all = BTreeMap::<i64, u128>::new();
        for (&row, &bits) in &self.points {
            let wide =
                (0..block[0]).fold(0, |wide, at| wide | shifted(bits, i64::from(at) * self.thread_step[0]));
            (0..block[1])
                .for_each(|at| *all.entry(row + i64::from(at) * self.thread_step[1]).or_default() |= wide);
        }
        let ahead = |row: i64| match self.round_step {
            Some([across, down]) => shifted(all.get(&(row + down)).copied().unwrap_or(0), -across),
            None => 0,
        };
        let count = |bits: &dyn Fn(i64, u128) -> u128| {
            all.iter().map(|(&row, &own)| bits(row, own).count_ones()).sum::<u32>()
        };
        (count(&|_, bits| bits) as f32, count(&|row, bits| bits & !ahead(row)) as f32)
    }
}

/// Indexed by the axes that the work depends on: neither, x, y, both.
type ByAxes = [f32; 4];

pub struct Model<'a> {
    entry: &'a Function,
    program: &'a Program,
    symbols: &'a Symbols,
    tiles: &'a [Tile],
    callees: Vec<Expanded>,
    used: &'a Set<Value>,
    varying: [Varying; 2],
    instructions: ByAxes,
    fetches: ByAxes,
    words: ByAxes,
    code: ByAxes,
    footprints: BTreeMap<(usize, u32, u32, Vec<Polynomial>), Footprint>,
    /// Those that neighbouring threads could join.
    narrow_stores: f32,
    blocks: usize,
    samples: bool,
    has_arrays: bool,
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

impl<'a> Model<'a> {
    pub fn new(program: &'a Program, symbols: &'a Symbols, tiles: &'a [Tile], used: &'a Set<Value>) -> Self {
        let (entry, callees) = (&program.entry, inline::expanded(program));
        let varying = [0, 1].map(|axis| {
            Varying::analyse(entry, &|stmt| match stmt {
                Stmt::Let(_, Op::Builtin(builtin)) => *builtin == Builtin::ThreadId(axis),
                _ => stmt.access().is_some_and(|access| !program.is_read_only(access.memory)),
            })
        });
        let (instructions, fetches, words, code, footprints, narrow_stores, blocks, samples, has_arrays) =
            Default::default();
        let mut this = Self {
            entry,
            program,
            symbols,
            tiles,
            callees,
            used,
            varying,
            instructions,
            fetches,
            words,
            code,
            footprints,
            narrow_stores,
            blocks,
            samples,
            has_arrays,
        };
        this.block(&entry.body, Context { rounds: 1.0, counter: None, apart: false });
        this
    }

    fn block(&mut self, block: &[Stmt], context: Context) {
        self.blocks += 1;
        let id = self.blocks;
        for stmt in block {
            let varies = |axis: usize| context.apart || !self.varying[axis].is_uniform(stmt);
            let axes = usize::from(varies(0)) + 2 * usize::from(varies(1));
            let weight = self.weight(stmt);
            self.instructions[axes] += weight * context.rounds;
            self.code[axes] +=
                weight.min(1.0) + if matches!(stmt, Stmt::Call { .. }) { weight / 2.0 } else { 0.0 };
            let space = stmt.access().map(|access| self.program.space(access.memory));
            self.has_arrays |= matches!(space, Some(Space::Private { .. }));
            self.samples |= matches!(stmt, Stmt::ReadTexel { read: TexelRead::Sample { .. }, .. });
            if !context.apart && self.entry.is_narrow_store(stmt) && self.steps_along_x(stmt) == Some(1) {
                self.narrow_stores += context.rounds;
            }
            let is_read = matches!(
                (stmt, space),
                (Stmt::ReadTexel { .. }, _) | (Stmt::Let(..), Some(Space::Buffer { .. }))
            );
            if is_read && self.add_to_footprint(stmt, id, context).is_none() {
                (if space.is_some() { &mut self.words } else { &mut self.fetches })[axes] += context.rounds;
            }
            let rounds = match stmt {
                Stmt::For { .. } | Stmt::Loop { .. } => {
                    stmt.rounds().map_or(OPEN_ROUNDS, |rounds| rounds as f32)
                }
                _ => 1.0,
            };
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
        let footprint = self.footprints.entry(key).or_default();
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

    /// `None` where it would pass a cap.
    pub fn estimate(&self, arrangement: Arrangement, tiles: Vec<usize>, rolls: bool) -> Option<Choice> {
        let [across, down] = arrangement.block.map(|count| count as f32);
        let total = |work: ByAxes| work[0] + work[1] * across + work[2] * down + work[3] * across * down;
        let (mut instructions, mut fetches, mut words) =
            (total(self.instructions), total(self.fetches), total(self.words));
        let mut reads = fetches + words;
        for footprint in self.footprints.values() {
            let (all, new) = match arrangement.spread {
                true => {
                    let copies =
                        |axis: usize, count| if footprint.thread_step[axis] == 0 { 1.0 } else { count };
                    let all = footprint.count([1, 1]).0 * copies(0, across) * copies(1, down);
                    (all, all)
                }
                false => footprint.count(arrangement.block),
            };
            let new = if rolls { new } else { all };
            let count = new * footprint.rounds + (all - new);
            instructions += (all - new) * footprint.words * footprint.rounds;
            if footprint.tile.is_some_and(|tile| tiles.contains(&tile)) {
                words += count * footprint.words;
                instructions += count * footprint.words;
            } else {
                reads += count;
                *(if footprint.is_fetch { &mut fetches } else { &mut words }) += count;
            }
        }
        let mut shared_bytes = 0;
        for tile in tiles.iter().map(|&tile| &self.tiles[tile]) {
            let [width, height] = tile.size(&arrangement);
            let rounds = (width * height).div_ceil(arrangement.lanes()) as f32;
            fetches += rounds;
            reads += rounds;
            words += rounds * tile.channels.len() as f32;
            instructions += 12.0 * rounds + THREAD;
            shared_bytes += tile.bytes(&arrangement);
        }
        let copies = across * down;
        if arrangement.spread || arrangement.block[0] < 4 {
            instructions += self.narrow_stores * copies * NARROW_STORE;
        }
        if shared_bytes > MAX_SHARED_BYTES
            || (copies > 1.0 && (self.has_arrays || total(self.code) > MAX_CODE))
        {
            return None;
        }
        // The units work side by side, but never overlap perfectly.
        let units = [instructions, fetches * FETCH, words * WORD];
        let busy = 0.75 * units.into_iter().fold(0.0, f32::max) + 0.25 * units.into_iter().sum::<f32>();
        // More threads in one need more registers.
        let cost = (busy + THREAD) / copies * (1.0 + 0.01 * copies);
        Some(Choice { arrangement, tiles, rolls, cost, reads: reads / copies })
    }

    /// The kernel with one of the user's threads in each of the GPU's.
    pub fn plain(&self) -> Option<Choice> {
        self.estimate(
            Arrangement { group: [32, 8], block: [1, 1], spread: true, planar: true },
            Vec::new(),
            false,
        )
    }

    pub fn best(&self, axes: usize) -> Option<Choice> {
        let arrange = |group, block, spread| Arrangement { group, block, spread, planar: true };
        let mut options = Vec::new();
        if axes == 1 {
            options.extend([2, 4].map(|count| (arrange([256, 1], [count, 1], true), false)));
        } else {
            let group = if self.samples { [16, 16] } else { [32, 8] };
            options.extend([[1, 2], [2, 2]].map(|block| (arrange(group, block, true), false)));
            for count in [2, 4, 8, 16] {
                options.extend([false, true].map(|tiled| (arrange([32, 4], [1, count], false), tiled)));
            }
        }
        if self.narrow_stores > 0.0 {
            let rows: &[_] = if axes == 1 { &[([128, 1], 1)] } else { &[([32, 4], 1), ([32, 4], 2)] };
            options.extend(rows.iter().map(|&(group, rows)| (arrange(group, [4, rows], false), false)));
        }
        let limit = self.plain()?.cost * (1.0 - MIN_GAIN);
        let choices = options.into_iter().filter(|&(_, tiled)| !tiled || !self.tiles.is_empty()).flat_map(
            |(arrangement, tiled)| {
                let tiles: Vec<usize> =
                    (0..self.tiles.len()).filter(|&tile| tiled && self.is_reread(tile)).collect();
                [false, true].map(|rolls| self.estimate(arrangement, tiles.clone(), rolls))
            },
        );
        choices.flatten().filter(|choice| choice.cost < limit).min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    pub fn is_reread(&self, tile: usize) -> bool {
        self.tiles[tile].reach() != [0, 0]
    }
}
