use cajeta::prelude::*;

#[kernel(workgroup = 128)]
fn in_a_branch() {
    if local_index() < 64 {
        barrier();
    }
}

#[kernel(workgroup = 128)]
fn after_a_return(values: &[f32]) {
    if thread_index() >= values.len() {
        return;
    }
    barrier();
}

#[device]
fn total(value: u32) -> u32 {
    subgroup_sum(value)
}

#[kernel(workgroup = 128)]
fn in_a_loop(out: &mut [u32]) {
    for round in 0..local_id().x {
        out[0] = total(round);
    }
}

fn main() {}
