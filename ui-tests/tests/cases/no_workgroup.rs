use cajeta::prelude::*;

#[kernel]
fn waits() {
    barrier();
}

#[kernel]
fn shares() {
    #[shared]
    let mut tile = [0.0f32; 4];
}

#[kernel]
fn votes(out: &mut [u32]) {
    out[0] = subgroup_shuffle_up(1, 1);
}

fn main() {}
