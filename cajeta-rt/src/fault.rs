//! Keeps each stream's first fault until one call has reported it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use parking_lot::Mutex;

use crate::gpu::{FaultRecord, Gpu, Readback, Wait};
use crate::{Device, Error, Result};

/// The faults of one stream. Its launches that can fault are numbered from 1.
#[derive(Default)]
pub(crate) struct FaultSlot {
    launched: AtomicU64,
    /// Launches up to this one did not fault, or their fault has been reported.
    cleared: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Made by the first launch that can fault on a GPU.
    record: Option<Arc<FaultRecord>>,
    /// How many faults have been taken out of `record`, so that two readers of one fault keep only one copy.
    taken: u64,
    unreported: Option<Error>,
}

impl FaultSlot {
    /// Counts a launch once it has been recorded, and gives its number.
    pub fn count_launch(&self) -> u64 {
        self.launched.fetch_add(1, SeqCst) + 1
    }

    /// The number of the latest launch that could fault.
    pub fn latest_launch(&self) -> u64 {
        self.launched.load(SeqCst)
    }

    pub fn is_cleared(&self, launch: u64) -> bool {
        launch <= self.cleared.load(SeqCst)
    }

    fn is_clean(&self) -> bool {
        self.is_cleared(self.latest_launch())
    }

    /// The buffer that this stream's shaders write their first fault to.
    pub fn record(&self, gpu: &Gpu) -> Result<Arc<FaultRecord>> {
        let mut state = self.state.lock();
        match &state.record {
            Some(record) => Ok(record.clone()),
            None => Ok(state.record.insert(Arc::new(FaultRecord::new(gpu)?)).clone()),
        }
    }

    /// Keeps a fault from the CPU device, unless an earlier one is waiting.
    pub fn raise(&self, fault: Error) {
        self.state.lock().unreported.get_or_insert(fault);
    }

    fn report(&self, through: u64) -> Result<()> {
        let fault = self.state.lock().unreported.take();
        self.cleared.fetch_max(through, SeqCst);
        fault.map_or(Ok(()), Err)
    }
}

/// A look at some slots and at the device's orphans. Dropping it half-way loses no fault.
pub(crate) struct Check<'a> {
    device: &'a Device,
    looks: Vec<Look>,
}

struct Look {
    slot: Arc<FaultSlot>,
    /// The latest launch that the look covers.
    through: u64,
    taken: u64,
    readback: Option<Readback>,
}

impl<'a> Check<'a> {
    /// Records the copies of the fault records, so that they share a submission with what follows.
    pub fn begin(device: &'a Device, mut slots: Vec<Arc<FaultSlot>>) -> Result<Self> {
        slots.extend(device.orphans().unreported());
        slots.retain(|slot| !slot.is_clean());
        let looks = slots.into_iter().map(|slot| {
            let through = slot.latest_launch();
            let state = slot.state.lock();
            let readback = device.as_gpu().zip(state.record.as_ref()).map(|(gpu, record)| record.read(gpu));
            let taken = state.taken;
            drop(state);
            Ok(Look { slot, through, taken, readback: readback.transpose()? })
        });
        Ok(Self { device, looks: looks.collect::<Result<_>>()? })
    }

    /// Gives the first fault. Those of other slots stay for later calls.
    pub async fn finish(mut self, wait: Wait) -> Result<()> {
        self.gather(wait).await?;
        self.looks.iter().try_for_each(|look| look.slot.report(look.through))
    }

    /// Moves faults from the GPU's records into their slots.
    async fn gather(&mut self, wait: Wait) -> Result<()> {
        let Some(gpu) = self.device.as_gpu() else { return Ok(()) };
        for look in &mut self.looks {
            let Some(readback) = look.readback.take() else { continue };
            let Some(fault) = readback.read(gpu, wait, |bytes| gpu.decode_fault(bytes)).await? else {
                continue;
            };
            let mut state = look.slot.state.lock();
            if let (true, Some(record)) = (state.taken == look.taken, &state.record) {
                record.clear(gpu)?;
                state.taken += 1;
                state.unreported.get_or_insert(fault);
            }
        }
        Ok(())
    }
}

/// The slots of streams that were dropped without a `sync`.
#[derive(Default)]
pub(crate) struct Orphans(Mutex<Vec<Arc<FaultSlot>>>);

impl Orphans {
    /// A program that never syncs must not pile up slots: at this many, they are looked at.
    const MOST: usize = 64;

    fn unreported(&self) -> Vec<Arc<FaultSlot>> {
        let mut slots = self.0.lock();
        slots.retain(|slot| !slot.is_clean());
        slots.clone()
    }

    pub fn adopt(&self, device: &Device, slot: &Arc<FaultSlot>) {
        if slot.is_clean() {
            return;
        }
        let mut slots = self.0.lock();
        slots.push(slot.clone());
        if slots.len() >= Self::MOST {
            drop(slots);
            if self.sift(device).is_err() {
                // The device is lost, and every later call says so.
                self.0.lock().clear();
            }
        }
    }

    /// Lets go of the slots that hold no fault, and logs the faults for which there is no room.
    fn sift(&self, device: &Device) -> Result<()> {
        let mut check = Check::begin(device, Vec::new())?;
        pollster::block_on(check.gather(Wait::Block))?;
        let (faulted, clean): (Vec<_>, Vec<_>) =
            check.looks.iter().partition(|look| look.slot.state.lock().unreported.is_some());
        for look in faulted.into_iter().skip(Self::MOST / 2).chain(clean) {
            if let Err(fault) = look.slot.report(look.through) {
                log::error!("{fault}");
            }
        }
        self.0.lock().retain(|slot| !slot.is_clean());
        Ok(())
    }
}
