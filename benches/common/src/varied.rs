//! The parameters of the kernels in varied styles. `cuda/varied.cuh` mirrors them.

/// The radius of the dilation.
pub const DISC_RADIUS: i32 = 3;
/// How much detail the unsharp mask adds.
pub const SHARPENING: f32 = 0.8;
/// The detail that it leaves alone.
pub const NOISE: f32 = 0.05;
/// That of the orbit in Kepler's equation.
pub const ECCENTRICITY: f32 = 0.6;
/// The length of the FIR filter.
pub const TAPS: usize = 16;
/// The particles' acceleration along y.
pub const GRAVITY: f32 = -32.0;
/// A power of two, so that a fused multiply-add cannot change which particles bounce.
pub const TIME_STEP: f32 = 0.0625;

/// The count of particles at a size of `len` elements.
pub fn particles(len: usize) -> usize {
    len.div_ceil(8)
}
