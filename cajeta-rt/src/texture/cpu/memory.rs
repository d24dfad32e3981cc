//! A texture's bytes, lent either to readers, or to the writers of one launch, or to one upload.
//!
//! Reads of a texture are plain loads, which the compiler can share and reorder. Only an image, which
//! many threads write at once, pays for atomics. The `&` and `&mut` of the public API keep the two apart;
//! the count here checks that again, so that soundness rests on this file alone.

use std::cell::UnsafeCell;
use std::rc::Rc;
use std::slice;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

pub struct Memory {
    words: Box<[UnsafeCell<u32>]>,
    /// The sum of the weights of all loans.
    loans: AtomicU64,
}

// SAFETY: the words are only reached through loans, which `loans` orders and keeps from racing.
unsafe impl Sync for Memory {}

const READER: u64 = 1;
const WRITER: u64 = 1 << 31;
const OWNER: u64 = 1 << 62;

struct Loan<const WEIGHT: u64>(Arc<Memory>);

impl<const WEIGHT: u64> Loan<WEIGHT> {
    /// Joins the loans of its own kind, if their weight is below `limit`.
    fn new(memory: &Arc<Memory>, limit: u64) -> Self {
        let join =
            |loans: u64| (loans.is_multiple_of(WEIGHT) && loans + WEIGHT < limit).then(|| loans + WEIGHT);
        memory.loans.fetch_update(AcqRel, Acquire, join).expect("a texture is read and written at once");
        Self(memory.clone())
    }

    fn bytes(&self) -> *mut [u8] {
        let words = &*self.0.words;
        std::ptr::slice_from_raw_parts_mut(words.as_ptr().cast_mut().cast(), size_of_val(words))
    }
}

impl<const WEIGHT: u64> Drop for Loan<WEIGHT> {
    fn drop(&mut self) {
        self.0.loans.fetch_sub(WEIGHT, Release);
    }
}

impl Memory {
    /// Zeros, or `None` if there is no room for them.
    pub fn new(bytes: usize) -> Option<Arc<Self>> {
        let words = bytemuck::try_zeroed_slice_box(bytes.div_ceil(4)).ok()?;
        Some(Arc::new(Self { words, loans: AtomicU64::new(0) }))
    }

    pub fn edit<R>(self: &Arc<Self>, edit: impl FnOnce(&mut [u8]) -> R) -> R {
        let loan = Loan::<OWNER>::new(self, OWNER + 1);
        // SAFETY: cells may be changed through `&`, and no other loan exists while this one does.
        edit(unsafe { &mut *loan.bytes() })
    }
}

/// The bytes of a texture that nobody writes.
#[derive(Clone)]
pub struct Reader {
    /// Kept here so that a read follows one pointer, not three.
    bytes: *const [u8],
    _loan: Rc<Loan<READER>>,
}

impl Reader {
    pub fn new(memory: &Arc<Memory>) -> Self {
        let loan = Loan::new(memory, WRITER);
        Self { bytes: loan.bytes(), _loan: Rc::new(loan) }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the loan keeps the memory alive, and keeps out all who would write it.
        unsafe { &*self.bytes }
    }
}

/// The texels of an image that other threads write too.
#[derive(Clone)]
pub struct Writer {
    bytes: *const [u8],
    _loan: Rc<Loan<WRITER>>,
}

impl Writer {
    pub fn new(memory: &Arc<Memory>) -> Self {
        let loan = Loan::new(memory, OWNER);
        Self { bytes: loan.bytes(), _loan: Rc::new(loan) }
    }

    /// `A` is `AtomicU8`, `AtomicU16` or `AtomicU32`, and follows from the size of a texel.
    #[inline(always)]
    fn cells<A>(&self) -> &[A] {
        // SAFETY: the loan keeps the words alive and keeps out plain accesses. They are aligned for each of
        // the three types, and all writers of an image use the same one, since it has one format.
        unsafe { slice::from_raw_parts(self.bytes.cast(), self.bytes.len() / size_of::<A>()) }
    }

    /// Stores the first `size` bytes of `words`, read as little-endian, as the texel at `index`.
    #[inline(always)]
    pub fn store(&self, index: usize, size: usize, words: [u32; 4]) {
        match size {
            1 => self.cells::<AtomicU8>()[index].store(words[0] as u8, Relaxed),
            2 => self.cells::<AtomicU16>()[index].store((words[0] as u16).to_le(), Relaxed),
            _ => {
                for (cell, word) in self.words(index, size).iter().zip(words) {
                    cell.store(word.to_le(), Relaxed);
                }
            }
        }
    }

    /// The reverse of [`Self::store`].
    #[inline(always)]
    pub fn load(&self, index: usize, size: usize) -> [u32; 4] {
        let mut words = [0; 4];
        match size {
            1 => words[0] = self.cells::<AtomicU8>()[index].load(Relaxed).into(),
            2 => words[0] = u16::from_le(self.cells::<AtomicU16>()[index].load(Relaxed)).into(),
            _ => {
                for (word, cell) in words.iter_mut().zip(self.words(index, size)) {
                    *word = u32::from_le(cell.load(Relaxed));
                }
            }
        }
        words
    }

    #[inline(always)]
    fn words(&self, index: usize, size: usize) -> &[AtomicU32] {
        &self.cells()[index * (size / 4)..][..size / 4]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loans_of_one_kind_share_and_then_make_way() {
        let memory = Memory::new(4).unwrap();
        let writers = [Writer::new(&memory), Writer::new(&memory)];
        writers[0].store(1, 1, [7, 0, 0, 0]);
        writers[1].store(2, 1, [9, 0, 0, 0]);
        drop(writers);
        memory.edit(|bytes| bytes[0] = 5);
        let readers = [Reader::new(&memory), Reader::new(&memory)];
        assert_eq!(readers[1].bytes(), [5, 7, 9, 0]);
    }

    #[test]
    #[should_panic = "read and written at once"]
    fn a_reader_keeps_writers_out() {
        let memory = Memory::new(4).unwrap();
        let _loans = (Reader::new(&memory), Writer::new(&memory));
    }

    #[test]
    #[should_panic = "read and written at once"]
    fn a_writer_keeps_readers_out() {
        let memory = Memory::new(4).unwrap();
        let _loans = (Writer::new(&memory), Reader::new(&memory));
    }
}
