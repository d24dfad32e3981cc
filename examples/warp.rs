//! Rotates and scales a picture through a mipmapped texture.

mod common {
    pub mod cli;
    pub mod photo;
    pub mod png_path;
}

use std::{path::PathBuf, process::ExitCode, time::Instant};

use cajeta::prelude::*;
use clap::Parser;
use common::{cli, photo::Photo, png_path};
use image::{DynamicImage, Rgba32FImage};
use rayon::prelude::*;

#[kernel]
fn warp(src: &Texture2D, sampler: &Sampler, angle: f32, scale: f32, dst: &mut Image2D<Rgba32Float>) {
    let id = thread_id();
    let size = dst.size().as_vec2();
    let from_centre = id.xy().as_vec2() + 0.5 - size / 2.0;
    let at = Vec2::from_angle(angle).rotate(from_centre) / (scale * size) + 0.5;
    // A pixel covers 1 / scale texels, so read the level whose texels are that large.
    let light = src.sample_lod(sampler, at.x, at.y, -scale.log2());
    let colour = if light.w > 0.0 { light.xyz() / light.w } else { Vec3::ZERO };
    dst.store(id.x, id.y, Vec4::new(to_srgb(colour.x), to_srgb(colour.y), to_srgb(colour.z), light.w));
}

#[device]
fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

fn from_srgb(value: f32) -> f32 {
    if value <= 0.040_45 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Rotates and scales a picture about its centre, and writes a PNG of the same size.
#[derive(Parser)]
struct Options {
    /// A photo in any common format [default: a test card]
    input: Option<PathBuf>,
    /// The PNG to write
    #[arg(short, long, default_value = "warp.png", value_parser = png_path::parse)]
    output: PathBuf,
    /// Degrees, anticlockwise
    #[arg(long, default_value_t = 25.0, allow_negative_numbers = true)]
    angle: f32,
    /// Below 1 shrinks the picture, above 1 enlarges it
    #[arg(long, default_value_t = 0.65, allow_negative_numbers = true)]
    scale: f32,
}

fn main() -> ExitCode {
    cli::exit_code(run(Options::parse()))
}

fn run(Options { input, output, angle, scale }: Options) -> cli::Result<()> {
    if !(angle.is_finite() && (1e-6..=1e6).contains(&scale)) {
        return Err("the angle must be finite, and the scale between 0.000001 and 1000000".into());
    }
    let Photo { pixels: photo, profile } = Photo::open_or_test_card(input.as_deref(), &output)?;
    let (width, height) = (photo.width(), photo.height());
    let is_deep = photo.color().bytes_per_pixel() > photo.color().channel_count();

    let device = Device::new()?;
    let levels = <Texture2D>::full_levels([width, height]);
    let mut src: Texture2D =
        Texture2D::with_levels(&device, width, height, TextureFormat::Rgba32Float, levels)?;
    let mut dst = Image2D::<Rgba32Float>::new(&device, width, height)?;
    let desc = SamplerDesc {
        address: [AddressMode::Border; 3],
        filter: FilterMode::Linear,
        mip_filter: FilterMode::Linear,
        ..Default::default()
    };
    let sampler = Sampler::new(&device, &desc)?;
    let light = premultiplied_light(photo);

    let start = Instant::now();
    src.upload(&light)?;
    src.generate_mips()?;
    let mut stream = KernelStream::new(&device);
    warp::launch(
        &mut stream,
        [width, height],
        &src,
        &sampler,
        (angle % 360.0).to_radians(),
        scale,
        &mut dst,
    )?;
    stream.sync()?;
    let pixels = dst.download()?;
    let time = start.elapsed();

    let warped =
        DynamicImage::from(Rgba32FImage::from_raw(width, height, pixels).ok_or("pixels are missing")?);
    let pixels = if is_deep { warped.into_rgba16().into() } else { warped.into_rgba8().into() };
    Photo { pixels, profile }.save_as_png(&output)?;
    println!("Device: {}", device.name());
    println!("Warped {width}×{height} pixels in {time:.1?}, with transfers and mipmaps");
    println!("Wrote {}", output.display());
    Ok(())
}

/// Filters average, which is only right for linear light weighted by its alpha.
fn premultiplied_light(photo: DynamicImage) -> Vec<f32> {
    let is_linear = matches!(photo, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    let mut pixels = photo.into_rgba32f().into_raw();
    pixels.par_chunks_exact_mut(4).for_each(|pixel| {
        let alpha = pixel[3];
        for value in &mut pixel[..3] {
            *value = alpha * if is_linear { *value } else { from_srgb(*value) };
        }
    });
    pixels
}
