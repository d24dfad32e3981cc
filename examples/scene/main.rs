//! A path-traced scene of signed-distance shapes. Its device code spans four modules and the crate in
//! `examples/noise`, and runs on the host too, which is how it is checked.

#[path = "../common/cli.rs"]
mod cli;
mod light;
#[path = "../common/png_path.rs"]
mod png_path;
mod ray;
mod shapes;
mod world;

use std::{path::PathBuf, process::ExitCode, time::Instant};

use cajeta::prelude::*;
use clap::{Parser, value_parser};
use image::{ColorType, ImageFormat};

#[kernel]
fn add_sample(sample: u32, sums: &mut [Vec3]) {
    sums[thread_index()] += light::trace(thread_id().xy(), grid_size().xy(), sample);
}

#[kernel]
fn develop(sums: &[Vec3], samples: u32, picture: &mut Image2D<Rgba8Unorm>) {
    let light = sums[thread_index()] / samples as f32;
    let toned = 1.0 - (-1.3 * light).exp();
    picture.store(thread_id().x, thread_id().y, toned.powf(1.0 / 1.8).extend(1.0));
}

/// Path-traces a small scene, checks it against the same functions on the host, and writes a PNG.
#[derive(Parser)]
struct Options {
    /// The PNG to write
    #[arg(short, long, default_value = "scene.png", value_parser = png_path::parse)]
    output: PathBuf,
    /// In pixels; the height is half of it
    #[arg(long, default_value_t = 720, value_parser = value_parser!(u32).range(16..=8192))]
    width: u32,
    /// Paths for each pixel
    #[arg(long, default_value_t = 32, value_parser = value_parser!(u32).range(1..=100_000))]
    samples: u32,
}

fn main() -> ExitCode {
    cli::exit_code(run(Options::parse()))
}

fn run(Options { output, width, samples }: Options) -> cli::Result<()> {
    let height = width / 2;
    let device = Device::new()?;
    let start = Instant::now();
    let mut sums = KernelBuffer::<Vec3>::new(&device, (width * height) as usize)?;
    let mut picture = Image2D::<Rgba8Unorm>::new(&device, width, height)?;
    let mut stream = KernelStream::new(&device);
    for sample in 0..samples {
        add_sample::launch(&mut stream, [width, height], sample, &mut sums)?;
        if sample == 0 {
            check_first_sample(&sums.download()?, UVec2::new(width, height))?;
        }
    }
    develop::launch(&mut stream, [width, height], &sums, samples, &mut picture)?;
    let pixels = picture.download_bytes()?;
    let time = start.elapsed();

    image::save_buffer_with_format(&output, &pixels, width, height, ColorType::Rgba8, ImageFormat::Png)
        .map_err(|error| format!("cannot write {}: {error}", output.display()))?;
    println!("Device: {}", device.name());
    println!("Traced {samples} paths for each of {width}×{height} pixels in {time:.1?}; the host agrees");
    println!("Wrote {}", output.display());
    Ok(())
}

/// A last bit of difference can send a path past an edge instead of into it, so a few may disagree.
fn check_first_sample(traced: &[Vec3], size: UVec2) -> Result<(), String> {
    let mut random = fastrand::Rng::with_seed(1);
    let pixels = (0..1000).map(|_| UVec2::new(random.u32(..size.x), random.u32(..size.y)));
    let agrees =
        |at: &UVec2| traced[(at.y * size.x + at.x) as usize].abs_diff_eq(light::trace(*at, size, 0), 0.02);
    match pixels.filter(agrees).count() {
        950.. => Ok(()),
        count => Err(format!("the host agrees on only {count} of 1000 paths")),
    }
}
