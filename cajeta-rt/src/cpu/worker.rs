//! One OS thread's part in a launch: its view of the arguments, and its share of the grid.

use std::iter;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use glam::UVec3;

use super::{Elements, Job, Racy, group, position, thread};
use crate::Element;
use crate::element::Atomic;
use crate::launch::{OnDevice, Viewable};

/// How a launch's code sees a written buffer. Two ways never mix, which is what makes each sound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Racy,
    Atomic,
    Exclusive,
}

/// What the generated code of a kernel runs through, once on each OS thread.
///
/// Arguments are named by their parameter's position. Asking for one in a way that does not fit it panics.
pub struct Worker<'a> {
    pub(super) job: &'a Job<'a>,
    /// When to stop taking work, so that the rest can be spread over all cores.
    pub(super) deadline: Option<Instant>,
}

impl Worker<'_> {
    fn written<T: Element>(&self, index: usize, access: Access) -> *mut [T] {
        let (argument, first_access) = (self.job.call.resource(index), &self.job.access[index]);
        let is_first = first_access.set(access).is_ok();
        assert!(
            argument.written
                && (is_first || access != Access::Exclusive && first_access.get() == Some(&access))
        );
        Elements::of(&argument.bound).pointer()
    }

    /// A texture, image, sampler or linear texture.
    pub fn resource<R: Viewable>(&self, index: usize) -> OnDevice<R> {
        OnDevice { view: R::view(&self.job.call.resource(index).bound) }
    }

    /// A buffer that the kernel only reads.
    pub fn slice<T: Element>(&self, index: usize) -> &[T] {
        let argument = self.job.call.resource(index);
        assert!(!argument.written);
        // SAFETY: the launch holds the buffer's lock, and has refused to write it through another argument.
        unsafe { &*Elements::of(&argument.bound).pointer() }
    }

    /// A buffer that threads on several cores write.
    pub fn racy<T: Element>(&self, index: usize) -> Racy<'_, T> {
        // SAFETY: the launch holds the buffer's lock, and `written` lets it be seen in no other way.
        unsafe { Racy::new(self.written(index, Access::Racy)) }
    }

    /// A buffer of atomics.
    pub fn atomics<A: Atomic>(&self, index: usize) -> &[A] {
        // SAFETY: as in `racy`, and `Atomic` promises the layout.
        unsafe { &*(self.written::<A::Plain>(index, Access::Atomic) as *const [A]) }
    }

    /// A buffer that a launch on one core writes. It is lent once.
    #[allow(clippy::mut_from_ref)]
    pub fn exclusive<T: Element>(&self, index: usize) -> &mut [T] {
        // SAFETY: as in `racy`, and `written` lends it only once.
        unsafe { &mut *self.written(index, Access::Exclusive) }
    }

    /// The next threads, or groups of a declared workgroup, that no other worker has taken.
    fn claim(&self) -> Option<Range<u32>> {
        let Job { next, count, share, fault, .. } = self.job;
        if fault.get().is_some() || self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return None;
        }
        let first = next.fetch_add(*share, Relaxed);
        (first < *count).then(|| first as u32..(first + share).min(*count) as u32)
    }

    /// This worker's threads as runs along x: the first one's id, and how many there are.
    fn rows(&self) -> impl Iterator<Item = (UVec3, u32)> {
        let Job { extent, workgroup, .. } = *self.job;
        let (mut claimed, mut row_in_group) = (0..0, 0);
        iter::from_fn(move || {
            if claimed.is_empty() {
                claimed = self.claim()?;
            }
            let at = position(claimed.start, extent);
            let Some(size) = workgroup else {
                let len = (extent.x - at.x).min(claimed.len() as u32);
                claimed.start += len;
                return Some((at, len));
            };
            thread::switch_group(at);
            let first = at * size + position(row_in_group * size.x, size);
            row_in_group = (row_in_group + 1) % (size.y * size.z);
            claimed.start += u32::from(row_in_group == 0);
            Some((first, size.x))
        })
    }

    /// Calls `run` once for each of this worker's threads, none of which waits for another.
    #[inline]
    pub fn threads(&self, mut run: impl FnMut()) {
        for (first, len) in self.rows() {
            for x in 0..len {
                thread::switch_to(first.with_x(first.x + x));
                run();
            }
        }
    }

    /// Runs this worker's groups, with a future from `start` for each thread.
    pub fn groups<F: Future<Output = ()>>(&self, start: impl Fn() -> F) {
        let mut threads = group::Threads::new(self.job.workgroup.unwrap_or(UVec3::ONE));
        for index in iter::from_fn(|| self.claim()).flatten() {
            threads.run(position(index, self.job.extent), &start);
        }
    }
}
