//! Where a thread is in the grid. Each of these panics outside a kernel.

use glam::UVec3;

use crate::cpu::thread::current;

/// This thread's position in the grid. Panics outside a kernel.
#[doc(alias = "threadIdx", alias = "global_invocation_id")]
#[inline]
#[track_caller]
pub fn thread_id() -> UVec3 {
    current("thread_id", |thread| thread.id())
}

/// The grid that `launch` was given, in threads. Panics outside a kernel.
#[doc(alias = "gridDim")]
#[inline]
#[track_caller]
pub fn grid_size() -> UVec3 {
    current("grid_size", |thread| thread.grid.get())
}

/// This thread's number, row-major over the grid. Panics outside a kernel.
#[inline]
#[track_caller]
pub fn thread_index() -> usize {
    current("thread_index", |thread| thread.index())
}

/// This thread's position in its declared workgroup. Panics outside a kernel.
#[doc(alias = "local_invocation_id")]
#[inline]
#[track_caller]
pub fn local_id() -> UVec3 {
    current("local_id", |thread| thread.local_id())
}

/// This thread's number, row-major over its declared workgroup. Panics outside a kernel.
#[inline]
#[track_caller]
pub fn local_index() -> usize {
    current("local_index", |thread| thread.local_index())
}

/// The position of this thread's declared workgroup, counted in groups. Panics outside a kernel.
#[doc(alias = "blockIdx", alias = "workgroup_id")]
#[inline]
#[track_caller]
pub fn group_id() -> UVec3 {
    current("group_id", |thread| thread.group.get())
}
