//! The launches of the stencils and the sampling kernels.

use bench_common::data::{self, ANGLE, BORDER, FIRST, GAUSSIAN, VOLUME_SIDE};
use cajeta::prelude::*;

use super::bench::{Bench, Colour, Grey, Picture};
use crate::Result;
use crate::contestants::Times;
use crate::kernels::launch;

/// Times one pass, or two through a picture of type `$between`, with arguments between source and target.
macro_rules! filter {
    ($bench:ident, $module:ident::$kernel:ident($($argument:expr),*)) => {
        $bench.filter(|s, on, src, dst| launch!(on, $module::$kernel(s, $bench.size.grid(), src, $($argument,)* dst)))
    };
    ($bench:ident, $between:ty, $across:ident, $down:ident($($argument:expr),*)) => {{
        let mut between = <$between>::blank($bench.device, $bench.size)?;
        $bench.filter(|s, on, src, dst| {
            launch!(on, stencils::$across(s, $bench.size.grid(), src, $($argument,)* &mut between))?;
            launch!(on, stencils::$down(s, $bench.size.grid(), &between, $($argument,)* dst))
        })
    }};
}

pub fn stencil(bench: &Bench, workload: &str) -> Result<Times> {
    let radius = GAUSSIAN.len() as i32 - 1;
    let weights: Vec<f32> = (-radius..=radius).map(|i| GAUSSIAN[i.unsigned_abs() as usize]).collect();
    let weights = KernelBuffer::from_slice(bench.device, &weights)?;
    match workload {
        "weighted3-f32" => filter!(bench, stencils::weighted3_f32()),
        "weighted3-rgba8" => filter!(bench, stencils::weighted3_rgba8()),
        "weighted5-f32" => filter!(bench, stencils::weighted5_f32()),
        "weighted5-rgba8" => filter!(bench, stencils::weighted5_rgba8()),
        "sobel-f32" => filter!(bench, stencils::sobel_f32()),
        "sobel-rgba8" => filter!(bench, stencils::sobel_rgba8()),
        "gaussian-f32" => filter!(bench, Grey, gaussian_across_f32, gaussian_down_f32()),
        "gaussian-rgba8" => filter!(bench, Colour, gaussian_across_rgba8, gaussian_down_rgba8()),
        "gaussian-runtime-f32" => filter!(bench, Grey, blur_across_f32, blur_down_f32(radius, &weights)),
        "gaussian-runtime-rgba8" => {
            filter!(bench, Colour, blur_across_rgba8, blur_down_rgba8(radius, &weights))
        }
        "bilateral-f32" => filter!(bench, stencils::bilateral_f32()),
        "bilateral-rgba8" => filter!(bench, stencils::bilateral_rgba8()),
        "heat-f32" => filter!(bench, stencils::heat()),
        _ => unreachable!("there is no workload `{workload}`"),
    }
}

pub fn rotate(bench: &Bench, workload: &str) -> Result<Times> {
    let mut desc = SamplerDesc { filter: FilterMode::Linear, ..Default::default() };
    desc.normalized_coords = workload != "rotate-texels";
    if workload == "rotate-border" {
        (desc.address, desc.border_color) = ([AddressMode::Border; 3], [BORDER; 4]);
    }
    let sampler = Sampler::new(bench.device, &desc)?;
    match workload {
        "rotate-rgba8" => filter!(bench, sampling::rotate_rgba8(&sampler, ANGLE)),
        "rotate-texels" => filter!(bench, sampling::rotate_texels(&sampler, ANGLE)),
        _ => filter!(bench, sampling::rotate_f32(&sampler, ANGLE)),
    }
}

pub fn bicubic(bench: &Bench) -> Result<Times> {
    let Bench { device, size, .. } = *bench;
    let src = Colour::source(device, size.halved())?;
    bench.measure(
        || Colour::blank(device, size),
        |s, on, dst| launch!(on, sampling::bicubic(s, size.grid(), &src, dst)),
    )
}

pub fn ray_march(bench: &Bench) -> Result<Times> {
    let (device, size, side) = (bench.device, bench.size.of_ray_march(), VOLUME_SIDE);
    let mut volume: Texture3D = Texture3D::with_format(device, side, side, side, TextureFormat::R8Unorm)?;
    volume.upload_bytes(bytemuck::cast_slice(&data::words(FIRST, side.pow(3) as usize / 4)))?;
    let sampler = Sampler::linear(device)?;
    bench.measure(
        || Grey::blank(device, size),
        |s, on, dst| launch!(on, sampling::ray_march(s, size.grid(), &volume, &sampler, dst)),
    )
}
