//! Device items that random kernels use from this crate.

pub use shared::*;

#[cajeta::device]
mod shared {
    use core::ops::{Add, BitXor};

    use cajeta::prelude::*;

    /// It has padding, and fields narrower than a word.
    #[derive(Clone, Copy)]
    #[repr(C)]
    pub struct Record {
        pub tag: u8,
        pub at: IVec3,
        pub sizes: [u16; 3],
    }

    #[derive(Clone, Copy, Default, PartialEq)]
    pub enum Mode {
        Off = -3,
        #[default]
        Low,
        High = 200,
    }

    impl Mode {
        pub const FIRST: Self = Self::Off;

        pub fn next(self) -> Self {
            match self {
                Self::Off => Self::Low,
                Self::Low => Self::High,
                Self::High => Self::FIRST,
            }
        }
    }

    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Tally<T> {
        pub value: T,
        pub count: u32,
    }

    impl<T: Copy> Tally<T> {
        pub fn new(value: T) -> Self {
            Self { value, count: 1 }
        }

        pub fn get(&self) -> T {
            self.value
        }

        pub fn set(&mut self, value: T) -> T {
            self.count = self.count.wrapping_add(1);
            core::mem::replace(&mut self.value, value)
        }
    }

    impl<T: BitXor<Output = T>> Add for Tally<T> {
        type Output = Self;

        #[expect(clippy::suspicious_arithmetic_impl, reason = "a sum could overflow")]
        fn add(self, other: Self) -> Self {
            Self { value: self.value ^ other.value, count: self.count.wrapping_add(other.count) }
        }
    }

    pub fn either<T>(first: bool, a: T, b: T) -> T {
        if first { a } else { b }
    }

    pub fn folded<T: Copy + BitXor<Output = T>, const N: usize>(mut start: T, values: &[T; N]) -> T {
        for &value in values {
            start = start ^ value;
        }
        start
    }

    pub fn largest<T: Copy + PartialOrd>(values: &[T]) -> Option<T> {
        let mut best = *values.first()?;
        for value in values.iter().skip(1) {
            if *value > best {
                best = *value;
            }
        }
        Some(best)
    }

    /// The bits, but for what a GPU does not promise: the sign of a zero and the payload of a NaN.
    pub fn f32_digest(value: f32) -> u32 {
        match value.to_bits() {
            bits if bits << 1 > 0xff << 24 => 1,
            0x8000_0000 => 0,
            bits => bits,
        }
    }

    /// As [`f32_digest`].
    pub fn f64_digest(value: f64) -> u32 {
        match value.to_bits() {
            bits if bits << 1 > 0x7ff << 53 => 1,
            0x8000_0000_0000_0000 => 0,
            bits => (bits ^ bits >> 32) as u32,
        }
    }
}
