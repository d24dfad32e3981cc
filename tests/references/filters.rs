//! The samples `SobelFilter` and `bilateralFilter`, against their pictures and against plain loops.

use cajeta::prelude::*;
use image::{GrayImage, ImageBuffer, Luma, Pixel, Rgb, RgbImage, buffer::ConvertBuffer};

use crate::common::on_every_device;
use crate::samples::{self, assert_within};

#[device]
fn smoothed(src: &Texture2D<u32>, at: IVec2, along: IVec2) -> i32 {
    let mut sum = 0;
    for (step, weight) in [(-1, 1), (0, 2), (1, 1)] {
        let p = at + along * step;
        sum += weight * src.fetch_clamped(p.x, p.y).x as i32;
    }
    sum
}

#[kernel]
fn sobel(src: &Texture2D<u32>, out: &mut [u8]) {
    let at = thread_id().xy().as_ivec2();
    let gx = smoothed(src, at + IVec2::X, IVec2::Y) - smoothed(src, at - IVec2::X, IVec2::Y);
    let gy = smoothed(src, at + IVec2::Y, IVec2::X) - smoothed(src, at - IVec2::Y, IVec2::X);
    out[thread_index()] = (gx.abs() + gy.abs()).min(255) as u8;
}

#[kernel]
fn bilateral(src: &Texture2D, radius: i32, out: &mut [[u8; 3]]) {
    let at = thread_id().xy().as_ivec2();
    let centre = src.fetch_clamped(at.x, at.y).xyz();
    let mut sum = Vec4::ZERO;
    for j in -radius..=radius {
        for i in -radius..=radius {
            let colour = src.fetch_clamped(at.x + i, at.y + j).xyz();
            let exponent = (i * i + j * j) as f32 / 32.0 + colour.distance_squared(centre) / 0.02;
            sum += colour.extend(1.0) * (-exponent).exp();
        }
    }
    let levels = sum.xyz() / sum.w * 255.0;
    out[thread_index()] = [levels.x as u8, levels.y as u8, levels.z as u8];
}

fn check_sobel(picture: &GrayImage, expected: &GrayImage) {
    let (width, height) = picture.dimensions();
    on_every_device(|device| {
        let mut src = Texture2D::<u32>::with_format(device, width, height, TextureFormat::R8Uint)?;
        src.upload_bytes(picture)?;
        let mut out = KernelBuffer::new(device, picture.len())?;
        sobel::launch(&mut KernelStream::new(device), [width, height], &src, &mut out)?;
        assert_within(0, &out.download()?, expected);
        Ok(())
    });
}

fn check_bilateral(picture: &RgbImage, expected: &RgbImage) {
    let (width, height) = picture.dimensions();
    let rgba: image::RgbaImage = picture.convert();
    on_every_device(|device| {
        let mut src: Texture2D = Texture2D::with_format(device, width, height, TextureFormat::Rgba8Unorm)?;
        src.upload_bytes(&rgba)?;
        let mut out = KernelBuffer::<[u8; 3]>::new(device, picture.len() / 3)?;
        bilateral::launch(&mut KernelStream::new(device), [width, height], &src, 5, &mut out)?;
        assert_within(1, out.download()?.as_flattened(), expected);
        Ok(())
    });
}

/// The offsets and pixels of a square window, with the picture's edges clamped.
fn window<P: Pixel<Subpixel = u8>>(
    picture: &ImageBuffer<P, Vec<u8>>,
    x: u32,
    y: u32,
    radius: i32,
) -> Vec<(i32, i32, P)> {
    let clamp = |at: u32, offset, len: u32| at.saturating_add_signed(offset).min(len - 1);
    let offsets = (-radius..=radius).flat_map(|j| (-radius..=radius).map(move |i| (i, j)));
    offsets
        .map(|(i, j)| (i, j, picture[(clamp(x, i, picture.width()), clamp(y, j, picture.height()))]))
        .collect()
}

#[test]
fn sobel_matches_a_plain_loop() {
    let mut random = fastrand::Rng::with_seed(1);
    let picture = GrayImage::from_fn(131, 67, |_, _| Luma([random.u8(..90)]));
    let expected = GrayImage::from_fn(131, 67, |x, y| {
        let (mut gx, mut gy) = (0, 0);
        for (i, j, Luma([value])) in window(&picture, x, y, 1) {
            gx += i * (2 - j.abs()) * i32::from(value);
            gy += j * (2 - i.abs()) * i32::from(value);
        }
        Luma([(gx.abs() + gy.abs()).min(255) as u8])
    });
    check_sobel(&picture, &expected);
}

#[test]
fn bilateral_matches_a_plain_loop() {
    let mut random = fastrand::Rng::with_seed(2);
    let picture =
        RgbImage::from_fn(37, 19, |x, _| Rgb([0; 3].map(|_| random.u8(..60) + (x / 13 * 90) as u8)));
    let expected = RgbImage::from_fn(37, 19, |x, y| {
        let colour = |pixel: Rgb<u8>| DVec3::from(pixel.0.map(f64::from)) / 255.0;
        let mut sum = DVec4::ZERO;
        for (i, j, pixel) in window(&picture, x, y, 5) {
            let contrast = colour(pixel).distance_squared(colour(picture[(x, y)]));
            sum += colour(pixel).extend(1.0) * (-f64::from(i * i + j * j) / 32.0 - contrast / 0.02).exp();
        }
        Rgb((sum.xyz() / sum.w * 255.0).to_array().map(|level| level as u8))
    });
    check_bilateral(&picture, &expected);
}

#[test]
#[ignore = "needs CUDA_SAMPLES_DATA"]
fn sobel_matches_cuda() {
    check_sobel(&samples::picture("teapot.pgm").into_luma8(), &samples::picture("ref_tex.pgm").into_luma8());
}

#[test]
#[ignore = "needs CUDA_SAMPLES_DATA"]
fn bilateral_matches_cuda() {
    // The reference keeps the BMP's rows from the bottom up.
    let expected = samples::picture("ref_05.ppm").flipv().into_rgb8();
    check_bilateral(&samples::picture("nature_monte.bmp").into_rgb8(), &expected);
}
