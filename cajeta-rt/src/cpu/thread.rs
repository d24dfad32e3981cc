//! The kernel thread that an OS thread is running, which the built-ins read.

use std::cell::Cell;

use glam::UVec3;

/// Without a declared workgroup, `workgroup` and `group` mean nothing.
pub(crate) struct Thread {
    /// Zero outside a kernel.
    pub grid: Cell<UVec3>,
    pub workgroup: Cell<UVec3>,
    pub group: Cell<UVec3>,
    id: Cell<UVec3>,
}

thread_local! {
    static THREAD: Thread = const {
        let zero = UVec3::ZERO;
        Thread { grid: Cell::new(zero), workgroup: Cell::new(zero), group: Cell::new(zero), id: Cell::new(zero) }
    };
}

impl Thread {
    #[inline]
    pub fn id(&self) -> UVec3 {
        self.id.get()
    }

    #[inline]
    pub fn local_id(&self) -> UVec3 {
        self.id() - self.group.get() * self.workgroup.get()
    }

    #[inline]
    pub fn index(&self) -> usize {
        row_major(self.id(), self.grid.get())
    }

    #[inline]
    pub fn local_index(&self) -> usize {
        row_major(self.local_id(), self.workgroup.get())
    }
}

/// In 32 bits, as on a GPU: a thread past the grid's edge may wrap around.
#[inline]
fn row_major(at: UVec3, size: UVec3) -> usize {
    at.z.wrapping_mul(size.y).wrapping_add(at.y).wrapping_mul(size.x).wrapping_add(at.x) as usize
}

#[inline]
pub(super) fn is_running() -> bool {
    THREAD.with(|thread| thread.grid.get().x != 0)
}

/// Reads the running thread for the built-in `name`.
#[inline]
#[track_caller]
pub(crate) fn current<T>(name: &'static str, read: impl FnOnce(&Thread) -> T) -> T {
    if !is_running() {
        outside_kernel(name);
    }
    THREAD.with(read)
}

#[cold]
#[track_caller]
fn outside_kernel(name: &str) -> ! {
    panic!("`{name}()` was called outside a kernel: it has a meaning only during a launch")
}

pub(super) fn enter(grid: UVec3, workgroup: UVec3) {
    THREAD.with(|thread| {
        thread.grid.set(grid);
        thread.workgroup.set(workgroup);
    });
}

/// Gives the id of the thread that ran last.
pub(super) fn leave() -> UVec3 {
    THREAD.with(|thread| {
        thread.grid.set(UVec3::ZERO);
        thread.id()
    })
}

#[inline]
pub(super) fn switch_to(id: UVec3) {
    THREAD.with(|thread| thread.id.set(id));
}

#[inline]
pub(super) fn switch_group(group: UVec3) {
    THREAD.with(|thread| thread.group.set(group));
}
