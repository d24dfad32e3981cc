//! Who hears of a fault, and when.

use cajeta::Error;
use cajeta::prelude::*;

use crate::common::{expect_error, expect_fault, on_both_devices, on_every_device, on_private_devices};
use crate::kernels::{add, add_to, poke};

/// Gives a stream that has faulted at `index`, and the buffer that it wrote.
fn faulted(device: &Device, index: usize) -> cajeta::Result<(KernelStream, KernelBuffer<u32>)> {
    let (mut stream, mut out) = (KernelStream::new(device), KernelBuffer::new(device, 4)?);
    poke::launch(&mut stream, 1, index, &mut out)?;
    Ok((stream, out))
}

#[track_caller]
fn assert_fault_at<T>(result: cajeta::Result<T>, index: usize) {
    assert_eq!(
        expect_fault(result).message,
        format!("index out of bounds: the len is 4 but the index is {index}")
    );
}

#[test]
fn a_fault_names_its_kernel_place_thread_and_cause() {
    const LINE: u32 = line!();
    #[kernel]
    fn blur(source: &[u32], out: &mut [u32]) {
        out[thread_index()] = source[4 * thread_index()];
    }

    on_every_device(|device| {
        let mut stream = KernelStream::new(device);
        blur::launch(&mut stream, 4, &KernelBuffer::new(device, 10)?, &mut KernelBuffer::new(device, 4)?)?;
        let expected = format!(
            "kernel `blur` faulted at {}:{}:31 in thread (3, 0, 0): \
             index out of bounds: the len is 10 but the index is 12",
            file!(),
            LINE + 3
        );
        assert_eq!(expect_error(stream.sync()).to_string(), expected);
        Ok(())
    });
}

#[test]
fn sync_reports_the_first_fault_once_and_the_stream_goes_on() {
    on_every_device(|device| {
        let (mut stream, mut out) = faulted(device, 5)?;
        poke::launch(&mut stream, 1, 6, &mut out)?;
        add::launch(&mut stream, 4, 2, &mut out)?;
        assert_fault_at(stream.sync(), 5);
        stream.sync()?;
        assert_eq!(out.download()?, [2; 4]);

        poke::launch(&mut stream, 1, 7, &mut out)?;
        assert_fault_at(stream.sync(), 7);
        Ok(())
    });
}

#[test]
fn a_download_of_what_the_stream_wrote_reports_the_fault_first() {
    on_both_devices(|device| {
        let (mut stream, out) = faulted(device, 5)?;
        let mut untouched = [9; 4];
        assert_fault_at(out.download_into(&mut untouched), 5);
        assert_eq!(untouched, [9; 4]);
        assert_eq!(out.download()?, [0; 4]);
        stream.sync()
    });
}

#[test]
fn a_download_of_an_image_reports_the_fault() {
    #[kernel]
    fn stray(out: &mut Image2D<R32Float>) {
        out.store(2, 0, Vec4::ONE);
    }

    on_both_devices(|device| {
        let (mut stream, mut image) = (KernelStream::new(device), Image2D::new(device, 2, 1)?);
        stray::launch(&mut stream, 1, &mut image)?;
        assert_eq!(expect_fault(image.download()).kernel, "stray");
        assert_eq!(image.download()?, [0.0; 2]);
        stream.sync()
    });
}

#[test]
fn a_fault_follows_the_data_through_later_launches_and_copies() {
    #[kernel]
    fn cannot_fault(out: &mut Image2D<R32Float>) {
        if out.width() == 0 {
            out.store(0, 0, Vec4::ONE);
        }
    }

    on_both_devices(|device| {
        let (mut stream, spoiled) = faulted(device, 5)?;
        let mut derived = KernelBuffer::new(device, 4)?;
        add_to::launch(&mut stream, 4, &spoiled, 1, &mut derived)?;
        assert_fault_at(derived.download(), 5);

        let (mut stream, _) = faulted(device, 6)?;
        let mut image = Image2D::new(device, 1, 1)?;
        cannot_fault::launch(&mut stream, 1, &mut image)?;
        assert_fault_at(image.download(), 6);

        let (_stream, spoiled) = faulted(device, 7)?;
        derived.copy_from(&spoiled)?;
        assert_fault_at(derived.download(), 7);
        Ok(())
    });
}

#[test]
fn other_streams_and_other_buffers_do_not_hear_of_it() {
    on_both_devices(|device| {
        let (mut stream, mut earlier) = (KernelStream::new(device), KernelBuffer::new(device, 1)?);
        add::launch(&mut stream, 1, 3, &mut earlier)?;
        stream.sync()?;
        poke::launch(&mut stream, 1, 5, &mut KernelBuffer::new(device, 4)?)?;
        assert_eq!(earlier.download()?, [3]);

        let mut other = KernelStream::new(device);
        add::launch(&mut other, 1, 1, &mut earlier)?;
        other.sync()?;
        assert_eq!(earlier.download()?, [4]);
        assert_fault_at(stream.sync(), 5);
        Ok(())
    });
}

#[test]
fn the_device_reports_for_a_dropped_stream() {
    on_private_devices(|device| {
        let (mut other, unrelated) = (KernelStream::new(device), KernelBuffer::<u32>::new(device, 1)?);
        drop(faulted(device, 5)?);
        drop(faulted(device, 6)?);
        assert_fault_at(other.sync(), 5);
        assert_fault_at(unrelated.download(), 6);
        other.sync()
    });
}

#[test]
fn a_fault_outlasts_many_dropped_streams() {
    on_private_devices(|device| {
        let (_, mut out) = faulted(device, 5)?;
        for _ in 0..200 {
            add::launch(&mut KernelStream::new(device), 4, 1, &mut out)?;
        }
        assert_fault_at(out.download(), 5);
        assert_eq!(out.download()?, [200; 4]);
        Ok(())
    });
}

#[test]
fn two_readers_of_one_fault_report_it_once() {
    on_both_devices(|device| {
        for index in 4..24 {
            let (mut stream, out) = faulted(device, index)?;
            let results = std::thread::scope(|scope| {
                let download = scope.spawn(|| out.download().map(drop));
                [stream.sync(), download.join().unwrap()]
            });
            let faults = results.iter().filter(|result| matches!(result, Err(Error::Fault { .. })));
            assert_eq!(faults.count(), 1, "{results:?}");
            stream.sync()?;
        }
        Ok(())
    });
}

#[test]
fn eight_threads_get_their_own_results_and_faults() {
    let work = |device: &Device, thread: usize| -> cajeta::Result<()> {
        let (mut stream, mut values) = (KernelStream::new(device), KernelBuffer::new(device, 4)?);
        for round in 0..25 {
            values.upload(&[round; 4])?;
            (0..10).try_for_each(|_| add::launch(&mut stream, 4, thread as u32, &mut values))?;
            if round as usize % 8 == thread {
                poke::launch(&mut stream, 1, 100 + thread, &mut values)?;
                assert_fault_at(stream.sync(), 100 + thread);
            }
            assert_eq!(values.download()?, [round + 10 * thread as u32; 4]);
            stream.sync()?;
        }
        Ok(())
    };
    on_every_device(|device| {
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..8).map(|thread| scope.spawn(move || work(device, thread))).collect();
            threads.into_iter().try_for_each(|thread| thread.join().unwrap())
        })
    });
}
