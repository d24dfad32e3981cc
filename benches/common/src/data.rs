//! Random inputs as functions of the index, so that every program makes the same ones, in parallel, and a
//! reference can be computed for one output without making the rest.

use rayon::prelude::*;

/// The seed of a workload's first input.
pub const FIRST: u32 = 1;
/// The seed of its second input.
pub const SECOND: u32 = 2;

/// The angle of every rotation, in radians.
pub const ANGLE: f32 = 0.5;
/// The `a` of `y += a * x`.
pub const AXPY_FACTOR: f32 = 0.75;
/// The colour outside the picture, in the rotation that has one.
pub const BORDER: f32 = 0.25;
/// The side of the ray march's volume.
pub const VOLUME_SIDE: u32 = 512;
/// The Gaussian's weights from the centre outwards.
pub const GAUSSIAN: [f32; 9] = [0.1032, 0.1000, 0.0910, 0.0779, 0.0626, 0.0472, 0.0335, 0.0223, 0.0139];

/// The weight of the 3×3 stencil at this offset from its centre.
pub const fn weight3(dx: i32, dy: i32) -> f32 {
    [[0.32, 0.12], [0.12, 0.05]][dy.unsigned_abs() as usize][dx.unsigned_abs() as usize]
}

/// The same for the 5×5 stencil.
pub const fn weight5(dx: i32, dy: i32) -> f32 {
    let corner = [[0.164, 0.098, 0.022], [0.098, 0.060, 0.013], [0.022, 0.013, 0.003]];
    corner[dy.unsigned_abs() as usize][dx.unsigned_abs() as usize]
}

/// Word `index` of the random sequence `seed`.
pub fn word(seed: u32, index: usize) -> u32 {
    let mut bits = (index as u32).wrapping_add(seed.wrapping_mul(0x9E37_79B9));
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x85EB_CA6B);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0xC2B2_AE35);
    bits ^ (bits >> 16)
}

/// The same word as a number in `0..1`.
pub fn float(seed: u32, index: usize) -> f32 {
    (word(seed, index) >> 8) as f32 / (1 << 24) as f32
}

/// The first `len` values of [`word`].
pub fn words(seed: u32, len: usize) -> Vec<u32> {
    (0..len).into_par_iter().map(|index| word(seed, index)).collect()
}

/// The first `len` values of [`float`].
pub fn floats(seed: u32, len: usize) -> Vec<f32> {
    (0..len).into_par_iter().map(|index| float(seed, index)).collect()
}

/// The side of the square matrices at a size of this height: whole tiles, and at most 2048.
pub fn matrix_side(height: u32) -> u32 {
    height.clamp(16, 2048) / 16 * 16
}
