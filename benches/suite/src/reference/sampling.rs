use bench_common::data::{ANGLE, BORDER, VOLUME_SIDE};

use super::picture::{Picture, unorm_byte};
use super::{Format, Reference};
use crate::workloads::Size;

/// Texture units weigh texels in steps of 1/256, and neighbouring random texels differ by up to 1.
const FILTER_TOLERANCE: f64 = 0.015;

/// Interpolates along an axis of `len` texels at the normalised coordinate `at`.
fn lerp(at: f64, len: u32, texel: impl Fn(i32) -> f64) -> f64 {
    let at = at * f64::from(len) - 0.5;
    let (below, fraction) = (at.floor() as i32, at - at.floor());
    texel(below) * (1.0 - fraction) + texel(below + 1) * fraction
}

fn centre(x: i32, y: i32, size: Size) -> (f64, f64) {
    ((f64::from(x) + 0.5) / f64::from(size.width), (f64::from(y) + 0.5) / f64::from(size.height))
}

fn rotation(size: Size, format: Format, texel: impl Fn(i32, i32, usize) -> f64) -> Reference {
    let (sin, cos) = f64::from(ANGLE).sin_cos();
    format.reference(size, FILTER_TOLERANCE, |x, y, channel| {
        let (x, y) = centre(x, y, size);
        let u = (x - 0.5) * cos - (y - 0.5) * sin + 0.5;
        let v = (y - 0.5) * cos + (x - 0.5) * sin + 0.5;
        lerp(v, size.height, |y| lerp(u, size.width, |x| texel(x, y, channel)))
    })
}

pub fn rotate(size: Size, format: Format) -> Reference {
    rotation(size, format, |x, y, channel| Picture(size, format).clamped(x, y, channel))
}

pub fn rotate_with_border(size: Size) -> Reference {
    let src = Picture(size, Format::Float);
    rotation(size, src.1, |x, y, _| if src.contains(x, y) { src.clamped(x, y, 0) } else { BORDER.into() })
}

/// Interpolates the source of an enlargement by 2 with a Catmull-Rom spline.
fn cubic(output: i32, texel: impl Fn(i32) -> f64) -> f64 {
    let at = f64::from(output) / 2.0 - 0.25;
    let weight = |d: f64| match d {
        ..1.0 => 1.5 * d.powi(3) - 2.5 * d * d + 1.0,
        _ => -0.5 * d.powi(3) + 2.5 * d * d - 4.0 * d + 2.0,
    };
    (-1..=2).map(|i| at.floor() as i32 + i).map(|i| weight((f64::from(i) - at).abs()) * texel(i)).sum()
}

pub fn bicubic(size: Size) -> Reference {
    let src = Picture(size.halved(), Format::Rgba8);
    src.1.reference(size, 1e-4, |x, y, channel| cubic(y, |y| cubic(x, |x| src.clamped(x, y, channel))))
}

pub fn ray_march(size: Size) -> Reference {
    let size = size.of_ray_march();
    let side = VOLUME_SIDE;
    let voxel = |zyx: [i32; 3]| {
        unorm_byte(
            zyx.iter().fold(0, |index, &at| index * side as i32 + at.clamp(0, side as i32 - 1)) as usize
        )
    };
    Format::Float.reference(size, 5e-4, |x, y, _| {
        let (u, v) = centre(x, y, size);
        (0..256).fold(0.0, |opacity, step| {
            let t = (f64::from(step) + 0.25) / 256.0;
            let (u, v) = (0.8 * u + 0.2 * t, 0.9 * v + 0.1 * t);
            let density = lerp(t, side, |z| lerp(v, side, |y| lerp(u, side, |x| voxel([z, y, x]))));
            opacity + (1.0 - opacity) * 0.01 * density
        })
    })
}
