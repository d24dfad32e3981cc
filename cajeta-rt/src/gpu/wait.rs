//! Waiting for the GPU, from a blocking call or from a future.

use std::future::poll_fn;
use std::sync::{Arc, OnceLock};
use std::task::{Poll, Waker};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Gpu;
use crate::{Error, Result};

/// How long a blocking wait polls before it sleeps. Waking from the driver's wait takes tens of microseconds.
const SPIN: Duration = Duration::from_millis(1);
/// The driver's wait is for all submitted work, so it is cut short to look for the one signal.
const NAP: Duration = Duration::from_millis(2);

/// What a future does while the GPU works.
#[derive(Clone, Copy)]
pub(crate) enum Wait {
    /// Holds the thread, and so never returns `Pending`.
    Block,
    /// Returns `Pending`, and is woken by a thread that waits in its place.
    Yield,
}

/// Whether something that wgpu reports by callback has ended, and how.
#[derive(Clone, Default)]
pub(super) struct Signal(Arc<OnceLock<bool>>);

/// The callback's end of a [`Signal`]. Dropping it unused signals failure, so that no wait can hang.
pub(super) struct Trigger(Signal);

impl Signal {
    pub fn trigger(&self) -> Trigger {
        Trigger(self.clone())
    }

    pub fn has_ended(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn has_succeeded(&self) -> bool {
        self.0.get() == Some(&true)
    }
}

impl Trigger {
    pub fn fire(self, success: bool) {
        self.0.0.get_or_init(|| success);
    }
}

impl Drop for Trigger {
    fn drop(&mut self) {
        self.0.0.get_or_init(|| false);
    }
}

/// Polls through wgpu-core, because `wgpu::Device` panics when it polls a lost device, and tells of a loss
/// only through a callback that belongs to the application.
#[derive(Clone)]
pub(super) struct Poller {
    core: Arc<wgpu::wgc::device::Device>,
    spin: Duration,
}

impl Poller {
    pub fn new(device: &wgpu::Device, is_hardware: bool) -> Option<Self> {
        // A software adapter needs the core that spinning would take.
        Some(Self { core: device.as_core()?, spin: if is_hardware { SPIN } else { Duration::ZERO } })
    }

    pub fn is_valid(&self) -> bool {
        self.core.is_valid()
    }

    /// Returns when the signal has ended, or the device has failed.
    fn block(&self, signal: &Signal) {
        let start = Instant::now();
        while !signal.has_ended() && self.is_valid() {
            let how = match start.elapsed() < self.spin {
                true => wgpu::wgt::PollType::Poll,
                false => wgpu::wgt::PollType::Wait { submission_index: None, timeout: Some(NAP) },
            };
            match self.core.poll(how) {
                Err(error) if error.to_poll_error().is_none() => return,
                // Another thread's poll has taken the callback and is about to run it.
                Ok(status) if status.is_queue_empty() && !signal.has_ended() => thread::yield_now(),
                _ => {}
            }
        }
    }

    async fn block_elsewhere(&self, signal: &Signal) -> Result<()> {
        // `None` once the thread has returned.
        let waiter = Arc::new(Mutex::new(Some(Waker::noop().clone())));
        let (poller, signal, woken) = (self.clone(), signal.clone(), waiter.clone());
        let wait = move || {
            poller.block(&signal);
            let waker = woken.lock().take();
            waker.into_iter().for_each(Waker::wake);
        };
        let thread = thread::Builder::new().name("cajeta wait".into()).spawn(wait);
        thread.map_err(|error| Error::Backend(format!("no thread could be started to wait: {error}")))?;
        poll_fn(|context| match &mut *waiter.lock() {
            Some(waker) => {
                waker.clone_from(context.waker());
                Poll::Pending
            }
            None => Poll::Ready(Ok(())),
        })
        .await
    }
}

impl Gpu {
    /// Waits for a signal whose work has been submitted.
    pub(super) async fn wait(&self, signal: &Signal, wait: Wait) -> Result<()> {
        match wait {
            _ if signal.has_ended() => {}
            Wait::Block => self.poller.block(signal),
            Wait::Yield => self.poller.block_elsewhere(signal).await?,
        }
        self.check_alive()?;
        if signal.has_succeeded() { Ok(()) } else { Err(self.fail("submitted work did not complete")) }
    }
}
