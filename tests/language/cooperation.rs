//! Shared memory, barriers, atomics and subgroups.

use std::sync::atomic::Ordering::Relaxed;

use cajeta::prelude::*;

use crate::common::{assert_refused, basic_gpu, on, on_every_device, output};
use crate::harness::where_supported;

#[device]
const GROUP: usize = 64;

#[device]
fn group_sum(scratch: &mut [u32], value: u32) -> u32 {
    let own = local_index();
    scratch[own] = value;
    let mut half = scratch.len() / 2;
    while half > 0 {
        barrier();
        if own < half {
            scratch[own] += scratch[own + half];
        }
        half /= 2;
    }
    barrier();
    scratch[0]
}

#[device]
fn from_the_other_end(value: u32) -> u32 {
    #[shared]
    let mut values = [0; GROUP];
    values[local_index()] = value;
    barrier();
    values[GROUP - 1 - local_index()]
}

#[device]
fn put(out: &mut [u32], value: u32) {
    out[thread_index()] = value;
}

#[test]
fn a_reduction_in_a_device_function_adds_a_ragged_grid() {
    #[kernel(workgroup = GROUP)]
    fn sum(values: &[u32], total: &[AtomicU32]) {
        #[shared]
        let mut scratch = [0; GROUP];
        let sum = group_sum(&mut scratch, values.get(thread_index()).copied().unwrap_or(0));
        if local_index() == 0 {
            total[0].fetch_add(sum, Relaxed);
        }
    }
    on_every_device(|device| {
        let values = KernelBuffer::from_slice(device, &Vec::from_iter(1..=1000))?;
        assert_eq!(output(device, 1, |stream, out| sum::launch(stream, 1000, &values, out))?, [500_500]);
        Ok(())
    });
}

#[test]
fn each_declaration_starts_afresh_with_its_value() {
    #[kernel(workgroup = GROUP)]
    fn rounds(count: u32, out: &mut [u32]) {
        let mut total = from_the_other_end(from_the_other_end(local_index() as u32) * 2);
        for round in 0..count {
            #[shared]
            let arrivals = AtomicU32::new(round * 1000);
            #[shared]
            let mut pair: (Vec2, u8) = (Vec2::ONE, 7);
            arrivals.fetch_add(1, Ordering::Relaxed);
            if local_index() == 5 {
                pair.1 += 1;
            }
            barrier();
            total += arrivals.load(Relaxed) + pair.1 as u32 + pair.0.y as u32;
        }
        put(out, total);
    }
    on_every_device(|device| {
        let expected = (0..128).map(|i| i % 64 * 2 + 3000 + 3 * (64 + 9));
        assert_eq!(
            output(device, 128, |stream, out| rounds::launch(stream, 128, 3, out))?,
            Vec::from_iter(expected)
        );
        Ok(())
    });
}

#[test]
fn whole_groups_run_and_can_transpose_an_image() {
    #[kernel(workgroup = [4, 4])]
    fn transpose(src: &Texture2D<u32>, dst: &mut Image2D<R32Uint>) {
        #[shared]
        let mut tile = [[0u32; 4]; 4];
        let (own, at) = (local_id().xy(), thread_id().as_ivec3());
        tile[own.y as usize][own.x as usize] = src.fetch_clamped(at.x, at.y).x;
        barrier();
        let target = group_id().yx() * 4 + own;
        if target.cmplt(dst.size()).all() {
            dst.store(target.x, target.y, UVec4::splat(tile[own.x as usize][own.y as usize]));
        }
    }
    on_every_device(|device| {
        let (mut src, mut dst) = (Texture2D::<u32>::new(device, 7, 5)?, Image2D::new(device, 5, 7)?);
        src.upload(&Vec::from_iter(0..35))?;
        transpose::launch(&mut KernelStream::new(device), [7, 5], &src, &mut dst)?;
        assert_eq!(dst.download()?, Vec::from_iter((0..35).map(|i| i % 5 * 7 + i / 5)));
        Ok(())
    });
}

#[test]
fn integer_atomics_are_stds() {
    #[kernel]
    fn all(unsigned: &[AtomicU32], signed: &[AtomicI32]) {
        let i = thread_index() as u32;
        unsigned[0].fetch_min(if i == 7 { 100 } else { 1 << 31 }, Relaxed);
        unsigned[1].fetch_max(i << 25, Relaxed);
        unsigned[2].fetch_or(1 << (i % 5), Relaxed);
        unsigned[3].fetch_and(!(1 << (i % 5)), Relaxed);
        unsigned[4].fetch_xor(i, Relaxed);
        unsigned[5].fetch_add(unsigned[6].swap(1, Relaxed), Relaxed);
        let mut seen = unsigned[7].load(Relaxed);
        while let Err(other) = unsigned[7].compare_exchange_weak(seen, seen + 2, Relaxed, Relaxed) {
            seen = other;
        }
        if signed[0].compare_exchange(0, -1, Relaxed, Relaxed).is_ok() {
            signed[1].store(-7, Relaxed);
            signed[2].fetch_sub(1, Relaxed);
        }
        signed[3].fetch_min(50 - i as i32, Relaxed);
    }
    on_every_device(|device| {
        let mut unsigned = KernelBuffer::from_slice(device, &[u32::MAX, 0, 0, 255, 0, 0, 0, 0])?;
        let signed = output(device, 4, |stream, out| all::launch(stream, 99, &mut unsigned, out))?;
        assert_eq!(unsigned.download()?, [100, 98 << 25, 31, 224, 99, 98, 1, 198]);
        assert_eq!(signed, [-1, -7, -1, -48]);
        Ok(())
    });
}

#[test]
fn float_atomics_work_on_every_device() {
    #[kernel(workgroup = 32)]
    fn all(out: &[AtomicF32]) {
        #[shared]
        let sum = AtomicF32::new(0.5);
        let value = if thread_index() == 40 { -1.0 } else { -1000.0 };
        out[0].fetch_max(value, Relaxed);
        out[1].fetch_min(value, Relaxed);
        sum.fetch_add(0.25, Relaxed);
        barrier();
        out[2].fetch_add(sum.load(Relaxed), Relaxed);
    }
    on_every_device(|device| {
        let mut out = KernelBuffer::from_slice(device, &[f32::NEG_INFINITY, 0.0, 0.0])?;
        all::launch(&mut KernelStream::new(device), 64, &mut out)?;
        assert_eq!(out.download()?, [-1.0, -1000.0, 64.0 * 8.5]);
        Ok(())
    });
}

#[kernel(workgroup = 64)]
fn count_by_subgroups(total: &[AtomicU32]) {
    let sum = subgroup_sum(1u32);
    if subgroup_lane() == 0 {
        total[0].fetch_add(sum, Relaxed);
    }
}

#[test]
fn the_sum_of_a_group_does_not_depend_on_the_subgroup_size() {
    where_supported(&count_by_subgroups::LAYOUT, |device| {
        assert_eq!(output(device, 1, |stream, out| count_by_subgroups::launch(stream, 64, out))?, [64]);
        Ok(())
    });
}

#[test]
fn a_group_of_several_rows_has_lanes_too() {
    #[kernel(workgroup = [4, 3, 2])]
    fn places(out: &mut [[UVec3; 3]]) {
        let earlier = subgroup_prefix_sum(1u32) - subgroup_broadcast(subgroup_prefix_sum(1u32), 0);
        let is_inside = subgroup_id() < subgroup_count();
        out[thread_index()] =
            [thread_id(), local_id(), uvec3(subgroup_lane() - earlier, is_inside as u32, 0)];
    }
    where_supported(&places::LAYOUT, |device| {
        let ids = (0..8 * 6 * 4).map(|at| uvec3(at % 8, at / 8 % 6, at / 48));
        let expected: Vec<_> = ids.map(|id| [id, id % uvec3(4, 3, 2), UVec3::Y]).collect();
        assert_eq!(
            output(device, expected.len(), |stream, out| places::launch(stream, [8, 6, 4], out))?,
            expected
        );
        Ok(())
    });
}

#[test]
fn a_device_without_subgroups_says_so() {
    on([basic_gpu()], |device| {
        let refused = output(device, 1, |stream, out| count_by_subgroups::launch(stream, 64, out));
        assert_refused(refused, &["count_by_subgroups", "SUBGROUP"]);
        Ok(())
    });
}

#[test]
fn subgroup_operations_see_their_own_lanes() {
    #[kernel(workgroup = 70)]
    fn all(out: &mut [[u32; 14]]) {
        let (lane, value) = (subgroup_lane(), local_index() as u32);
        out[thread_index()] = [
            subgroup_size(),
            subgroup_id() * subgroup_size() + lane,
            subgroup_count(),
            subgroup_min(value),
            subgroup_max(value as f32) as u32,
            subgroup_prefix_sum(2),
            subgroup_ballot(lane < 2).x,
            u32::from(subgroup_any(lane == 1)),
            u32::from(subgroup_all(lane == 1)),
            subgroup_broadcast(value, 1),
            subgroup_shuffle(value, 1000),
            subgroup_shuffle_xor(value, 1),
            subgroup_shuffle_up(value, 1),
            subgroup_shuffle_down(value, 1),
        ];
    }
    where_supported(&all::LAYOUT, |device| {
        for (own, found) in (0..).zip(output(device, 70, |stream, out| all::launch(stream, 70, out))?) {
            let size = found[0];
            let (first, last) = (own / size * size, (own / size * size + size).min(70) - 1);
            let (up, down) = (own.max(first + 1) - 1, last.min(own + 1));
            let count = 70u32.div_ceil(size);
            assert_eq!(
                found,
                [
                    size,
                    own,
                    count,
                    first,
                    last,
                    2 * (own - first),
                    3,
                    1,
                    0,
                    first + 1,
                    own,
                    own ^ 1,
                    up,
                    down
                ]
            );
        }
        Ok(())
    });
}
