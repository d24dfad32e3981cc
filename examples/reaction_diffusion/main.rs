//! The Gray-Scott model on the application's own wgpu device.
//!
//! Kernels advance the field, and the application's render pass (`render.rs`) draws it straight from the
//! texture that they wrote. Only finished frames come to the host.

#[path = "../common/cli.rs"]
mod cli;
mod render;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use cajeta::prelude::*;
use cajeta::wgpu;
use clap::Parser;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame};
use render::Renderer;

/// Simulates two reacting chemicals, draws them with a render pass, and saves the frames as a GIF.
#[derive(Parser)]
struct Options {
    /// The animation to write
    #[arg(default_value = "reaction_diffusion.gif")]
    output: PathBuf,
    /// The field's width and height
    #[arg(long, default_value_t = 256, value_parser = clap::value_parser!(u32).range(16..=4096))]
    size: u32,
    /// How many frames to draw
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// How many steps of the simulation lie between two frames
    #[arg(long, default_value_t = 80)]
    steps: u32,
    /// The rate at which the first chemical is fed in
    #[arg(long, default_value_t = 0.055)]
    feed: f32,
    /// The rate at which the second is taken out
    #[arg(long, default_value_t = 0.062)]
    kill: f32,
    /// Print each kernel's time on the GPU
    #[arg(long)]
    profile: bool,
}

/// The two concentrations at each point.
type Field = Image2D<Rg32Float>;

/// Fills the field with the first chemical, and scatters drops of the second.
#[kernel]
fn seed(field: &mut Image2D<Rg32Float>) {
    let id = thread_id();
    let cell = id.xy() / 8;
    let hash =
        (cell.x.wrapping_mul(0x9E37_79B9) ^ cell.y.wrapping_mul(0x85EB_CA6B)).wrapping_mul(0xC2B2_AE35);
    let drop = if hash >> 26 == 0 { 1.0 } else { 0.0 };
    field.store(id.x, id.y, Vec4::new(1.0, drop, 0.0, 0.0));
}

#[kernel]
fn react(field: &Texture2D, feed: f32, kill: f32, next: &mut Image2D<Rg32Float>) {
    let id = thread_id();
    let (x, y) = (id.x as i32, id.y as i32);
    let mut laplacian = Vec2::ZERO;
    for dy in -1..=1 {
        for dx in -1..=1 {
            let weight = match dx * dx + dy * dy {
                0 => -1.0,
                1 => 0.2,
                _ => 0.05,
            };
            laplacian += weight * field.fetch_clamped(x + dx, y + dy).xy();
        }
    }
    let here = field.fetch(id.x, id.y);
    let reaction = here.x * here.y * here.y;
    let u = here.x + laplacian.x - reaction + feed * (1.0 - here.x);
    let v = here.y + 0.5 * laplacian.y + reaction - (feed + kill) * here.y;
    next.store(id.x, id.y, Vec4::new(u, v, 0.0, 0.0));
}

fn main() -> ExitCode {
    cli::exit_code(run(&Options::parse()))
}

fn run(options: &Options) -> cli::Result<()> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
        .map_err(|error| format!("this example draws with wgpu, which needs a graphics driver: {error}"))?;
    let (wgpu_device, queue) = pollster::block_on(adapter.request_device(&Device::descriptor(&adapter)))?;
    let device = Device::from_wgpu(&adapter, &wgpu_device, &queue)?;
    println!("Device: {}", device.name());

    let size = options.size;
    let (mut field, mut next) = (Field::new(&device, size, size)?, Field::new(&device, size, size)?);
    let renderer = Renderer::new(&wgpu_device, size);
    let screen = Image2D::<Rgba8Unorm>::from_raw(&device, &renderer.target)?;

    let path = options.output.display();
    let mut file = BufWriter::new(File::create(&options.output).map_err(|error| format!("{path}: {error}"))?);
    let mut animation = GifEncoder::new_with_speed(&mut file, 20);
    animation.set_repeat(Repeat::Infinite)?;

    if options.profile {
        device.start_profile()?;
    }
    let mut stream = KernelStream::new(&device);
    seed::launch(&mut stream, [size, size], &mut field)?;
    for _ in 0..options.frames {
        for _ in 0..options.steps {
            react::launch(&mut stream, [size, size], &field, options.feed, options.kill, &mut next)?;
            std::mem::swap(&mut field, &mut next);
        }
        // The render pass goes to the queue directly, so the launches must be there first.
        stream.flush()?;
        renderer.draw(field.raw().expect("the device is a wgpu one"));
        let frame = screen.to_image()?.into_rgba8();
        animation.encode_frame(Frame::from_parts(frame, 0, 0, Delay::from_numer_denom_ms(50, 1)))?;
    }
    stream.sync()?;
    drop(animation);
    file.flush()?;

    if options.profile {
        println!("{}", device.finish_profile()?);
    }
    println!("Wrote {} frames to {path}", options.frames);
    Ok(())
}
