use cajeta::prelude::*;

#[kernel]
fn reassigned(a: &[f32], b: &[f32], out: &mut [f32]) {
    let mut source = a;
    if thread_index() > 0 {
        source = b;
    }
    out[0] = source[0];
}

#[kernel]
fn chosen_texture(a: &Texture2D, b: &Texture2D, out: &mut [f32]) {
    let source = if thread_index() > 0 { a } else { b };
    out[0] = source.fetch(0, 0).x;
}

#[device]
fn wait(both: (&mut [f32], u32)) {
    barrier();
}

fn main() {}
