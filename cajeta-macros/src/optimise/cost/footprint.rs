//! Counts the distinct places that a block of neighbouring threads reads.

use std::collections::BTreeMap;

/// Reads that differ only by constant offsets, as points of a lattice.
#[derive(Default)]
pub struct Footprint {
    /// By row, a bit for each column.
    pub points: BTreeMap<i64, u128>,
    /// How far the points move for the next thread along x and along y, and for the next round.
    pub thread_step: [i64; 2],
    pub round_step: Option<[i64; 2]>,
    /// How many neighbouring threads along each axis take one such step together.
    pub threads_in_step: [u32; 2],
    pub rounds: f32,
    pub words: f32,
    pub is_fetch: bool,
    pub tile: Option<usize>,
}

/// The column of offset 0.
pub const CENTRE: i64 = 48;

impl Footprint {
    /// Whether the next thread along x reads some of the same points, now or in another round.
    pub fn overlaps_across(&self) -> bool {
        let slides = self.round_step.is_some_and(|[across, _]| across != 0);
        self.thread_step[0] != 0 && (slides || self.count([2, 1]).0 < 2.0 * self.count([1, 1]).0)
    }

    /// The reads of a block of threads, and how many of them are new in each round.
    pub fn count(&self, block: [u32; 2]) -> (f32, f32) {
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
