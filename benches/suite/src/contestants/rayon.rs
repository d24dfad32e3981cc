//! The CPU device's rivals: the loops that a Rust programmer would write, a row of the output at a time.

use std::convert::Infallible;

use bench_common::data::{self, ANGLE, FIRST};
use bench_common::timing;
use rayon::prelude::*;

use crate::Result;
use crate::reference::Reference;
use crate::workloads::Size;

struct Picture {
    pixels: Vec<f32>,
    width: usize,
    height: usize,
}

impl Picture {
    fn clamped(&self, x: i32, y: i32) -> f32 {
        let (x, y) = (x.clamp(0, self.width as i32 - 1), y.clamp(0, self.height as i32 - 1));
        self.pixels[y as usize * self.width + x as usize]
    }

    fn map_into(&self, dst: &mut [f32], pixel: impl Fn(i32, i32) -> f32 + Sync) {
        dst.par_chunks_mut(self.width).enumerate().for_each(|(y, row)| {
            for (x, out) in row.iter_mut().enumerate() {
                *out = pixel(x as i32, y as i32);
            }
        });
    }
}

fn rotate(src: &Picture, dst: &mut [f32]) {
    let (width, height) = (src.width as f32, src.height as f32);
    let (sin, cos) = ANGLE.sin_cos();
    src.map_into(dst, |x, y| {
        let (px, py) = ((x as f32 + 0.5) / width - 0.5, (y as f32 + 0.5) / height - 0.5);
        let u = (px * cos - py * sin + 0.5) * width - 0.5;
        let v = (py * cos + px * sin + 0.5) * height - 0.5;
        let (left, top) = (u.floor(), v.floor());
        let (x, y) = (left as i32, top as i32);
        let row = |y| src.clamped(x, y) * (1.0 - (u - left)) + src.clamped(x + 1, y) * (u - left);
        row(y) * (1.0 - (v - top)) + row(y + 1) * (v - top)
    });
}

fn weighted5(src: &Picture, dst: &mut [f32]) {
    let weights: [[f32; 5]; 5] = std::array::from_fn(|row| {
        std::array::from_fn(|column| data::weight5(column as i32 - 2, row as i32 - 2))
    });
    src.map_into(dst, |x, y| {
        let mut sum = 0.0;
        for (dy, row) in (-2..).zip(&weights) {
            for (dx, weight) in (-2..).zip(row) {
                sum += src.clamped(x + dx, y + dy) * weight;
            }
        }
        sum
    });
}

pub fn time(workload: &str, size: Size, reference: &Reference) -> Result<Option<f64>> {
    let filter = match workload {
        "rotate-f32" => rotate,
        "weighted5-f32" => weighted5,
        _ => return Ok(None),
    };
    let pixels = data::floats(FIRST, size.len());
    let src = Picture { pixels, width: size.width as usize, height: size.height as usize };
    let mut dst = vec![0.0; size.len()];
    filter(&src, &mut dst);
    reference.check(&reference.probes.iter().map(|&index| Some(dst[index].into())).collect::<Vec<_>>())?;
    let Ok(micros) = timing::median(timing::KERNEL_BATCH, |calls| {
        (0..calls).for_each(|_| filter(&src, std::hint::black_box(&mut dst)));
        Ok::<_, Infallible>(())
    });
    Ok(Some(micros))
}
