//! The ways to share out threads that are worth an estimate.

use super::footprint::Footprint;
use super::work::Work;
use crate::optimise::coarsen::Arrangement;

const fn side_by_side(group: [u32; 2], block: [u32; 2]) -> Arrangement {
    Arrangement { group, block, spread: false }
}

const fn spread(group: [u32; 2], block: [u32; 2]) -> Arrangement {
    Arrangement { group, block, spread: true }
}

/// An odd count along x keeps neighbouring GPU threads on different banks of shared memory.
pub const TILED: [Arrangement; 4] = [
    side_by_side([32, 4], [1, 2]),
    side_by_side([32, 4], [1, 4]),
    side_by_side([32, 8], [1, 1]),
    side_by_side([16, 8], [3, 1]),
];

pub fn untiled(work: &Work, axes: usize) -> Vec<Arrangement> {
    let shares_across = work.footprints.values().any(Footprint::overlaps_across);
    let fills_words = work.narrow_stores > 0.0;
    let mut all = Vec::new();
    if axes == 1 {
        all.extend([2, 4].map(|count| spread([256, 1], [count, 1])));
        all.extend(shares_across.then_some(side_by_side([128, 1], [5, 1])));
        all.extend(fills_words.then_some(side_by_side([128, 1], [4, 1])));
        return all;
    }
    // Samples hit the cache most often in square groups.
    let group = if work.samples { [16, 16] } else { [32, 8] };
    all.extend([[1, 2], [2, 2]].map(|block| spread(group, block)));
    if !work.samples || shares_across {
        all.extend([2, 4, 8, 16].map(|count| side_by_side([32, 4], [1, count])));
    }
    // A texture's cache serves a tall group as well as a wide one. A buffer's does not.
    all.extend((shares_across && !work.streams).then_some(side_by_side([4, 32], [8, 1])));
    if fills_words {
        all.extend([1, 2].map(|rows| side_by_side([32, 4], [4, rows])));
    }
    all
}
