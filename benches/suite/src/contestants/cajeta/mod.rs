//! cajeta itself, through its public API alone.

mod bench;
mod buffers;
mod pictures;
mod runtime;
mod varied;

use std::fmt;

use bench::Bench;
use cajeta::prelude::Device;
use cajeta::wgpu::Features;

use super::Times;
use crate::Result;
use crate::reference::Reference;
use crate::workloads::{Class, Size, Workload};

pub struct Devices {
    gpu: Device,
    cpu: Device,
}

impl Devices {
    pub fn open() -> Result<Self> {
        Ok(Self { gpu: Device::gpu()?, cpu: Device::cpu() })
    }

    pub fn time(&self, workload: &Workload, size: Size, reference: &Reference) -> Result<Times> {
        let on_gpu = workload.class != Class::Cpu;
        let device = if on_gpu { &self.gpu } else { &self.cpu };
        let bench = Bench { device, size, reference, both_ways: on_gpu };
        match workload.name {
            name if workload.class == Class::Runtime => runtime::time(&bench, name),
            name if workload.class == Class::Varied => varied::time(&bench, name),
            name @ "rotate-software" => {
                pictures::rotate(&Bench { device: &without_float_filtering()?, ..bench }, name)
            }
            name if name.starts_with("rotate") => pictures::rotate(&bench, name),
            "bicubic" => pictures::bicubic(&bench),
            "ray-march" => pictures::ray_march(&bench),
            "double" => buffers::double(&bench),
            "copy" => buffers::copy(&bench),
            "axpy-i16" => buffers::axpy(&bench),
            "histogram" => buffers::histogram(&bench),
            "sum" => buffers::sum(&bench),
            "scan" => buffers::scan(&bench),
            "matmul" => buffers::matmul(&bench),
            name => pictures::stencil(&bench, name),
        }
    }
}

impl fmt::Display for Devices {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, with {} CPU threads", self.gpu.name(), rayon::current_num_threads())
    }
}

/// The same GPU as many laptops and phones offer it, so that cajeta has to filter in the shader.
fn without_float_filtering() -> Result<Device> {
    let adapter = Device::adapters().into_iter().next().ok_or("there is no adapter")?;
    let mut descriptor = Device::descriptor(&adapter);
    descriptor
        .required_features
        .remove(Features::FLOAT32_FILTERABLE | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
    Ok(Device::from_wgpu(&adapter, &device, &queue)?)
}
