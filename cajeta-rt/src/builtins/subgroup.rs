//! Operations across the threads of a subgroup.
//!
//! Those that return a future are written as plain calls, as `barrier()` is.

use bytemuck::{Pod, cast};
use glam::UVec4;

use super::local_index;
use crate::cpu::group::{SUBGROUP_SIZE, exchange};
use crate::cpu::thread::current;

/// A number that subgroup operations take: `u32`, `i32` or `f32`.
#[diagnostic::on_unimplemented(message = "subgroup operations take `u32`, `i32` or `f32`, not `{Self}`")]
pub trait SubgroupScalar: Pod {
    #[doc(hidden)]
    const ADD: fn(Self, Self) -> Self;
    #[doc(hidden)]
    const MIN: fn(Self, Self) -> Self;
    #[doc(hidden)]
    const MAX: fn(Self, Self) -> Self;
}

macro_rules! scalars {
    ($($ty:ty: $add:expr),*) => {$(
        impl SubgroupScalar for $ty {
            const ADD: fn(Self, Self) -> Self = $add;
            const MIN: fn(Self, Self) -> Self = Self::min;
            const MAX: fn(Self, Self) -> Self = Self::max;
        }
    )*};
}
scalars!(u32: u32::wrapping_add, i32: i32::wrapping_add, f32: std::ops::Add::add);

/// The number of lanes in a subgroup. It depends on the device, and is 32 on the CPU device.
#[doc(alias = "warpSize")]
#[track_caller]
pub fn subgroup_size() -> u32 {
    current("subgroup_size", |_| SUBGROUP_SIZE as u32)
}

/// This thread's lane in its subgroup.
#[track_caller]
pub fn subgroup_lane() -> u32 {
    current("subgroup_lane", |_| (local_index() % SUBGROUP_SIZE) as u32)
}

/// The number of this thread's subgroup within its workgroup.
#[track_caller]
pub fn subgroup_id() -> u32 {
    current("subgroup_id", |_| (local_index() / SUBGROUP_SIZE) as u32)
}

/// The number of subgroups in a workgroup.
#[track_caller]
pub fn subgroup_count() -> u32 {
    current("subgroup_count", |thread| {
        thread.workgroup.get().element_product().div_ceil(SUBGROUP_SIZE as u32)
    })
}

fn reduce<T: Pod>(name: &'static str, value: T, combine: fn(T, T) -> T) -> impl Future<Output = T> {
    exchange(name, cast(value), move |lanes, _| {
        lanes[1..].iter().fold(cast(lanes[0]), |result, &lane| combine(result, cast(lane)))
    })
}

fn shuffle<T: Pod>(
    name: &'static str,
    value: T,
    pick: impl FnOnce(u32) -> Option<u32>,
) -> impl Future<Output = T> {
    exchange(name, cast(value), move |lanes, own| {
        pick(own as u32).and_then(|lane| lanes.get(lane as usize)).map_or(value, |&bits| cast(bits))
    })
}

/// The sum over the subgroup. Integers wrap, and floats are added in an unspecified order.
pub fn subgroup_sum<T: SubgroupScalar>(value: T) -> impl Future<Output = T> {
    reduce("subgroup_sum", value, T::ADD)
}

/// The least value in the subgroup.
pub fn subgroup_min<T: SubgroupScalar>(value: T) -> impl Future<Output = T> {
    reduce("subgroup_min", value, T::MIN)
}

/// The greatest value in the subgroup.
pub fn subgroup_max<T: SubgroupScalar>(value: T) -> impl Future<Output = T> {
    reduce("subgroup_max", value, T::MAX)
}

/// The sum over the lanes below this one.
pub fn subgroup_prefix_sum<T: SubgroupScalar>(value: T) -> impl Future<Output = T> {
    exchange("subgroup_prefix_sum", cast(value), |lanes, own| {
        lanes[..own].iter().fold(T::zeroed(), |sum, &lane| T::ADD(sum, cast(lane)))
    })
}

/// One bit for each lane, set where `vote` is true. Lane 0 is the lowest bit of `x`.
#[doc(alias = "__ballot_sync")]
pub fn subgroup_ballot(vote: bool) -> impl Future<Output = UVec4> {
    exchange("subgroup_ballot", vote.into(), |lanes, _| {
        UVec4::new(lanes.iter().rfold(0, |bits, &vote| bits << 1 | vote), 0, 0, 0)
    })
}

/// Whether `vote` is true in any lane.
pub fn subgroup_any(vote: bool) -> impl Future<Output = bool> {
    exchange("subgroup_any", vote.into(), |lanes, _| lanes.contains(&1))
}

/// Whether `vote` is true in every lane.
pub fn subgroup_all(vote: bool) -> impl Future<Output = bool> {
    exchange("subgroup_all", vote.into(), |lanes, _| !lanes.contains(&0))
}

/// The value in `lane`, which is the same for all threads. A lane out of range gives the caller's own value.
pub fn subgroup_broadcast<T: SubgroupScalar>(value: T, lane: u32) -> impl Future<Output = T> {
    shuffle("subgroup_broadcast", value, move |_| Some(lane))
}

/// The value in `lane`. A lane out of range gives the caller's own value.
#[doc(alias = "__shfl_sync")]
pub fn subgroup_shuffle<T: SubgroupScalar>(value: T, lane: u32) -> impl Future<Output = T> {
    shuffle("subgroup_shuffle", value, move |_| Some(lane))
}

/// The value in the lane `subgroup_lane() ^ mask`. A lane out of range gives the caller's own value.
#[doc(alias = "__shfl_xor_sync")]
pub fn subgroup_shuffle_xor<T: SubgroupScalar>(value: T, mask: u32) -> impl Future<Output = T> {
    shuffle("subgroup_shuffle_xor", value, move |own| Some(own ^ mask))
}

/// The value `delta` lanes below this one. A lane out of range gives the caller's own value.
#[doc(alias = "__shfl_up_sync")]
pub fn subgroup_shuffle_up<T: SubgroupScalar>(value: T, delta: u32) -> impl Future<Output = T> {
    shuffle("subgroup_shuffle_up", value, move |own| own.checked_sub(delta))
}

/// The value `delta` lanes above this one. A lane out of range gives the caller's own value.
#[doc(alias = "__shfl_down_sync")]
pub fn subgroup_shuffle_down<T: SubgroupScalar>(value: T, delta: u32) -> impl Future<Output = T> {
    shuffle("subgroup_shuffle_down", value, move |own| own.checked_add(delta))
}
