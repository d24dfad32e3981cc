//! Random textures, samplers and reads, on which every device must agree with the CPU device.

use cajeta::Texture;
use cajeta::prelude::*;
use cajeta::shapes::{Cube, D1, D2, D2Array, D3};
use fastrand::Rng;

use crate::common::cpu;
use crate::each_device;
use crate::probe::{Probe, Probed, Read};

fn pick<T: Copy, const N: usize>(random: &mut Rng, choices: [T; N]) -> T {
    choices[random.usize(..N)]
}

fn random_desc(random: &mut Rng) -> SamplerDesc {
    use {AddressMode::*, FilterMode::*};
    SamplerDesc {
        address: [(); 3].map(|()| pick(random, [Clamp, Wrap, Mirror, Border])),
        border_color: pick(random, [[0.0; 4], Vec4::W.into(), [1.0; 4], [0.2, 0.4, 0.6, 0.8]]),
        filter: pick(random, [Nearest, Linear]),
        mip_filter: pick(random, [Nearest, Linear]),
        max_anisotropy: 1,
        mip_bias: pick(random, [0.0, 0.75, -0.5]),
        min_mip: pick(random, [0.0, 0.0, 0.25, 1.0]),
        max_mip: pick(random, [1.5, f32::INFINITY]),
        normalized_coords: random.bool(),
    }
}

fn noise<S: Probed>(device: &Device, size: S::Size, format: TextureFormat) -> Texture<S> {
    let (mut random, levels) = (Rng::with_seed(1), Texture::<S>::full_levels(size));
    let mut texture = Texture::with_size(device, size, format, levels).unwrap();
    for level in 0..levels {
        let values: Vec<f32> = texture.download_level(level).unwrap().iter().map(|_| random.f32()).collect();
        texture.upload_level(level, &values).unwrap();
    }
    texture
}

/// `probe`, and its neighbours a rounding error away in each coordinate and in level.
fn neighbourhood(probe: Probe, unit: f32) -> Vec<Probe> {
    let moved = |step: f32| {
        let [x, y, z] = Vec3::AXES.map(|axis| Probe { at: probe.at + axis * step * unit / 4.0, ..probe });
        let (dx, dy) = (probe.dx * step.exp2(), probe.dy * step.exp2());
        [x, y, z, Probe { lod: probe.lod + step, dx, dy, ..probe }]
    };
    [&[probe][..], &moved(0.01), &moved(-0.01)].concat()
}

fn compare<S: Probed>(random: &mut Rng, size: S::Size) {
    use TextureFormat::*;
    let format = pick(random, [R32Float, Rg16Float, Rgba16Unorm, Rg8Snorm, Rgba8Unorm]);
    let (desc, read) = (random_desc(random), pick(random, [Read::Sample, Read::Lod, Read::Grad]));
    let unit = if desc.normalized_coords { 1.0 } else { 6.0 };
    let mut vector = |reach: f32| Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0)) * reach;
    let probes = [(); 64].map(|()| Probe {
        at: vector(2.0 * unit),
        lod: vector(3.0).x + 1.0,
        dx: vector(0.4 * unit),
        dy: vector(0.2 * unit),
    });
    let reads = |device: &Device, probes: &[Probe]| {
        S::read(&noise(device, size, format), &Sampler::new(device, &desc).unwrap(), read, probes)
    };
    let nearby = reads(cpu(), &probes.map(|probe| neighbourhood(probe, unit)).concat());
    each_device(|device| {
        let wanted = nearby.chunks(nearby.len() / probes.len());
        for ((got, wanted), probe) in reads(device, &probes).into_iter().zip(wanted).zip(probes) {
            let want = wanted[0];
            let spread = wanted.iter().map(|near| (*near - want).abs().max_element()).fold(0.0, f32::max);
            assert!(
                got.abs_diff_eq(want, 0.015 + spread),
                "{read:?} of {probe:?} in {:?} of {:?} texels of {format} gave {got}, not {want}; {desc:?}",
                std::any::type_name::<S>(),
                size.as_ref(),
            );
        }
    });
}

fn compare_every_shape(seed: u64) {
    let random = &mut Rng::with_seed(seed);
    let [width, height, depth] = [(); 3].map(|()| random.u32(1..=8));
    compare::<D1>(random, [width]);
    compare::<D2>(random, [width, height]);
    compare::<D3>(random, [width, height, depth]);
    compare::<D2Array>(random, [width, height, depth]);
    compare::<Cube>(random, [width]);
}

#[test]
fn devices_agree() {
    (0..3).for_each(compare_every_shape);
}

#[test]
#[ignore = "compiles hundreds of shaders"]
fn devices_agree_at_length() {
    (3..40).for_each(compare_every_shape);
}
