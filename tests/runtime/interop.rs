//! Sharing a device and its buffers with the application's own wgpu code.

use cajeta::prelude::*;
use cajeta::wgpu::{self, BufferUsages};
use cajeta::{Error, Result};

use crate::common::{adapter, assert_refused, basic_gpu, cpu, expect_error, gpu, on, open_gpu};
use crate::kernels::{add, add_to};
use crate::plain_wgpu::read;

const USAGES: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

fn create(device: &Device, size: u64, usage: BufferUsages, mapped_at_creation: bool) -> wgpu::Buffer {
    device.raw().unwrap().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation,
    })
}

#[test]
fn the_application_sees_a_kernels_output_after_a_flush() {
    on([gpu(), basic_gpu()], |device| {
        let raw = device.raw().unwrap();
        let own = create(device, 12, USAGES, false);
        raw.queue().write_buffer(&own, 0, bytemuck::cast_slice(&[1u32, 2, 3]));

        let mut wrapped = KernelBuffer::from_raw(device, own.clone())?;
        let (mut stream, mut out) = (KernelStream::new(device), KernelBuffer::new(device, 4)?);
        add::launch(&mut stream, wrapped.len(), 10, &mut wrapped)?;
        add_to::launch(&mut stream, 3, &wrapped, 10, &mut out)?;
        drop(wrapped);
        stream.flush()?;
        assert_eq!(read(raw, &own), [11, 12, 13]);
        assert_eq!(read(raw, out.raw().unwrap()), [21, 22, 23, 0]);
        Ok(())
    });
}

#[test]
fn the_cpu_device_has_nothing_raw() -> Result<()> {
    assert!(cpu().raw().is_none() && KernelBuffer::<u32>::new(cpu(), 1)?.raw().is_none());
    Ok(())
}

#[test]
fn a_buffer_that_cannot_serve_is_not_wrapped() {
    on([gpu()], |device| {
        let wrap = |buffer| KernelBuffer::<Vec3>::from_raw(device, buffer);
        assert_refused(wrap(create(device, 12, BufferUsages::STORAGE, false)), &["COPY_SRC and COPY_DST"]);
        assert_refused(wrap(create(device, 16, USAGES, false)), &["16 bytes", "12"]);
        assert_refused(wrap(create(device, 0, USAGES, false)), &["0 bytes"]);
        assert_refused(wrap(create(device, 12, USAGES, true)), &["cannot be wrapped", "mapped"]);
        assert_refused(
            wrap(create(basic_gpu().unwrap(), 12, USAGES, false)),
            &["cannot be wrapped", "Device"],
        );
        let destroyed = create(device, 12, USAGES, false);
        destroyed.destroy();
        assert_refused(wrap(destroyed), &["cannot be wrapped", "destroyed"]);
        assert_refused(KernelBuffer::<u32>::from_raw(cpu(), create(device, 4, USAGES, false)), &["CPU"]);

        assert_eq!(wrap(create(device, 12, USAGES, false))?.download()?, [Vec3::ZERO]);
        Ok(())
    });
}

#[test]
fn two_wrappers_of_one_buffer_cannot_be_read_and_written_together() {
    on([gpu()], |device| {
        let mut first = KernelBuffer::from_slice(device, &[1, 2, 3, 4])?;
        let second = KernelBuffer::from_raw(device, first.raw().unwrap().clone())?;
        let refused = add_to::launch(&mut KernelStream::new(device), 4, &second, 1, &mut first);
        assert_eq!(
            expect_error(refused),
            Error::Aliased { kernel: "add_to", written: "out", other: "source" }
        );
        assert_refused(first.copy_from(&second), &["the same buffer"]);
        assert_eq!(second.download()?, [1, 2, 3, 4]);
        Ok(())
    });
}

#[test]
fn a_buffer_destroyed_behind_its_handle_gives_errors_and_no_stale_data() {
    on([open_gpu(|_| {}).as_ref()], |device| {
        let (mut stream, mut out) = (KernelStream::new(device), KernelBuffer::new(device, 4)?);
        let source = KernelBuffer::from_slice(device, &[1; 4])?;
        add_to::launch(&mut stream, 4, &source, 1, &mut out)?;
        source.raw().unwrap().destroy();
        assert_refused(stream.sync(), &["destroyed"]);
        assert_refused(out.download(), &["destroyed"]);
        Ok(())
    });
}

#[test]
fn a_queue_of_another_device_is_refused() {
    on([gpu()], |device| {
        let foreign = basic_gpu().unwrap().raw().unwrap().queue();
        assert_refused(Device::from_wgpu(adapter().unwrap(), device.raw().unwrap(), &foreign), &["queue"]);
        Ok(())
    });
}
