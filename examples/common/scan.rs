//! A prefix sum of any length: scan each group, scan the groups' totals, and add those back.

use cajeta::prelude::*;

#[device]
const GROUP: usize = 256;

/// The sum of `value` over the threads of the group, up to and including this one.
#[device]
fn group_prefix_sum(mut value: u32) -> u32 {
    #[shared]
    let mut sums = [0u32; GROUP];
    let lane = local_index();
    let mut distance = 1;
    while distance < GROUP {
        sums[lane] = value;
        barrier();
        let earlier = if lane >= distance { sums[lane - distance] } else { 0 };
        value = value.wrapping_add(earlier);
        barrier();
        distance *= 2;
    }
    value
}

#[kernel(workgroup = [GROUP])]
fn scan_groups(values: &mut [u32], totals: &mut [u32]) {
    let i = thread_id().x as usize;
    // The whole last group runs, and every thread of it must reach the barriers.
    let inside = i < values.len();
    let sum = group_prefix_sum(if inside { values[i] } else { 0 });
    if inside {
        values[i] = sum;
    }
    if local_index() == GROUP - 1 {
        totals[i / GROUP] = sum;
    }
}

#[kernel]
fn add_totals(totals: &[u32], later_groups: &mut [u32]) {
    let i = thread_index();
    later_groups[i] = later_groups[i].wrapping_add(totals[i / GROUP]);
}

/// Replaces each value by the wrapping sum of those up to and including it.
pub fn prefix_sum(
    device: &Device,
    stream: &mut KernelStream,
    values: &mut KernelBuffer<u32>,
) -> cajeta::Result<()> {
    let len = values.len();
    // This may be dropped before the launches end: the stream holds it for them.
    let mut totals = KernelBuffer::new(device, len.div_ceil(GROUP))?;
    scan_groups::launch(stream, len, values, &mut totals)?;
    if len > GROUP {
        prefix_sum(device, stream, &mut totals)?;
        add_totals::launch(stream, len - GROUP, &totals, values.slice_mut(GROUP..len))?;
    }
    Ok(())
}
