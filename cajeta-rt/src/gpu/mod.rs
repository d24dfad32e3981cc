//! A wgpu device as cajeta drives it. No error of wgpu's gets past this module as a panic.

mod bind_groups;
mod dispatch;
mod fault_record;
mod pipelines;
mod recorder;
mod splice;
mod staging;
mod timestamps;
mod transfer;
mod wait;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use pollster::block_on;

use crate::profile::Profiler;
use crate::resource::Id;
use crate::{Error, Result};
pub(crate) use fault_record::FaultRecord;
pub(crate) use splice::BufferRange;
pub(crate) use staging::Readback;
pub(crate) use wait::Wait;

/// Dropped resources live until their launches end. Past this many bytes of them, an allocation waits for that.
const MOST_DROPPED_BYTES: u64 = 256 << 20;

pub(crate) struct Gpu {
    pub name: String,
    pub device: wgpu::Device,
    pub features: wgpu::Features,
    pub limits: wgpu::Limits,
    pub adapter: wgpu::Adapter,
    queue: wgpu::Queue,
    poller: wait::Poller,
    recorder: Mutex<recorder::Recorder>,
    pipelines: Mutex<pipelines::Pipelines>,
    bind_groups: Mutex<bind_groups::BindGroups>,
    upload_pool: staging::Pool,
    download_pool: staging::Pool,
    /// The parameter blocks of one batch, for shaders that take no immediates.
    parameters: OnceLock<wgpu::Buffer>,
    splice: OnceLock<wgpu::ComputePipeline>,
    profiler: Arc<Profiler>,
    dropped_bytes: AtomicU64,
    pub is_hardware: bool,
    /// Why a batch was lost. The contents of every resource are in doubt from then on.
    failure: OnceLock<String>,
}

impl Gpu {
    pub fn new(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        profiler: Arc<Profiler>,
    ) -> Result<Self> {
        let info = device.adapter_info();
        let name = format!("{} ({:?})", info.name, info.backend);
        let limits = device.limits();
        if device.queue() != *queue || adapter.get_info() != info {
            return Err(Error::Invalid(format!("the adapter and queue given are not those of `{name}`")));
        }
        if info.backend == wgpu::Backend::Gl {
            let reason = format!(
                "`{name}` runs on OpenGL, where casts do not give Rust's results: use another back end"
            );
            return Err(Error::NoAdapter { reason });
        }
        let is_hardware = info.device_type != wgpu::DeviceType::Cpu;
        let (Some(poller), 1..) =
            (wait::Poller::new(device, is_hardware), limits.max_compute_workgroups_per_dimension)
        else {
            return Err(Error::NoAdapter { reason: format!("`{name}` runs no native compute shaders") });
        };
        let gpu = Self {
            name,
            device: device.clone(),
            features: device.features(),
            limits,
            adapter: adapter.clone(),
            queue: queue.clone(),
            poller,
            recorder: Mutex::default(),
            pipelines: Mutex::default(),
            bind_groups: Mutex::default(),
            upload_pool: staging::Pool::default(),
            download_pool: staging::Pool::default(),
            parameters: OnceLock::new(),
            splice: OnceLock::new(),
            profiler,
            dropped_bytes: AtomicU64::new(0),
            is_hardware,
            failure: OnceLock::new(),
        };
        gpu.check_alive()?;
        Ok(gpu)
    }

    /// What this device can do with a format.
    pub fn format_features(&self, format: wgpu::TextureFormat) -> wgpu::TextureFormatFeatures {
        let downlevel = self.adapter.get_downlevel_capabilities().flags;
        if self.features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
            || !downlevel.contains(wgpu::DownlevelFlags::WEBGPU_TEXTURE_FORMAT_SUPPORT)
        {
            let mut features = self.adapter.get_texture_format_features(format);
            // Whatever the adapter can do, wgpu filters 32-bit floats only on a device that has asked to.
            if format.sample_type(None, Some(self.features))
                != Some(wgpu::TextureSampleType::Float { filterable: true })
            {
                features.flags.remove(wgpu::TextureFormatFeatureFlags::FILTERABLE);
            }
            features
        } else {
            format.guaranteed_format_features(self.features)
        }
    }

    pub fn require(&self, features: wgpu::Features, what: impl fmt::Display) -> Result<()> {
        if self.features.contains(features) {
            return Ok(());
        }
        Err(Error::MissingFeature { what: what.to_string(), features: features - self.features })
    }

    pub fn check_alive(&self) -> Result<()> {
        match self.failure.get() {
            _ if !self.poller.is_valid() => Err(self.lost("it was destroyed, or its driver failed")),
            Some(reason) => Err(self.lost(reason)),
            None => Ok(()),
        }
    }

    fn lost(&self, reason: &str) -> Error {
        Error::DeviceLost { device: self.name.clone(), reason: reason.into() }
    }

    /// Gives up on the device, because work that was accepted did not run.
    fn fail(&self, reason: impl fmt::Display) -> Error {
        self.lost(self.failure.get_or_init(|| reason.to_string()))
    }

    /// Runs wgpu calls that allocate `bytes`, and returns their errors where wgpu would panic.
    fn scoped<T>(&self, bytes: u64, calls: impl FnOnce() -> T) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let result = calls();
        let errors = scopes.into_iter().rev().map(|scope| block_on(scope.pop()));
        let error = errors.fold(None, Option::or);
        self.check_alive()?;
        match error {
            None => Ok(result),
            Some(wgpu::Error::OutOfMemory { .. }) => {
                Err(Error::OutOfMemory { device: self.name.clone(), bytes })
            }
            Some(error) => Err(Error::Backend(error.to_string())),
        }
    }

    /// Creates wgpu objects that take `bytes` of device memory.
    pub fn create<T>(&self, bytes: u64, create: impl Fn(&wgpu::Device) -> T) -> Result<T> {
        if self.dropped_bytes.load(Relaxed) < MOST_DROPPED_BYTES {
            match self.scoped(bytes, || create(&self.device)) {
                Err(Error::OutOfMemory { .. }) => {}
                result => return result,
            }
        }
        // Launches in flight may be all that keeps dropped resources alive.
        block_on(self.finish(Wait::Block))?;
        self.scoped(bytes, || create(&self.device))
    }

    pub fn create_buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        self.create(size, |device| device.create_buffer(&buffer_descriptor(label, size, usage)))
    }

    /// Lets go of a dropped resource.
    pub fn forget(&self, id: Id, bytes: u64) {
        self.bind_groups.lock().forget(id);
        self.dropped_bytes.fetch_add(bytes, Relaxed);
    }
}

/// A buffer that can be written through a mapping starts mapped.
fn buffer_descriptor(label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::BufferDescriptor<'_> {
    let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
    wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation }
}

/// The cell's value, made on first use by a call that may fail.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // The application may still hold resources that the last batch writes. No one is left to hear of an error.
        let _ = self.flush();
    }
}
