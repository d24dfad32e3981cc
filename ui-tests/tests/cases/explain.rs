#![deny(deprecated)]

use cajeta::prelude::*;

#[kernel(explain, optimize = false)]
fn fill(out: &mut [f32]) {
    out[thread_index()] = 1.0;
}

fn main() {}
