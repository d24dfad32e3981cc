//! What is in the scene: a ring of caramel between a mirror ball and a marble block, under a sky.

use cajeta::prelude::*;
use example_noise::fractal_noise;

use crate::shapes::{self, melt};

#[device]
#[derive(Clone, Copy)]
pub enum Material {
    Tiles,
    Caramel,
    Mirror,
    Marble,
}

#[device]
pub struct Surface {
    pub colour: Vec3,
    /// The share of light that a clear coat reflects head on.
    pub gloss: f32,
}

#[device]
fn caramel(p: Vec3) -> f32 {
    let upright = (Mat3::from_rotation_y(-0.5) * (p - Vec3::Y)).xzy();
    let mut distance = shapes::torus(upright, 0.78, 0.2);
    for (height, radius) in [(0.0, 0.3), (0.42, 0.1), (-0.42, 0.1)] {
        distance = melt(distance, shapes::sphere(upright - Vec3::Z * height, radius), 0.18);
    }
    distance
}

/// The distance to the nearest thing, and what it is made of.
#[device]
pub fn nearest(p: Vec3) -> (f32, Material) {
    let in_block = Mat3::from_rotation_y(0.7) * (p - Vec3::new(2.05, 0.55, 0.1));
    let mut nearest = (p.y, Material::Tiles);
    for thing in [
        (caramel(p), Material::Caramel),
        (shapes::sphere(p - Vec3::new(-2.0, 0.7, -0.2), 0.7), Material::Mirror),
        (shapes::rounded_cube(in_block, 0.55, 0.1), Material::Marble),
    ] {
        if thing.0 < nearest.0 {
            nearest = thing;
        }
    }
    nearest
}

#[device]
pub fn surface(material: Material, p: Vec3) -> Surface {
    match material {
        Material::Tiles => {
            let is_dark = (p.x.floor() + p.z.floor()) as i32 % 2 == 0;
            Surface {
                colour: if is_dark { Vec3::new(0.16, 0.24, 0.3) } else { Vec3::splat(0.6) },
                gloss: 0.02,
            }
        }
        Material::Caramel => Surface { colour: Vec3::new(0.55, 0.17, 0.02), gloss: 0.06 },
        Material::Mirror => Surface { colour: Vec3::ZERO, gloss: 0.85 },
        Material::Marble => {
            let vein = (3.0 * (p.x + p.y) + 9.0 * fractal_noise::<4>(p * 2.5)).sin().abs().sqrt();
            Surface { colour: Vec3::new(0.02, 0.12, 0.09).lerp(Vec3::splat(0.8), vein), gloss: 0.04 }
        }
    }
}

#[device]
pub fn sky(direction: Vec3) -> Vec3 {
    let height = direction.y.max(0.0);
    let clear = Vec3::new(0.85, 0.8, 0.75).lerp(Vec3::new(0.15, 0.33, 0.75), height.sqrt());
    let cloud = 4.0 * fractal_noise::<3>(direction * 1.5 / (height + 0.15)) - 1.8;
    clear.lerp(Vec3::splat(1.1), cloud.clamp(0.0, 1.0) * height.sqrt())
}
