use cajeta::prelude::*;

#[kernel]
fn copy(from: &[f32], to: &mut [f32]) {
    to[thread_index()] = from[thread_index()];
}

fn run(stream: &mut KernelStream, to: &mut KernelBuffer<f32>) {
    copy::launch(stream, 1.5, &vec![1.0f32], to).unwrap();
}

fn main() {}
