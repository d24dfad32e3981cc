//! Random numbers and noise, for kernels in other crates and for the host alike.

use cajeta::prelude::*;

/// Private, and still there for a kernel in another crate that needs it.
#[device]
fn hash(value: u32) -> u32 {
    let mixed = (value ^ (value >> 16)).wrapping_mul(0x7FEB_352D);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x846C_A68B);
    mixed ^ (mixed >> 16)
}

#[device]
fn unit_float(bits: u32) -> f32 {
    (bits >> 8) as f32 / 16_777_216.0
}

/// A generator of random numbers.
#[device]
pub mod random {
    use cajeta::prelude::*;

    use super::{hash, unit_float};

    /// A hashed counter: small, and good enough for pictures.
    pub struct Random {
        counter: u32,
    }

    impl Random {
        /// A sequence of its own for each pair of numbers.
        pub fn new(seed: u32, sequence: u32) -> Self {
            Self { counter: hash(hash(seed).wrapping_add(sequence)) }
        }

        /// A number in `0..1`.
        pub fn float(&mut self) -> f32 {
            self.counter = self.counter.wrapping_add(0x9E37_79B9);
            unit_float(hash(self.counter))
        }

        /// A point on the unit sphere.
        pub fn direction(&mut self) -> Vec3 {
            let z = 2.0 * self.float() - 1.0;
            let around = Vec2::from_angle(core::f32::consts::TAU * self.float());
            (around * (1.0 - z * z).sqrt()).extend(z)
        }
    }
}

/// Smooth noise in `0..1`, with a random value at each point of the integer lattice.
#[device]
pub fn value_noise(p: Vec3) -> f32 {
    let cell = p.floor();
    let t = p - cell;
    let eased = t * t * (3.0 - 2.0 * t);
    let mut sum = 0.0;
    for corner in 0..8 {
        let offset = IVec3::new(corner & 1, (corner >> 1) & 1, corner >> 2);
        let at = (cell.as_ivec3() + offset).as_uvec3();
        let weights = (1.0 - offset.as_vec3() - eased).abs();
        sum += unit_float(hash(at.x ^ hash(at.y ^ hash(at.z)))) * weights.x * weights.y * weights.z;
    }
    sum
}

/// `OCTAVES` layers of [`value_noise`], each twice as fine and half as strong as the last.
#[device]
pub fn fractal_noise<const OCTAVES: u32>(p: Vec3) -> f32 {
    let mut sum = 0.0;
    for octave in 0..OCTAVES {
        let frequency = (1u32 << octave) as f32;
        sum += value_noise(p * frequency) * 0.5 / frequency;
    }
    sum
}
