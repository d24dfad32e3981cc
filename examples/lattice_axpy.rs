//! An axpy over a field in 16-bit fixed point, as lattice QCD codes store it to halve their memory traffic.
//!
//! A site is a spinor of 24 reals. It is stored as 24 `i16`s that span -1 to 1, and one `f32` norm that
//! scales them. A `LinearTexture` turns the `i16`s into floats as the kernel reads them.

mod common {
    pub mod cli;
}

use std::{process::ExitCode, time::Instant};

use cajeta::prelude::*;
use clap::Parser;
use common::cli;

#[device]
const QUADS_IN_SITE: usize = 6;
const REALS_IN_SITE: usize = 4 * QUADS_IN_SITE;

/// `y += a * x`, with a thread for each four reals.
#[kernel]
fn axpy(a: f32, x: &LinearTexture<Vec4, [i16; 4]>, x_norms: &LinearTexture<f32>, y: &mut [Vec4]) {
    let i = thread_index();
    y[i] += x[i] * (a * x_norms[i / QUADS_IN_SITE]);
}

/// Computes y += a * x on a four-dimensional lattice, with x in 16-bit fixed point, and checks it against f64.
#[derive(Parser)]
struct Options {
    /// The number of sites along each of the four axes
    #[arg(default_value_t = 16, value_parser = clap::value_parser!(u8).range(1..=48))]
    side: u8,
}

const A: f32 = 0.75;

fn main() -> ExitCode {
    cli::exit_code(run(Options::parse()))
}

/// Sites of very different sizes, which is what the norms are for.
fn random_field(random: &mut fastrand::Rng, scales: &[f64]) -> Vec<[f64; REALS_IN_SITE]> {
    scales.iter().map(|scale| std::array::from_fn(|_| (random.f64() * 2.0 - 1.0) * scale)).collect()
}

fn to_fixed_point(site: &[f64; REALS_IN_SITE]) -> ([i16; REALS_IN_SITE], f32) {
    let norm = site.iter().fold(0.0, |norm: f64, real| norm.max(real.abs()));
    (site.map(|real| (real / norm * f64::from(i16::MAX)).round() as i16), norm as f32)
}

fn run(Options { side }: Options) -> cli::Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let scales: Vec<f64> = (0..usize::from(side).pow(4)).map(|_| 10f64.powi(random.i32(-6..=6))).collect();
    let (x, y) = (random_field(&mut random, &scales), random_field(&mut random, &scales));
    let (fixed, norms): (Vec<_>, Vec<_>) = x.iter().map(to_fixed_point).unzip();
    let floats: Vec<Vec4> =
        y.as_flattened().chunks(4).map(|quad| DVec4::from_slice(quad).as_vec4()).collect();

    let device = Device::new()?;
    let start = Instant::now();
    // Each view keeps its buffer alive.
    let x_texture =
        LinearTexture::from(&KernelBuffer::from_slice(&device, fixed.as_flattened().as_chunks().0)?);
    let norm_texture = LinearTexture::from(&KernelBuffer::from_slice(&device, &norms)?);
    let mut sums = KernelBuffer::from_slice(&device, &floats)?;
    let mut stream = KernelStream::new(&device);
    axpy::launch(&mut stream, floats.len(), A, &x_texture, &norm_texture, &mut sums)?;
    let sums = sums.download()?;
    let time = start.elapsed();

    let exact = x.as_flattened().iter().zip(y.as_flattened()).map(|(x, y)| y + f64::from(A) * x);
    let errors = (sums.iter().flat_map(Vec4::to_array).zip(exact).enumerate())
        .map(|(i, (sum, exact))| (f64::from(sum) - exact).abs() / scales[i / REALS_IN_SITE]);
    let worst = errors.max_by(f64::total_cmp).unwrap_or(0.0);
    // Half a step of the fixed point, and a few roundings to f32.
    let bound = f64::from(A) * 0.5 / f64::from(i16::MAX) + 4.0 * f64::from(f32::EPSILON);
    if !(0.0..=bound).contains(&worst) {
        return Err(format!(
            "a sum is off by {worst:.2e} of its site's scale, but 16 bits allow {bound:.2e}"
        )
        .into());
    }
    println!("Device: {}", device.name());
    println!("Updated {} sites in {time:.1?}, with transfers", scales.len());
    println!("The worst sum is off f64's by {worst:.2e} of its site's scale; 16 bits allow {bound:.2e}");
    Ok(())
}
