//! Signed distances from a point to shapes at the origin.

use cajeta::prelude::*;

#[device]
pub fn sphere(p: Vec3, radius: f32) -> f32 {
    p.length() - radius
}

/// A ring that lies flat.
#[device]
pub fn torus(p: Vec3, radius: f32, thickness: f32) -> f32 {
    Vec2::new(p.xz().length() - radius, p.y).length() - thickness
}

#[device]
pub fn rounded_cube(p: Vec3, half_side: f32, rounding: f32) -> f32 {
    let outside = p.abs() - (half_side - rounding);
    outside.max(Vec3::ZERO).length() + outside.max_element().min(0.0) - rounding
}

/// Two shapes melted together wherever they come within `reach` of each other.
#[device]
pub fn melt(a: f32, b: f32, reach: f32) -> f32 {
    let overlap = (reach - (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap / (4.0 * reach)
}
