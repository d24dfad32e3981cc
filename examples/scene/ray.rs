//! Rays, and marching them through the world's distance field.

use cajeta::prelude::*;

#[device]
pub mod march {
    use cajeta::prelude::*;

    use crate::world::{Material, nearest};

    const TOUCHING: f32 = 0.001;
    pub const HORIZON: f32 = 40.0;

    #[derive(Clone, Copy)]
    pub struct Ray {
        pub origin: Vec3,
        pub direction: Vec3,
    }

    impl Ray {
        pub fn at(self, distance: f32) -> Vec3 {
            self.origin + self.direction * distance
        }

        /// How far the first thing on the ray is, and what it is made of.
        pub fn cast(self) -> Option<(f32, Material)> {
            let mut distance = 0.0;
            for _ in 0..200 {
                let (gap, material) = nearest(self.at(distance));
                if gap < TOUCHING * (1.0 + distance) {
                    return Some((distance, material));
                }
                distance += gap;
                if distance > HORIZON {
                    break;
                }
            }
            None
        }
    }

    /// The direction in which the distance grows.
    pub fn normal(p: Vec3) -> Vec3 {
        let mut gradient = Vec3::ZERO;
        for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
            gradient += axis * (nearest(p + axis * TOUCHING).0 - nearest(p).0);
        }
        gradient.normalize()
    }
}
