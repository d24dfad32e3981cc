use cajeta::prelude::*;

#[kernel]
fn copy(from: &[f32], to: &mut [f32]) {
    to[thread_index()] = from[thread_index()];
}

fn run(stream: &mut KernelStream, buffer: &mut KernelBuffer<f32>) {
    copy::launch(stream, 1, &*buffer, buffer).unwrap();
}

fn main() {}
