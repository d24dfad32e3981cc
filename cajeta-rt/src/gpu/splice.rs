//! Uploads, copies and fills of byte ranges. wgpu moves whole words, so a shader does the rest.

use std::mem::MaybeUninit;

use wgpu::BufferUsages;

use super::{Gpu, once};
use crate::Result;

/// What one workgroup of the shader writes at a time.
const GROUP_BYTES: u64 = 4096;
/// A GPU's copy engine is several times slower than its shaders, which from here on repays their set-up.
const LONG_COPY_BYTES: u64 = 16 << 20;

/// Some bytes of a buffer.
#[derive(Clone, Copy)]
pub(crate) struct BufferRange<'a> {
    pub buffer: &'a wgpu::Buffer,
    pub offset: u64,
    pub len: u64,
    /// Only padding follows the range, so its last word may be written whole.
    pub is_last: bool,
}

impl BufferRange<'_> {
    fn is_whole_words(&self) -> bool {
        self.offset.is_multiple_of(4) && (self.is_last || self.len.is_multiple_of(4))
    }

    fn padded_len(&self) -> u64 {
        self.len.next_multiple_of(4)
    }

    fn part(self, start: u64, end: u64) -> Self {
        Self {
            offset: self.offset + start,
            len: end - start,
            is_last: self.is_last && end == self.len,
            ..self
        }
    }
}

impl Gpu {
    pub fn upload_buffer(&self, to: BufferRange<'_>, bytes: &[MaybeUninit<u8>]) -> Result<()> {
        self.check_alive()?;
        let head = (to.offset.next_multiple_of(4) - to.offset).min(to.len);
        let tail = if to.is_last { to.len } else { to.len - (to.len - head) % 4 };
        self.upload_words(to.part(head, tail), &bytes[head as usize..tail as usize])?;
        self.fill_buffer(to.part(0, head), &bytes[..head as usize])?;
        self.fill_buffer(to.part(tail, to.len), &bytes[tail as usize..])
    }

    /// The ranges are of one length, and in different buffers.
    pub fn copy_buffer(&self, from: BufferRange<'_>, to: BufferRange<'_>) -> Result<()> {
        if to.len == 0 {
            self.check_alive()
        } else if from.offset.is_multiple_of(4) && to.is_whole_words() && to.len < LONG_COPY_BYTES {
            self.record(|encoder| {
                encoder.copy_buffer_to_buffer(
                    from.buffer,
                    from.offset,
                    to.buffer,
                    to.offset,
                    to.padded_len(),
                );
            })
        } else {
            self.splice(from, to)
        }
    }

    pub fn zero_buffer(&self, to: BufferRange<'_>) -> Result<()> {
        if to.len == 0 || !to.is_whole_words() {
            return self.fill_buffer(to, &[MaybeUninit::new(0); 4]);
        }
        self.record(|encoder| encoder.clear_buffer(to.buffer, to.offset, Some(to.padded_len())))
    }

    /// Repeats `pattern` over the range.
    pub fn fill_buffer(&self, to: BufferRange<'_>, pattern: &[MaybeUninit<u8>]) -> Result<()> {
        if to.len == 0 {
            return self.check_alive();
        }
        // The shader is quickest with a pattern of whole words.
        let pattern = &pattern.repeat(4);
        let buffer = self.scratch(pattern, BufferUsages::STORAGE)?;
        self.splice(BufferRange { buffer: &buffer, offset: 0, len: pattern.len() as u64, is_last: true }, to)
    }

    /// Has wgpu check that the application's buffer can be used, apart from the batch that an error would lose.
    pub fn try_out(&self, buffer: &wgpu::Buffer) -> Result<()> {
        let scratch = self.create_buffer("cajeta scratch", 4, BufferUsages::COPY_DST)?;
        self.scoped(0, || {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(buffer, 0, &scratch, 0, 4);
            self.queue.submit([encoder.finish()]);
        })
    }

    /// A new buffer that holds `bytes`, which are whole words.
    fn scratch(&self, bytes: &[MaybeUninit<u8>], usage: BufferUsages) -> Result<wgpu::Buffer> {
        let len = bytes.len() as u64;
        let buffer = self.create_buffer("cajeta scratch", len, usage | BufferUsages::COPY_DST)?;
        self.upload_words(BufferRange { buffer: &buffer, offset: 0, len, is_last: true }, bytes)?;
        Ok(buffer)
    }

    /// Repeats `from` over `to`, which is not empty. No buffer is as long as 4 GiB.
    fn splice(&self, from: BufferRange<'_>, to: BufferRange<'_>) -> Result<()> {
        let pipeline = once(&self.splice, || self.create(0, create_pipeline))?;
        let job = [from.offset, from.len, to.offset, to.len].map(|word| (word as u32).to_ne_bytes());
        let job =
            self.scratch(job.map(|word| word.map(MaybeUninit::new)).as_flattened(), BufferUsages::UNIFORM)?;
        let entries = [(0, &job), (1, from.buffer), (2, to.buffer)]
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let bind_group = self.create(0, |device| {
            let layout = &pipeline.get_bind_group_layout(0);
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        })?;
        let groups = (to.offset % 4 + to.len).div_ceil(GROUP_BYTES) as u32;
        self.record(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind_group, &[]);
            pass.dispatch_workgroups(groups.min(self.limits.max_compute_workgroups_per_dimension), 1, 1);
        })
    }
}

fn create_pipeline(device: &wgpu::Device) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("cajeta splice"),
        layout: None,
        module: &device.create_shader_module(wgpu::include_wgsl!("splice.wgsl")),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}
