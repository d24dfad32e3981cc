//! What is particular to the CPU device.

use std::panic::catch_unwind;
use std::sync::{Mutex, mpsc};

use cajeta::prelude::*;
use rayon::prelude::*;

use crate::common::{cpu, expect_fault, on_both_devices};
use crate::kernels::{add, poke};

#[test]
fn a_built_in_panics_outside_a_kernel_even_after_a_fault() -> cajeta::Result<()> {
    let mut stream = KernelStream::new(cpu());
    poke::launch(&mut stream, 1, 1, &mut KernelBuffer::new(cpu(), 1)?)?;
    assert_eq!(expect_fault(stream.sync()).kernel, "poke");

    let panic = catch_unwind(thread_id).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().starts_with("`thread_id()` was called outside a kernel"));
    Ok(())
}

#[test]
fn launches_run_from_inside_a_rayon_loop() -> cajeta::Result<()> {
    (0..16).into_par_iter().try_for_each(|amount| {
        let mut values = KernelBuffer::new(cpu(), 20_000)?;
        add::launch(&mut KernelStream::new(cpu()), values.len(), amount, &mut values)?;
        assert!(values.download()? == [amount; 20_000]);
        Ok(())
    })
}

#[test]
fn a_rayon_loop_can_share_one_stream() {
    let stream = Mutex::new(KernelStream::new(cpu()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let add_once = |amount| {
        let mut values = KernelBuffer::new(cpu(), 50_000).unwrap();
        add::launch(&mut stream.lock().unwrap(), values.len(), amount, &mut values).unwrap();
        assert!(values.download().unwrap() == [amount; 50_000]);
    };
    pool.install(|| (0..64).into_par_iter().for_each(add_once));
}

#[test]
fn work_needs_no_thread_of_the_applications_pool() {
    on_both_devices(|device| {
        let (sender, receiver) = mpsc::channel();
        let mut values = KernelBuffer::new(device, 1 << 20)?;
        std::thread::scope(|scope| {
            scope.spawn(move || {
                for amount in 1..=3 {
                    add::launch(&mut KernelStream::new(device), values.len(), amount, &mut values).unwrap();
                    sender.send(values.download().unwrap()[999_999]).unwrap();
                }
            });
            // Every thread of the pool waits for the channel.
            assert_eq!(receiver.into_iter().par_bridge().sum::<u32>(), 1 + 3 + 6);
        });
        Ok(())
    });
}

#[test]
fn threads_that_write_different_lanes_of_one_element_lose_nothing() {
    #[kernel]
    fn count(pairs: &mut [UVec2]) {
        let i = thread_id().x as usize;
        if thread_id().y == 0 {
            pairs[i].x += 1;
        } else {
            pairs[i].y += 2;
        }
    }

    on_both_devices(|device| {
        let (mut stream, mut pairs) = (KernelStream::new(device), KernelBuffer::new(device, 16)?);
        (0..200).try_for_each(|_| count::launch(&mut stream, [16, 2], &mut pairs))?;
        assert_eq!(pairs.download()?, [UVec2::new(200, 400); 16]);
        Ok(())
    });
}

#[test]
fn a_fault_in_a_waiting_group_leaves_nothing_behind() {
    #[kernel(workgroup = [8])]
    fn reverse(culprit: usize, out: &mut [u32]) {
        #[shared]
        let mut tile = [100u32; 8];
        tile[local_index()] += thread_id().x;
        barrier();
        assert!(thread_index() != culprit);
        out[thread_index()] = tile[7 - local_index()];
    }

    on_both_devices(|device| {
        let (mut stream, mut out) = (KernelStream::new(device), KernelBuffer::new(device, 16)?);
        reverse::launch(&mut stream, 16, 11, &mut out)?;
        assert_eq!(expect_fault(stream.sync()).thread, UVec3::new(11, 0, 0));
        reverse::launch(&mut stream, 16, 16, &mut out)?;
        assert!(out.download()?.into_iter().eq((0..16).map(|i| 100 + (i ^ 7))));
        Ok(())
    });
}
