//! Reads that were recorded from CUDA's texture unit. `tests/data/README.md` describes them.

use cajeta::Texture;
use cajeta::prelude::*;
use cajeta::shapes::{Cube, D1, D2, D2Array, D3};
use serde_json::Value;

use crate::probe::{Probe, Probed, Read};
use crate::{each_device, message};

const TOLERANCE: f32 = 0.01;
/// With anisotropy CUDA's driver skips faint levels and samples, and Vulkan's does not.
const ANISOTROPY_TOLERANCE: f32 = 0.06;

/// Each case with its line number.
fn cases() -> impl Iterator<Item = (usize, Value)> {
    (1..).zip(include_str!("../data/cuda-texture-reads.jsonl").lines().map(|line| line.parse().unwrap()))
}

fn float(value: &Value) -> f32 {
    value.as_f64().unwrap_or_default() as f32
}

fn floats<const N: usize>(list: &Value) -> [f32; N] {
    std::array::from_fn(|index| float(&list[index]))
}

fn desc(json: &Value) -> TextureDesc {
    let filter = |name: &str| if json[name] == "linear" { FilterMode::Linear } else { FilterMode::Nearest };
    let address = |axis: usize| match json["address"][axis].as_str().unwrap() {
        "wrap" => AddressMode::Wrap,
        "mirror" => AddressMode::Mirror,
        "border" => AddressMode::Border,
        _ => AddressMode::Clamp,
    };
    let sampler = SamplerDesc {
        address: [0, 1, 2].map(address),
        border_color: floats(&json["border_color"]),
        filter: filter("filter"),
        mip_filter: filter("mip_filter"),
        max_anisotropy: float(&json["max_anisotropy"]) as u32,
        mip_bias: float(&json["mip_bias"]),
        min_mip: float(&json["min_mip"]),
        max_mip: float(&json["max_mip"]),
        normalized_coords: json["normalized_coords"] == true,
    };
    let normalised = json["read_mode"] == "normalized_float";
    let read_mode = if normalised { ReadMode::NormalizedFloat } else { ReadMode::ElementType };
    TextureDesc { sampler, read_mode, srgb: json["srgb"] == true }
}

fn channels(case: &Value) -> Channels {
    use Channels::*;
    let all = [U8x1, U8x2, U8x4, I8x1, I8x2, I8x4, U16x1, U16x2, U16x4, I16x1, I16x2, I16x4];
    let mut all = all.into_iter().chain([F16x1, F16x2, F16x4, F32x1, F32x2, F32x4]);
    all.find(|channels| case["channels"] == format!("{channels:?}").to_lowercase()).unwrap()
}

fn stored_bytes(channels: &str, value: f32) -> Vec<u8> {
    match channels.split_once('x').unwrap().0 {
        "f32" => value.to_le_bytes().into(),
        "f16" => f16::from_f32(value).to_le_bytes().into(),
        "u16" | "i16" => (value as i32 as u16).to_le_bytes().into(),
        _ => vec![value as i32 as u8],
    }
}

/// The largest difference from CUDA among the reads of a case.
fn error_in<S: Probed>(device: &Device, case: &Value, size: S::Size) -> f32 {
    let levels = case["levels"].as_array().unwrap();
    let mut object = TextureObject::<Texture<S>>::new(
        device,
        size,
        levels.len() as u32,
        channels(case),
        &desc(&case["desc"]),
    )
    .unwrap();
    for (level, values) in (0..).zip(levels) {
        let stored = |value| stored_bytes(case["channels"].as_str().unwrap(), float(value));
        let bytes: Vec<u8> = values.as_array().unwrap().iter().flat_map(stored).collect();
        object.texture.upload_level_bytes(level, &bytes).unwrap();
    }
    let read = match case["op"].as_str().unwrap() {
        "sample" => Read::Sample,
        "sample_lod" => Read::Lod,
        _ => Read::Grad,
    };
    let recorded = case["probes"].as_array().unwrap();
    let probe = |json: &Value| {
        let [at, dx, dy] = ["at", "dx", "dy"].map(|name| floats(&json[name]).into());
        Probe { at, lod: float(&json["lod"]), dx, dy }
    };
    let texels =
        S::read(&object.texture, &object.sampler, read, &recorded.iter().map(probe).collect::<Vec<_>>());
    let errors = texels.iter().zip(recorded).flat_map(|(texel, json)| {
        let want = |channel: usize| json["want"].get(channel).map_or(Vec4::W[channel], float);
        [0, 1, 2, 3].map(|channel| (texel[channel] - want(channel)).abs())
    });
    errors.max_by(f32::total_cmp).unwrap()
}

fn error(device: &Device, case: &Value) -> f32 {
    let [width, height, depth] = floats(&case["size"]).map(|side| side as u32);
    match case["shape"].as_str().unwrap() {
        "1d" => error_in::<D1>(device, case, [width]),
        "2d" => error_in::<D2>(device, case, [width, height]),
        "3d" => error_in::<D3>(device, case, [width, height, depth]),
        "2d_array" => error_in::<D2Array>(device, case, [width, height, depth]),
        _ => error_in::<Cube>(device, case, [width]),
    }
}

/// The footprint of an anisotropic read is the vendor's own.
fn filters_as_nvidia(device: &Device) -> bool {
    const NVIDIA: u32 = 0x10de;
    device.raw().is_some_and(|raw| {
        raw.adapter_info().vendor == NVIDIA
            && raw.features().contains(cajeta::wgpu::Features::FLOAT32_FILTERABLE)
    })
}

#[test]
fn every_read_matches_cuda() {
    each_device(|device| {
        let errors: Vec<_> = cases()
            .filter(|(_, case)| case["refused"].is_null())
            .filter(|(_, case)| case["group"] != "anisotropy" || filters_as_nvidia(device))
            .map(|(line, case)| {
                let tolerance = if case["group"] == "anisotropy" { ANISOTROPY_TOLERANCE } else { TOLERANCE };
                (line, error(device, &case), tolerance)
            })
            .collect();
        assert_eq!(errors.len(), if filters_as_nvidia(device) { 168 } else { 166 });
        let wrong: Vec<_> = errors.iter().filter(|(_, error, most)| !(0.0..=*most).contains(error)).collect();
        assert!(wrong.is_empty(), "these lines differ, by so much: {wrong:?}");
    });
}

#[test]
fn what_cuda_refuses_is_refused() {
    each_device(|device| {
        let refused = cases().filter(|(_, case)| case["refused"].is_string());
        let make = |case: Value| {
            TextureObject::<Texture2D>::new(device, [2, 2], 1, channels(&case), &desc(&case["desc"]))
        };
        assert_eq!(
            refused.map(|(_, case)| message(make(case))).collect::<Vec<_>>(),
            [
                "channels U8x4 with `read_mode` ElementType and `srgb` false: integers cannot be filtered, \
                 so `filter` and `mip_filter` must be Nearest",
                "channels F32x4 with `read_mode` NormalizedFloat and `srgb` false: only 8- and 16-bit \
                 integers can be normalised",
            ]
        );
    });
}

#[test]
fn an_object_picks_its_format() {
    each_device(|device| {
        let plain = TextureDesc::default();
        let unsigned =
            TextureObject::<Texture3D<u32>>::new(device, [2, 3, 4], 2, Channels::U32x2, &plain).unwrap();
        assert_eq!((unsigned.texture.format(), unsigned.texture.depth()), (TextureFormat::Rg32Uint, 4));
        let signed = TextureObject::<TextureCube<i32>>::new(device, [4], 3, Channels::I8x1, &plain).unwrap();
        assert_eq!((signed.texture.format(), signed.texture.levels()), (TextureFormat::R8Sint, 3));
        assert_eq!(signed.sampler.desc(), &plain.sampler);
    });
}
