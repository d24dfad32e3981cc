//! Conversion between values and the bits that a format stores.
//!
//! A value travels as the bits of its `f32`, `i32` or `u32`. The functions here are inlined for one
//! constant [`Encoding`] at a time, which leaves none of their branches in a loop.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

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
    const fn blank(self) -> [u32; 4] {
        [0, 0, 0, if self.is_integer() { 1 } else { 1f32.to_bits() }]
    }

    /// The largest stored integer.
    #[inline(always)]
    const fn max(self) -> u32 {
        let sign_bits = matches!(self.kind, Kind::Snorm | Kind::Sint) as u32;
        u32::MAX >> (32 - self.bits + sign_bits)
    }

    /// The stored form of `value`, which saturates, in the low bits of the result.
    #[inline(always)]
    pub fn encode(self, value: u32, channel: usize) -> u32 {
        let (float, max) = (f32::from_bits(value), self.max());
        let stored = match self.kind {
            Kind::Srgb if channel != ALPHA => quantise(linear_to_srgb(float), 0.0, max),
            Kind::Unorm | Kind::Srgb => quantise(float, 0.0, max),
            Kind::Snorm => quantise(float, -1.0, max),
            Kind::Uint => value.min(max),
            Kind::Sint => (value as i32).clamp(!(max as i32), max as i32) as u32,
            Kind::Float if self.bits == 16 => f16::from_f32(float).to_bits().into(),
            Kind::Float => value,
        };
        stored & (u32::MAX >> (32 - self.bits))
    }

    /// The value of the channel in the low bits of `stored`.
    #[inline(always)]
    pub fn decode(self, stored: u32, channel: usize) -> u32 {
        let unused = 32 - self.bits;
        let (unsigned, signed) = (stored << unused >> unused, (stored << unused) as i32 >> unused);
        let max = self.max() as f32;
        match self.kind {
            Kind::Srgb if channel != ALPHA => SRGB_TO_LINEAR[unsigned as usize].to_bits(),
            Kind::Unorm | Kind::Srgb => (unsigned as i32 as f32 / max).to_bits(),
            Kind::Snorm => (signed as f32 / max).max(-1.0).to_bits(),
            Kind::Sint => signed as u32,
            Kind::Float if self.bits == 16 => f16::from_bits(unsigned as u16).to_f32().to_bits(),
            Kind::Uint | Kind::Float => unsigned,
        }
    }

    /// The stored bytes of one texel, as little-endian words.
    #[inline(always)]
    pub fn pack(self, texel: [u32; 4]) -> [u32; 4] {
        let mut words = [0; 4];
        for (channel, &value) in texel[..self.channels].iter().enumerate() {
            let bit = channel * self.bits as usize;
            words[bit / 32] |= self.encode(value, channel) << (bit % 32);
        }
        words
    }

    /// The reverse of [`Self::pack`]. It supplies the missing channels.
    #[inline(always)]
    pub fn unpack(self, words: [u32; 4]) -> [u32; 4] {
        let mut texel = self.blank();
        for (channel, value) in texel[..self.channels].iter_mut().enumerate() {
            let bit = channel * self.bits as usize;
            *value = self.decode(words[bit / 32] >> (bit % 32), channel);
        }
        texel
    }
}

/// `(value.clamp(low, 1.0) * max).round()`, with 0 for NaN, in a form that vectorises.
#[inline(always)]
fn quantise(value: f32, low: f32, max: u32) -> u32 {
    // Adding this leaves the nearest integer in the low bits.
    const SHIFT: f32 = (3 << 22) as f32;
    let scaled = if value.is_nan() { 0.0 } else { value.clamp(low, 1.0) * max as f32 };
    let past_ties = f32::from_bits(scaled.to_bits() | 1);
    (past_ties + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits())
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

/// The little-endian integer in up to four bytes.
#[inline(always)]
fn word(bytes: &[u8]) -> u32 {
    let mut word = [0; 4];
    word[..bytes.len()].copy_from_slice(bytes);
    u32::from_le_bytes(word)
}

pub(super) fn encode_run<F: ImageFormat>(values: &[u32], bytes: &mut [u8]) {
    let encoding = const { F::FORMAT.encoding() };
    let size = encoding.channel_bytes();
    for (index, (&value, stored)) in values.iter().zip(bytes.chunks_exact_mut(size)).enumerate() {
        stored.copy_from_slice(&encoding.encode(value, index % 4).to_le_bytes()[..size]);
    }
}

pub(super) fn decode_run<F: ImageFormat>(bytes: &[u8], values: &mut [u32]) {
    let encoding = const { F::FORMAT.encoding() };
    for (index, (value, stored)) in
        values.iter_mut().zip(bytes.chunks_exact(encoding.channel_bytes())).enumerate()
    {
        *value = encoding.decode(word(stored), index % 4);
    }
}

#[inline(always)]
pub(super) fn read<F: ImageFormat>(bytes: &[u8], index: usize) -> [u32; 4] {
    let encoding = const { F::FORMAT.encoding() };
    let size = encoding.texel_bytes();
    assert!(index < bytes.len() / size);
    let mut words = [0; 4];
    for (next, stored) in words.iter_mut().zip(bytes[index * size..][..size].chunks(4)) {
        *next = word(stored);
    }
    encoding.unpack(words)
}
