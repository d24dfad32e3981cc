use cajeta::prelude::*;

#[device]
#[derive(Clone, Copy)]
struct Unordered {
    a: f32,
    b: u8,
}

#[device]
#[derive(Clone, Copy)]
enum Choice {
    A,
}

#[kernel]
fn read(a: &[Unordered], b: &[bool], c: &[usize], d: &[Choice], e: &[Option<f32>], f: &[(f32, f32)], g: &[[f32; 0]]) {}

fn main() {}
