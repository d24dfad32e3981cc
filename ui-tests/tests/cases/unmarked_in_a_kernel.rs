use cajeta::prelude::*;

const GAIN: f32 = 2.0;

struct Ray {
    length: f32,
}

fn helper(x: f32) -> f32 {
    x
}

#[kernel]
fn scale(out: &mut [f32]) {
    out[0] = helper(GAIN) + Ray { length: 1.0 }.length;
}

fn run(stream: &mut KernelStream, out: &mut KernelBuffer<f32>) {
    scale::launch(stream, 1, out).unwrap();
}

fn main() {}
