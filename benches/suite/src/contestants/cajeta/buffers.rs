//! The launches of the kernels on buffers.

use bench_common::data::{self, AXPY_FACTOR, FIRST, SECOND};
use cajeta::prelude::*;

use super::bench::Bench;
use crate::Result;
use crate::contestants::Times;
use crate::kernels::buffers::{GROUP, ITEMS};
use crate::kernels::launch;

impl Bench<'_> {
    pub fn floats(&self, seed: u32, len: usize) -> cajeta::Result<KernelBuffer<f32>> {
        KernelBuffer::from_slice(self.device, &data::floats(seed, len))
    }

    fn words(&self) -> cajeta::Result<KernelBuffer<u32>> {
        KernelBuffer::from_slice(self.device, &data::words(FIRST, self.size.len()))
    }

    /// Times a kernel that writes a buffer of `len` elements, which starts as zeros.
    pub fn fill<T: cajeta::Element + Into<f64>>(
        &self,
        len: usize,
        launch: impl FnMut(&mut KernelStream, bool, &mut KernelBuffer<T>) -> cajeta::Result<()>,
    ) -> Result<Times> {
        self.measure(|| KernelBuffer::new(self.device, len), launch)
    }
}

pub fn double(bench: &Bench) -> Result<Times> {
    let len = bench.size.len();
    let x = bench.floats(FIRST, len)?;
    bench.fill::<f32>(len, |s, on, y| launch!(on, buffers::double(s, len, &x, y)))
}

pub fn copy(bench: &Bench) -> Result<Times> {
    let x = bench.floats(FIRST, bench.size.len())?;
    Bench { both_ways: false, ..*bench }.fill::<f32>(x.len(), |_, _, y| y.copy_from(&x))
}

pub fn axpy(bench: &Bench) -> Result<Times> {
    let len = bench.size.len();
    let words = data::words(FIRST, len.div_ceil(2));
    let fixed = KernelBuffer::<i16>::from_slice(bench.device, &bytemuck::cast_slice(&words)[..len])?;
    let x = LinearTexture::<f32, i16>::from(&fixed);
    bench.measure(
        || bench.floats(SECOND, len),
        |s, on, y| launch!(on, buffers::axpy(s, len, AXPY_FACTOR, &x, y)),
    )
}

pub fn histogram(bench: &Bench) -> Result<Times> {
    let x = bench.words()?;
    bench
        .fill::<u32>(256, |s, on, bins| launch!(on, buffers::histogram(s, x.len().div_ceil(ITEMS), &x, bins)))
}

pub fn sum(bench: &Bench) -> Result<Times> {
    let x = bench.words()?;
    bench.fill::<u32>(1, |s, on, total| launch!(on, buffers::sum(s, x.len().div_ceil(ITEMS), &x, total)))
}

pub fn scan(bench: &Bench) -> Result<Times> {
    let x = bench.words()?;
    let lens =
        std::iter::successors(Some(x.len().div_ceil(GROUP)), |&len| (len > 1).then(|| len.div_ceil(GROUP)));
    let scratch = lens.flat_map(|len| [len; 2]).map(|len| KernelBuffer::new(bench.device, len));
    let mut scratch = scratch.collect::<cajeta::Result<Vec<_>>>()?;
    bench.fill(x.len(), |s, on, y| launch_scan(s, on, &x, y, &mut scratch))
}

/// `scratch` holds, for each level, the groups' totals and their own scan.
fn launch_scan(
    s: &mut KernelStream,
    on: bool,
    x: &KernelBuffer<u32>,
    y: &mut KernelBuffer<u32>,
    scratch: &mut [KernelBuffer<u32>],
) -> cajeta::Result<()> {
    let [totals, scanned, deeper @ ..] = scratch else { unreachable!("the last level has one group") };
    launch!(on, buffers::scan_groups(s, x.len(), x, y, totals))?;
    if totals.len() == 1 {
        return Ok(());
    }
    launch_scan(s, on, totals, scanned, deeper)?;
    launch!(on, buffers::add_earlier_groups(s, x.len(), &*scanned, y))
}

pub fn matmul(bench: &Bench) -> Result<Times> {
    let n = data::matrix_side(bench.size.height) as usize;
    let (a, b) = (bench.floats(FIRST, n * n)?, bench.floats(SECOND, n * n)?);
    bench.fill::<f32>(n * n, |s, on, c| launch!(on, buffers::matmul(s, [n, n], n, &a, &b, c)))
}
