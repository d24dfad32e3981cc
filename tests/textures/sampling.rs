//! Filtering, beyond the reads that were recorded from CUDA.

use cajeta::Texture;
use cajeta::prelude::*;
use cajeta::shapes::{Cube, D1, D2, D2Array, D3};

use crate::probe::{Probe, Probed, Read, reds};
use crate::{assert_near, common, each_device, message, output, ramp};

fn linear() -> SamplerDesc {
    SamplerDesc { filter: FilterMode::Linear, mip_filter: FilterMode::Linear, ..Default::default() }
}

fn in_texels(address: AddressMode, desc: SamplerDesc) -> SamplerDesc {
    SamplerDesc { address: [address; 3], normalized_coords: false, ..desc }
}

fn row(device: &Device, values: &[f32]) -> Texture1D {
    let mut texture = Texture1D::new(device, values.len() as u32).unwrap();
    texture.upload(values).unwrap();
    texture
}

fn along_x(xs: &[f32]) -> Vec<Probe> {
    xs.iter().map(|&x| Probe::at(x, 0.0, 0.0)).collect()
}

/// Every texel of a level holds the level's number.
fn numbered_levels<S: Probed>(device: &Device, size: S::Size) -> Texture<S> {
    let levels = Texture::<S>::full_levels(size);
    let mut texture = Texture::with_size(device, size, TextureFormat::R32Float, levels).unwrap();
    for level in 0..levels {
        let len = texture.download_level(level).unwrap().len();
        texture.upload_level(level, &vec![level as f32; len]).unwrap();
    }
    texture
}

#[test]
fn floats_are_filtered_where_only_the_adapter_could() {
    let device =
        common::open_gpu(|asked| asked.required_features.remove(cajeta::wgpu::Features::FLOAT32_FILTERABLE));
    common::on([device.as_ref()], |device| {
        let read =
            D1::read(&row(device, &[2.0, 4.0]), &Sampler::linear(device)?, Read::Sample, &along_x(&[0.5]));
        assert_eq!(read, [vec4(3.0, 0.0, 0.0, 1.0)]);
        Ok(())
    });
}

#[test]
fn the_ready_made_samplers_clamp() {
    each_device(|device| {
        let (texture, probes) = (row(device, &[2.0, 4.0]), along_x(&[-3.0, 0.375, 0.625, 3.0]));
        let read = |sampler: Sampler| D1::read(&texture, &sampler, Read::Sample, &probes);
        let red = |reds: [f32; 4]| reds.map(|red| vec4(red, 0.0, 0.0, 1.0));
        assert_eq!(read(Sampler::nearest(device).unwrap()), red([2.0, 2.0, 4.0, 4.0]));
        assert_eq!(read(Sampler::linear(device).unwrap()), red([2.0, 2.5, 3.5, 4.0]));
        assert_eq!(Sampler::linear(device).unwrap().desc(), &linear());
    });
}

#[test]
fn whole_texel_coordinates_name_their_own_texel() {
    each_device(|device| {
        for width in [41, 49, 1000, 8191] {
            let (values, nearest) = (ramp(width), in_texels(AddressMode::Clamp, SamplerDesc::default()));
            assert_eq!(reds(&row(device, &values), nearest, Read::Sample, &along_x(&values)), values);
        }
    });
}

#[test]
fn texel_coordinates_scale_to_a_level_of_odd_size() {
    each_device(|device| {
        let mut texture = Texture1D::with_levels(device, 5, TextureFormat::R32Float, 2).unwrap();
        texture.upload_level(1, &[1.0, 2.0]).unwrap();
        let desc = in_texels(AddressMode::Clamp, SamplerDesc { min_mip: 1.0, ..Default::default() });
        assert_eq!(reds(&texture, desc, Read::Sample, &along_x(&[2.0, 2.4, 2.6])), [1.0, 1.0, 2.0]);
    });
}

#[test]
fn texel_coordinates_wrap_and_mirror() {
    each_device(|device| {
        let (texture, probes) = (row(device, &ramp(3)), along_x(&[-4.0, -3.0, -1.0, 3.0, 5.0, 6.0]));
        let read = |mode| reds(&texture, in_texels(mode, SamplerDesc::default()), Read::Sample, &probes);
        assert_eq!(read(AddressMode::Wrap), [2.0, 0.0, 2.0, 0.0, 2.0, 0.0]);
        assert_eq!(read(AddressMode::Mirror), [2.0, 2.0, 0.0, 2.0, 0.0, 0.0]);
    });
}

#[test]
fn any_border_colour_blends_in_along_the_axes_that_exist() {
    each_device(|device| {
        for (texel, colour) in [(0.5, 0.0), (0.5, 1.0), (0.5, -9999.0), (1e9, 3e9), (0.5, f32::INFINITY)] {
            let desc = SamplerDesc { border_color: [colour; 4], ..in_texels(AddressMode::Border, linear()) };
            let got =
                reds(&row(device, &[texel; 4]), desc, Read::Sample, &along_x(&[-2.0, 0.0, 0.5, 2.0, 3.5]));
            assert_eq!(got, [colour, (texel + colour) / 2.0, texel, texel, texel]);
        }
    });
}

#[test]
fn a_nan_border_marks_only_what_it_touches() {
    each_device(|device| {
        let desc = SamplerDesc { border_color: [f32::NAN; 4], ..in_texels(AddressMode::Border, linear()) };
        let got = reds(&row(device, &[1.0, 2.0]), desc, Read::Sample, &along_x(&[0.25, 0.5, 1.0, 1.5, 9.0]));
        assert_eq!(format!("{got:?}"), "[NaN, 1.0, 1.5, 2.0, NaN]");
    });
}

#[test]
fn a_border_leaves_missing_channels_alone() {
    each_device(|device| {
        for colour in [0.0, 1.0, 0.25] {
            let desc = SamplerDesc { border_color: [colour; 4], ..in_texels(AddressMode::Border, linear()) };
            let texture = Texture2D::with_format(device, 2, 2, TextureFormat::Rg8Unorm).unwrap();
            let got =
                D2::read(&texture, &Sampler::new(device, &desc).unwrap(), Read::Sample, &along_x(&[-5.0]));
            assert_near(&got[0].to_array(), &[colour, colour, 0.0, 1.0], 0.002);
        }
    });
}

#[test]
fn far_coordinates_clamp_and_no_coordinate_faults() {
    each_device(|device| {
        let texture = row(device, &[1.0, 2.0]);
        assert_eq!(reds(&texture, linear(), Read::Sample, &along_x(&[-1e6, 1e6])), [1.0, 2.0]);
        let wild = [f32::NAN, f32::INFINITY, f32::MIN].map(Vec3::splat);
        let probes = wild.map(|at| Probe { at, lod: at.x, dx: at, dy: at });
        let desc = SamplerDesc { address: [AddressMode::Mirror; 3], max_anisotropy: 4, ..linear() };
        for read in [Read::Lod, Read::Grad] {
            assert_eq!(reds(&numbered_levels::<D3>(device, [4, 4, 4]), desc, read, &probes).len(), 3);
            assert_eq!(reds(&numbered_levels::<Cube>(device, [4]), desc, read, &probes).len(), 3);
        }
    });
}

fn levels_are_chosen<S: Probed>(device: &Device, size: S::Size, at: Vec3, texel: f32) {
    let texture = numbered_levels::<S>(device, size);
    let lods = [-2.0, 0.0, 1.25, 2.0, 9.0];
    let probes = lods.map(|lod: f32| Probe { at, lod, dx: Vec3::X * texel * lod.exp2(), dy: Vec3::ZERO });
    let limited = SamplerDesc { mip_bias: 0.5, min_mip: 0.25, max_mip: 2.75, ..linear() };
    for read in [Read::Lod, Read::Grad] {
        assert_near(&reds(&texture, linear(), read, &probes), &[0.0, 0.0, 1.25, 2.0, 4.0], 0.07);
        assert_near(&reds(&texture, limited, read, &probes), &[0.25, 0.5, 1.75, 2.5, 2.75], 0.07);
        assert_eq!(reds(&texture, SamplerDesc::default(), read, &probes), [0.0, 0.0, 1.0, 2.0, 4.0]);
    }
    assert_near(&reds(&texture, limited, Read::Sample, &probes[..1]), &[0.25], 0.01);
}

#[test]
fn every_shape_chooses_its_level() {
    each_device(|device| {
        let middle = vec3(0.5, 0.5, 0.5);
        levels_are_chosen::<D1>(device, [16], middle, 1.0 / 16.0);
        levels_are_chosen::<D2>(device, [16, 5], middle, 1.0 / 16.0);
        levels_are_chosen::<D3>(device, [4, 2, 16], middle, 1.0 / 4.0);
        levels_are_chosen::<D2Array>(device, [16, 3, 40], middle, 1.0 / 16.0);
        levels_are_chosen::<Cube>(device, [16], vec3(0.0, 0.0, -2.0), 4.0 / 16.0);
    });
}

#[test]
fn a_level_halfway_between_two_rounds_up() {
    each_device(|device| {
        let (texture, plain) = (numbered_levels::<D2>(device, [16, 16]), SamplerDesc::default());
        let probes = [0.0, 0.5, 1.5, 2.0, 2.5].map(|lod| Probe { lod, ..Probe::default() });
        let read = |desc, read| reds(&texture, desc, read, &probes);
        assert_eq!(read(plain, Read::Lod), [0.0, 1.0, 2.0, 2.0, 3.0]);
        assert_eq!(read(SamplerDesc { mip_bias: -0.5, ..plain }, Read::Lod), [0.0, 0.0, 1.0, 2.0, 2.0]);
        let limited = SamplerDesc { min_mip: 0.5, max_mip: 1.5, ..plain };
        assert_eq!(read(limited, Read::Lod), [1.0, 1.0, 2.0, 2.0, 2.0]);
        assert_eq!(read(limited, Read::Sample), [1.0; 5]);
    });
}

#[test]
fn gradients_count_texels_where_coordinates_do() {
    each_device(|device| {
        let probe = Probe { dx: vec3(1.0, 0.0, 0.0), dy: vec3(0.0, 4.0, 0.0), ..Probe::at(8.0, 4.0, 0.0) };
        let texture = numbered_levels::<D2>(device, [16, 8]);
        assert_near(
            &reds(&texture, in_texels(AddressMode::Clamp, linear()), Read::Grad, &[probe]),
            &[2.0],
            0.01,
        );
    });
}

#[test]
fn anisotropy_keeps_detail_across_the_stretch() {
    each_device(|device| {
        let mut stripes = Texture2D::with_levels(device, 32, 32, TextureFormat::R32Float, 6).unwrap();
        stripes.upload(&(0..1024).map(|index| (index / 64 % 2) as f32).collect::<Vec<_>>()).unwrap();
        stripes.generate_mips().unwrap();
        let probe = Probe {
            dx: vec3(0.25, 0.0, 0.0),
            dy: vec3(0.0, 1.0 / 32.0, 0.0),
            ..Probe::at(0.5, 15.0 / 32.0, 0.0)
        };
        let read =
            |max_anisotropy| reds(&stripes, SamplerDesc { max_anisotropy, ..linear() }, Read::Grad, &[probe]);
        assert_near(&read(1), &[0.5], 0.01);
        assert_near(&read(8), &[1.0], 0.15);
        let (stretched, probe) = (SamplerDesc { max_anisotropy: 8, ..linear() }, Probe { lod: 1.5, ..probe });
        assert_near(&reds(&stripes, stretched, Read::Lod, &[probe]), &[0.75], 0.01);
    });
}

#[test]
fn a_layer_is_clamped_and_never_blended() {
    each_device(|device| {
        let mut texture = Texture2DArray::new(device, 1, 1, 3).unwrap();
        texture.upload(&[5.0, 6.0, 7.0]).unwrap();
        let probes = [0.0, 1.0, 2.0, 3.0, 4e9].map(|layer| Probe::at(0.5, 0.5, layer));
        let desc = SamplerDesc { address: [AddressMode::Wrap; 3], ..linear() };
        assert_eq!(reds(&texture, desc, Read::Sample, &probes), [5.0, 6.0, 7.0, 7.0, 7.0]);
    });
}

fn noisy_cube(device: &Device) -> TextureCube {
    let mut random = fastrand::Rng::with_seed(1);
    let mut cube = TextureCube::new(device, 3).unwrap();
    cube.upload(&[(); 54].map(|()| random.f32())).unwrap();
    cube
}

#[test]
fn a_cube_blends_across_seams_as_hardware_does() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut coordinate = || random.f32() * 2.0 - 1.0;
    let probes = [(); 500].map(|()| Probe::at(coordinate(), coordinate(), coordinate()));
    let on_cpu = reds(&noisy_cube(&Device::cpu()), linear(), Read::Sample, &probes);
    each_device(|device| {
        assert_near(&reds(&noisy_cube(device), linear(), Read::Sample, &probes), &on_cpu, 0.01);
        let mut faces = TextureCube::new(device, 1).unwrap();
        faces.upload(&[1.0, 2.0, 4.0, 8.0, 16.0, 32.0]).unwrap();
        let probes = [Probe::at(1.0, -1.0, 0.0), Probe::at(0.0, 2.0, -2.0), Probe::at(-1.0, 1.0, 1.0)];
        assert_near(&reds(&faces, linear(), Read::Sample, &probes), &[4.5, 18.0, 22.0 / 3.0], 0.1);
    });
}

#[kernel]
fn gather(t: &Texture2D, s: &Sampler, at: Vec2, channel: u32, out: &mut [Vec4]) {
    out[0] = t.gather(s, at.x, at.y, channel);
}

#[test]
fn gather_gives_the_four_texels_of_a_linear_sample() {
    each_device(|device| {
        let mut texture = Texture2D::with_levels(device, 3, 2, TextureFormat::Rg32Float, 2).unwrap();
        texture.upload(&ramp(12)).unwrap();
        let read = |desc, at, channel| {
            let sampler = Sampler::new(device, &desc).unwrap();
            let texels = output(device, 1, |stream, out| {
                gather::launch(stream, 1, &texture, &sampler, at, channel, out)
            });
            texels.map(|texels| texels[0].to_array())
        };
        let plain = SamplerDesc::default();
        assert_eq!(read(plain, vec2(0.3, 0.5), 0), Ok([6.0, 8.0, 2.0, 0.0]));
        let coarse = SamplerDesc { min_mip: 1.0, mip_bias: 1.0, ..plain };
        assert_eq!(read(coarse, vec2(0.3, 0.5), 0), Ok([6.0, 8.0, 2.0, 0.0]));
        assert_eq!(read(plain, vec2(0.7, 0.5), 1), Ok([9.0, 11.0, 5.0, 3.0]));
        assert_eq!(read(plain, vec2(0.7, 0.5), 2), Ok([0.0; 4]));
        assert_eq!(read(plain, vec2(0.7, 0.5), 3), Ok([1.0; 4]));
        assert_eq!(read(in_texels(AddressMode::Wrap, plain), vec2(2.5, 0.5), 0), Ok([10.0, 6.0, 0.0, 4.0]));
        let bordered = SamplerDesc { border_color: [-1.0; 4], ..in_texels(AddressMode::Border, plain) };
        assert_eq!(read(bordered, vec2(0.25, 1.0), 1), Ok([-1.0, 7.0, 1.0, -1.0]));
        assert_eq!(
            message(read(plain, Vec2::ZERO, 4)),
            "channel out of bounds: a texel has 4 channels but the channel is 4"
        );
    });
}

#[test]
fn arrays_and_cubes_gather() {
    #[kernel]
    fn both(array: &Texture2DArray, cube: &TextureCube, s: &Sampler, out: &mut [Vec4]) {
        out[0] = array.gather(s, 0.5, 0.5, 9, 0);
        out[1] = cube.gather(s, 0.0, -1.0, 0.0, 0);
        out[2] = cube.gather(s, 0.9, 0.0, 1.0, 0);
    }

    each_device(|device| {
        let (mut array, mut cube) =
            (Texture2DArray::new(device, 2, 2, 2).unwrap(), TextureCube::new(device, 2).unwrap());
        array.upload(&ramp(8)).unwrap();
        cube.upload(&ramp(24)).unwrap();
        let sampler = Sampler::nearest(device).unwrap();
        let got =
            output(device, 3, |stream, out| both::launch(stream, 1, &array, &cube, &sampler, out)).unwrap();
        assert_eq!(got, [vec4(6.0, 7.0, 5.0, 4.0), vec4(14.0, 15.0, 13.0, 12.0), vec4(19.0, 2.0, 0.0, 17.0)]);
    });
}

#[test]
fn one_kernel_mixes_samplers_and_textures() {
    #[device]
    fn red(t: &Texture1D, s: &Sampler, u: f32) -> f32 {
        t.sample(s, u).x
    }

    #[kernel]
    fn mix(a: &Texture1D, b: &Texture1D, smooth: &Sampler, blocky: &Sampler, out: &mut [Vec4]) {
        out[0] = vec4(red(a, smooth, 0.5), red(b, smooth, 0.5), red(a, blocky, 1.0), red(b, blocky, 4.0));
    }

    each_device(|device| {
        let (a, b) = (row(device, &[1.0, 2.0]), row(device, &[3.0, 5.0, 7.0, 9.0]));
        let smooth = Sampler::linear(device).unwrap();
        for colour in [0.0, 0.5] {
            let desc = SamplerDesc {
                border_color: [colour; 4],
                ..in_texels(AddressMode::Border, SamplerDesc::default())
            };
            let blocky = Sampler::new(device, &desc).unwrap();
            let got = output(device, 1, |stream, out| mix::launch(stream, 1, &a, &b, &smooth, &blocky, out));
            assert_eq!(got.unwrap(), [vec4(1.5, 6.0, 2.0, colour)]);
        }
    });
}
