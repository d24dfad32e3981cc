//! The buffer that a shader reports a fault in, laid out as [`BindingKind::Fault`](crate::BindingKind) says.

use glam::UVec3;
use wgpu::BufferUsages;

use super::{Gpu, Readback};
use crate::resource::{Id, next_id};
use crate::{Error, Result, SourceLocation};

type Record = [u32; 32];
const BYTES: u64 = size_of::<Record>() as u64;

pub(crate) struct FaultRecord {
    pub id: Id,
    pub(super) buffer: wgpu::Buffer,
}

impl FaultRecord {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(Self { id: next_id(), buffer: gpu.create_buffer("cajeta faults", BYTES, usage)? })
    }

    pub fn read(&self, gpu: &Gpu) -> Result<Readback> {
        gpu.read_back(BYTES, |encoder, staging| {
            encoder.copy_buffer_to_buffer(&self.buffer, 0, staging, 0, BYTES)
        })
    }

    pub fn clear(&self, gpu: &Gpu) -> Result<()> {
        gpu.recorder()?.batch.encoder(&gpu.device).clear_buffer(&self.buffer, 0, None);
        Ok(())
    }
}

impl Gpu {
    pub fn decode_fault(&self, bytes: &[u8]) -> Option<Error> {
        let [faulted, shader, site, x, y, z, values @ ..]: Record = bytemuck::pod_read_unaligned(bytes);
        if faulted == 0 {
            return None;
        }
        let found = self.pipelines.lock().fault_site(shader, site);
        let Some((kernel, site)) = found else { return Some(self.fail("a fault record was corrupt")) };
        Some(Error::Fault {
            kernel,
            location: SourceLocation { file: site.file.into(), line: site.line, column: site.column },
            message: (site.message)(&values),
            thread: UVec3::new(x, y, z),
        })
    }
}
