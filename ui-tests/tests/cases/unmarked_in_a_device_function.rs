use cajeta::prelude::*;

fn helper(x: f32) -> f32 {
    x
}

#[device]
fn twice(x: f32) -> f32 {
    helper(x) * 2.0
}

#[kernel]
fn scale(out: &mut [f32]) {
    out[0] = twice(1.0);
}

fn run(stream: &mut KernelStream, out: &mut KernelBuffer<f32>) {
    scale::launch(stream, 1, out).unwrap();
}

fn main() {}
