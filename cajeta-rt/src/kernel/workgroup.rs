//! Whether a device can run a workgroup.

use crate::{Error, Result};

/// Each thing that is limited, its amount, the limit's name and the limit.
fn demands(
    size: [u32; 3],
    shared_bytes: u32,
    limits: &wgpu::Limits,
) -> [(&'static str, u32, &'static str, u32); 5] {
    let threads = size.into_iter().fold(1u32, u32::saturating_mul);
    [
        (
            "workgroup size",
            threads,
            "max_compute_invocations_per_workgroup",
            limits.max_compute_invocations_per_workgroup,
        ),
        ("workgroup width", size[0], "max_compute_workgroup_size_x", limits.max_compute_workgroup_size_x),
        ("workgroup height", size[1], "max_compute_workgroup_size_y", limits.max_compute_workgroup_size_y),
        ("workgroup depth", size[2], "max_compute_workgroup_size_z", limits.max_compute_workgroup_size_z),
        (
            "shared memory in bytes",
            shared_bytes,
            "max_compute_workgroup_storage_size",
            limits.max_compute_workgroup_storage_size,
        ),
    ]
}

pub fn fits(size: [u32; 3], shared_bytes: u32, limits: &wgpu::Limits) -> bool {
    demands(size, shared_bytes, limits).into_iter().all(|(_, requested, _, allowed)| requested <= allowed)
}

/// Names the limit that a workgroup is past.
pub fn check(kernel: &str, size: [u32; 3], shared_bytes: u32, limits: &wgpu::Limits) -> Result<()> {
    demands(size, shared_bytes, limits).into_iter().try_for_each(|(what, requested, limit, allowed)| {
        Error::check_limit(format_args!("the {what} of kernel `{kernel}`"), requested, limit, allowed)
    })
}
