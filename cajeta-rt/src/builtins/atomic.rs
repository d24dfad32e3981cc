//! The atomic float that std lacks.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

/// An `f32` that threads can share, with the methods of std's atomic integers. It works on every device.
///
/// A kernel's `&[AtomicF32]` parameter takes a `&mut KernelBuffer<f32>`.
#[derive(Default)]
#[repr(transparent)]
pub struct AtomicF32(AtomicU32);

impl AtomicF32 {
    /// Makes one that holds `value`.
    pub const fn new(value: f32) -> Self {
        Self(AtomicU32::new(value.to_bits()))
    }

    /// Reads the value.
    #[inline]
    pub fn load(&self, order: Ordering) -> f32 {
        f32::from_bits(self.0.load(order))
    }

    /// Replaces the value.
    #[inline]
    pub fn store(&self, value: f32, order: Ordering) {
        self.0.store(value.to_bits(), order);
    }

    /// Replaces the value, and gives the old one.
    #[inline]
    pub fn swap(&self, value: f32, order: Ordering) -> f32 {
        f32::from_bits(self.0.swap(value.to_bits(), order))
    }

    /// Adds to the value, and gives the old one. The rounding depends on the order in which threads arrive.
    #[doc(alias = "atomicAdd")]
    #[inline]
    pub fn fetch_add(&self, value: f32, order: Ordering) -> f32 {
        self.update(order, |old| old + value)
    }

    /// Subtracts from the value, and gives the old one.
    #[inline]
    pub fn fetch_sub(&self, value: f32, order: Ordering) -> f32 {
        self.update(order, |old| old - value)
    }

    /// Keeps the smaller value, as [`f32::min`] does, and gives the old one.
    #[inline]
    pub fn fetch_min(&self, value: f32, order: Ordering) -> f32 {
        self.update(order, |old| old.min(value))
    }

    /// Keeps the larger value, as [`f32::max`] does, and gives the old one.
    #[inline]
    pub fn fetch_max(&self, value: f32, order: Ordering) -> f32 {
        self.update(order, |old| old.max(value))
    }

    /// Stores `new` if the value has the bits of `current`. Gives the old value, as `Ok` if it stored.
    #[inline]
    pub fn compare_exchange(
        &self,
        current: f32,
        new: f32,
        success: Ordering,
        failure: Ordering,
    ) -> Result<f32, f32> {
        let result = self.0.compare_exchange(current.to_bits(), new.to_bits(), success, failure);
        result.map(f32::from_bits).map_err(f32::from_bits)
    }

    /// Like [`compare_exchange`](Self::compare_exchange), but on a GPU it may fail although the bits match.
    #[inline]
    pub fn compare_exchange_weak(
        &self,
        current: f32,
        new: f32,
        success: Ordering,
        failure: Ordering,
    ) -> Result<f32, f32> {
        self.compare_exchange(current, new, success, failure)
    }

    #[inline]
    fn update(&self, order: Ordering, change: impl Fn(f32) -> f32) -> f32 {
        f32::from_bits(self.0.update(order, Ordering::Relaxed, |bits| change(f32::from_bits(bits)).to_bits()))
    }
}

impl fmt::Debug for AtomicF32 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.load(Ordering::Relaxed).fmt(f)
    }
}
