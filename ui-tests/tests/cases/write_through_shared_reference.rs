use cajeta::prelude::*;

#[kernel]
fn fill(values: &[f32]) {
    values[thread_index()] = 1.0;
}

fn main() {}
