//! The random input picture, read one channel at a time.

use bench_common::data::{self, FIRST};

use super::Reference;
use crate::workloads::Size;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Float,
    Rgba8,
}

impl Format {
    /// `output(x, y, channel)` gives a value before it is stored, and may be off by `tolerance`.
    pub(super) fn reference(
        self,
        size: Size,
        tolerance: f64,
        output: impl Fn(i32, i32, usize) -> f64,
    ) -> Reference {
        let width = size.width as usize;
        let at = |pixel: usize, channel| output((pixel % width) as i32, (pixel / width) as i32, channel);
        match self {
            Self::Float => Reference::new(size.len(), tolerance, |index| at(index, 0)),
            // One more level allows for a truncating store, or for two that round.
            Self::Rgba8 => Reference::new(size.len() * 4, tolerance * 255.0 + 1.0, |index| {
                at(index / 4, index % 4).clamp(0.0, 1.0) * 255.0
            }),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Picture(pub Size, pub Format);

impl Picture {
    pub fn contains(self, x: i32, y: i32) -> bool {
        (0..self.0.width as i32).contains(&x) && (0..self.0.height as i32).contains(&y)
    }

    pub fn clamped(self, x: i32, y: i32, channel: usize) -> f64 {
        let Self(size, format) = self;
        let (x, y) = (x.clamp(0, size.width as i32 - 1), y.clamp(0, size.height as i32 - 1));
        let pixel = y as usize * size.width as usize + x as usize;
        match format {
            Format::Float if channel == 0 => data::float(FIRST, pixel).into(),
            Format::Float => 0.0,
            Format::Rgba8 => unorm_byte(pixel * 4 + channel),
        }
    }
}

/// Byte `index` of the first input, from 0 to 1.
pub fn unorm_byte(index: usize) -> f64 {
    f64::from(data::word(FIRST, index / 4).to_le_bytes()[index % 4]) / 255.0
}

/// The sum of `term(dx, dy)` over a square window.
pub fn window_sum(radius: i32, term: impl Fn(i32, i32) -> f64) -> f64 {
    (-radius..=radius).map(|dy| (-radius..=radius).map(|dx| term(dx, dy)).sum::<f64>()).sum()
}
