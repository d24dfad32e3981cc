//! The launches of the kernels in varied styles.

use bench_common::data::{self, FIRST, SECOND};
use bench_common::varied::*;
use cajeta::prelude::*;

use super::bench::{Bench, Colour, Picture, Target};
use crate::Result;
use crate::contestants::Times;
use crate::kernels::launch;
use crate::kernels::varied::{Particle, Sharpening};
use crate::workloads::Size;

impl Target for KernelBuffer<Particle> {
    type Scalar = f32;

    fn scalars(&self) -> cajeta::Result<Vec<f32>> {
        let particles = self.download()?.into_iter();
        Ok(particles.flat_map(|p| [p.position, p.velocity]).flat_map(|v| v.to_array()).collect())
    }
}

pub fn time(bench: &Bench, workload: &str) -> Result<Times> {
    let Bench { device, size, .. } = *bench;
    let grid = size.grid();
    match workload {
        "life" => life(bench),
        "bounce" => bounce(bench),
        "median" => bench.filter(|s, on, src, dst| launch!(on, varied::median(s, grid, src, dst))),
        "dilate" => {
            bench.filter(|s, on, src, dst| launch!(on, varied::dilate(s, grid, src, DISC_RADIUS, dst)))
        }
        "unsharp" => {
            let settings = Sharpening { amount: SHARPENING, threshold: NOISE };
            bench.filter(|s, on, src, dst| launch!(on, varied::unsharp(s, grid, src, settings, dst)))
        }
        "halve" => {
            let (src, half) = (Colour::source(device, size)?, size.halved());
            let blank = || Colour::blank(device, half);
            bench.measure(blank, |s, on, dst| launch!(on, varied::halve(s, half.grid(), &src, dst)))
        }
        _ => map_floats(bench, workload),
    }
}

fn map_floats(bench: &Bench, workload: &str) -> Result<Times> {
    let size @ Size { width, height } = bench.size;
    let len = size.len();
    let x = bench.floats(FIRST, len)?;
    match workload {
        "box-mean" => bench.fill::<f32>(len, |s, on, y| {
            launch!(on, varied::box_mean(s, size.grid(), &x, width as i32, height as i32, y))
        }),
        "jacobi" => {
            let source = bench.floats(SECOND, len)?;
            bench.fill::<f32>(len, |s, on, y| {
                launch!(on, varied::jacobi(s, len, &x, &source, width as usize, height as usize, y))
            })
        }
        "kepler" => {
            bench.fill::<f32>(len, |s, on, y| launch!(on, varied::kepler(s, len, &x, ECCENTRICITY, y)))
        }
        "fir" => {
            let taps = bench.floats(SECOND, TAPS)?;
            bench.fill::<f32>(len, |s, on, y| launch!(on, varied::fir(s, len, &x, &taps, y)))
        }
        _ => unreachable!("there is no workload `{workload}`"),
    }
}

fn life(bench: &Bench) -> Result<Times> {
    let (grid, len) = (bench.size.grid(), bench.size.len());
    let cells: Vec<u8> = data::words(FIRST, len).into_iter().map(|word| word as u8 & 1).collect();
    let cells = KernelBuffer::from_slice(bench.device, &cells)?;
    let [width, height] = grid.map(|side| side as usize);
    bench.fill::<u8>(len, |s, on, next| launch!(on, varied::life(s, grid, &cells, width, height, next)))
}

fn bounce(bench: &Bench) -> Result<Times> {
    let floats = data::floats(FIRST, 6 * particles(bench.size.len()));
    let particle =
        |six: &[f32]| Particle { position: Vec3::from_slice(six), velocity: Vec3::from_slice(&six[3..]) };
    let start: Vec<_> = floats.chunks(6).map(particle).collect();
    bench.measure(
        || KernelBuffer::from_slice(bench.device, &start),
        |s, on, all| launch!(on, varied::bounce(s, start.len(), Vec3::Y * GRAVITY, TIME_STEP, all)),
    )
}
