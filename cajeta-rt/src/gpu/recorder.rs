//! The one command encoder of a device: all work goes through it in order, and is submitted in batches.

use std::collections::VecDeque;
use std::mem;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::MutexGuard;

use super::Gpu;
use super::timestamps::Timestamps;
use super::wait::{Signal, Wait};
use crate::Result;
use crate::resource::Id;

/// A submission costs as much as ten launches, so this many share one.
pub(super) const BATCH_COMMANDS: u32 = 128;
/// An idle GPU is started as soon as this many threads wait for it.
const BATCH_THREADS: u64 = 1 << 20;
const BATCH_STAGED_BYTES: u64 = 1 << 20;

/// The host runs no further ahead of the GPU than this, which bounds memory however long a `sync` is put off.
const MOST_BATCHES_IN_FLIGHT: usize = 8;
const MOST_STAGED_BYTES_IN_FLIGHT: u64 = 48 << 20;

#[derive(Default)]
pub(super) struct Recorder {
    pub batch: Batch,
    pub timestamps: Timestamps,
    in_flight: VecDeque<Submitted>,
}

/// What has been recorded since the last submission.
#[derive(Default)]
pub(super) struct Batch {
    /// Before `encoder`, so that it is dropped first.
    pass: Option<Pass>,
    encoder: Option<wgpu::CommandEncoder>,
    pub commands: u32,
    pub threads: u64,
    pub staged_bytes: u64,
    /// The contents of the device's parameter buffer while this batch runs.
    pub parameters: Vec<u8>,
}

/// The open compute pass, and what is set in it.
pub(super) struct Pass {
    pub commands: wgpu::ComputePass<'static>,
    pub pipeline: Option<Id>,
    pub bind_group: Option<wgpu::BindGroup>,
}

struct Submitted {
    done: Signal,
    staged_bytes: u64,
}

impl Batch {
    pub fn end_pass(&mut self) {
        self.pass = None;
    }

    /// Ends the open pass.
    pub fn encoder(&mut self, device: &wgpu::Device) -> &mut wgpu::CommandEncoder {
        self.end_pass();
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("cajeta") };
        self.encoder.get_or_insert_with(|| device.create_command_encoder(&descriptor))
    }

    pub fn begin_pass(
        &mut self,
        device: &wgpu::Device,
        descriptor: &wgpu::ComputePassDescriptor,
    ) -> &mut Pass {
        let commands = self.encoder(device).begin_compute_pass(descriptor).forget_lifetime();
        self.pass.insert(Pass { commands, pipeline: None, bind_group: None })
    }

    /// The open pass, or a new one.
    pub fn pass(&mut self, device: &wgpu::Device) -> &mut Pass {
        match self.pass {
            Some(ref mut pass) => pass,
            None => self.begin_pass(
                device,
                &wgpu::ComputePassDescriptor { label: Some("cajeta"), ..Default::default() },
            ),
        }
    }
}

impl Recorder {
    fn is_due(&self) -> bool {
        // The more the GPU already has, the less it needs the next batch soon.
        let threads = BATCH_THREADS << (4 * self.in_flight.len().min(MOST_BATCHES_IN_FLIGHT));
        let batch = &self.batch;
        batch.commands >= BATCH_COMMANDS
            || batch.threads >= threads
            || batch.staged_bytes >= BATCH_STAGED_BYTES
    }

    fn retire(&mut self) {
        while self.in_flight.pop_front_if(|batch| batch.done.has_ended()).is_some() {}
    }

    /// The batch to wait for, if the host is too far ahead.
    fn brake(&mut self) -> Option<Signal> {
        self.retire();
        let staged_bytes: u64 = self.in_flight.iter().map(|batch| batch.staged_bytes).sum();
        let too_far =
            self.in_flight.len() > MOST_BATCHES_IN_FLIGHT || staged_bytes > MOST_STAGED_BYTES_IN_FLIGHT;
        self.in_flight.front().filter(|_| too_far).map(|batch| batch.done.clone())
    }
}

impl Gpu {
    /// Records commands after all work issued so far. They must be valid: an error in them loses the batch.
    pub fn record(&self, commands: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        let mut recorder = self.recorder()?;
        commands(recorder.batch.encoder(&self.device));
        self.recorded(recorder)
    }

    pub(super) fn recorder(&self) -> Result<MutexGuard<'_, Recorder>> {
        self.check_alive()?;
        Ok(self.recorder.lock())
    }

    /// Counts one command, submits the batch if it is due, and holds the caller back if it is far ahead.
    pub(super) fn recorded(&self, mut recorder: MutexGuard<'_, Recorder>) -> Result<()> {
        recorder.batch.commands += 1;
        if recorder.is_due() {
            self.submit(&mut recorder)?;
        }
        let brake = recorder.brake();
        drop(recorder);
        brake.map_or(Ok(()), |signal| pollster::block_on(self.wait(&signal, Wait::Block)))
    }

    pub(super) fn submit(&self, recorder: &mut Recorder) -> Result<()> {
        if recorder.batch.encoder.is_none() {
            return Ok(());
        }
        let done = Signal::default();
        let trigger = done.trigger();
        let mut batch = mem::take(&mut recorder.batch);
        let submitted = self.scoped(0, || {
            let resolved = recorder.timestamps.resolve(self, batch.encoder(&self.device));
            if let (Some(buffer), false) = (self.parameters.get(), batch.parameters.is_empty()) {
                // This lands after the batches before and ahead of this one.
                self.queue.write_buffer(buffer, 0, &batch.parameters);
            }
            self.queue.submit(batch.encoder.take().map(wgpu::CommandEncoder::finish));
            self.queue.on_submitted_work_done(|| trigger.fire(true));
            resolved
        });
        let resolved = submitted.map_err(|error| self.fail(error))?;
        recorder.in_flight.push_back(Submitted { done, staged_bytes: batch.staged_bytes });
        resolved.and_then(|()| recorder.timestamps.collect(self))
    }

    pub fn flush(&self) -> Result<()> {
        self.submit(&mut *self.recorder()?)
    }

    /// Waits for all work issued so far.
    pub async fn finish(&self, wait: Wait) -> Result<()> {
        let last = {
            let mut recorder = self.recorder()?;
            if self.dropped_bytes.swap(0, Relaxed) > 0 {
                // wgpu holds a new buffer until the next submission, even if nothing has used it.
                recorder.batch.encoder(&self.device);
            }
            self.submit(&mut recorder)?;
            recorder.in_flight.back().map(|batch| batch.done.clone())
        };
        if let Some(last) = last {
            self.wait(&last, wait).await?;
        }
        self.recorder()?.retire();
        Ok(())
    }
}
