//! Estimates what each way of coarsening a kernel costs, and picks the cheapest.
//!
//! Costs are in the time of one simple instruction, for each of the user's threads.

mod arrangements;
mod footprint;
mod work;

pub use work::times_run;

use super::coarsen::Arrangement;
use super::fast_path::FastPath;
use super::tile::Tile;
use crate::ir::*;
use work::{ByAxes, Work};

/// A texture unit serves this many times fewer reads than there are instructions, whatever the channels.
const FETCH: f32 = 30.0;
/// For each word that is read from a buffer's cache or from shared memory.
const WORD: f32 = 4.0;
/// A store of less than a word takes two atomic steps, unless those of four neighbours are joined.
const NARROW_STORE: f32 = 60.0;
/// For each of the user's threads in a group that is taller than wide, whose writes are scattered.
const SCATTERED: f32 = 70.0;
/// Starting a GPU thread and waiting for its first read.
const THREAD: f32 = 60.0;
/// For each statement that the fast path saves. The driver would have folded some of them too.
const SETTLED: f32 = 0.5;
/// Coarsening has to save this share of the time.
const MIN_GAIN: f32 = 0.05;

/// The statements of the interleaved threads, which bounds the time in the macro and in the driver.
const MAX_CODE: f32 = 2000.0;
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

pub struct Model<'a> {
    work: Work,
    tiles: &'a [Tile],
    /// The weight of the checks and bounds that the plain kernel has and the fast path has not.
    settled: f32,
}

impl<'a> Model<'a> {
    pub fn new(plain: &Function, fast: &FastPath, tiles: &'a [Tile], used: &Set<Value>) -> Self {
        let statements = |function: &Function| times_run(&function.body, &|_| true);
        let settled = (statements(plain) - statements(&fast.program.entry)).max(0.0) * SETTLED;
        Self { work: Work::of(&fast.program, &fast.symbols, tiles, used), tiles, settled }
    }

    /// `None` where it would pass a cap.
    fn estimate(&self, arrangement: Arrangement, tiles: Vec<usize>, rolls: bool) -> Option<Choice> {
        let [across, down] = arrangement.block.map(|count| count as f32);
        let total = |work: ByAxes| work[0] + work[1] * across + work[2] * down + work[3] * across * down;
        let (mut instructions, mut fetches, mut words) =
            (total(self.work.instructions), total(self.work.fetches), total(self.work.words));
        let mut reads = fetches + words;
        // Threads side by side leave gaps between the words that a group loads at once.
        let stride = if arrangement.spread { 1.0 } else { 0.75 + 0.25 * across };
        for footprint in self.work.footprints.values() {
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
                match footprint.is_fetch {
                    true => fetches += count,
                    false => words += count * stride,
                }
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
        if copies == 1.0 && tiles.is_empty() {
            instructions += self.settled;
        }
        if arrangement.spread || arrangement.block[0] < 4 {
            instructions += self.work.narrow_stores * copies * NARROW_STORE;
        }
        if shared_bytes > MAX_SHARED_BYTES
            || (copies > 1.0 && (self.work.has_arrays || total(self.work.code) > MAX_CODE))
        {
            return None;
        }
        // The units work side by side, but never overlap perfectly.
        let units = [instructions, fetches * FETCH, words * WORD];
        let busy = 0.75 * units.into_iter().fold(0.0, f32::max) + 0.25 * units.into_iter().sum::<f32>();
        // More threads in one need more registers.
        let crowding = 1.0 + 0.0006 * copies * copies;
        let scattered = if arrangement.group[0] < arrangement.group[1] { SCATTERED } else { 0.0 };
        let cost = (busy + THREAD) / copies * crowding + scattered;
        Some(Choice { arrangement, tiles, rolls, cost, reads: reads / copies })
    }

    /// The kernel with one of the user's threads in each of the GPU's.
    pub fn plain(&self) -> Option<Choice> {
        self.estimate(Arrangement { group: [32, 8], block: [1, 1], spread: true }, Vec::new(), false)
    }

    pub fn best(&self, axes: usize) -> Option<Choice> {
        let limit = self.plain()?.cost * (1.0 - MIN_GAIN);
        let reread: Vec<_> =
            (0..self.tiles.len()).filter(|&tile| self.tiles[tile].reach() != [0, 0]).collect();
        let untiled =
            arrangements::untiled(&self.work, axes).into_iter().map(|arrangement| (arrangement, &[][..]));
        let tiled = arrangements::TILED.into_iter().filter(|_| axes > 1 && !reread.is_empty());
        untiled
            .chain(tiled.map(|arrangement| (arrangement, &reread[..])))
            .flat_map(|(arrangement, tiles)| {
                [false, true].map(|rolls| self.estimate(arrangement, tiles.to_vec(), rolls))
            })
            .flatten()
            .filter(|choice| choice.cost < limit)
            .min_by(|a, b| a.cost.total_cmp(&b.cost))
    }
}
