//! One request from the suite, with the means to check and time a kernel for it.

use std::{error::Error, fmt::Display};

use bench_common::timing;
use cubecl::{bytes::Bytes, client::Client, prelude::*, server::Handle};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A buffer of four-byte elements.
pub struct Buffer {
    pub handle: Handle,
    len: usize,
}

impl Buffer {
    pub fn arg(&self) -> BufferArg {
        // SAFETY: the handle was made with `len` elements, and every kernel's elements are four bytes.
        unsafe { BufferArg::from_raw_parts(self.handle.clone(), self.len) }
    }
}

pub struct Bench<'a> {
    pub client: &'a Client,
    pub width: u32,
    pub height: u32,
    pub probes: Vec<usize>,
}

impl Bench<'_> {
    pub fn len(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn buffer<T: CubeElement>(&self, values: Vec<T>) -> Buffer {
        Buffer { len: values.len(), handle: self.client.create(Bytes::from_elems(values)) }
    }

    pub fn sync(&self) -> Result<()> {
        Ok(cubecl::future::block_on(self.client.sync())?)
    }

    /// The probed elements of `out`, as the reply spells them.
    pub fn probe<T: CubeElement + Display>(&self, out: &Buffer) -> Result<String> {
        let bytes = self.client.read_one(out.handle.clone())?;
        let values = T::from_bytes(&bytes);
        Ok(self.probes.iter().map(|&index| format!(" {}", values[index])).collect())
    }

    /// Runs `launch` once on a copy of `initial` for the suite to check, then times it, in the fastest shape.
    pub fn measure<T: CubeElement + Display>(
        &self,
        initial: Vec<T>,
        shapes: &[CubeDim],
        launch: impl Fn(CubeDim, &Buffer),
    ) -> Result<String> {
        let scratch = Buffer { len: initial.len(), handle: self.client.empty(initial.len() * 4) };
        let round = |shape, out, launches| {
            (0..launches).for_each(|_| launch(shape, out));
            self.sync()
        };
        let mut best = (f64::INFINITY, shapes[0]);
        for &shape in shapes {
            round(shape, &scratch, 1)?;
            let micros = timing::once(|| round(shape, &scratch, 10))?;
            if micros < best.0 {
                best = (micros, shape);
            }
        }
        let shape = best.1;
        let out = self.buffer(initial);
        round(shape, &out, 1)?;
        let values = self.probe::<T>(&out)?;
        let micros = timing::median(timing::KERNEL_BATCH, |launches| round(shape, &out, launches))?;
        Ok(format!("ok {micros}{values}"))
    }
}
