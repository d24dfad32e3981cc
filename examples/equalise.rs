//! Histogram equalisation: shared atomics count, a prefix sum accumulates, and a last kernel remaps.

mod common {
    pub mod cli;
    pub mod photo;
    pub mod png_path;
    pub mod scan;
}

use std::{path::PathBuf, process::ExitCode, time::Instant};

use cajeta::prelude::*;
use clap::Parser;
use common::{cli, photo::Photo, png_path, scan};

#[device]
const LEVELS: usize = 256;

#[device]
fn brightness(pixel: [u8; 4]) -> usize {
    (77 * pixel[0] as usize + 150 * pixel[1] as usize + 29 * pixel[2] as usize) >> 8
}

/// Shifts the pixel to a brightness in proportion to the count of pixels that are at most as bright.
#[device]
fn equalised(mut pixel: [u8; 4], at_most_as_bright: u32, total: u32) -> [u8; 4] {
    // Halving both keeps the product within 32 bits.
    let halvings = 8u32.saturating_sub(total.leading_zeros());
    let target = (at_most_as_bright >> halvings) * 255 / (total >> halvings);
    let shift = target as i32 - brightness(pixel) as i32;
    let mut channel = 0;
    while channel < 3 {
        pixel[channel] = (pixel[channel] as i32 + shift).clamp(0, 255) as u8;
        channel += 1;
    }
    pixel
}

/// Each group counts in its own fast memory, then adds its counts to the whole picture's.
#[kernel(workgroup = [LEVELS])]
fn count(pixels: &[[u8; 4]], histogram: &[AtomicU32]) {
    #[shared]
    let counts = [const { AtomicU32::new(0) }; LEVELS];
    let i = thread_id().x as usize;
    if i < pixels.len() {
        counts[brightness(pixels[i])].fetch_add(1, Ordering::Relaxed);
    }
    barrier();
    let level = local_index();
    histogram[level].fetch_add(counts[level].load(Ordering::Relaxed), Ordering::Relaxed);
}

#[kernel]
fn remap(cumulative: &[u32], pixels: &mut [[u8; 4]]) {
    let i = thread_index();
    pixels[i] = equalised(pixels[i], cumulative[brightness(pixels[i])], cumulative[LEVELS - 1]);
}

/// Spreads a photo's brightness evenly from black to white, checks the result, and writes a PNG.
#[derive(Parser)]
struct Options {
    /// A photo in any common format [default: a test card]
    input: Option<PathBuf>,
    /// The PNG to write
    #[arg(short, long, default_value = "equalised.png", value_parser = png_path::parse)]
    output: PathBuf,
}

fn main() -> ExitCode {
    cli::exit_code(run(Options::parse()))
}

fn run(Options { input, output }: Options) -> cli::Result<()> {
    let Photo { pixels, profile } = Photo::open_or_test_card(input.as_deref(), &output)?;
    let mut photo = pixels.into_rgba8();
    let (original, _) = photo.as_raw().as_chunks::<4>();

    let device = Device::new()?;
    let start = Instant::now();
    let mut pixels = KernelBuffer::from_slice(&device, original)?;
    let mut histogram = KernelBuffer::<u32>::new(&device, LEVELS)?;
    let mut stream = KernelStream::new(&device);
    count::launch(&mut stream, original.len(), &pixels, &mut histogram)?;
    scan::prefix_sum(&device, &mut stream, &mut histogram)?;
    remap::launch(&mut stream, original.len(), &histogram, &mut pixels)?;
    let result = pixels.download()?;
    let time = start.elapsed();

    if result != equalise_on_host(original) {
        return Err("the device and the host disagree".into());
    }
    let (width, height) = photo.dimensions();
    photo.copy_from_slice(result.as_flattened());
    Photo { pixels: photo.into(), profile }.save_as_png(&output)?;
    println!("Device: {}", device.name());
    println!("Equalised {width}×{height} pixels in {time:.1?}, with transfers; the host agrees");
    println!("Wrote {}", output.display());
    Ok(())
}

/// Device functions that take no resource are ordinary Rust functions too.
fn equalise_on_host(pixels: &[[u8; 4]]) -> Vec<[u8; 4]> {
    let mut cumulative = [0; LEVELS];
    pixels.iter().for_each(|&pixel| cumulative[brightness(pixel)] += 1);
    (1..LEVELS).for_each(|level| cumulative[level] += cumulative[level - 1]);
    pixels
        .iter()
        .map(|&pixel| equalised(pixel, cumulative[brightness(pixel)], cumulative[LEVELS - 1]))
        .collect()
}
