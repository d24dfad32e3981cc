//! Buffers on the CPU device.

use std::alloc::{self, Layout};
use std::any::TypeId;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use parking_lot::{RecursiveRwLock, RecursiveRwLockReadGuard, RecursiveRwLockWriteGuard};

use crate::launch::{Bound, Object};
use crate::{Element, cores};

/// One thread's share of a long copy.
const SHARE_BYTES: usize = 1 << 20;

/// Zero-initialised elements of one type.
pub(crate) struct Memory {
    start: NonNull<u8>,
    layout: Layout,
    element: TypeId,
    /// Held during every access. Borrows keep most apart, but a linear texture reads without one.
    lock: RecursiveRwLock<()>,
}

// SAFETY: it owns its elements, which are `Send + Sync`, and `lock` guards them.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// `None` if the host has no room.
    pub fn new<T: Element>(len: usize) -> Option<Self> {
        let layout = Layout::array::<T>(len.max(1)).ok()?;
        let start = match layout.size() {
            0 => NonNull::<T>::dangling().cast(),
            // SAFETY: the size is not zero.
            _ => NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?,
        };
        Some(Self { start, layout, element: TypeId::of::<T>(), lock: RecursiveRwLock::new(()) })
    }

    fn bytes(&self, range: Range<usize>) -> *mut [MaybeUninit<u8>] {
        assert!(range.start <= range.end && range.end <= self.layout.size());
        ptr::slice_from_raw_parts_mut(self.start.as_ptr().wrapping_add(range.start).cast(), range.len())
    }

    pub fn read(&self, from: Range<usize>, out: &mut [MaybeUninit<u8>]) {
        let _lock = self.lock.read();
        // SAFETY: the lock keeps writers out.
        copy(unsafe { &*self.bytes(from) }, out);
    }

    pub fn write(&self, to: Range<usize>, bytes: &[MaybeUninit<u8>]) {
        let _lock = self.lock.write();
        // SAFETY: the lock keeps all others out.
        copy(bytes, unsafe { &mut *self.bytes(to) });
    }

    pub fn fill(&self, to: Range<usize>, element: &[MaybeUninit<u8>]) {
        let _lock = self.lock.write();
        // SAFETY: the lock keeps all others out.
        let bytes = unsafe { &mut *self.bytes(to) };
        let mut filled = element.len().min(bytes.len());
        bytes[..filled].copy_from_slice(&element[..filled]);
        while filled < bytes.len() {
            let more = filled.min(bytes.len() - filled);
            bytes.copy_within(..more, filled);
            filled += more;
        }
    }

    /// `source` is another memory.
    pub fn copy_from(&self, to: Range<usize>, source: &Memory, from: Range<usize>) {
        let _locks = Locks::new(vec![(self, true), (source, false)]);
        // SAFETY: the locks keep others out, and could not both be held on one memory.
        unsafe { copy(&*source.bytes(from), &mut *self.bytes(to)) };
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if self.layout.size() > 0 {
            // SAFETY: `new` allocated it with this layout.
            unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) };
        }
    }
}

fn copy(from: &[MaybeUninit<u8>], to: &mut [MaybeUninit<u8>]) {
    let shares = to.chunks_mut(SHARE_BYTES).zip(from.chunks(SHARE_BYTES));
    cores::for_each(shares.len(), shares, |(to, from)| to.copy_from_slice(from));
}

/// The locks of several memories.
#[derive(Default)]
pub(super) struct Locks<'a> {
    reads: Vec<RecursiveRwLockReadGuard<'a, ()>>,
    writes: Vec<RecursiveRwLockWriteGuard<'a, ()>>,
}

impl<'a> Locks<'a> {
    /// Takes each memory, with whether it is written. The order is by address, so that two callers cannot
    /// each wait for the other.
    pub fn new(mut memories: Vec<(&'a Memory, bool)>) -> Self {
        memories.sort_unstable_by_key(|&(memory, _)| ptr::from_ref(memory));
        let mut locks = Self::default();
        for (memory, written) in memories {
            match written {
                true => locks.writes.push(memory.lock.write()),
                false => locks.reads.push(memory.lock.read()),
            }
        }
        locks
    }
}

/// A range of a [`Memory`]'s elements, as an argument of a launch.
#[derive(Clone, Copy)]
pub(crate) struct Elements<'a> {
    pub(super) memory: &'a Arc<Memory>,
    first: usize,
    len: usize,
}

impl<'a> Elements<'a> {
    pub fn new(memory: &'a Arc<Memory>, range: Range<usize>) -> Self {
        Self { memory, first: range.start, len: range.len() }
    }

    /// Panics unless the argument is a buffer of the CPU device.
    pub fn of(argument: &Bound<'a>) -> Self {
        match argument.object {
            Object::Elements(elements) => elements,
            _ => panic!("the argument is not a buffer of the CPU device"),
        }
    }

    /// Panics unless the elements are of type `T`.
    #[inline]
    pub(super) fn pointer<T: Element>(self) -> *mut [T] {
        assert!(self.memory.element == TypeId::of::<T>(), "the buffer has another element type");
        let bytes = self.memory.bytes(self.first * size_of::<T>()..(self.first + self.len) * size_of::<T>());
        ptr::slice_from_raw_parts_mut(bytes.cast(), self.len)
    }

    /// A view without a lifetime, for a launch that only reads these elements.
    pub fn detach<T: Element>(self) -> SharedElements<T> {
        SharedElements { elements: self.pointer(), _memory: self.memory.clone() }
    }
}

/// Elements that the running launch has locked for reading.
#[derive(Clone)]
pub struct SharedElements<T> {
    elements: *const [T],
    _memory: Arc<Memory>,
}

impl<T: Element> SharedElements<T> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.elements.len()
    }

    /// Panics as indexing a slice does.
    #[inline]
    #[track_caller]
    pub(crate) fn get(&self, index: usize) -> T {
        // SAFETY: `_memory` keeps the elements alive, and the view is used only while its launch holds their lock.
        (unsafe { &*self.elements })[index]
    }
}
