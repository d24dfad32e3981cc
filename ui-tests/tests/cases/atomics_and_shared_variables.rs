use cajeta::prelude::*;

#[kernel]
fn ordered(total: &[AtomicU32]) {
    total[0].fetch_add(1, Ordering::SeqCst);
}

#[kernel]
fn private() {
    AtomicU32::new(0).fetch_add(1, Ordering::Relaxed);
}

#[kernel(workgroup = 4)]
fn without_a_value() {
    #[shared]
    let tile: [f32; 4];
}

#[kernel(workgroup = 4)]
fn wide_subgroup(out: &mut [u64]) {
    out[0] = subgroup_sum(1);
}

fn main() {}
