use cajeta::prelude::*;

#[kernel]
fn read(wide: &LinearTexture<f32, u32>, lanes: &LinearTexture<Vec2, [i16; 4]>, out: &mut [f32]) {
    out[0] = wide[0] + lanes.fetch(0).x;
}

fn make() {
    LinearTexture::<f32, u32>::new();
}

fn main() {}
