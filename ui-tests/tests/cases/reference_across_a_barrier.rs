use cajeta::prelude::*;

#[kernel(workgroup = 4)]
fn hold(out: &mut [f32]) {
    #[shared]
    let mut tile = [0.0; 4];
    let own = &mut tile[local_index()];
    barrier();
    out[0] = *own;
}

fn main() {}
