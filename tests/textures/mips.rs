//! `generate_mips`.

use cajeta::prelude::*;

use crate::{assert_near, each_device, ramp};

#[test]
fn odd_sizes_weigh_texels_by_area() {
    each_device(|device| {
        let mut texture = Texture1D::with_levels(device, 5, TextureFormat::R32Float, 3).unwrap();
        texture.upload(&[10.0, 0.0, 5.0, 0.0, 20.0]).unwrap();
        texture.generate_mips().unwrap();
        assert_near(&texture.download_level(1).unwrap(), &[5.0, 9.0], 1e-5);
        assert_near(&texture.download_level(2).unwrap(), &[7.0], 1e-5);
    });
}

#[test]
fn every_level_of_a_volume_keeps_the_mean_of_each_channel() {
    let means = |values: Vec<f32>| {
        [0, 1].map(|channel| values.iter().skip(channel).step_by(2).sum::<f32>() / (values.len() / 2) as f32)
    };
    each_device(|device| {
        let mut random = fastrand::Rng::with_seed(1);
        let mut texture = Texture3D::with_levels(device, 7, 3, 19, TextureFormat::Rg16Unorm, 5).unwrap();
        texture
            .upload(&(0..7 * 3 * 19).flat_map(|_| [random.f32(), random.f32() / 4.0]).collect::<Vec<_>>())
            .unwrap();
        texture.generate_mips().unwrap();
        for level in 1..5 {
            assert_near(
                &means(texture.download_level(level).unwrap()),
                &means(texture.download().unwrap()),
                2e-5,
            );
        }
    });
}

#[test]
fn faces_stay_apart() {
    each_device(|device| {
        let mut cube = TextureCube::with_levels(device, 2, TextureFormat::R16Float, 2).unwrap();
        cube.upload(&ramp(24)).unwrap();
        cube.generate_mips().unwrap();
        assert_eq!(cube.download_level(1).unwrap(), [1.5, 5.5, 9.5, 13.5, 17.5, 21.5]);
    });
}

#[test]
fn srgb_is_averaged_as_light() {
    each_device(|device| {
        let mut texture = Texture2D::with_levels(device, 2, 1, TextureFormat::Rgba8UnormSrgb, 2).unwrap();
        texture.upload_bytes(&[0, 0, 255, 0, 255, 0, 255, 255]).unwrap();
        texture.generate_mips().unwrap();
        assert_near(&texture.download_level(1).unwrap(), &[0.5, 0.0, 1.0, 0.5], 0.004);
    });
}
