//! Conversion between values and the bits that a format stores.
//!
//! A value travels as the bits of its `f32`, `i32` or `u32`. The functions here are inlined for one
//! constant [`Encoding`] at a time, which leaves none of their branches in a loop.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use bytemuck::cast;
use glam::{UVec4, Vec4};
use half::f16;

use super::ImageFormat;

/// What the stored bits of a channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Unorm,
    Srgb,
    Snorm,
    Uint,
    Sint,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Encoding {
    pub kind: Kind,
    /// Of one channel.
    pub bits: u32,
    pub channels: usize,
}

const ALPHA: usize = 3;

impl Encoding {
    #[inline(always)]
    pub const fn channel_bytes(self) -> usize {
        self.bits as usize / 8
    }

    #[inline(always)]
    pub const fn texel_bytes(self) -> usize {
        self.channel_bytes() * self.channels
    }

    #[inline(always)]
    pub const fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Uint | Kind::Sint)
    }

    /// The values that a narrow integer format can hold. Other formats take every value.
    pub fn integer_range(self) -> Option<RangeInclusive<i64>> {
        let max = i64::from(self.max());
        let min = if self.kind == Kind::Sint { -max - 1 } else { 0 };
        (self.is_integer() && self.bits < 32).then_some(min..=max)
    }

    /// What stands in for the channels that the format lacks.
    #[inline(always)]
    pub const fn blank(self) -> [u32; 4] {
        [0, 0, 0, if self.is_integer() { 1 } else { 1f32.to_bits() }]
    }

    /// The largest stored integer.
    #[inline(always)]
    const fn max(self) -> u32 {
        let sign_bits = matches!(self.kind, Kind::Snorm | Kind::Sint) as u32;
        u32::MAX >> (32 - self.bits + sign_bits)
    }

    /// The least that a channel reads as. The most negative snorm is held as a little less, which keeps its bits.
    pub const fn least(self) -> f32 {
        if matches!(self.kind, Kind::Snorm) { -1.0 } else { f32::NEG_INFINITY }
    }

    /// The stored form of `value`, which saturates, in the low bits of the result.
    #[inline(always)]
    fn encode(self, value: u32, channel: usize, low: f32) -> u32 {
        let (float, max) = (f32::from_bits(value), self.max());
        match self.kind {
            Kind::Srgb if channel != ALPHA => quantise(linear_to_srgb(float), 0.0, max),
            Kind::Unorm | Kind::Srgb => quantise(float, 0.0, max),
            Kind::Snorm => quantise(float, low, max),
            Kind::Uint => value.min(max),
            Kind::Sint => (value as i32).clamp(!(max as i32), max as i32) as u32,
            Kind::Float if self.bits == 16 => narrow_to_half(float),
            Kind::Float => value,
        }
    }

    /// The value of the channel in the low bits of `stored`. No two bit patterns give the same one.
    #[inline(always)]
    fn widen(self, stored: u32, channel: usize) -> u32 {
        let unused = 32 - self.bits;
        let (unsigned, signed) = (stored << unused >> unused, (stored << unused) as i32 >> unused);
        let max = self.max() as f32;
        match self.kind {
            Kind::Srgb if channel != ALPHA => SRGB_TO_LINEAR[unsigned as usize].to_bits(),
            Kind::Unorm | Kind::Srgb => (unsigned as i32 as f32 / max).to_bits(),
            Kind::Snorm => (signed as f32 / max).to_bits(),
            Kind::Sint => signed as u32,
            Kind::Float if self.bits == 16 => widen_half(unsigned),
            Kind::Uint | Kind::Float => unsigned,
        }
    }

    /// What a texel reads as once it is stored.
    #[inline(always)]
    pub fn round(self, mut texel: [u32; 4]) -> [u32; 4] {
        if let Kind::Unorm | Kind::Snorm = self.kind {
            // `quantise` on all four at once, which the compiler does not find for itself.
            let (value, max): (Vec4, _) = (cast(texel), self.max() as f32);
            let low = Vec4::splat(if self.kind == Kind::Unorm { 0.0 } else { -1.0 });
            let scaled = Vec4::select(value.is_nan_mask(), Vec4::ZERO, value).clamp(low, Vec4::ONE) * max;
            let past_ties: Vec4 = cast(cast::<_, UVec4>(scaled) | 1);
            return cast((past_ties + ROUNDER - ROUNDER) / max);
        }
        for (channel, value) in texel[..self.channels].iter_mut().enumerate() {
            *value = self.widen(self.encode(*value, channel, -1.0), channel);
        }
        texel
    }

    /// What a channel reads as, given its widened bits.
    #[inline(always)]
    pub fn read(self, widened: u32) -> u32 {
        if self.kind == Kind::Snorm { f32::from_bits(widened).max(self.least()).to_bits() } else { widened }
    }
}

/// Adding this rounds to an integer, and leaves it in the low bits. `round` is a library call on x86-64.
const ROUNDER: f32 = (3 << 22) as f32;

/// `(value.clamp(low, 1.0) * max).round()`, with 0 for NaN.
#[inline(always)]
fn quantise(value: f32, low: f32, max: u32) -> u32 {
    let scaled = if value.is_nan() { 0.0 } else { value.clamp(low, 1.0) * max as f32 };
    let past_ties = f32::from_bits(scaled.to_bits() | 1);
    (past_ties + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits())
}

const HALF_EXPONENT: u32 = 0x7c00;

/// Unlike `f16::to_f32`, this keeps every bit of a NaN.
#[inline(always)]
fn widen_half(bits: u32) -> u32 {
    match bits & HALF_EXPONENT {
        HALF_EXPONENT => (bits & 0x8000) << 16 | f32::INFINITY.to_bits() | (bits & 0x3ff) << 13,
        _ => f16::from_bits(bits as u16).to_f32().to_bits(),
    }
}

#[inline(always)]
fn narrow_to_half(value: f32) -> u32 {
    match value.to_bits() >> 13 & 0x3ff {
        payload @ 1.. if value.is_nan() => value.to_bits() >> 16 & 0x8000 | HALF_EXPONENT | payload,
        _ => f16::from_f32(value).to_bits().into(),
    }
}

static SRGB_TO_LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let value = byte as f64 / 255.0;
        (if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }) as f32
    })
});

fn linear_to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// Converts a run of whole texels to their stored bytes. `EXACT` is for widened channels, which it restores.
pub(super) fn narrow<F: ImageFormat, const EXACT: bool>(values: &[u32], bytes: &mut [u8]) {
    let encoding = const { F::FORMAT.encoding() };
    let (size, low) = (encoding.channel_bytes(), if EXACT { -2.0 } else { -1.0 });
    for (index, (&value, stored)) in values.iter().zip(bytes.chunks_exact_mut(size)).enumerate() {
        stored.copy_from_slice(&encoding.encode(value, index % 4, low).to_le_bytes()[..size]);
    }
}

/// Converts the stored bytes of a run of whole texels. `EXACT` keeps the most negative snorm apart from -1.
pub(super) fn widen<F: ImageFormat, const EXACT: bool>(bytes: &[u8], values: &mut [u32]) {
    let encoding = const { F::FORMAT.encoding() };
    let size = encoding.channel_bytes();
    for (index, (value, stored)) in values.iter_mut().zip(bytes.chunks_exact(size)).enumerate() {
        let mut word = [0; 4];
        word[..size].copy_from_slice(stored);
        let widened = encoding.widen(u32::from_le_bytes(word), index % 4);
        *value = if EXACT { widened } else { encoding.read(widened) };
    }
}
