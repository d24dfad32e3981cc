//! Pooled host-visible buffers, which every transfer goes through.

use std::collections::VecDeque;

use parking_lot::Mutex;
use wgpu::{BufferUsages, MapMode, WriteOnly};

use super::wait::{Signal, Wait};
use super::{Gpu, buffer_descriptor};
use crate::Result;

const SMALLEST_BYTES: u64 = 4096;
/// What each of the two pools keeps between transfers.
const MOST_POOLED_BYTES: u64 = 96 << 20;
const MOST_POOLED_BUFFERS: usize = 512;

/// Staging buffers of one direction, oldest first. One with a signal can be used once that has succeeded.
#[derive(Default)]
pub(super) struct Pool(Mutex<Pooled>);

#[derive(Default)]
struct Pooled {
    buffers: VecDeque<(wgpu::Buffer, Option<Signal>)>,
    bytes: u64,
}

impl Pool {
    fn take(&self, gpu: &Gpu, bytes: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let size = bytes.next_power_of_two().max(SMALLEST_BYTES);
        let mut pool = self.0.lock();
        let ready = pool.buffers.iter().position(|(buffer, mapped)| {
            mapped.as_ref().is_none_or(Signal::has_succeeded) && buffer.size() == size
        });
        if let Some((buffer, _)) = ready.and_then(|index| pool.buffers.remove(index)) {
            pool.bytes -= size;
            return Ok(buffer);
        }
        drop(pool);
        gpu.scoped(size, || gpu.device.create_buffer(&buffer_descriptor("cajeta staging", size, usage)))
    }

    fn give(&self, buffer: wgpu::Buffer, mapped: Option<Signal>) {
        let mut pool = self.0.lock();
        pool.bytes += buffer.size();
        pool.buffers.push_back((buffer, mapped));
        while (pool.bytes > MOST_POOLED_BYTES || pool.buffers.len() > MOST_POOLED_BUFFERS)
            && let Some((oldest, _)) = pool.buffers.pop_front()
        {
            pool.bytes -= oldest.size();
        }
    }
}

fn map_on_submit(encoder: &wgpu::CommandEncoder, buffer: &wgpu::Buffer, mode: MapMode, bytes: u64) -> Signal {
    let mapped = Signal::default();
    let trigger = mapped.trigger();
    encoder.map_buffer_on_submit(buffer, mode, ..bytes, |result| trigger.fire(result.is_ok()));
    mapped
}

impl Gpu {
    /// Lets `fill` write `bytes` (a multiple of 4) to a staging buffer, and `copy` record where they go.
    pub(super) fn stage(
        &self,
        bytes: u64,
        fill: impl FnOnce(WriteOnly<'_, [u8]>),
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<()> {
        self.check_alive()?;
        let buffer = self.upload_pool.take(self, bytes, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC)?;
        fill(buffer.get_mapped_range_mut(..bytes).map_err(|error| self.fail(error))?.slice(..));
        self.scoped(0, || buffer.unmap())?;

        let mut recorder = self.recorder()?;
        let encoder = recorder.batch.encoder(&self.device);
        copy(encoder, &buffer);
        let mapped = map_on_submit(encoder, &buffer, MapMode::Write, buffer.size());
        recorder.batch.staged_bytes += buffer.size();
        self.upload_pool.give(buffer, Some(mapped));
        self.recorded(recorder)
    }

    /// Lets `copy` record a copy of `bytes` (a multiple of 4) to a staging buffer, after all work so far.
    pub(super) fn read_back(
        &self,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Readback> {
        Readback::record(self, self.recorder()?.batch.encoder(&self.device), bytes, copy)
    }
}

/// Bytes on their way from the device.
pub(crate) struct Readback {
    buffer: wgpu::Buffer,
    bytes: u64,
    pub(super) mapped: Signal,
}

impl Readback {
    pub(super) fn record(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Self> {
        let buffer = gpu.download_pool.take(gpu, bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        copy(encoder, &buffer);
        let mapped = map_on_submit(encoder, &buffer, MapMode::Read, bytes);
        Ok(Self { buffer, bytes, mapped })
    }

    /// Submits what has been recorded, waits for the bytes, and shows them to `drain`.
    pub async fn read<T>(self, gpu: &Gpu, wait: Wait, drain: impl FnOnce(&[u8]) -> T) -> Result<T> {
        gpu.flush()?;
        gpu.wait(&self.mapped, wait).await?;
        self.read_mapped(gpu, drain)
    }

    pub(super) fn read_mapped<T>(self, gpu: &Gpu, drain: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let result = drain(&self.buffer.get_mapped_range(..self.bytes).map_err(|error| gpu.fail(error))?);
        gpu.scoped(0, || self.buffer.unmap())?;
        gpu.download_pool.give(self.buffer, None);
        Ok(result)
    }
}
