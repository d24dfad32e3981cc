use cajeta::prelude::*;

#[kernel]
fn by_value(texture: Texture2D, image: Image2D<R32Float>, atomic: AtomicU32, nested: (&[f32], u32)) {}

#[kernel]
fn mutability(texture: &mut Texture2D, image: &Image2D<R32Float>, sampler: &mut Sampler, atomics: &mut [AtomicU32]) {}

#[kernel]
fn references(number: &f32, total: &mut f32, atomic: &AtomicU32) {}

#[kernel]
fn texels(texture: &Texture2D<u8>, image: &mut Image2D<f32>) {}

#[kernel]
fn too_large(table: [f32; 2000]) {}

#[device]
type Values<'a> = &'a [f32];

#[kernel]
fn aliased(values: Values) {}

#[kernel]
fn generic<T>(values: &[T]) {}

#[kernel]
fn returning() -> f32 {
    1.0
}

fn main() {}
