use bench_common::data::{self, AXPY_FACTOR, FIRST, SECOND};

use super::Reference;
use crate::workloads::Size;

pub fn copy(size: Size) -> Reference {
    Reference::new(size.len(), 1e-7, |i| data::float(FIRST, i).into())
}

pub fn double(size: Size) -> Reference {
    Reference::new(size.len(), 1e-7, |i| 2.0 * f64::from(data::float(FIRST, i)))
}

pub fn axpy(size: Size) -> Reference {
    Reference::new(size.len(), 1e-4, |i| {
        let x = f64::from((data::word(FIRST, i / 2) >> (i % 2 * 16)) as i16) / 32767.0;
        f64::from(data::float(SECOND, i)) + f64::from(AXPY_FACTOR) * x
    })
}

pub fn histogram(size: Size) -> Reference {
    let mut bins = [0u32; 256];
    (0..size.len()).for_each(|i| bins[data::word(FIRST, i) as usize % 256] += 1);
    Reference::new(bins.len(), 0.0, |bin| bins[bin].into())
}

fn wrapping_sum(range: std::ops::Range<usize>) -> u32 {
    range.map(|i| data::word(FIRST, i)).fold(0, u32::wrapping_add)
}

pub fn sum(size: Size) -> Reference {
    Reference::new(1, 0.0, |_| wrapping_sum(0..size.len()).into())
}

pub fn scan(size: Size) -> Reference {
    const BLOCK: usize = 4096;
    let mut before = vec![0u32];
    for block in 0..size.len() / BLOCK {
        before.push(before[block].wrapping_add(wrapping_sum(block * BLOCK..(block + 1) * BLOCK)));
    }
    Reference::new(size.len(), 0.0, |i| {
        before[i / BLOCK].wrapping_add(wrapping_sum(i / BLOCK * BLOCK..i + 1)).into()
    })
}

pub fn matmul(size: Size) -> Reference {
    let n = data::matrix_side(size.height) as usize;
    let element = |seed, row, column| f64::from(data::float(seed, row * n + column));
    Reference::new(n * n, 0.01, |i| {
        (0..n).map(|k| element(FIRST, i / n, k) * element(SECOND, k, i % n)).sum()
    })
}

/// The first launch of the kernel that times launches.
pub fn count(size: Size) -> Reference {
    Reference::new(size.len(), 0.0, |i| i as f64 + 1.0)
}
