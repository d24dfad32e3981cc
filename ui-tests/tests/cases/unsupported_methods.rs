use cajeta::prelude::*;

#[kernel]
fn everything(values: &[f32], out: &mut [f32]) {
    out[0] = values.iter().sum();
    out[1] = values[0].next_up();
    if let [first, ..] = values {}
    let (a, b) = (f16::ONE % f16::ONE, ..3);
    let long: [f32; 4] = std::array::from_fn(|_| return);
}

#[kernel]
fn stored_iterator(values: &[f32]) {
    let all = values.iter();
}

#[kernel]
fn double_sine(x: f64, out: &mut [f64]) {
    out[0] = x.sin();
}

#[kernel]
fn too_wide(out: &mut [u32]) {
    out[0] = (5_000_000_000usize / 2) as u32;
}

#[kernel]
fn too_large(out: &mut [f32]) {
    let mut scratch = [0.0; 100_000];
    out[0] = scratch[thread_index()];
}

fn main() {}
