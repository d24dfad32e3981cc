//! Coarsened kernels over buffers.

use cajeta::prelude::*;

use crate::common;
use crate::levels::{COARSENED, GRIDS, PLAIN, agree, agree_on, small_numbers};

/// Each kernel takes two slices with an element for each thread, and the grid's width.
macro_rules! over_slices {
    ($($test:ident: $top:expr, $grids:expr, fn $kernel:ident $parameters:tt $body:tt)*) => {$(
        #[kernel]
        fn $kernel $parameters $body

        #[test]
        fn $test() {
            agree($top, |device| {
                let mut all = Vec::new();
                for grid in $grids {
                    let count: u32 = grid.iter().product();
                    // Ranges that start inside their buffers, with elements past their ends that must stay.
                    let xs = KernelBuffer::from_slice(device, &small_numbers(count + 5))?;
                    let mut ys = KernelBuffer::from_slice(device, &small_numbers(count + 9))?;
                    let mut stream = KernelStream::new(device);
                    let count = count as usize;
                    $kernel::launch(&mut stream, grid, xs.slice(3..count + 3), grid[0] as usize, ys.slice_mut(1..count + 1))?;
                    stream.sync()?;
                    all.extend(ys.download()?);
                }
                Ok(all)
            });
        }
    )*};
}

const ROWS: [[u32; 2]; 4] = [[1, 1], [4097, 1], [5003, 1], [1031, 3]];

#[device]
fn collatz(mut n: u32) -> u32 {
    let mut steps = 0;
    while n > 1 {
        n = if n & 1 == 0 { n / 2 } else { 3 * n + 1 };
        steps += 1;
    }
    steps
}

over_slices! {
    each_element_is_updated_once: COARSENED, ROWS,
    fn axpy(xs: &[u32], width: usize, ys: &mut [u32]) {
        let i = thread_index();
        ys[i] += width as u32 * xs[i];
    }

    a_load_after_a_store_sees_it: COARSENED, ROWS,
    fn twice(xs: &[u32], _width: usize, ys: &mut [u32]) {
        let i = thread_index();
        let old = ys[i];
        ys[i] = xs[i] + 1;
        ys[i] += 100 * ys[i] + old;
    }

    neighbours_in_narrow_elements_lose_nothing: COARSENED, ROWS,
    fn bytes(xs: &[i16], _width: usize, ys: &mut [u8]) {
        let i = thread_index();
        ys[i] = (xs[i] - 7) as u8;
    }

    whole_words_of_narrow_fields: COARSENED, ROWS,
    fn halves(xs: &[u8], _width: usize, ys: &mut [u16]) {
        let i = thread_index();
        if i + 1 < xs.len() && xs[i + 1] > 3 {
            ys[i] = 300 * xs[i] as u16;
        }
    }

    a_reversal: COARSENED, ROWS,
    fn reversed(xs: &[u32], _width: usize, ys: &mut [u32]) {
        let i = thread_index();
        ys[ys.len() - 1 - i] = xs[i] + xs[xs[i] as usize % xs.len()];
    }

    an_open_loop_in_a_callee: COARSENED, ROWS,
    fn steps(xs: &[u32], _width: usize, ys: &mut [u32]) {
        ys[thread_index()] = collatz(xs[thread_index()]);
    }

    a_stencil_by_rows: COARSENED, GRIDS,
    fn laplace(xs: &[i32], width: usize, ys: &mut [i32]) {
        let (x, y) = (thread_id().x as usize, thread_id().y as usize);
        let i = y * width + x;
        let inside = x > 0 && y > 0 && x + 1 < width && i + width < xs.len();
        ys[i] = if inside { xs[i - 1] + 2 * xs[i + 1] + 3 * xs[i - width] + 4 * xs[i + width] - xs[i] } else { -1 };
    }

    a_stencil_with_clamps_and_an_open_radius: COARSENED, GRIDS,
    fn column_sums(xs: &[i32], width: usize, ys: &mut [i32]) {
        let (id, radius) = (thread_id().as_ivec3(), width as i32 % 8);
        let mut sum = 0;
        for dy in -radius..=radius {
            let y = (id.y + dy).clamp(0, grid_size().y as i32 - 1);
            sum += dy * xs[y as usize * width + id.x as usize];
        }
        ys[thread_index()] = sum;
    }

    helpers_at_the_edges_run_each_thread_once: COARSENED, [[1u32, 1], [20, 300], [300, 20], [40, 70], [256, 256], [261, 199]],
    fn blend_in(xs: &[u32], width: usize, ys: &mut [u32]) {
        let (x, y) = (thread_id().x as usize, thread_id().y as usize);
        let [left, right] = [x.saturating_sub(1), (x + 1).min(width - 1)];
        let above = if y > 0 { y - 1 } else { 0 };
        ys[y * width + x] += 1 + xs[y * width + left] + xs[y * width + right] + xs[above * width + x];
    }

    bytes_in_rows: COARSENED, [[1u32, 1], [516, 70], [517, 69]],
    fn edges(xs: &[u8], width: usize, ys: &mut [u8]) {
        let (x, y) = (thread_id().x as usize, thread_id().y as usize);
        ys[y * width + x] = xs[y * width + x] + 2 * xs[y * width + (x + 1) % width];
    }

    a_filter_as_long_as_a_slice: COARSENED, ROWS,
    fn filter(xs: &[u32], _width: usize, ys: &mut [u32]) {
        let (i, mut sum) = (thread_index(), 0);
        for delay in 0..xs.len().min(9) {
            if delay <= i {
                sum += xs[delay] * xs[i - delay];
            }
        }
        ys[i] = sum;
    }

    three_axes: COARSENED, [[1u32, 1, 1], [67, 67, 3]],
    fn slices(xs: &[u32], width: usize, ys: &mut [u32]) {
        let (id, i) = (thread_id(), thread_index());
        let above = if id.z > 0 { xs[i - width * grid_size().y as usize] } else { 99 };
        ys[i] = above + 100 * id.x + 10_000 * id.y + 1_000_000 * id.z;
    }

    an_array_indexed_by_data: PLAIN, ROWS,
    fn tally(xs: &[u32], _width: usize, ys: &mut [u32]) {
        let mut counts = [0; 64];
        for k in 0..3 {
            counts[xs[(thread_index() + k) % xs.len()] as usize] += 1;
        }
        ys[thread_index()] = counts[0] + 4 * counts[1] + 16 * counts[3];
    }
}

#[kernel]
fn histogram(xs: &[u32], counts: &[AtomicU32], total: &[AtomicF32]) {
    let x = xs[thread_index()];
    counts[x as usize].fetch_add(1, Ordering::Relaxed);
    total[0].fetch_add(x as f32, Ordering::Relaxed);
}

#[test]
fn every_thread_does_its_own_atomics() {
    agree(COARSENED, |device| {
        let xs = KernelBuffer::from_slice(device, &small_numbers(3001))?;
        let (mut counts, mut total) = (KernelBuffer::new(device, 16)?, KernelBuffer::<f32>::new(device, 1)?);
        let mut stream = KernelStream::new(device);
        histogram::launch(&mut stream, 3001, &xs, &mut counts, &mut total)?;
        stream.sync()?;
        Ok([counts.download()?, vec![total.download()?[0] as u32]].concat())
    });
}

#[kernel(optimize = false)]
fn as_written(ys: &mut [u32]) {
    ys[thread_index()] = 7;
}

#[test]
fn the_optimiser_can_be_turned_off() {
    agree(0, |device| {
        let mut ys = KernelBuffer::new(device, 2048)?;
        as_written::launch(&mut KernelStream::new(device), 2048, &mut ys)?;
        ys.download()
    });
}

#[kernel]
fn from_parameters(table: [u32; 300], scale: f64, ys: &mut [u32]) {
    ys[thread_index()] += table[thread_index()] + (scale * thread_index() as f64) as u32;
}

#[test]
fn long_and_wide_parameters() {
    agree_on([common::gpu()], COARSENED, |device| {
        let (table, mut ys) = (std::array::from_fn(|at| 3 * at as u32), KernelBuffer::new(device, 300)?);
        from_parameters::launch(&mut KernelStream::new(device), 300, table, 2.5, &mut ys)?;
        ys.download()
    });
}
