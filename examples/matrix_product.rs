//! A matrix product in tiles of shared memory, for matrices of any size.

mod common {
    pub mod cli;
}

use std::{process::ExitCode, time::Instant};

use cajeta::prelude::*;
use clap::{Parser, value_parser};
use common::cli;
use rayon::prelude::*;

#[device]
const TILE: usize = 16;

/// An element of a row-major matrix, or zero past its edges.
#[device]
fn element(matrix: &[f32], rows: usize, columns: usize, row: usize, column: usize) -> f32 {
    if row < rows && column < columns { matrix[row * columns + column] } else { 0.0 }
}

/// Each thread loads one element of each tile, and then uses a row and a column that its group loaded.
#[kernel(workgroup = [TILE, TILE])]
fn multiply(rows: usize, inner: usize, columns: usize, a: &[f32], b: &[f32], product: &mut [f32]) {
    #[shared]
    let mut from_a = [[0.0f32; TILE]; TILE];
    #[shared]
    let mut from_b = [[0.0f32; TILE]; TILE];
    let (column, row) = (thread_id().x as usize, thread_id().y as usize);
    let (x, y) = (column % TILE, row % TILE);
    let mut sum = 0.0;
    for start in (0..inner).step_by(TILE) {
        from_a[y][x] = element(a, rows, inner, row, start + x);
        from_b[y][x] = element(b, inner, columns, start + y, column);
        barrier();
        for k in 0..TILE {
            sum += from_a[y][k] * from_b[k][x];
        }
        barrier();
    }
    if row < rows && column < columns {
        product[row * columns + column] = sum;
    }
}

/// Multiplies random matrices of ROWS by INNER and of INNER by COLUMNS, and checks every element.
#[derive(Parser)]
struct Options {
    #[arg(default_value_t = 300, value_parser = value_parser!(u16).range(1..=8192))]
    rows: u16,
    #[arg(default_value_t = 500, value_parser = value_parser!(u16).range(1..=8192))]
    inner: u16,
    #[arg(default_value_t = 250, value_parser = value_parser!(u16).range(1..=8192))]
    columns: u16,
}

fn main() -> ExitCode {
    let Options { rows, inner, columns } = Options::parse();
    cli::exit_code(run(rows.into(), inner.into(), columns.into()))
}

fn run(rows: usize, inner: usize, columns: usize) -> cli::Result<()> {
    // Small whole numbers keep every sum exact in `f32`, so the check needs no tolerance.
    let mut random = fastrand::Rng::with_seed(1);
    let mut matrix = |len| (0..len).map(|_| f32::from(random.i8(-9..=9))).collect::<Vec<_>>();
    let (a, b) = (matrix(rows * inner), matrix(inner * columns));

    let device = Device::new()?;
    let start = Instant::now();
    let (left, right) = (KernelBuffer::from_slice(&device, &a)?, KernelBuffer::from_slice(&device, &b)?);
    let mut product = KernelBuffer::new(&device, rows * columns)?;
    let mut stream = KernelStream::new(&device);
    multiply::launch(&mut stream, [columns, rows], rows, inner, columns, &left, &right, &mut product)?;
    let product: Vec<f32> = product.download()?;
    let time = start.elapsed();

    let wrong_row = a.par_chunks(inner).zip(product.par_chunks(columns)).position_first(|(a_row, got)| {
        let mut expected = vec![0.0; columns];
        for (factor, b_row) in a_row.iter().zip(b.chunks(columns)) {
            expected.iter_mut().zip(b_row).for_each(|(sum, value)| *sum += factor * value);
        }
        got != expected
    });
    if let Some(row) = wrong_row {
        return Err(format!("the device and the host disagree on row {row}").into());
    }
    println!("Device: {}", device.name());
    println!("Multiplied {rows}×{inner} by {inner}×{columns} in {time:.1?}, with transfers; the host agrees");
    Ok(())
}
