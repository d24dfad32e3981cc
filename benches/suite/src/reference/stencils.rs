use bench_common::data::{self, GAUSSIAN};

use super::picture::{Picture, window_sum};
use super::{Format, Reference};
use crate::workloads::Size;

/// `output` is given the input as a function of an offset and a channel, and the channel to compute.
pub(super) fn stencil(
    size: Size,
    format: Format,
    output: impl Fn(&dyn Fn(i32, i32, usize) -> f64, usize) -> f64,
) -> Reference {
    let src = Picture(size, format);
    format.reference(size, 1e-4, |x, y, channel| output(&|dx, dy, c| src.clamped(x + dx, y + dy, c), channel))
}

pub(super) fn convolution(
    size: Size,
    format: Format,
    radius: i32,
    weight: impl Fn(i32, i32) -> f32,
) -> Reference {
    stencil(size, format, |at, c| window_sum(radius, |dx, dy| f64::from(weight(dx, dy)) * at(dx, dy, c)))
}

pub fn weighted3(size: Size, format: Format) -> Reference {
    convolution(size, format, 1, data::weight3)
}

pub fn weighted5(size: Size, format: Format) -> Reference {
    convolution(size, format, 2, data::weight5)
}

pub fn gaussian(size: Size, format: Format) -> Reference {
    let weight = |offset: i32| GAUSSIAN[offset.unsigned_abs() as usize];
    convolution(size, format, GAUSSIAN.len() as i32 - 1, |dx, dy| weight(dx) * weight(dy))
}

pub fn heat(size: Size) -> Reference {
    convolution(size, Format::Float, 1, |dx, dy| if dx == 0 || dy == 0 { 0.2 } else { 0.0 })
}

pub fn sobel(size: Size, format: Format) -> Reference {
    let weight = |along: i32, across: i32| f64::from(along * (2 - across.abs()));
    stencil(size, format, |at, c| {
        let gx = window_sum(1, |dx, dy| weight(dx, dy) * at(dx, dy, c));
        let gy = window_sum(1, |dx, dy| weight(dy, dx) * at(dx, dy, c));
        (gx.abs() + gy.abs()) / 8.0
    })
}

pub fn bilateral(size: Size, format: Format) -> Reference {
    stencil(size, format, |at, channel| {
        let weight = |dx: i32, dy: i32| {
            let contrast: f64 = (0..3).map(|c| (at(dx, dy, c) - at(0, 0, c)).powi(2)).sum();
            (-f64::from(dx * dx + dy * dy) / 18.0 - contrast * 2.0).exp()
        };
        window_sum(3, |dx, dy| weight(dx, dy) * at(dx, dy, channel)) / window_sum(3, weight)
    })
}
