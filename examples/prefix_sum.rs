//! A prefix sum of random numbers. Its kernels are in `common/scan.rs`.

mod common {
    pub mod cli;
    pub mod scan;
}

use std::{process::ExitCode, time::Instant};

use cajeta::prelude::*;
use clap::Parser;
use common::{cli, scan};

/// Computes the running totals of random numbers, and checks every one.
#[derive(Parser)]
struct Options {
    /// How many numbers
    #[arg(default_value_t = 1_000_003, value_parser = clap::value_parser!(u32).range(1..=1 << 28))]
    len: u32,
}

fn main() -> ExitCode {
    cli::exit_code(run(Options::parse()))
}

fn run(Options { len }: Options) -> cli::Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let numbers: Vec<u32> = (0..len).map(|_| random.u32(..16)).collect();

    let device = Device::new()?;
    let start = Instant::now();
    let mut values = KernelBuffer::from_slice(&device, &numbers)?;
    let mut stream = KernelStream::new(&device);
    scan::prefix_sum(&device, &mut stream, &mut values)?;
    let sums = values.download()?;
    let time = start.elapsed();

    let mut total = 0;
    for (i, (number, sum)) in numbers.into_iter().zip(sums).enumerate() {
        total += number;
        if sum != total {
            return Err(format!("sum {i} is {sum}, not {total}").into());
        }
    }
    println!("Device: {}", device.name());
    println!("Summed {len} numbers to {total} in {time:.1?}, with transfers; the host agrees");
    Ok(())
}
