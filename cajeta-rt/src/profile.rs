//! Time spent in each kernel.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

/// Each kernel's time on the device, from [`Device::finish_profile`](crate::Device::finish_profile).
/// It prints as a table.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// One entry for each kernel name, the longest total first.
    pub kernels: Vec<KernelTime>,
}

/// One row of a [`Profile`].
#[derive(Clone, Copy, Debug)]
pub struct KernelTime {
    /// The kernel's name.
    pub name: &'static str,
    /// How often it was launched.
    pub launches: u64,
    /// The time of all those launches together.
    pub total: Duration,
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.kernels.iter().map(|kernel| kernel.name.chars().count()).fold(6, usize::max);
        write!(f, "{:width$}  {:>9}  {:>11}  {:>11}", "kernel", "launches", "total ms", "mean µs")?;
        for KernelTime { name, launches, total } in &self.kernels {
            let total = total.as_secs_f64() * 1e3;
            let mean = total * 1e3 / *launches as f64;
            write!(f, "\n{name:width$}  {launches:>9}  {total:>11.3}  {mean:>11.1}")?;
        }
        Ok(())
    }
}

/// Adds up the times of one device's launches.
#[derive(Default)]
pub(crate) struct Profiler {
    running: AtomicBool,
    times: Mutex<BTreeMap<&'static str, KernelTime>>,
}

impl Profiler {
    pub fn start(&self) {
        self.running.store(true, Relaxed);
    }

    pub fn stop(&self) {
        self.running.store(false, Relaxed);
    }

    pub fn is_running(&self) -> bool {
        self.running.load(Relaxed)
    }

    pub fn add(&self, name: &'static str, launches: u64, time: Duration) {
        let mut times = self.times.lock();
        let kernel = times.entry(name).or_insert(KernelTime { name, launches: 0, total: Duration::ZERO });
        kernel.launches += launches;
        kernel.total += time;
    }

    pub fn take(&self) -> Profile {
        let mut kernels: Vec<_> = std::mem::take(&mut *self.times.lock()).into_values().collect();
        kernels.sort_by_key(|kernel| std::cmp::Reverse(kernel.total));
        Profile { kernels }
    }
}
