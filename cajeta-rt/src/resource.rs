//! What every buffer, texture and sampler has in common.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::fault::{self, FaultSlot};
use crate::gpu::Wait;
use crate::{Device, Result};

/// Tells resources apart. No two ever share one, so a cache cannot mistake a new resource for a dropped one.
pub(crate) type Id = u64;

pub(crate) fn next_id() -> Id {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

/// A resource's identity, its device, and the streams whose faults may have spoiled its contents.
pub(crate) struct Resource {
    id: Id,
    device: Device,
    bytes: u64,
    writers: Mutex<Vec<Writer>>,
}

/// A stream's latest launch that wrote the resource.
#[derive(Clone)]
struct Writer {
    slot: Weak<FaultSlot>,
    launch: u64,
}

impl Writer {
    fn unchecked_slot(&self) -> Option<Arc<FaultSlot>> {
        self.slot.upgrade().filter(|slot| !slot.is_cleared(self.launch))
    }
}

impl Resource {
    /// `bytes` is the device memory that dropping the resource frees.
    pub fn new(device: &Device, bytes: u64) -> Self {
        Self { id: next_id(), device: device.clone(), bytes, writers: Mutex::default() }
    }

    pub fn id(&self) -> Id {
        self.id
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn mark_written(&self, slot: &Arc<FaultSlot>, launch: u64) {
        let mut writers = self.writers.lock();
        match writers.iter_mut().find(|writer| writer.slot.as_ptr() == Arc::as_ptr(slot)) {
            Some(writer) => writer.launch = writer.launch.max(launch),
            None => {
                writers.retain(|writer| writer.unchecked_slot().is_some());
                writers.push(Writer { slot: Arc::downgrade(slot), launch });
            }
        }
    }

    /// Makes a download of this copy report what a download of its `source` would.
    pub fn inherit_faults(&self, source: &Resource) {
        let writers = source.writers.lock().clone();
        for writer in writers {
            if let Some(slot) = writer.unchecked_slot() {
                self.mark_written(&slot, writer.launch);
            }
        }
    }

    /// Starts to look for a fault that a download must report in place of the contents. The future gives it.
    pub fn check_faults(&self, wait: Wait) -> Result<impl Future<Output = Result<()>>> {
        let suspects = self.writers.lock().iter().filter_map(Writer::unchecked_slot).collect();
        Ok(fault::Check::begin(&self.device, suspects)?.finish(wait))
    }
}

impl Drop for Resource {
    fn drop(&mut self) {
        if let Some(gpu) = self.device.as_gpu() {
            gpu.forget(self.id, self.bytes);
        }
    }
}
