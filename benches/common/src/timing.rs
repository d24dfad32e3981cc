//! Wall-clock timing: warm up, then take the median of several rounds, each a batch of calls and a sync.

use std::time::Instant;

/// Launches in a round of a kernel.
pub const KERNEL_BATCH: usize = 40;
/// Launches in a round that times the launch itself.
pub const LAUNCH_BATCH: usize = 2000;

/// A batch is cut short to fit this, which on a GPU happens only to large transfers.
const LONGEST_ROUND_MICROS: f64 = 250e3;
/// Rounds past the third stop once they have taken this long in all.
const BUDGET_MICROS: f64 = 30e3;
const MOST_ROUNDS: usize = 101;

/// The microseconds that `work` takes.
pub fn once<E>(work: impl FnOnce() -> Result<(), E>) -> Result<f64, E> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e6)
}

/// The microseconds for one call, where `round(n)` makes `n` calls and waits for them.
pub fn median<E>(batch: usize, mut round: impl FnMut(usize) -> Result<(), E>) -> Result<f64, E> {
    Ok(medians(1, batch, |_, calls| round(calls))?[0])
}

/// The same for several `rivals`, whose rounds alternate so that a drifting clock favours none of them.
pub fn medians<E>(
    rivals: usize,
    batch: usize,
    mut round: impl FnMut(usize, usize) -> Result<(), E>,
) -> Result<Vec<f64>, E> {
    let warm_up = once(|| (0..rivals).try_for_each(|rival| round(rival, 2)))? / (2 * rivals) as f64;
    let batch = batch.min((LONGEST_ROUND_MICROS / warm_up) as usize).max(1);
    let mut times = vec![Vec::new(); rivals];
    let mut spent = 0.0;
    while times[0].len() < 3 || (times[0].len() < MOST_ROUNDS && spent < BUDGET_MICROS) {
        for (rival, times) in times.iter_mut().enumerate() {
            let micros = once(|| round(rival, batch))?;
            times.push(micros);
            spent += micros / rivals as f64;
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    Ok(times.iter().map(|times| times[times.len() / 2] / batch as f64).collect())
}

/// Transfers in a round: a large one is timed alone.
pub fn transfer_batch(bytes: usize) -> usize {
    if bytes > 1 << 20 { 1 } else { KERNEL_BATCH }
}
