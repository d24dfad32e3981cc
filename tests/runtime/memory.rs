//! Memory stays flat however long a program runs. `CAJETA_FULL_COUNTS=1` runs fifty times as long.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use cajeta::Result;
use cajeta::prelude::*;

use crate::common::{on, on_private_devices, open_gpu};
use crate::kernels::{add, add_to};

/// Counts for each thread, so that tests beside these do not show. A grid of one stays on its thread.
struct Counting;

thread_local! {
    static HOST_BYTES: Cell<isize> = const { Cell::new(0) };
}

// SAFETY: every call goes on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HOST_BYTES.set(HOST_BYTES.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HOST_BYTES.set(HOST_BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Back ends other than Vulkan and Direct3D do not count theirs.
fn device_bytes(device: &Device) -> isize {
    let report = device.raw().and_then(|raw| raw.generate_allocator_report());
    report.map_or(0, |report| report.total_allocated_bytes as isize)
}

/// Runs `round` `count` times with no sync, and gives how often that was. Past a warm-up, memory may grow
/// by what is in flight and no more.
fn assert_flat(device: &Device, count: u32, mut round: impl FnMut() -> Result<()>) -> Result<u32> {
    const HOST_SLACK: isize = 2 << 20;
    const DEVICE_SLACK: isize = 24 << 20;
    let count = if std::env::var_os("CAJETA_FULL_COUNTS").is_some() { 50 * count } else { count };
    round()?;
    let (host, on_device) = (HOST_BYTES.get(), device_bytes(device));
    for done in 1..count {
        round()?;
        assert!(
            HOST_BYTES.get() - host < HOST_SLACK,
            "{} bytes more after {done} rounds",
            HOST_BYTES.get() - host
        );
    }
    assert!(device_bytes(device) - on_device < DEVICE_SLACK);
    Ok(count)
}

#[test]
fn launches_without_a_sync_hold_memory_flat() {
    on_private_devices(|device| {
        let (mut stream, mut values) = (KernelStream::new(device), KernelBuffer::new(device, 1)?);
        let count = assert_flat(device, 20_000, || add::launch(&mut stream, 1, 1, &mut values))?;
        assert_eq!(values.download()?, [count]);
        Ok(())
    });
}

#[test]
fn rounds_of_create_launch_and_drop_hold_memory_flat() {
    on_private_devices(|device| {
        let (mut stream, mut values) = (KernelStream::new(device), KernelBuffer::new(device, 1)?);
        let count = assert_flat(device, 2000, || {
            let mut next = KernelBuffer::new(device, 4096)?;
            add_to::launch(&mut stream, 1, &values, 1, &mut next)?;
            values = next;
            Ok(())
        })?;
        assert_eq!(values.download()?[0], count);
        Ok(())
    });
}

#[test]
fn dropped_streams_and_small_uploads_hold_memory_flat() {
    on_private_devices(|device| {
        let mut values = KernelBuffer::new(device, 4096)?;
        assert_flat(device, 2000, || {
            values.upload(&[1; 4096])?;
            add::launch(&mut KernelStream::new(device), 1, 1, &mut values)
        })?;
        assert_eq!(values.download()?[..2], [2, 1]);
        Ok(())
    });
}

#[test]
fn buffers_that_are_dropped_unused_do_not_pile_up() {
    on([open_gpu(|_| {}).as_ref()], |device| {
        for _ in 0..40 {
            KernelBuffer::<u32>::new(device, 8 << 20)?;
            assert!(device_bytes(device) < 400 << 20, "{} bytes are held", device_bytes(device));
        }
        Ok(())
    });
}

#[test]
fn a_dropped_resource_is_freed_by_the_next_sync() {
    #[kernel]
    fn touch(texture: &Texture2D, sampler: &Sampler, image: &mut Image2D<R32Float>, values: &mut [f32]) {
        image.store(0, 0, texture.sample(sampler, 0.5, 0.5));
        values[0] = 1.0;
    }

    on_private_devices(|device| {
        let bytes = || HOST_BYTES.get() + device_bytes(device);
        let (mut stream, sampler) = (KernelStream::new(device), Sampler::nearest(device)?);
        let before = bytes();
        for sync_before_drop in [false, true] {
            let texture = Texture2D::new(device, 1024, 1024)?;
            let (mut image, mut values) =
                (Image2D::new(device, 1024, 1024)?, KernelBuffer::new(device, 1 << 20)?);
            touch::launch(&mut stream, 1, &texture, &sampler, &mut image, &mut values)?;
            if sync_before_drop {
                stream.sync()?;
            }
            drop((texture, image, values));
            if !sync_before_drop {
                stream.sync()?;
            }
            assert!(bytes() - before < 1 << 20, "{} bytes are still held", bytes() - before);
        }
        Ok(())
    });
}

#[test]
fn a_dropped_device_is_freed() {
    let use_and_drop = |device: Option<Device>| {
        on([device.as_ref()], |device| {
            let mut values = KernelBuffer::from_slice(device, &[1; 4])?;
            add::launch(&mut KernelStream::new(device), 1, 1, &mut values)
        });
    };
    use_and_drop(open_gpu(|_| {}));
    let before = HOST_BYTES.get();
    for _ in 0..3 {
        use_and_drop(Some(Device::cpu()));
        use_and_drop(open_gpu(|_| {}));
    }
    assert!(HOST_BYTES.get() - before < 16 << 10, "{} bytes are still held", HOST_BYTES.get() - before);
}
