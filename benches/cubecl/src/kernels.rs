//! The suite's kernels on buffers, each with CubeCL's checked launch.

use bench_common::data::weight5;
use cubecl::prelude::*;

/// Threads in a group of the histogram and the sum.
pub const GROUP: usize = 256;
/// Elements for each thread of the histogram and the sum.
pub const ITEMS: usize = 16;
pub const TILE: usize = 16;

#[cube(launch)]
pub fn double(x: &[f32], y: &mut [f32]) {
    if ABSOLUTE_POS < y.len() {
        y[ABSOLUTE_POS] = 2.0 * x[ABSOLUTE_POS];
    }
}

/// WGSL has no 16-bit integers, so `x` holds two in each word.
#[cube(launch)]
pub fn axpy(a: f32, x: &[i32], y: &mut [f32]) {
    if ABSOLUTE_POS < y.len() {
        let shift = 16 - 16 * (ABSOLUTE_POS % 2) as i32;
        let fixed = (x[ABSOLUTE_POS / 2] << shift) >> 16;
        y[ABSOLUTE_POS] += a * (fixed as f32 / 32767.0);
    }
}

#[cube(launch)]
pub fn histogram(x: &[u32], bins: &mut [Atomic<u32>]) {
    let counts = Shared::<[Atomic<u32>]>::new_slice(GROUP);
    let lane = UNIT_POS as usize;
    counts[lane].store(0u32);
    sync_cube();
    #[unroll]
    for item in 0..ITEMS {
        let i = (CUBE_POS * ITEMS + item) * GROUP + lane;
        if i < x.len() {
            counts[(x[i] & 255) as usize].fetch_add(1u32);
        }
    }
    sync_cube();
    bins[lane].fetch_add(counts[lane].load());
}

#[cube(launch)]
pub fn sum(x: &[u32], total: &mut [Atomic<u32>]) {
    let mut partial = Shared::<[u32]>::new_slice(GROUP);
    let lane = UNIT_POS as usize;
    let mut own = 0u32;
    #[unroll]
    for item in 0..ITEMS {
        let i = (CUBE_POS * ITEMS + item) * GROUP + lane;
        if i < x.len() {
            own += x[i];
        }
    }
    partial[lane] = own;
    sync_cube();
    #[unroll]
    for round in 1..9usize {
        let half = GROUP >> round;
        if lane < half {
            let other = partial[lane + half];
            partial[lane] += other;
        }
        sync_cube();
    }
    if lane == 0 {
        total[0].fetch_add(partial[0]);
    }
}

#[cube(launch)]
pub fn matmul(n: u32, a: &[f32], b: &[f32], c: &mut [f32]) {
    let mut a_tile = Shared::<[f32]>::new_slice(TILE * TILE);
    let mut b_tile = Shared::<[f32]>::new_slice(TILE * TILE);
    let n = n as usize;
    let (x, y) = (UNIT_POS_X as usize, UNIT_POS_Y as usize);
    let (column, row) = (ABSOLUTE_POS_X as usize, ABSOLUTE_POS_Y as usize);
    let mut sum = 0.0f32;
    for tile in 0..n / TILE {
        a_tile[y * TILE + x] = a[row * n + tile * TILE + x];
        b_tile[y * TILE + x] = b[(tile * TILE + y) * n + column];
        sync_cube();
        for k in 0..TILE {
            sum += a_tile[y * TILE + k] * b_tile[k * TILE + x];
        }
        sync_cube();
    }
    c[row * n + column] = sum;
}

#[cube]
fn fetch_clamped(src: &[f32], width: u32, height: u32, x: i32, y: i32) -> f32 {
    let x = clamp(x, 0, width as i32 - 1) as u32;
    let y = clamp(y, 0, height as i32 - 1) as u32;
    src[(y * width + x) as usize]
}

#[cube(launch)]
pub fn rotate(src: &[f32], width: u32, height: u32, angle: f32, dst: &mut [f32]) {
    if ABSOLUTE_POS_X < width && ABSOLUTE_POS_Y < height {
        let px = (ABSOLUTE_POS_X as f32 + 0.5) / width as f32 - 0.5;
        let py = (ABSOLUTE_POS_Y as f32 + 0.5) / height as f32 - 0.5;
        let u = (px * angle.cos() - py * angle.sin() + 0.5) * width as f32 - 0.5;
        let v = (py * angle.cos() + px * angle.sin() + 0.5) * height as f32 - 0.5;
        let (x, y) = (u.floor() as i32, v.floor() as i32);
        let (fx, fy) = (u - u.floor(), v - v.floor());
        let top = fetch_clamped(src, width, height, x, y) * (1.0 - fx)
            + fetch_clamped(src, width, height, x + 1, y) * fx;
        let bottom = fetch_clamped(src, width, height, x, y + 1) * (1.0 - fx)
            + fetch_clamped(src, width, height, x + 1, y + 1) * fx;
        dst[(ABSOLUTE_POS_Y * width + ABSOLUTE_POS_X) as usize] = top * (1.0 - fy) + bottom * fy;
    }
}

/// Unrolled, so that the weights are compile-time constants here too.
#[cube(launch)]
pub fn weighted5(src: &[f32], width: u32, height: u32, dst: &mut [f32]) {
    if ABSOLUTE_POS_X < width && ABSOLUTE_POS_Y < height {
        let (x, y) = (ABSOLUTE_POS_X as i32 - 2, ABSOLUTE_POS_Y as i32 - 2);
        let mut sum = 0.0f32;
        #[unroll]
        for row in 0..5usize {
            #[unroll]
            for column in 0..5usize {
                let texel = fetch_clamped(src, width, height, x + column as i32, y + row as i32);
                sum += texel * comptime!(weight5(column as i32 - 2, row as i32 - 2));
            }
        }
        dst[(ABSOLUTE_POS_Y * width + ABSOLUTE_POS_X) as usize] = sum;
    }
}

#[cube(launch)]
pub fn count_from(first: u32, out: &mut [u32]) {
    out[ABSOLUTE_POS] = first + ABSOLUTE_POS as u32;
}

#[cube(launch)]
pub fn count_once(first: u32, out: &mut [u32]) {
    out[ABSOLUTE_POS] = ABSOLUTE_POS as u32 + first;
}
