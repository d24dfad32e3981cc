use cajeta::prelude::*;

#[kernel]
struct NotAFunction;

#[device]
static COUNT: u32 = 0;

#[device(inline)]
struct Point;

#[device]
impl Point {}

#[device]
mod elsewhere {
    impl super::Point {}
}

#[kernel(threads = 4)]
fn unknown_option() {}

#[kernel(workgroup = [1, 2, 3, 4])]
fn four_sides() {}

#[kernel(workgroup = [0, 8])]
fn empty_side() {}

fn main() {}
