use cajeta::prelude::*;

#[derive(PartialEq)]
#[device]
struct Point {
    x: f32,
}

impl Point {
    fn double(&self) -> f32 {
        self.x * 2.0
    }
}

#[kernel]
fn method(out: &mut [f32]) {
    out[0] = Point { x: 1.0 }.double();
    out[1] = (Point { x: 1.0 } + Point { x: 1.0 }).x;
}

#[kernel]
fn derived(out: &mut [u32]) {
    out[0] = (Point { x: 1.0 } == Point { x: 2.0 }) as u32;
}

fn main() {}
