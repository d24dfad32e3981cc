//! Linear memory on a device.

mod region;
mod slice;

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;
use std::sync::atomic::{AtomicI32, AtomicU32};

#[cfg(doc)]
use crate::Error;
use crate::element::Atomic;
use crate::launch::{Bound, Words};
use crate::{AtomicF32, Device, Element, Input, Output, Result};
pub(crate) use region::Region;
use region::Storage;
pub use slice::{KernelSlice, KernelSliceMut};

/// An array of `T` on a device, in Rust's own layout. A kernel sees it as a slice.
///
/// Dropping it frees the memory once the launches that use it have ended.
#[doc(alias = "cudaMalloc")]
pub struct KernelBuffer<T> {
    whole: KernelSliceMut<T>,
    /// What `slice_mut` lends out.
    part: KernelSliceMut<T>,
}

impl<T: Element> KernelBuffer<T> {
    /// Makes a buffer of `len` zeroed elements.
    ///
    /// # Errors
    /// [`Error::LimitExceeded`], [`Error::OutOfMemory`] or [`Error::DeviceLost`].
    pub fn new(device: &Device, len: usize) -> Result<Self> {
        Ok(Self::of(Storage::new::<T>(device, len)?))
    }

    /// Makes a buffer that holds a copy of `values`.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn from_slice(device: &Device, values: &[T]) -> Result<Self> {
        let mut buffer = Self::new(device, values.len())?;
        buffer.upload(values)?;
        Ok(buffer)
    }

    /// Wraps the application's own buffer, with no copy. It holds as many elements as fit.
    ///
    /// # Errors
    /// If `buffer` is not of `device`, is destroyed or mapped, lacks any of the usages `STORAGE`, `COPY_SRC`
    /// and `COPY_DST`, or its size is not a positive multiple of 4 and of the element's size.
    pub fn from_raw(device: &Device, buffer: wgpu::Buffer) -> Result<Self> {
        Ok(Self::of(Storage::wrap::<T>(device, buffer)?))
    }

    fn of(storage: Storage) -> Self {
        let region = Region::whole(storage);
        let view = |region| KernelSliceMut { region, element: PhantomData };
        Self { whole: view(region.clone()), part: view(region) }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.whole.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    /// The device that holds the buffer.
    pub fn device(&self) -> &Device {
        self.whole.region.storage.resource.device()
    }

    /// The wgpu buffer, or `None` on the CPU device. Call [`Device::flush`] before using it.
    ///
    /// One that cajeta made can also be a vertex, index, uniform or indirect buffer. Its size is rounded up
    /// to whole words.
    pub fn raw(&self) -> Option<&wgpu::Buffer> {
        self.whole.region.storage.raw()
    }

    /// A range of the buffer, to read. A range that does not fit is an error where it is used.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> KernelSlice<'_, T> {
        KernelSlice { span: self.whole.region.storage.span(range), element: PhantomData }
    }

    /// A range of the buffer, to write. A range that does not fit is an error where it is used.
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> &mut KernelSliceMut<T> {
        self.part.region = self.slice(range).region();
        &mut self.part
    }

    /// Replaces the contents, after all work issued before. It does not wait for that work.
    ///
    /// # Errors
    /// [`Error::LengthMismatch`] unless `values` is as long as the buffer, and [`Error::DeviceLost`].
    #[doc(alias = "cudaMemcpy")]
    pub fn upload(&mut self, values: &[T]) -> Result<()> {
        self.whole.upload(values)
    }

    /// Waits for the work issued so far, and gives the contents.
    ///
    /// # Errors
    /// [`Error::Fault`] if a stream that wrote the buffer has a fault to report, and [`Error::DeviceLost`].
    pub fn download(&self) -> Result<Vec<T>> {
        self.slice(..).download()
    }

    /// Like [`download`](Self::download), into memory that the caller has, which is faster.
    ///
    /// # Errors
    /// Also [`Error::LengthMismatch`] unless `out` is as long as the buffer.
    pub fn download_into(&self, out: &mut [T]) -> Result<()> {
        self.slice(..).download_into(out)
    }

    /// The async form of [`download`](Self::download), for any executor.
    pub async fn download_async(&self) -> Result<Vec<T>> {
        self.slice(..).download_async().await
    }

    /// The async form of [`download_into`](Self::download_into), for any executor.
    pub async fn download_into_async(&self, out: &mut [T]) -> Result<()> {
        self.slice(..).download_into_async(out).await
    }

    /// Copies a buffer or a range of one on the device.
    ///
    /// # Errors
    /// As [`KernelSliceMut::copy_from`].
    pub fn copy_from<'a>(&mut self, source: impl Into<KernelSlice<'a, T>>) -> Result<()> {
        self.whole.copy_from(source)
    }

    /// Sets every element to `value` on the device.
    ///
    /// # Errors
    /// [`Error::DeviceLost`].
    #[doc(alias = "cudaMemset")]
    pub fn fill(&mut self, value: T) -> Result<()> {
        self.whole.fill(value)
    }
}

impl<T: Element> fmt::Debug for KernelBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelBuffer").field("len", &self.len()).field("device", self.device()).finish()
    }
}

impl<T: Element> Input<[T]> for KernelBuffer<T> {
    fn input(&self, words: &mut Words) -> Result<Bound<'_>> {
        self.whole.region.bind(words)
    }
}

impl<T: Element> Output<[T]> for KernelBuffer<T> {
    fn output(&self, words: &mut Words) -> Result<Bound<'_>> {
        self.whole.region.bind(words)
    }
}

macro_rules! atomics {
    ($($atomic:ty: $plain:ty),*) => {$(
        // SAFETY: each is a transparent 32-bit cell.
        unsafe impl Atomic for $atomic {
            type Plain = $plain;
        }

        impl Output<[$atomic]> for KernelBuffer<$plain> {
            fn output(&self, words: &mut Words) -> Result<Bound<'_>> {
                self.whole.region.bind(words)
            }
        }

        impl Output<[$atomic]> for KernelSliceMut<$plain> {
            fn output(&self, words: &mut Words) -> Result<Bound<'_>> {
                self.region.bind(words)
            }
        }
    )*};
}
atomics!(AtomicU32: u32, AtomicI32: i32, AtomicF32: f32);
