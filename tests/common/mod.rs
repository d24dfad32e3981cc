//! Runs one test body on every kind of device. A test binary opens each kind once.
//!
//! Without a wgpu adapter only the CPU device runs, and a line on stderr says so. With
//! `CAJETA_REQUIRE_GPU=1` that is a failure.

#![allow(dead_code, reason = "each test binary uses its own part")]

pub mod translation;

use std::io::Write;
use std::sync::LazyLock;

use cajeta::glam::UVec3;
use cajeta::{Device, Element, Error, KernelBuffer, KernelStream, Result, wgpu};

static ADAPTER: LazyLock<Option<wgpu::Adapter>> = LazyLock::new(|| {
    log::set_logger(&translation::Translator).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    let adapter = Device::adapters().into_iter().next();
    let note = match &adapter {
        Some(adapter) => format!("the wgpu half of these tests runs on {}", adapter.get_info().name),
        None => "NO WGPU ADAPTER: the wgpu half of these tests did NOT run; scripts/test installs one".into(),
    };
    announce(&note);
    adapter
});
static CPU: LazyLock<Device> = LazyLock::new(Device::cpu);
static GPU: LazyLock<Option<Device>> = LazyLock::new(|| open_gpu(|_| {}));
static BASIC_GPU: LazyLock<Option<Device>> = LazyLock::new(|| open_gpu(|asked| *asked = Default::default()));

/// Like `eprintln!`, which the test harness would swallow.
pub fn announce(note: &str) {
    writeln!(std::io::stderr(), "\n{note}").unwrap();
}

/// The best wgpu adapter.
pub fn adapter() -> Option<&'static wgpu::Adapter> {
    let required = std::env::var_os("CAJETA_REQUIRE_GPU").is_some_and(|value| value == "1");
    assert!(ADAPTER.is_some() || !required, "CAJETA_REQUIRE_GPU is set, but there is no wgpu adapter");
    ADAPTER.as_ref()
}

/// Opens a wgpu device for one test alone, with what `change` leaves of cajeta's own request.
pub fn open_gpu(change: impl FnOnce(&mut wgpu::DeviceDescriptor<'static>)) -> Option<Device> {
    let adapter = adapter()?;
    let mut descriptor = Device::descriptor(adapter);
    change(&mut descriptor);
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Some(Device::from_wgpu(adapter, &device, &queue).unwrap())
}

/// The CPU device.
pub fn cpu() -> &'static Device {
    &CPU
}

/// The wgpu device, with all that its adapter offers.
pub fn gpu() -> Option<&'static Device> {
    adapter().and_then(|_| GPU.as_ref())
}

/// A wgpu device with no optional feature, and WebGPU's default limits.
pub fn basic_gpu() -> Option<&'static Device> {
    adapter().and_then(|_| BASIC_GPU.as_ref())
}

/// The CPU device has every feature.
pub fn has(device: &Device, features: wgpu::Features) -> bool {
    device.raw().is_none_or(|raw| raw.features().contains(features))
}

/// Whether this is a wgpu device whose driver runs on the CPU.
pub fn is_software(device: &Device) -> bool {
    device.raw().is_some_and(|raw| raw.adapter_info().device_type == wgpu::DeviceType::Cpu)
}

/// What `launch` leaves in a new buffer of `len` elements.
pub fn output<T: Element>(
    device: &Device,
    len: usize,
    launch: impl FnOnce(&mut KernelStream, &mut KernelBuffer<T>) -> Result<()>,
) -> Result<Vec<T>> {
    let (mut stream, mut out) = (KernelStream::new(device), KernelBuffer::new(device, len)?);
    launch(&mut stream, &mut out)?;
    stream.sync()?;
    out.download()
}

/// Runs `test` on each of `devices` that is there. A failure's output names the device.
#[track_caller]
pub fn on<'a>(
    devices: impl IntoIterator<Item = Option<&'a Device>>,
    mut test: impl FnMut(&Device) -> Result<()>,
) {
    for device in devices.into_iter().flatten() {
        let is_basic = !has(device, wgpu::Features::IMMEDIATES);
        println!("on {}{}", device.name(), if is_basic { ", without optional features" } else { "" });
        if let Err(error) = test(device) {
            panic!("{error}");
        }
    }
}

/// Runs `test` on the CPU device and the wgpu device.
#[track_caller]
pub fn on_both_devices(test: impl FnMut(&Device) -> Result<()>) {
    on([Some(cpu()), gpu()], test);
}

/// Runs `test` on the CPU device, the wgpu device and the basic wgpu device.
#[track_caller]
pub fn on_every_device(test: impl FnMut(&Device) -> Result<()>) {
    on([Some(cpu()), gpu(), basic_gpu()], test);
}

/// Runs `test` on a CPU device and a wgpu device of its own. A test that drops a stream with an unreported
/// fault needs this, since any test on the same device could be the one to hear of it.
#[track_caller]
pub fn on_private_devices(test: impl FnMut(&Device) -> Result<()>) {
    on([Some(&Device::cpu()), open_gpu(|_| {}).as_ref()], test);
}

/// The fields of an [`Error::Fault`].
#[derive(Debug)]
pub struct Fault {
    pub kernel: &'static str,
    pub line: u32,
    pub message: String,
    pub thread: UVec3,
}

/// Panics unless `result` is a fault.
#[track_caller]
pub fn expect_fault<T>(result: Result<T>) -> Fault {
    match expect_error(result) {
        Error::Fault { kernel, location, message, thread } => {
            Fault { kernel, line: location.line, message, thread }
        }
        other => panic!("expected a fault, got: {other}"),
    }
}

/// Panics unless `result` is an error whose message holds each of `parts`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, parts: &[&str]) {
    let message = expect_error(result).to_string();
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in: {message}");
    }
}

/// `unwrap_err` for any `T`.
#[track_caller]
pub fn expect_error<T>(result: Result<T>) -> Error {
    result.err().expect("the call should have failed")
}

/// A wgpu texture of one row and one level.
pub fn row_descriptor(
    width: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height: 1, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
