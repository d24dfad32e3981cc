//! A texture's words, lent either to readers, or to the writers of one launch, or to one upload.
//!
//! Reads of a texture are plain loads, which the compiler can share and reorder. Only an image, which
//! many threads write at once, pays for atomics. The `&` and `&mut` of the public API keep the two apart;
//! the count here checks that again, so that soundness rests on this file alone.

use std::cell::UnsafeCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

pub struct Memory {
    words: Box<[UnsafeCell<u32>]>,
    /// The sum of the weights of all loans.
    loans: AtomicU64,
}

// SAFETY: the words are only reached through loans, which `loans` orders and keeps from racing.
unsafe impl Sync for Memory {}

/// Words past the end, so that four can be read from the start of any texel.
const SLACK: usize = 3;

/// A tebibyte. Some systems grant any size, and end the process when it is used.
const MOST_WORDS: u64 = 1 << 38;

const READER: u64 = 1;
const WRITER: u64 = 1 << 31;
const OWNER: u64 = 1 << 62;

struct Loan<const WEIGHT: u64>(Arc<Memory>);

impl<const WEIGHT: u64> Loan<WEIGHT> {
    /// Joins the loans of its own kind, if their weight is below `limit`.
    fn new(memory: &Arc<Memory>, limit: u64) -> Self {
        let join =
            |loans: u64| (loans.is_multiple_of(WEIGHT) && loans + WEIGHT < limit).then(|| loans + WEIGHT);
        memory.loans.try_update(AcqRel, Acquire, join).expect("a texture is read and written at once");
        Self(memory.clone())
    }

    fn words(&self) -> *mut [u32] {
        let words = &*self.0.words;
        std::ptr::slice_from_raw_parts_mut(UnsafeCell::raw_get(words.as_ptr()), words.len())
    }
}

impl<const WEIGHT: u64> Drop for Loan<WEIGHT> {
    fn drop(&mut self) {
        self.0.loans.fetch_sub(WEIGHT, Release);
    }
}

impl Memory {
    /// Zeros, or `None` if there is no room for them.
    pub fn new(words: usize) -> Option<Arc<Self>> {
        (words as u64 <= MOST_WORDS).then_some(())?;
        let words = bytemuck::try_zeroed_slice_box(words.checked_add(SLACK)?).ok()?;
        Some(Arc::new(Self { words, loans: AtomicU64::new(0) }))
    }

    pub fn edit<R>(self: &Arc<Self>, edit: impl FnOnce(&mut [u32]) -> R) -> R {
        let loan = Loan::<OWNER>::new(self, OWNER + 1);
        // SAFETY: cells may be changed through `&`, and no other loan exists while this one does.
        edit(unsafe { &mut *loan.words() })
    }
}

/// The words of a texture that nobody writes.
#[derive(Clone)]
pub struct Reader {
    /// Kept here so that a read follows one pointer, not three.
    words: *const [u32],
    _loan: Rc<Loan<READER>>,
}

impl Reader {
    pub fn new(memory: &Arc<Memory>) -> Self {
        let loan = Loan::new(memory, WRITER);
        Self { words: loan.words(), _loan: Rc::new(loan) }
    }

    #[inline(always)]
    pub fn words(&self) -> &[u32] {
        // SAFETY: the loan keeps the memory alive, and keeps out all who would write it.
        unsafe { &*self.words }
    }
}

/// The words of an image that other threads write too.
#[derive(Clone)]
pub struct Writer {
    words: *const [AtomicU32],
    _loan: Rc<Loan<WRITER>>,
}

impl Writer {
    pub fn new(memory: &Arc<Memory>) -> Self {
        let loan = Loan::new(memory, OWNER);
        Self { words: loan.words() as _, _loan: Rc::new(loan) }
    }

    #[inline(always)]
    pub fn words(&self) -> &[AtomicU32] {
        // SAFETY: the loan keeps the memory alive, and keeps out plain accesses.
        unsafe { &*self.words }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loans_of_one_kind_share_and_then_make_way() {
        let memory = Memory::new(4).unwrap();
        let writers = [Writer::new(&memory), Writer::new(&memory)];
        writers[0].words()[1].store(7, Release);
        writers[1].words()[2].store(9, Release);
        drop(writers);
        memory.edit(|words| words[0] = 5);
        let readers = [Reader::new(&memory), Reader::new(&memory)];
        assert_eq!(readers[1].words()[..4], [5, 7, 9, 0]);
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
