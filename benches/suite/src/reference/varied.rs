use bench_common::data::{self, FIRST, SECOND};
use bench_common::varied::*;

use super::picture::{Picture, window_sum};
use super::stencils::{convolution, stencil};
use super::{Format, Reference};
use crate::workloads::Size;

fn float(seed: u32, index: usize) -> f64 {
    data::float(seed, index).into()
}

pub fn life(size: Size) -> Reference {
    let (width, height) = (size.width as i32, size.height as i32);
    let cell = |x: i32, y: i32| {
        f64::from(data::word(FIRST, (y.rem_euclid(height) * width + x.rem_euclid(width)) as usize) & 1)
    };
    Format::Float.reference(size, 0.0, |x, y, _| {
        let with_itself = window_sum(1, |dx, dy| cell(x + dx, y + dy));
        f64::from(with_itself == 3.0 || with_itself - cell(x, y) == 3.0)
    })
}

pub fn box_mean(size: Size) -> Reference {
    convolution(size, Format::Float, 2, |_, _| 0.04)
}

pub fn jacobi(size: Size) -> Reference {
    let u = Picture(size, Format::Float);
    u.1.reference(size, 1e-5, |x, y, _| {
        let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
        if !around.iter().all(|&(x, y)| u.contains(x, y)) {
            return u.clamped(x, y, 0);
        }
        let source = float(SECOND, (y * size.width as i32 + x) as usize);
        (around.iter().map(|&(x, y)| u.clamped(x, y, 0)).sum::<f64>() - source) / 4.0
    })
}

pub fn median(size: Size) -> Reference {
    stencil(size, Format::Float, |at, _| {
        let mut window: [f64; 9] = std::array::from_fn(|i| at(i as i32 % 3 - 1, i as i32 / 3 - 1, 0));
        window.sort_by(f64::total_cmp);
        window[4]
    })
}

/// A clamped read lands inside the disc, so it changes no maximum.
pub fn dilate(size: Size) -> Reference {
    let offsets = || -DISC_RADIUS..=DISC_RADIUS;
    stencil(size, Format::Rgba8, |at, c| {
        let square = offsets().flat_map(|dy| offsets().map(move |dx| (dx, dy)));
        let disc = square.filter(|(dx, dy)| dx * dx + dy * dy <= DISC_RADIUS.pow(2));
        disc.map(|(dx, dy)| at(dx, dy, c)).fold(0.0, f64::max)
    })
}

pub fn unsharp(size: Size) -> Reference {
    stencil(size, Format::Rgba8, |at, c| {
        let detail = at(0, 0, c) / 2.0 - (at(-1, 0, c) + at(1, 0, c) + at(0, -1, c) + at(0, 1, c)) / 8.0;
        at(0, 0, c) + (detail.abs() - f64::from(NOISE)).max(0.0).copysign(detail) * f64::from(SHARPENING)
    })
}

pub fn halve(size: Size) -> Reference {
    let src = Picture(size, Format::Rgba8);
    src.1.reference(size.halved(), 1e-4, |x, y, c| {
        (0..4).map(|corner| src.clamped(2 * x + corner % 2, 2 * y + corner / 2, c) / 4.0).sum()
    })
}

pub fn kepler(size: Size) -> Reference {
    Reference::new(size.len(), 1e-3, |i| {
        (0..60).fold(0.0, |angle: f64, _| float(FIRST, i) + f64::from(ECCENTRICITY) * angle.sin())
    })
}

pub fn fir(size: Size) -> Reference {
    Reference::new(size.len(), 1e-4, |n| {
        (0..TAPS.min(n + 1)).map(|delay| float(SECOND, delay) * float(FIRST, n - delay)).sum()
    })
}

pub fn bounce(size: Size) -> Reference {
    Reference::new(6 * particles(size.len()), 1e-5, |i| {
        let (first, axis, time_step) = (i / 6 * 6, i % 3, f64::from(TIME_STEP));
        let gravity = if axis == 1 { f64::from(GRAVITY) } else { 0.0 };
        let velocity = float(FIRST, first + 3 + axis) + gravity * time_step;
        let position = float(FIRST, first + axis) + velocity * time_step;
        match i % 6 {
            0..3 => position.abs(),
            _ if position < 0.0 => -velocity / 2.0,
            _ => velocity,
        }
    })
}
