//! Choosing and opening a device.

use std::fmt;
use std::sync::Arc;

use pollster::block_on;

use crate::fault::Orphans;
use crate::gpu::Gpu;
use crate::profile::{Profile, Profiler};
use crate::{Error, Result, cpu};

/// Where kernels run: a wgpu device, or the built-in CPU device.
///
/// Clones are cheap and share one device. Work on it takes effect in the order in which it was issued,
/// across streams and threads. Every resource keeps its device alive.
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    name: String,
    limits: wgpu::Limits,
    gpu: Option<Gpu>,
    orphans: Orphans,
    profiler: Arc<Profiler>,
}

impl Device {
    /// Opens the best hardware adapter, or the CPU device where there is none.
    ///
    /// `CAJETA_DEVICE=gpu` in the environment makes this [`Device::gpu`], and `CAJETA_DEVICE=cpu` makes it
    /// [`Device::cpu`].
    ///
    /// # Errors
    /// If `CAJETA_DEVICE` has another value, or the chosen adapter does not open.
    pub fn new() -> Result<Self> {
        block_on(Self::new_async())
    }

    /// The async form of [`Device::new`].
    pub async fn new_async() -> Result<Self> {
        let choice = std::env::var_os("CAJETA_DEVICE").unwrap_or_default();
        match choice.to_ascii_lowercase().to_str() {
            Some("gpu") => return Self::gpu_async().await,
            Some("cpu") => return Ok(Self::cpu()),
            Some("") => {}
            _ => return Err(Error::Invalid(format!("CAJETA_DEVICE is {choice:?}: use `gpu` or `cpu`"))),
        }
        let adapters = Self::adapters_async().await;
        match adapters.iter().find(|adapter| adapter.get_info().device_type != wgpu::DeviceType::Cpu) {
            Some(adapter) => Self::from_adapter_async(adapter).await,
            None => {
                log::warn!("no hardware GPU was found, so kernels run on the CPU device");
                Ok(Self::cpu())
            }
        }
    }

    /// Opens the best wgpu adapter, even if that is a software one.
    ///
    /// # Errors
    /// [`Error::NoAdapter`] if there is none, or it does not open.
    pub fn gpu() -> Result<Self> {
        block_on(Self::gpu_async())
    }

    /// The async form of [`Device::gpu`].
    pub async fn gpu_async() -> Result<Self> {
        let adapters = Self::adapters_async().await;
        let reason = "wgpu found no adapter with compute shaders; is a graphics driver installed?";
        let best = adapters.first().ok_or_else(|| Error::NoAdapter { reason: reason.into() })?;
        Self::from_adapter_async(best).await
    }

    /// The built-in CPU device, which runs a kernel's own body as rustc compiled it.
    ///
    /// Each call makes a separate device. It needs `panic = "unwind"` to report faults.
    pub fn cpu() -> Self {
        Self::assemble("CPU".into(), cpu::limits(), None, Arc::default())
    }

    /// Lists the adapters that can run kernels, best first. OpenGL's cannot. wgpu's `WGPU_BACKEND` narrows
    /// the list.
    pub fn adapters() -> Vec<wgpu::Adapter> {
        block_on(Self::adapters_async())
    }

    /// The async form of [`Device::adapters`].
    pub async fn adapters_async() -> Vec<wgpu::Adapter> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends.remove(wgpu::Backends::GL);
        let backends = descriptor.backends;
        let mut adapters = wgpu::Instance::new(descriptor).enumerate_adapters(backends).await;
        adapters.retain(|adapter| {
            adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        });
        adapters.sort_by_key(|adapter| rank(&adapter.get_info()));
        adapters
    }

    /// Opens an adapter with [`Device::descriptor`].
    ///
    /// # Errors
    /// [`Error::NoAdapter`] if the driver refuses.
    pub fn from_adapter(adapter: &wgpu::Adapter) -> Result<Self> {
        block_on(Self::from_adapter_async(adapter))
    }

    /// The async form of [`Device::from_adapter`].
    pub async fn from_adapter_async(adapter: &wgpu::Adapter) -> Result<Self> {
        let (device, queue) = adapter.request_device(&Self::descriptor(adapter)).await.map_err(|error| {
            Error::NoAdapter { reason: format!("`{}` did not open: {error}", adapter.get_info().name) }
        })?;
        Self::from_wgpu(adapter, &device, &queue)
    }

    /// Asks for the adapter's own limits, and for each of its features that kernels can use.
    ///
    /// An application that opens its own device can start from this.
    pub fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        use wgpu::Features as F;
        let useful = F::IMMEDIATES
            | F::TIMESTAMP_QUERY
            | F::SUBGROUP
            | F::SHADER_F16
            | F::SHADER_F64
            | F::SHADER_INT64
            | F::SHADER_FLOAT32_ATOMIC
            | F::FLOAT32_FILTERABLE
            | F::ADDRESS_MODE_CLAMP_TO_BORDER
            | F::TEXTURE_FORMAT_16BIT_NORM
            | F::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
        wgpu::DeviceDescriptor {
            label: Some("cajeta"),
            required_features: adapter.features() & useful,
            required_limits: adapter.limits(),
            ..Default::default()
        }
    }

    /// Runs kernels on the application's own device, within the features and limits that it was opened with.
    ///
    /// The device's error handler and lost callback are left alone. Call this once and clone the result:
    /// two calls give two devices, which share no resources and no order of work.
    ///
    /// # Errors
    /// If the device is lost, has no compute shaders, or does not belong with `adapter` and `queue`.
    pub fn from_wgpu(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let profiler = Arc::<Profiler>::default();
        let gpu = Gpu::new(adapter, device, queue, profiler.clone())?;
        log::info!("kernels run on {}", gpu.name);
        Ok(Self::assemble(gpu.name.clone(), gpu.limits.clone(), Some(gpu), profiler))
    }

    fn assemble(name: String, limits: wgpu::Limits, gpu: Option<Gpu>, profiler: Arc<Profiler>) -> Self {
        Self(Arc::new(Shared { name, limits, gpu, orphans: Orphans::default(), profiler }))
    }

    /// The adapter's name and back end, or `CPU` for the built-in device.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether this is the built-in CPU device. A software wgpu adapter is not.
    pub fn is_cpu(&self) -> bool {
        self.0.gpu.is_none()
    }

    /// The limits that resources and launches are checked against.
    pub fn limits(&self) -> &wgpu::Limits {
        &self.0.limits
    }

    /// The wgpu device, or `None` for the CPU device. Its `queue()` is the one that kernels run on.
    pub fn raw(&self) -> Option<&wgpu::Device> {
        self.as_gpu().map(|gpu| &gpu.device)
    }

    /// Hands all work issued so far to the GPU, without waiting for it.
    ///
    /// Whatever the application then submits or writes through wgpu comes after that work.
    ///
    /// # Errors
    /// [`Error::DeviceLost`].
    pub fn flush(&self) -> Result<()> {
        self.as_gpu().map_or(Ok(()), Gpu::flush)
    }

    /// Starts to time every launch, for [`Device::finish_profile`]. Launches cost more meanwhile.
    ///
    /// # Errors
    /// [`Error::MissingFeature`] if a wgpu device has no `TIMESTAMP_QUERY`.
    pub fn start_profile(&self) -> Result<()> {
        if let Some(gpu) = self.as_gpu() {
            gpu.require(wgpu::Features::TIMESTAMP_QUERY, "profiling")?;
        }
        self.0.profiler.start();
        Ok(())
    }

    /// Stops timing, waits for the timed launches, and gives each kernel's time on the device.
    ///
    /// # Errors
    /// [`Error::DeviceLost`].
    pub fn finish_profile(&self) -> Result<Profile> {
        self.0.profiler.stop();
        if let Some(gpu) = self.as_gpu() {
            gpu.collect_timestamps()?;
        }
        Ok(self.0.profiler.take())
    }

    pub(crate) fn as_gpu(&self) -> Option<&Gpu> {
        self.0.gpu.as_ref()
    }

    pub(crate) fn orphans(&self) -> &Orphans {
        &self.0.orphans
    }

    pub(crate) fn profiler(&self) -> &Profiler {
        &self.0.profiler
    }

    pub(crate) fn out_of_memory(&self, bytes: u64) -> Error {
        Error::OutOfMemory { device: self.name().into(), bytes }
    }

    /// Refuses `what` unless its `owner` is this device.
    pub(crate) fn check_owns(&self, what: impl fmt::Display, owner: &Device) -> Result<()> {
        if self == owner {
            return Ok(());
        }
        Err(Error::WrongDevice {
            what: what.to_string(),
            owner: owner.name().into(),
            user: self.name().into(),
        })
    }
}

/// Lower is better. OpenGL lists the same hardware again, with fewer features.
fn rank(adapter: &wgpu::AdapterInfo) -> impl Ord + use<> {
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};
    let kind = adapter.device_type;
    (kind == Cpu, kind != DiscreteGpu, kind != IntegratedGpu)
}

/// Two handles are equal if one is a clone of the other.
impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Device {}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.name()).finish()
    }
}
