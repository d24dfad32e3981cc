//! The handle that kernels are launched on.

use std::fmt;
use std::sync::Arc;

use crate::fault::{Check, FaultSlot};
use crate::gpu::{FaultRecord, Wait};
use crate::{Device, Result};

/// A sequence of launches, and the place where their faults are reported.
///
/// Streams of one device do not run side by side: work takes effect in the order in which it was issued.
/// Give each host thread its own stream, and it sees only its own faults.
///
/// A stream may be dropped without a `sync`. Its launches still run, and a fault of theirs is reported by
/// the device's next `sync` or download. Of more than 32 such faults, the later ones may go to the log.
#[doc(alias = "cudaStream_t")]
pub struct KernelStream {
    pub(crate) device: Device,
    pub(crate) faults: Arc<FaultSlot>,
    /// The slot's record, at hand without a lock.
    pub(crate) record: Option<Arc<FaultRecord>>,
}

impl KernelStream {
    /// Makes a stream on `device`.
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), faults: Arc::default(), record: None }
    }

    /// The device that this stream launches on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Waits until all work issued on the device so far has ended.
    ///
    /// # Errors
    /// [`Error::Fault`](crate::Error::Fault) for the first fault of this stream that no call has reported
    /// yet, and [`Error::DeviceLost`](crate::Error::DeviceLost).
    #[doc(alias = "cudaStreamSynchronize")]
    pub fn sync(&mut self) -> Result<()> {
        pollster::block_on(self.wait(Wait::Block))
    }

    /// The async form of [`sync`](Self::sync), for any executor. Dropping the future loses no fault.
    pub async fn sync_async(&mut self) -> Result<()> {
        self.wait(Wait::Yield).await
    }

    /// Does what [`Device::flush`] does.
    ///
    /// # Errors
    /// [`Error::DeviceLost`](crate::Error::DeviceLost).
    pub fn flush(&mut self) -> Result<()> {
        self.device.flush()
    }

    async fn wait(&self, wait: Wait) -> Result<()> {
        let check = Check::begin(&self.device, vec![self.faults.clone()])?;
        if let Some(gpu) = self.device.as_gpu() {
            gpu.finish(wait).await?;
        }
        check.finish(wait).await
    }
}

impl Drop for KernelStream {
    fn drop(&mut self) {
        self.device.orphans().adopt(&self.device, &self.faults);
        if let (Some(gpu), Some(record)) = (self.device.as_gpu(), &self.record) {
            gpu.forget(record.id, 0);
        }
        // A lost device reports itself on every later call.
        let _ = self.device.flush();
    }
}

impl fmt::Debug for KernelStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelStream").field("device", &self.device).finish_non_exhaustive()
    }
}
