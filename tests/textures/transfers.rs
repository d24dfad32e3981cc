//! Uploads and downloads: sizes, regions and order.

use cajeta::prelude::*;

use crate::{assert_refused, each_device, output, ramp};

#[test]
fn new_textures_hold_zeros() {
    each_device(|device| {
        let texture = Texture3D::<u32>::with_levels(device, 5, 2, 9, TextureFormat::Rg8Uint, 3).unwrap();
        assert_eq!([0, 2].map(|level| texture.download_level(level).unwrap()), [vec![0; 180], vec![0; 4]]);
        assert_eq!(Image2D::<Rgba16Float>::new(device, 3, 1).unwrap().download_bytes().unwrap(), [0; 24]);
    });
}

#[test]
fn rows_of_any_width_come_back() {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(2049 * 7 * 4).collect();
    each_device(|device| {
        for width in [1, 3, 129, 256, 2049] {
            let len = width as usize * 7;
            let mut texture = Texture2D::<u32>::with_format(device, width, 7, TextureFormat::R8Uint).unwrap();
            texture.upload_bytes(&bytes[..len]).unwrap();
            assert!(
                texture.download().unwrap().into_iter().eq(bytes[..len].iter().map(|&byte| u32::from(byte)))
            );
            let mut image = Image2D::<Rgba8Unorm>::new(device, width, 7).unwrap();
            image.upload_bytes(&bytes[..len * 4]).unwrap();
            let values = pollster::block_on(image.download_async()).unwrap();
            image.upload(&values).unwrap();
            assert!(pollster::block_on(image.download_bytes_async()).unwrap() == bytes[..len * 4]);
        }
    });
}

fn keeps_every_bit<F: cajeta::ImageFormat>(device: &Device) {
    let bytes: Vec<u8> = (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
    let mut image = Image2D::<F>::new(device, 512 / F::FORMAT.bytes_per_texel() as u32, 256).unwrap();
    image.upload_bytes(&bytes).unwrap();
    assert!(image.download_bytes().unwrap() == bytes, "{}", F::FORMAT);
}

#[test]
fn every_bit_pattern_comes_back() {
    each_device(|device| {
        keeps_every_bit::<Rgba8Snorm>(device);
        keeps_every_bit::<Rgba16Float>(device);
        keeps_every_bit::<Rgba16Sint>(device);
        keeps_every_bit::<R32Float>(device);
    });
    keeps_every_bit::<R16Unorm>(&Device::cpu());
    keeps_every_bit::<R16Snorm>(&Device::cpu());
}

#[test]
fn a_large_volume_crosses_in_pieces() {
    each_device(|device| {
        let values = ramp(301 * 203 * 150);
        let mut image = Image3D::<R32Float>::new(device, 301, 203, 150).unwrap();
        image.upload(&values).unwrap();
        let mut back = vec![0.0f32; values.len()];
        image.download_bytes_into(bytemuck::cast_slice_mut(&mut back)).unwrap();
        assert!(bytemuck::cast_slice::<_, u8>(&back) == bytemuck::cast_slice::<_, u8>(&values));
    });
}

#[test]
fn random_regions_agree_with_a_model() {
    each_device(|device| {
        let mut random = fastrand::Rng::with_seed(2);
        let mut texture =
            Texture2DArray::with_levels(device, 19, 11, 4, TextureFormat::Rg16Unorm, 2).unwrap();
        let mut model = vec![0.0; 9 * 5 * 4 * 2];
        for round in 0..20 {
            let origin = [9, 5, 4].map(|side| random.u32(..side));
            let size = [0, 1, 2].map(|axis| random.u32(..=[9, 5, 4][axis] - origin[axis]));
            let shorts: Vec<u16> = (0..size.iter().product::<u32>() * 2).map(|_| random.u16(..)).collect();
            let values: Vec<f32> = shorts.iter().map(|&short| f32::from(short) / 65535.0).collect();
            match round % 2 {
                0 => texture.upload_region(1, origin, size, &values).unwrap(),
                _ => texture.upload_region_bytes(1, origin, size, bytemuck::cast_slice(&shorts)).unwrap(),
            }
            for (index, texel) in (0..).zip(values.chunks(2)) {
                let at = UVec3::from(origin)
                    + uvec3(index % size[0], index / size[0] % size[1], index / size[0] / size[1]);
                model[((at.z * 5 + at.y) * 9 + at.x) as usize * 2..][..2].copy_from_slice(texel);
            }
            assert_eq!(texture.download_level(1).unwrap(), model);
        }
        assert!(texture.download().unwrap().iter().all(|&value| value == 0.0));
    });
}

#[test]
fn a_region_of_an_image_leaves_the_rest() {
    each_device(|device| {
        let mut image = Image2D::<R32Sint>::new(device, 3, 2).unwrap();
        image.upload_region([1, 0], [1, 2], &[-1, -2]).unwrap();
        image.upload_region_bytes([2, 1], [1, 1], &7i32.to_le_bytes()).unwrap();
        let mut values = [9; 6];
        image.download_into(&mut values).unwrap();
        assert_eq!(values, [0, -1, 0, 0, -2, 7]);
    });
}

#[test]
fn an_image_is_filled_and_copied_on_the_device() {
    each_device(|device| {
        let mut image = Image3D::<Rgba8Sint>::new(device, 3, 70, 2).unwrap();
        image.fill(ivec4(1, -2, 3, 127)).unwrap();
        assert_refused(image.fill(IVec4::splat(128)), &["128", "Rgba8Sint"]);
        assert_eq!(image.download().unwrap(), [1, -2, 3, 127].repeat(420));

        let make =
            |width| Texture3D::<i32>::with_levels(device, width, 70, 2, TextureFormat::Rgba8Sint, 2).unwrap();
        let (mut first, mut second) = (make(3), make(3));
        first.upload_level(1, &(-70..70).collect::<Vec<_>>()).unwrap();
        first.copy_from(&image).unwrap();
        second.copy_from(&first).unwrap();
        assert_eq!(second.download(), image.download());
        assert_eq!(second.download_level(1).unwrap(), (-70..70).collect::<Vec<_>>());
        assert_refused(image.copy_from(&make(4)), &["4x70x2 texels of Rgba8Sint cannot be copied to 3x70x2"]);
        assert_refused(
            image.copy_from(&Texture3D::new(&Device::cpu(), 1, 1, 1).unwrap()),
            &["another device"],
        );
        image.copy_from(&make(3)).unwrap();
        assert_eq!(image.download().unwrap(), [0; 1680]);
    });
}

#[test]
fn an_upload_does_not_overtake_a_launch_and_a_drop_does_not_end_one() {
    #[kernel]
    fn keep(t: &Texture2D<u32>, at: usize, out: &mut [u32]) {
        out[at] = t.fetch(0, 0).x;
    }

    each_device(|device| {
        let kept = output(device, 3, |stream, out| {
            let mut texture = Texture2D::new(device, 1, 1)?;
            for at in 0..3 {
                texture.upload(&[at as u32 + 1])?;
                keep::launch(stream, 1, &texture, at, out)?;
            }
            Ok(())
        });
        assert_eq!(kept.unwrap(), [1, 2, 3]);
    });
}
