//! Small kernels that several tests launch.

use cajeta::prelude::*;

#[kernel]
pub fn add(amount: u32, values: &mut [u32]) {
    let i = thread_index();
    values[i] = values[i].wrapping_add(amount);
}

#[kernel]
pub fn add_to(source: &[u32], amount: u32, out: &mut [u32]) {
    let i = thread_index();
    out[i] = source[i].wrapping_add(amount);
}

/// Faults if `index` is out of range.
#[kernel]
pub fn poke(index: usize, out: &mut [u32]) {
    out[index] = 1;
}
