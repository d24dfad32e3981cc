use cajeta::prelude::*;

#[kernel]
fn flat(labels: &Texture2D<u32>, s: &Sampler, out: &mut [u32]) {
    out[0] = labels.sample(s, 0.5, 0.5).x;
    out[1] = labels.sample_lod(s, 0.5, 0.5, 1.0).x;
    out[2] = labels.sample_grad(s, 0.5, 0.5, Vec2::X, Vec2::Y).x;
    out[3] = labels.gather(s, 0.5, 0.5, 0).x;
}

#[kernel]
fn other_shapes(line: &Texture1D<i32>, volume: &Texture3D<i32>, layers: &Texture2DArray<u32>, cube: &TextureCube<u32>, s: &Sampler) {
    line.sample(s, 0.5);
    volume.sample(s, 0.5, 0.5, 0.5);
    layers.sample(s, 0.5, 0.5, 0);
    cube.sample(s, 1.0, 0.0, 0.0);
}

#[kernel]
fn image(target: &mut Image2D<R32Float>, s: &Sampler) {
    target.sample(s, 0.5, 0.5);
}

fn main() {}
