//! What is refused, in which words, and that a refusal changes nothing.

use cajeta::Error;
use cajeta::prelude::*;

use crate::{assert_refused, each_device, message, output};

#[test]
fn dimensions_and_levels() {
    each_device(|device| {
        let format = TextureFormat::R8Unorm;
        assert_eq!(
            message(<Texture2D>::new(device, 0, 4)),
            "a `Texture2D` of 0x4 has no texels: each dimension must be at least 1"
        );
        assert_refused(Image3D::<R32Float>::new(device, 1, 2, 0), &["1x2x0"]);
        assert_eq!(
            message(<Texture2D>::with_levels(device, 9, 4, format, 5)),
            "a `Texture2D` of 9x4 can have 1 to 4 levels, not 5"
        );
        assert_refused(<Texture2DArray>::with_levels(device, 2, 2, 64, format, 3), &["1 to 2 levels, not 3"]);
        assert_refused(<TextureCube>::with_levels(device, 2, format, 0), &["not 0"]);
        let limits = device.limits();
        let past = |what: &str, limit, allowed: u32| Error::LimitExceeded {
            what: what.into(),
            requested: u32::MAX.into(),
            limit,
            allowed: allowed.into(),
        };
        assert_eq!(
            [
                <Texture2D>::new(device, 1, u32::MAX).unwrap_err(),
                <Texture3D>::new(device, 1, 1, u32::MAX).unwrap_err(),
                <Texture2DArray>::new(device, 1, 1, u32::MAX).unwrap_err(),
            ],
            [
                past(
                    "the height of a `Texture2D`",
                    "max_texture_dimension_2d",
                    limits.max_texture_dimension_2d
                ),
                past(
                    "the depth of a `Texture3D`",
                    "max_texture_dimension_3d",
                    limits.max_texture_dimension_3d
                ),
                past(
                    "the number of layers of a `Texture2DArray`",
                    "max_texture_array_layers",
                    limits.max_texture_array_layers
                ),
            ]
        );
    });
}

#[test]
fn a_texture_too_large_for_memory_leaves_the_device_working() {
    each_device(|device| {
        let limits = device.limits();
        let (side, layers) = (limits.max_texture_dimension_2d, limits.max_texture_array_layers);
        let huge = <Texture2DArray>::with_format(device, side, side, layers, TextureFormat::Rgba32Float);
        assert!(matches!(huge, Err(Error::OutOfMemory { .. })), "{huge:?}");
        assert_eq!(Texture1D::<u32>::new(device, 2).unwrap().download().unwrap(), [0, 0]);
    });
}

#[test]
fn a_format_of_another_type() {
    each_device(|device| {
        assert_eq!(
            message(<Texture2D>::with_format(device, 1, 1, TextureFormat::R8Uint)),
            "the format R8Uint reads as u32, so it needs a `Texture2D<u32>`, not a `Texture2D<f32>`"
        );
    });
}

#[test]
fn refused_uploads_change_nothing() {
    each_device(|device| {
        let mut texture = Texture2D::<i32>::with_levels(device, 2, 2, TextureFormat::R8Sint, 2).unwrap();
        texture.upload(&[1, 2, 3, 4]).unwrap();
        assert_eq!(
            message(texture.upload(&[0; 5])),
            "the slice of values for 2x2 texels of R8Sint has length 5, but 4 is needed"
        );
        assert_refused(texture.upload_level_bytes(1, &[]), &["bytes for 1x1", "length 0, but 1"]);
        assert_eq!(message(texture.upload_level(2, &[0])), "the texture has 2 levels but the level is 2");
        assert_refused(texture.upload_region(40, [0, 0], [1, 1], &[0]), &["the level is 40"]);
        assert_eq!(
            message(texture.upload_region(0, [1, 0], [2, 1], &[0, 0])),
            "a region of 2x1 at [1, 0] does not fit level 0, which is 2x2"
        );
        assert_refused(texture.upload_region_bytes(0, [u32::MAX, 0], [2, 1], &[0, 0]), &["does not fit"]);
        assert_eq!(
            message(texture.upload(&[-128, 127, -129, 128])),
            "the value -129 at index 2 does not fit R8Sint, which holds -128..=127"
        );
        assert_refused(texture.download_level(2), &["the level is 2"]);
        assert_refused(texture.download_into(&mut [0; 3]), &["length 3, but 4"]);
        assert_eq!(texture.download().unwrap(), [1, 2, 3, 4]);

        let mut shorts = Texture1D::<u32>::with_format(device, 1, TextureFormat::Rg16Uint).unwrap();
        assert_refused(shorts.upload(&[65535, 65536]), &["65536 at index 1", "0..=65535"]);
    });
}

#[test]
fn sampler_fields_are_named() {
    each_device(|device| {
        let plain = SamplerDesc::default();
        for (desc, words) in [
            (SamplerDesc { max_anisotropy: 0, ..plain }, &["`max_anisotropy` is 0", "1 to 16"][..]),
            (SamplerDesc { max_anisotropy: 17, ..plain }, &["`max_anisotropy` is 17"]),
            (
                SamplerDesc { max_anisotropy: 2, filter: FilterMode::Linear, ..plain },
                &["`mip_filter`", "Linear and Nearest"],
            ),
            (SamplerDesc { mip_bias: f32::NAN, ..plain }, &["`mip_bias` is NaN"]),
            (SamplerDesc { min_mip: -1.0, ..plain }, &["`min_mip` is -1"]),
            (SamplerDesc { min_mip: 2.0, max_mip: 1.0, ..plain }, &["`min_mip` is 2 and `max_mip` is 1"]),
            (SamplerDesc { max_mip: f32::NAN, ..plain }, &["`max_mip` is NaN"]),
        ] {
            assert_refused(Sampler::new(device, &desc), words);
        }
    });
}

#[test]
fn texture_object_fields_are_named() {
    each_device(|device| {
        let plain = TextureDesc::default();
        let normalised = TextureDesc { read_mode: ReadMode::NormalizedFloat, ..plain };
        let make = |channels, desc| TextureObject::<Texture2D>::new(device, [2, 2], 1, channels, &desc);
        assert_refused(
            make(Channels::U8x1, TextureDesc { srgb: true, ..normalised }),
            &["U8x1", "`srgb` true"],
        );
        assert_refused(
            make(Channels::U8x4, TextureDesc { srgb: true, ..plain }),
            &["ElementType", "`srgb` true"],
        );
        assert_refused(make(Channels::I32x1, normalised), &["I32x1", "NormalizedFloat"]);
        assert_refused(make(Channels::U16x2, plain), &["`read_mode` ElementType", "`Texture2D<u32>`"]);
        let in_texels =
            TextureDesc { sampler: SamplerDesc { normalized_coords: false, ..plain.sampler }, ..plain };
        let cube = TextureObject::<TextureCube>::new(device, [2], 1, Channels::F32x1, &in_texels);
        assert_refused(cube, &["`normalized_coords`"]);
    });
}

#[test]
fn a_texture_or_sampler_of_another_device() {
    #[kernel]
    fn look(picture: &Texture2D, lens: &Sampler, out: &mut [Vec4]) {
        out[0] = picture.sample(lens, 0.5, 0.5);
    }

    each_device(|device| {
        let launch = |owner: &Device, sampler_owner: &Device| {
            let (texture, sampler) = (<Texture2D>::new(owner, 1, 1)?, Sampler::nearest(sampler_owner)?);
            output(device, 1, |stream, out| look::launch(stream, 1, &texture, &sampler, out))
        };
        assert_refused(launch(&Device::cpu(), device), &["`picture`", "another device"]);
        assert_refused(launch(device, &Device::cpu()), &["`lens`", "another device"]);
        assert_eq!(launch(device, device).unwrap(), [Vec4::W]);
    });
}
