//! Grids, arguments and the order of work.

use cajeta::Error;
use cajeta::prelude::*;

use crate::common::{
    assert_refused, basic_gpu, expect_error, on, on_both_devices, on_every_device, open_gpu,
};
use crate::kernels::{add, add_to, poke};

#[kernel]
fn positions(out: &mut [UVec3], size: &mut [UVec3]) {
    out[thread_index()] += thread_id() + 1;
    if thread_index() == 0 {
        size[0] = grid_size();
    }
}

#[kernel(workgroup = [4, 2, 2])]
fn group_positions(out: &mut [UVec3]) {
    let id = group_id() * UVec3::new(4, 2, 2) + local_id();
    if id.cmplt(grid_size()).all() {
        out[thread_index()] += id + 1;
    }
}

fn check_positions(device: &Device, [w, h, d]: [u32; 3]) -> cajeta::Result<()> {
    let expected: Vec<_> = (0..w * h * d).map(|i| UVec3::new(i % w, i / w % h, i / w / h) + 1).collect();
    let mut out = KernelBuffer::new(device, expected.len())?;
    let mut size = KernelBuffer::new(device, 1)?;
    let mut stream = KernelStream::new(device);
    positions::launch(&mut stream, [w, h, d], &mut out, &mut size)?;
    assert!(out.download()? == expected, "the grid {w} x {h} x {d}");
    assert_eq!(size.download()?, [UVec3::new(w, h, d)]);

    out.fill(UVec3::ZERO)?;
    group_positions::launch(&mut stream, [w, h, d], &mut out)?;
    assert!(out.download()? == expected, "the grid {w} x {h} x {d} in declared groups");
    Ok(())
}

#[test]
fn each_thread_of_a_grid_runs_once() {
    on_every_device(|device| {
        let grids = [[1, 1, 1], [1031, 1, 1], [1, 257, 1], [1, 1, 67], [33, 17, 1], [5, 7, 11], [300, 70, 1]];
        grids.into_iter().try_for_each(|grid| check_positions(device, grid))
    });
}

#[test]
fn a_grid_is_split_along_every_axis() {
    let device = open_gpu(|asked| asked.required_limits.max_compute_workgroups_per_dimension = 3);
    on([device.as_ref()], |device| {
        [[5000, 1, 1], [130, 100, 1], [9, 13, 21]]
            .into_iter()
            .try_for_each(|grid| check_positions(device, grid))
    });
}

#[test]
fn a_long_grid_reaches_every_element() {
    on_both_devices(|device| {
        let mut values = KernelBuffer::new(device, 20_000_003)?;
        add::launch(&mut KernelStream::new(device), values.len(), 1, &mut values)?;
        assert!(values.download()? == vec![1; 20_000_003]);
        Ok(())
    });
}

#[test]
fn a_grid_has_many_spellings() {
    on_both_devices(|device| {
        let (mut stream, mut values) = (KernelStream::new(device), KernelBuffer::new(device, 7)?);
        add::launch(&mut stream, 1, 1, &mut values)?;
        add::launch(&mut stream, 2u32, 1, &mut values)?;
        add::launch(&mut stream, 3usize, 1, &mut values)?;
        add::launch(&mut stream, [2, 2], 1, &mut values)?;
        add::launch(&mut stream, [1usize, 1, 5], 1, &mut values)?;
        add::launch(&mut stream, UVec2::new(3, 2), 1, &mut values)?;
        add::launch(&mut stream, (7, 1), 1, &mut values)?;
        add::launch(&mut stream, [0, 9], 1, &mut values)?;
        assert_eq!(values.download()?, [7, 6, 5, 4, 3, 2, 1]);
        Ok(())
    });
}

#[test]
fn what_does_not_fit_32_bits_is_refused() {
    on_both_devices(|device| {
        let (mut stream, mut values) = (KernelStream::new(device), KernelBuffer::new(device, 1)?);
        assert_refused(add::launch(&mut stream, -1, 1, &mut values), &["`add`", "negative"]);
        assert_refused(add::launch(&mut stream, 1usize << 32, 1, &mut values), &["`add`", "4294967296"]);
        assert_refused(
            add::launch(&mut stream, [65536, 65536], 1, &mut values),
            &["4294967296", "4294967295"],
        );
        assert_refused(
            poke::launch(&mut stream, 1, 1 << 32, &mut values),
            &["`index`", "`poke`", "4294967296"],
        );
        assert_eq!(values.download()?, [0]);
        Ok(())
    });
}

#[test]
fn an_upload_does_not_overtake_a_launch() {
    on_every_device(|device| {
        let mut stream = KernelStream::new(device);
        let mut source = KernelBuffer::new(device, 1)?;
        let (mut a, mut b) = (KernelBuffer::new(device, 1)?, KernelBuffer::new(device, 1)?);
        source.upload(&[1])?;
        add_to::launch(&mut stream, 1, &source, 0, &mut a)?;
        source.upload(&[2])?;
        add_to::launch(&mut stream, 1, &source, 0, &mut b)?;
        stream.sync()?;
        assert_eq!((a.download()?, b.download()?), (vec![1], vec![2]));
        Ok(())
    });
}

#[test]
fn ping_pong_across_streams_keeps_its_order_and_its_parameters() {
    on_every_device(|device| {
        let mut streams = [KernelStream::new(device), KernelStream::new(device)];
        let (mut from, mut to) = (KernelBuffer::from_slice(device, &[0, 1])?, KernelBuffer::new(device, 2)?);
        for step in 1..=1000 {
            add_to::launch(&mut streams[step as usize % 3 % 2], 2, &from, step, &mut to)?;
            std::mem::swap(&mut from, &mut to);
        }
        assert_eq!(from.download()?, [500_500, 500_501]);
        Ok(())
    });
}

#[test]
fn large_parameters_change_with_each_launch() {
    #[kernel]
    fn accumulate(table: [u32; 300], sums: &mut [u32]) {
        sums[thread_index()] += table[thread_index()];
    }

    on_every_device(|device| {
        let (mut stream, mut sums) = (KernelStream::new(device), KernelBuffer::new(device, 300)?);
        for step in 1..=200 {
            accumulate::launch(&mut stream, 300, std::array::from_fn(|i| step * i as u32), &mut sums)?;
        }
        assert!(sums.download()?.into_iter().eq((0..300).map(|i| 20_100 * i)));
        Ok(())
    });
}

#[test]
fn a_launch_holds_an_argument_that_is_dropped() {
    on_both_devices(|device| {
        let (mut stream, mut out) = (KernelStream::new(device), KernelBuffer::new(device, 2)?);
        add_to::launch(&mut stream, 2, KernelBuffer::from_slice(device, &[4, 5])?, 1, &mut out)?;
        let _reuses_the_memory = KernelBuffer::from_slice(device, &[9u32, 9])?;
        stream.sync()?;
        assert_eq!(out.download()?, [5, 6]);
        Ok(())
    });
}

#[test]
fn a_range_is_an_argument_of_its_own_length() {
    on_both_devices(|device| {
        let mut stream = KernelStream::new(device);
        let source = KernelBuffer::from_slice(device, &[1, 2, 3, 4, 5])?;
        let mut out = KernelBuffer::new(device, 5)?;
        add_to::launch(&mut stream, 2, source.slice(3..), 10, out.slice_mut(1..3))?;
        assert_eq!(out.download()?, [0, 14, 15, 0, 0]);

        let refused = add_to::launch(&mut stream, 2, source.slice(3..6), 10, &mut out);
        assert_refused(refused, &["`source`", "`add_to`", "3..6", "length 5"]);
        poke::launch(&mut stream, 1, 1, out.slice_mut(3..4))?;
        assert_refused(stream.sync(), &["the len is 1 but the index is 1"]);
        poke::launch(&mut stream, 1, 0, &mut KernelBuffer::new(device, 0)?)?;
        assert_refused(stream.sync(), &["the len is 0 but the index is 0"]);
        assert_eq!(out.download()?, [0, 14, 15, 0, 0]);
        Ok(())
    });
}

#[test]
fn a_workgroup_past_the_limit_is_refused_with_the_numbers() {
    #[kernel(workgroup = [32, 32])]
    fn wide(out: &mut [u32]) {
        out[local_index()] = 1;
    }

    #[kernel(workgroup = [64])]
    fn greedy(out: &mut [u32]) {
        #[shared]
        let mut table = [0u32; 20_000];
        table[local_index()] = 1;
        barrier();
        out[local_index()] = table[63 - local_index()];
    }

    on([basic_gpu()], |device| {
        let refused = wide::launch(&mut KernelStream::new(device), 1, &mut KernelBuffer::new(device, 1024)?);
        assert_refused(refused, &["`wide`", "1024", "max_compute_invocations_per_workgroup", "256"]);
        Ok(())
    });
    on_every_device(|device| {
        let refused = greedy::launch(&mut KernelStream::new(device), 1, &mut KernelBuffer::new(device, 64)?);
        let limit = device.limits().max_compute_workgroup_storage_size.to_string();
        assert_refused(refused, &["`greedy`", "80000", "max_compute_workgroup_storage_size", &limit]);
        Ok(())
    });
}

#[test]
fn too_many_buffers_are_refused_with_the_numbers() {
    #[kernel]
    fn sum(a: &[u32], b: &[u32], c: &[u32], d: &[u32], e: &[u32], f: &[u32], g: &[u32], out: &mut [u32]) {
        out[0] = a[0] + b[0] + c[0] + d[0] + e[0] + f[0] + g[0];
    }

    on([basic_gpu()], |device| {
        let (a, mut out) = (&KernelBuffer::new(device, 1)?, KernelBuffer::new(device, 1)?);
        let refused = sum::launch(&mut KernelStream::new(device), 1, a, a, a, a, a, a, a, &mut out);
        assert!(matches!(expect_error(refused), Error::LimitExceeded { requested: 9, allowed: 8, .. }));
        Ok(())
    });
}

#[test]
fn a_missing_feature_is_named_with_the_kernel() {
    #[kernel]
    fn halve(values: &mut [f64]) {
        values[thread_index()] *= 0.5;
    }

    on([basic_gpu()], |device| {
        let refused = halve::launch(&mut KernelStream::new(device), 1, &mut KernelBuffer::new(device, 1)?);
        assert_refused(refused, &["`halve`", "SHADER_F64"]);
        Ok(())
    });
}
