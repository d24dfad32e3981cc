//! A slice that many threads write at once.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

use crate::Element;

/// What a `&mut [T]` parameter is on the CPU device when threads may touch the same element.
///
/// Each scalar is accessed as a relaxed atomic, so a race gives racy values and never undefined behaviour.
#[derive(Clone, Copy)]
pub struct Racy<'a, T> {
    elements: *mut [T],
    lifetime: PhantomData<&'a [T]>,
}

/// Expands `$body` for the atomic and the integer of `$size` bytes.
macro_rules! by_size {
    ($size:expr, |$atomic:ident, $integer:ident| $body:expr) => {
        by_size!(@arms $size, $atomic, $integer, $body, 1 AtomicU8 u8, 2 AtomicU16 u16, 4 AtomicU32 u32, 8 AtomicU64 u64)
    };
    (@arms $size:expr, $atomic:ident, $integer:ident, $body:expr, $($bytes:literal $a:ident $i:ident),*) => {
        match $size {
            $($bytes => {
                type $atomic = $a;
                type $integer = $i;
                $body
            })*
            _ => unreachable!("a scalar has 1, 2, 4 or 8 bytes"),
        }
    };
}

impl<'a, T: Element> Racy<'a, T> {
    /// # Safety
    /// For `'a` the elements must be valid, and accessed only through a `Racy`.
    pub(super) unsafe fn new(elements: *mut [T]) -> Self {
        Self { elements, lifetime: PhantomData }
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    #[track_caller]
    fn element(&self, index: usize) -> *mut T {
        if index >= self.len() {
            out_of_bounds(self.len(), index);
        }
        // SAFETY: the index is in range.
        unsafe { self.elements.cast::<T>().add(index) }
    }

    /// Reads an element.
    #[inline]
    #[track_caller]
    pub fn load(&self, index: usize) -> T {
        let element = self.element(index);
        let mut value = MaybeUninit::<T>::uninit();
        // SAFETY: `Element` promises aligned scalars that make up the whole value, and all accesses to each
        // are atomics of its size.
        unsafe {
            T::scalars(0, &mut |offset, size| {
                by_size!(size, |Atomic, Integer| {
                    let scalar = Atomic::from_ptr(element.byte_add(offset).cast()).load(Relaxed);
                    value.as_mut_ptr().byte_add(offset).cast::<Integer>().write(scalar);
                })
            });
            value.assume_init()
        }
    }

    /// Writes an element.
    #[inline]
    #[track_caller]
    pub fn store(&self, value: T, index: usize) {
        self.store_changes(index, &value, None);
    }

    /// Lends a copy of an element. The scalars that have changed are written back when it is dropped.
    #[inline]
    #[track_caller]
    pub fn at(&self, index: usize) -> RacyElement<'a, T> {
        let value = self.load(index);
        RacyElement { slice: *self, index, loaded: value, value }
    }

    #[inline]
    #[track_caller]
    fn store_changes(&self, index: usize, new: &T, old: Option<&T>) {
        let element = self.element(index);
        // SAFETY: as in `load`.
        T::scalars(0, &mut |offset, size| unsafe {
            by_size!(size, |Atomic, Integer| {
                let scalar = |value: &T| std::ptr::from_ref(value).byte_add(offset).cast::<Integer>().read();
                if old.is_none_or(|old| scalar(old) != scalar(new)) {
                    Atomic::from_ptr(element.byte_add(offset).cast()).store(scalar(new), Relaxed);
                }
            })
        });
    }
}

#[cold]
#[track_caller]
fn out_of_bounds(len: usize, index: usize) -> ! {
    panic!("index out of bounds: the len is {len} but the index is {index}")
}

/// One element of a [`Racy`], to change in part. Threads that change different scalars of it lose nothing.
pub struct RacyElement<'a, T: Element> {
    slice: Racy<'a, T>,
    index: usize,
    loaded: T,
    value: T,
}

impl<T: Element> Deref for RacyElement<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Element> DerefMut for RacyElement<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: Element> Drop for RacyElement<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.slice.store_changes(self.index, &self.value, Some(&self.loaded));
    }
}
