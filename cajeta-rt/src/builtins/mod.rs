//! What device code can call, as the CPU device runs it. For a GPU the compiler has its own version of each.

mod atomic;
mod position;
mod subgroup;

pub use atomic::AtomicF32;
pub use position::{grid_size, group_id, local_id, local_index, thread_id, thread_index};
pub use subgroup::*;

/// Waits until every thread of the workgroup has got here, and makes their writes visible to each other.
///
/// The kernel must declare its workgroup, and the whole group must reach the call together. Write it as a
/// plain call: the future is for the CPU device, and `#[kernel]` adds the `.await`.
#[doc(alias = "__syncthreads", alias = "workgroupBarrier")]
pub fn barrier() -> impl Future<Output = ()> {
    crate::cpu::thread::current("barrier", |_| crate::cpu::group::Rendezvous::default())
}
