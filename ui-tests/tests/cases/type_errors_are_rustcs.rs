use cajeta::prelude::*;

#[device]
fn half(x: f32) -> f32 {
    x / 2
}

#[kernel]
fn calls_it(out: &mut [f32]) {
    out[0] = half(1.0);
}

#[kernel]
fn mistyped(out: &mut [f32]) {
    out[0] = thread_index();
    out[1] = missing;
}

fn run(stream: &mut KernelStream, out: &mut KernelBuffer<f32>) {
    calls_it::launch(stream, 1, out).unwrap();
    mistyped::launch(stream, 1, out).unwrap();
}

fn main() {}
