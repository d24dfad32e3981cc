//! The cargo feature `image`.

use cajeta::prelude::*;
use image::{DynamicImage, ImageBuffer, Luma, Rgb, Rgba};

use crate::{assert_near, assert_refused, each_device};

#[test]
fn a_picture_keeps_its_depth_and_gains_four_channels() {
    let pictures: [(DynamicImage, _, _); 4] = [
        (ImageBuffer::from_pixel(3, 5, Luma([51u8])).into(), TextureFormat::Rgba8Unorm, [0.2, 0.2, 0.2, 1.0]),
        (
            ImageBuffer::from_pixel(3, 5, Rgba([0u8, 51, 255, 102])).into(),
            TextureFormat::Rgba8Unorm,
            [0.0, 0.2, 1.0, 0.4],
        ),
        (
            ImageBuffer::from_pixel(3, 5, Rgb([1u16, 0, 65535])).into(),
            TextureFormat::Rgba16Unorm,
            [1.0 / 65535.0, 0.0, 1.0, 1.0],
        ),
        (
            ImageBuffer::from_pixel(3, 5, Rgb([7.5f32, 0.0, 1.0])).into(),
            TextureFormat::Rgba32Float,
            [7.5, 0.0, 1.0, 1.0],
        ),
    ];
    each_device(|device| {
        for (picture, format, texel) in &pictures {
            let texture = Texture2D::from_image(device, picture).unwrap();
            assert_eq!((texture.format(), texture.levels()), (*format, 1));
            assert_eq!(texture.download().unwrap(), texel.repeat(15));
            let mipmapped = Texture2D::from_image_with_mips(device, picture).unwrap();
            assert_near(&mipmapped.download_level(2).unwrap(), texel, 2e-6);
        }
        let roomy = image::RgbaImage::from_raw(1, 1, vec![255; 32]).unwrap().into();
        assert_eq!(Texture2D::from_image(device, &roomy).unwrap().download().unwrap(), [1.0; 4]);
        assert_refused(Texture2D::from_image(device, &DynamicImage::new_rgb8(0, 3)), &["0x3"]);
    });
}

fn picture<F: cajeta::ImageFormat<Texel = f32>>(device: &Device, texel: &[f32]) -> DynamicImage {
    let mut image = Image2D::<F>::new(device, 3, 2).unwrap();
    image.upload(&texel.repeat(6)).unwrap();
    image.to_image().unwrap()
}

#[test]
fn an_image_becomes_a_picture() {
    each_device(|device| {
        let colour = [0.0, 0.2, 1.0, 0.5];
        assert_eq!(
            picture::<Rgba8Unorm>(device, &colour),
            ImageBuffer::from_pixel(3, 2, Rgba([0u8, 51, 255, 128])).into()
        );
        assert_eq!(
            picture::<Rgba32Float>(device, &colour),
            ImageBuffer::from_pixel(3, 2, Rgba(colour)).into()
        );
        assert_eq!(
            picture::<R32Float>(device, &[2.5]),
            ImageBuffer::from_pixel(3, 2, Rgb([2.5f32; 3])).into()
        );
        assert_eq!(
            picture::<Rg32Float>(device, &[1.0, 2.0]),
            ImageBuffer::from_pixel(3, 2, Rgb([1.0f32, 2.0, 0.0])).into()
        );
    });
    let cpu = Device::cpu();
    assert_eq!(picture::<R8Unorm>(&cpu, &[0.2]), ImageBuffer::from_pixel(3, 2, Luma([51u8])).into());
    assert_eq!(picture::<R16Unorm>(&cpu, &[0.2]), ImageBuffer::from_pixel(3, 2, Luma([13107u16])).into());
    assert_eq!(
        picture::<Rgba16Unorm>(&cpu, &[0.2; 4]),
        ImageBuffer::from_pixel(3, 2, Rgba([13107u16; 4])).into()
    );
}
