use cajeta::prelude::*;

#[derive(Clone, Copy)]
struct Vec2 {
    x: f32,
    y: f32,
}

const PI: f32 = 3.0;

fn thread_index() -> usize {
    0
}

#[kernel]
fn own(out: &mut [f32]) {
    out[thread_index()] = Vec2 { x: PI, y: 0.0 }.x;
}

#[kernel]
fn own_constant(out: &mut [f32]) {
    out[0] = PI;
}

fn main() {}
