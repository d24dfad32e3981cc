//! Timestamp queries around each launch, while a profile runs.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use super::recorder::{BATCH_COMMANDS, Batch, Pass};
use super::{Gpu, Readback, Wait, buffer_descriptor};
use crate::Result;

#[derive(Default)]
pub(super) struct Timestamps {
    /// Two queries for each launch of a batch, and the buffer that they are resolved to.
    queries: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    /// The kernels timed in the open batch.
    timed: Vec<Timed>,
    in_flight: VecDeque<(Readback, Vec<Timed>)>,
}

/// One timed dispatch.
pub(super) struct Timed {
    pub kernel: &'static str,
    /// 1, or 0 for a later part of a long grid.
    pub launches: u64,
}

const LAUNCH_BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

impl Timestamps {
    /// Begins a pass for one dispatch alone.
    pub fn begin_pass<'a>(&mut self, gpu: &Gpu, batch: &'a mut Batch, timed: Timed) -> Result<&'a mut Pass> {
        let (query_set, _) = match &mut self.queries {
            Some(queries) => queries,
            none => none.insert(create_queries(gpu)?),
        };
        let first = 2 * self.timed.len() as u32;
        let label = Some(timed.kernel);
        self.timed.push(timed);
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        Ok(batch.begin_pass(&gpu.device, &wgpu::ComputePassDescriptor { label, timestamp_writes }))
    }

    /// Ends a batch by sending its timestamps to the host.
    pub fn resolve(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let (Some((query_set, resolved)), false) = (&self.queries, self.timed.is_empty()) else {
            return Ok(());
        };
        let kernels = mem::take(&mut self.timed);
        let bytes = LAUNCH_BYTES * kernels.len() as u64;
        let readback = Readback::record(gpu, encoder, bytes, |encoder, staging| {
            encoder.resolve_query_set(query_set, 0..2 * kernels.len() as u32, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, staging, 0, bytes);
        })?;
        self.in_flight.push_back((readback, kernels));
        Ok(())
    }

    /// Hands the times that have arrived to the profiler.
    pub fn collect(&mut self, gpu: &Gpu) -> Result<()> {
        while let Some((readback, kernels)) =
            self.in_flight.pop_front_if(|(readback, _)| readback.mapped.has_ended())
        {
            let tick = f64::from(gpu.queue.get_timestamp_period());
            let stamps: Vec<[u64; 2]> = readback.read_mapped(gpu, bytemuck::pod_collect_to_vec)?;
            for (Timed { kernel, launches }, [start, end]) in kernels.into_iter().zip(stamps) {
                gpu.profiler.add(
                    kernel,
                    launches,
                    Duration::from_nanos((end.saturating_sub(start) as f64 * tick) as u64),
                );
            }
        }
        Ok(())
    }
}

fn create_queries(gpu: &Gpu) -> Result<(wgpu::QuerySet, wgpu::Buffer)> {
    let label = "cajeta timestamps";
    let bytes = LAUNCH_BYTES * u64::from(BATCH_COMMANDS);
    let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
    let queries = wgpu::QuerySetDescriptor {
        label: Some(label),
        ty: wgpu::QueryType::Timestamp,
        count: 2 * BATCH_COMMANDS,
    };
    gpu.scoped(bytes, || {
        (
            gpu.device.create_query_set(&queries),
            gpu.device.create_buffer(&buffer_descriptor(label, bytes, usage)),
        )
    })
}

impl Gpu {
    /// Waits until the profiler has the time of every launch so far.
    pub fn collect_timestamps(&self) -> Result<()> {
        let mut recorder = self.recorder()?;
        self.submit(&mut recorder)?;
        for (readback, _) in &recorder.timestamps.in_flight {
            pollster::block_on(self.wait(&readback.mapped, Wait::Block))?;
        }
        recorder.timestamps.collect(self)
    }
}
