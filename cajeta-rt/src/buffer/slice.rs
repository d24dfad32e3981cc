//! Typed ranges of a buffer.

use std::fmt;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use pollster::block_on;

use super::region::{Region, Span};
use crate::gpu::Wait;
use crate::launch::{Bound, Words};
use crate::{Element, Error, Input, KernelBuffer, Output, Result};

/// A range of a [`KernelBuffer`], to read. It may start at any element, and a kernel's indices are checked
/// against its own end.
///
/// A range that does not fit its buffer gives [`Error::InvalidRange`], which a launch wraps in
/// [`Error::InvalidArgument`].
#[derive(Clone, Copy)]
pub struct KernelSlice<'a, T> {
    pub(super) span: Span<'a>,
    pub(super) element: PhantomData<T>,
}

impl<T: Element> KernelSlice<'_, T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.span.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// As [`KernelBuffer::download`].
    pub fn download(self) -> Result<Vec<T>> {
        block_on(self.collect(Wait::Block))
    }

    /// As [`KernelBuffer::download_into`].
    pub fn download_into(self, out: &mut [T]) -> Result<()> {
        block_on(self.overwrite(out, Wait::Block))
    }

    /// As [`KernelBuffer::download_async`].
    pub async fn download_async(self) -> Result<Vec<T>> {
        self.collect(Wait::Yield).await
    }

    /// As [`KernelBuffer::download_into_async`].
    pub async fn download_into_async(self, out: &mut [T]) -> Result<()> {
        self.overwrite(out, Wait::Yield).await
    }

    pub(crate) fn region(self) -> Region {
        self.span.into()
    }

    async fn collect(self, wait: Wait) -> Result<Vec<T>> {
        let len = self.span.checked()?.len();
        let mut values = Vec::new();
        values.try_reserve_exact(len).map_err(|_| Error::host_has_no_room::<T>(len))?;
        // SAFETY: the spare capacity may hold anything.
        let out = unsafe { bytes_of_mut(&mut values.spare_capacity_mut()[..len]) };
        self.span.download(out, wait).await?;
        // SAFETY: the download has copied `len` elements there.
        unsafe { values.set_len(len) };
        Ok(values)
    }

    async fn overwrite(self, out: &mut [T], wait: Wait) -> Result<()> {
        Error::check_length("the slice to download into", self.span.checked()?.len(), out.len())?;
        // SAFETY: a download writes bytes of elements to the same place in other elements, and any mix of
        // those is an element.
        self.span.download(unsafe { bytes_of_mut(out) }, wait).await
    }
}

/// A range of a [`KernelBuffer`], to write. It may start at any element, and a kernel's indices are checked
/// against its own end.
///
/// A range that does not fit its buffer gives [`Error::InvalidRange`], which a launch wraps in
/// [`Error::InvalidArgument`].
pub struct KernelSliceMut<T> {
    pub(super) region: Region,
    pub(super) element: PhantomData<T>,
}

impl<T: Element> KernelSliceMut<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.region.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// As [`KernelBuffer::upload`].
    pub fn upload(&mut self, values: &[T]) -> Result<()> {
        let span = self.region.span().checked()?;
        Error::check_length("the slice to upload", span.len(), values.len())?;
        span.upload(bytes_of(values))
    }

    /// Copies a buffer or a range of one on the device.
    ///
    /// # Errors
    /// If the lengths or the devices differ, if both sides wrap one wgpu buffer, and [`Error::DeviceLost`].
    pub fn copy_from<'a>(&mut self, source: impl Into<KernelSlice<'a, T>>) -> Result<()> {
        self.region.span().checked()?.copy_from(source.into().span.checked()?)
    }

    /// As [`KernelBuffer::fill`].
    pub fn fill(&mut self, value: T) -> Result<()> {
        self.region.span().checked()?.fill(bytes_of(&[value]), is_zero(value))
    }
}

fn is_zero<T: Element>(value: T) -> bool {
    let (bytes, mut zero) = (bytes_of(std::slice::from_ref(&value)), true);
    T::scalars(0, &mut |offset, size| {
        // SAFETY: `Element` promises that these bytes are not padding.
        zero &= unsafe { bytes[offset..][..size].assume_init_ref() }.iter().all(|&byte| byte == 0);
    });
    zero
}

/// `MaybeUninit`, because an element may have padding.
fn bytes_of<T: Element>(values: &[T]) -> &[MaybeUninit<u8>] {
    // SAFETY: the same memory and lifetime, as a type that accepts anything.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// # Safety
/// What the caller writes must leave valid values of `T`.
unsafe fn bytes_of_mut<T>(values: &mut [T]) -> &mut [MaybeUninit<u8>] {
    // SAFETY: the same memory and lifetime, as a type that accepts anything.
    unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
}

impl<'a, T: Element> From<&'a KernelBuffer<T>> for KernelSlice<'a, T> {
    fn from(buffer: &'a KernelBuffer<T>) -> Self {
        buffer.slice(..)
    }
}

impl<T: Element> Input<[T]> for KernelSlice<'_, T> {
    fn input(&self, words: &mut Words) -> Result<Bound<'_>> {
        self.span.bind(words)
    }
}

impl<T: Element> Input<[T]> for KernelSliceMut<T> {
    fn input(&self, words: &mut Words) -> Result<Bound<'_>> {
        self.region.bind(words)
    }
}

impl<T: Element> Output<[T]> for KernelSliceMut<T> {
    fn output(&self, words: &mut Words) -> Result<Bound<'_>> {
        self.region.bind(words)
    }
}

impl<T> fmt::Debug for KernelSlice<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("KernelSlice").field(&self.span.range()).finish()
    }
}

impl<T> fmt::Debug for KernelSliceMut<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("KernelSliceMut").field(&self.region.span().range()).finish()
    }
}
