//! A race between cooperating threads shows as a result that is right only most of the time.

use cajeta::prelude::*;

use crate::common::{is_software, on_both_devices};
use crate::scan::prefix_sum;

#[kernel(workgroup = [128])]
fn sum(values: &[u32], total: &[AtomicU32]) {
    #[shared]
    let mut partial = [0u32; 128];
    let (i, lane) = (thread_index(), local_index());
    partial[lane] = if i < values.len() { values[i] } else { 0 };
    for level in (0..7).rev() {
        barrier();
        if lane < 1 << level {
            partial[lane] = partial[lane].wrapping_add(partial[lane + (1 << level)]);
        }
    }
    if lane == 0 {
        total[0].fetch_add(partial[0], Ordering::Relaxed);
    }
}

#[kernel(workgroup = [128])]
fn histogram(values: &[u32], bins: &[AtomicU32]) {
    #[shared]
    let counts = [const { AtomicU32::new(0) }; 256];
    if thread_index() < values.len() {
        counts[(values[thread_index()] >> 24) as usize].fetch_add(1, Ordering::Relaxed);
    }
    barrier();
    for bin in (local_index()..256).step_by(128) {
        bins[bin].fetch_add(counts[bin].load(Ordering::Relaxed), Ordering::Relaxed);
    }
}

/// Holds each of many runs of `compute` on the same random values to `expected`.
fn repeat(
    expected: impl Fn(&[u32]) -> Vec<u32>,
    compute: impl Fn(&Device, &mut KernelStream, KernelBuffer<u32>) -> cajeta::Result<KernelBuffer<u32>>,
) {
    on_both_devices(|device| {
        let (repeats, len) = if device.is_cpu() || is_software(device) { (5, 3001) } else { (1000, 300_007) };
        let mut random = fastrand::Rng::with_seed(3);
        let values: Vec<u32> = (0..len).map(|_| random.u32(..)).collect();
        let expected = expected(&values);
        let mut stream = KernelStream::new(device);
        for run in 0..repeats {
            let result = compute(device, &mut stream, KernelBuffer::from_slice(device, &values)?)?;
            stream.sync()?;
            assert!(result.download()? == expected, "run {run} is wrong");
        }
        Ok(())
    });
}

fn running_totals(values: &[u32]) -> Vec<u32> {
    let mut totals = values.to_vec();
    (1..totals.len()).for_each(|i| totals[i] = totals[i].wrapping_add(totals[i - 1]));
    totals
}

#[test]
fn the_sum_never_varies() {
    repeat(
        |values| running_totals(values).split_off(values.len() - 1),
        |device, stream, values| {
            let mut total = KernelBuffer::new(device, 1)?;
            sum::launch(stream, values.len(), &values, &mut total)?;
            Ok(total)
        },
    );
}

#[test]
fn the_scan_never_varies() {
    repeat(running_totals, |device, stream, mut values| {
        prefix_sum(device, stream, &mut values).map(|()| values)
    });
}

#[test]
fn the_histogram_never_varies() {
    let count = |values: &[u32]| {
        let mut bins = vec![0; 256];
        values.iter().for_each(|value| bins[(value >> 24) as usize] += 1);
        bins
    };
    repeat(count, |device, stream, values| {
        let mut bins = KernelBuffer::new(device, 256)?;
        histogram::launch(stream, values.len(), &values, &mut bins)?;
        Ok(bins)
    });
}
