//! The CPU device. It runs a kernel's own body, as rustc compiled it, before `launch` returns.

pub(crate) mod group;
mod memory;
mod panics;
mod racy;
mod shared;
pub(crate) mod thread;
mod worker;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use glam::UVec3;

use crate::launch::{Call, Object};
use crate::{Error, cores};
use memory::Locks;
pub use memory::SharedElements;
pub(crate) use memory::{Elements, Memory};
pub use racy::{Racy, RacyElement};
pub use shared::{Loan, Shared};
pub use worker::Worker;

/// A grid of fewer threads starts on the calling thread alone, and wakes the others only if it outlasts
/// `TIME_ALONE`.
const SMALL_GRID: u64 = 1 << 14;
const TIME_ALONE: Duration = Duration::from_micros(50);
/// Work is taken in shares this fine, so that uneven threads still keep all cores busy.
const SHARES_FOR_EACH_CORE: u64 = 32;

/// As generous as a large GPU, so that what runs there can be debugged here.
pub(crate) fn limits() -> wgpu::Limits {
    wgpu::Limits {
        max_texture_dimension_1d: 32768,
        max_texture_dimension_2d: 32768,
        max_texture_dimension_3d: 16384,
        max_texture_array_layers: 2048,
        max_buffer_size: 16 << 30,
        max_storage_buffer_binding_size: 16 << 30,
        max_compute_workgroup_storage_size: 64 << 10,
        max_compute_invocations_per_workgroup: 1024,
        max_compute_workgroup_size_x: 1024,
        max_compute_workgroup_size_y: 1024,
        max_compute_workgroup_size_z: 64,
        ..Default::default()
    }
}

/// How many OS threads may run a kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cores {
    /// For a kernel that needs a real `&mut` of a buffer.
    One,
    /// For any other.
    All,
}

/// One launch, shared by its workers.
struct Job<'a> {
    call: &'a Call<'a>,
    /// How each parameter's buffer is being written.
    access: Vec<OnceLock<worker::Access>>,
    workgroup: Option<UVec3>,
    /// The grid in the units that workers claim: declared groups, or else threads.
    extent: UVec3,
    count: u64,
    share: u64,
    next: AtomicU64,
    fault: OnceLock<Error>,
}

/// Runs a launch whose grid is not empty, and gives the fault of one thread if any did.
pub(crate) fn run(call: &Call<'_>, cores: Cores, body: &(dyn Fn(&Worker<'_>) + Sync)) -> Option<Error> {
    let buffers = call.resources.iter().filter_map(|argument| match argument.bound.object {
        Object::Elements(elements) => Some((&**elements.memory, argument.written)),
        _ => None,
    });
    let _locks = Locks::new(buffers.collect());

    let kernel = call.kernel;
    let (grid, workgroup) = (UVec3::from(call.grid), kernel.workgroup().map(UVec3::from));
    let unit = workgroup.unwrap_or(UVec3::ONE);
    let extent = (grid - 1) / unit + 1;
    let count = extent.as_u64vec3().element_product();
    let workers = if cores == Cores::All { count.min(cores::count() as u64) } else { 1 };
    let job = Job {
        call,
        access: vec![OnceLock::new(); kernel.arguments().len()],
        workgroup,
        extent,
        count,
        share: count.div_ceil(workers * SHARES_FOR_EACH_CORE),
        next: AtomicU64::new(0),
        fault: OnceLock::new(),
    };
    let work = |deadline| {
        if let Some(fault) =
            panics::run_threads(kernel.name(), grid, unit, || body(&Worker { job: &job, deadline }))
        {
            job.fault.get_or_init(|| fault);
        }
    };

    if workers == 1 {
        work(None);
    } else if grid.as_u64vec3().element_product() < SMALL_GRID {
        work(Some(Instant::now() + TIME_ALONE));
    }
    if workers > 1 && job.next.load(Relaxed) < count && job.fault.get().is_none() {
        cores::together(workers as usize, || work(None));
    }
    job.fault.into_inner()
}

/// The inverse of a row-major index.
#[inline]
fn position(index: u32, extent: UVec3) -> UVec3 {
    let row = index / extent.x;
    UVec3::new(index % extent.x, row % extent.y, row / extent.y)
}
