//! The resources of a random kernel. They depend on the grid alone, and have an element for each thread.

use bytemuck::cast_slice;
use cajeta::prelude::*;
use cajeta::{Element, Result};
use fastrand::Rng;

use crate::items::Record;
use crate::{Grid, Outcome};

pub const WORDS_PER_THREAD: usize = 6;

/// No subnormal number is among them, since a GPU may flush those.
#[rustfmt::skip]
const EDGE_FLOATS: [f64; 24] = [
    0.0, 0.49999997, 0.5, 1.0, 1.5, 2.5, 127.5, 128.0, 255.9, 256.0, 32768.0, 65535.5, 8388607.5, 8388609.0,
    2147483520.0, 2147483648.0, 3e9, 4294967296.0, 9223372036854775808.0, 18446744073709551616.0, 1e-30, 3e38,
    f64::INFINITY, f64::NAN,
];

pub struct Inputs {
    pub u8s: KernelBuffer<u8>,
    pub i8s: KernelBuffer<i8>,
    pub u16s: KernelBuffer<u16>,
    pub i16s: KernelBuffer<i16>,
    pub u32s: KernelBuffer<u32>,
    pub i32s: KernelBuffer<i32>,
    pub u64s: KernelBuffer<u64>,
    pub i64s: KernelBuffer<i64>,
    pub f32s: KernelBuffer<f32>,
    pub f64s: KernelBuffer<f64>,
    pub quarters: KernelBuffer<f32>,
    pub records: KernelBuffer<Record>,
    pub unsigned_texels: Texture2D<u32>,
    pub signed_texels: Texture2D<i32>,
    pub quarter_texels: Texture2D,
}

/// Mostly near zero, a power of two or an end of the range.
fn integer(rng: &mut Rng, bits: u32) -> i64 {
    match rng.u8(..8) {
        0..3 => rng.i64(-2..=3),
        3 => (1i64 << (bits - 1)).wrapping_sub(rng.i64(-1..=1)),
        4 => (1i64 << rng.u32(..bits)).wrapping_sub(rng.i64(0..=1)),
        5 => rng.i64(-70..=70),
        _ => rng.i64(..),
    }
}

fn float(rng: &mut Rng) -> f64 {
    let size =
        if rng.u8(..4) == 0 { rng.f64() * 1000.0 } else { EDGE_FLOATS[rng.usize(..EDGE_FLOATS.len())] };
    if rng.bool() { size } else { -size }
}

/// Sums and short products of these are exact, whether or not they are fused.
fn quarter(rng: &mut Rng) -> f32 {
    f32::from(rng.i8(-64..=64)) / 4.0
}

fn record(rng: &mut Rng) -> Record {
    Record {
        tag: rng.u8(..),
        at: ivec3(rng.i32(..), rng.i32(-9..9), -1),
        sizes: [rng.u16(..), 0, rng.u16(..)],
    }
}

fn thread_count(grid: Grid) -> usize {
    grid.iter().product::<u32>() as usize
}

struct Filler<'a> {
    device: &'a Device,
    grid: Grid,
    rng: Rng,
}

impl Filler<'_> {
    fn buffer<T: Element>(&mut self, element: fn(&mut Rng) -> T) -> Result<KernelBuffer<T>> {
        let elements: Vec<_> = (0..thread_count(self.grid)).map(|_| element(&mut self.rng)).collect();
        KernelBuffer::from_slice(self.device, &elements)
    }

    fn texture<T: cajeta::Texel>(
        &mut self,
        format: TextureFormat,
        channels: u32,
        value: fn(&mut Rng) -> T,
    ) -> Result<Texture2D<T>> {
        let [width, height, _] = self.grid;
        let mut texture = Texture2D::with_format(self.device, width, height, format)?;
        texture.upload(&(0..width * height * channels).map(|_| value(&mut self.rng)).collect::<Vec<_>>())?;
        Ok(texture)
    }
}

impl Inputs {
    pub(crate) fn new(device: &Device, grid: Grid) -> Result<Self> {
        let mut fill = Filler { device, grid, rng: Rng::with_seed(thread_count(grid) as u64) };
        Ok(Self {
            u8s: fill.buffer(|rng| integer(rng, 8) as _)?,
            i8s: fill.buffer(|rng| integer(rng, 8) as _)?,
            u16s: fill.buffer(|rng| integer(rng, 16) as _)?,
            i16s: fill.buffer(|rng| integer(rng, 16) as _)?,
            u32s: fill.buffer(|rng| integer(rng, 32) as _)?,
            i32s: fill.buffer(|rng| integer(rng, 32) as _)?,
            u64s: fill.buffer(|rng| integer(rng, 64) as _)?,
            i64s: fill.buffer(|rng| integer(rng, 64))?,
            f32s: fill.buffer(|rng| float(rng) as _)?,
            f64s: fill.buffer(float)?,
            quarters: fill.buffer(quarter)?,
            records: fill.buffer(record)?,
            unsigned_texels: fill.texture(TextureFormat::Rgba8Uint, 4, |rng| rng.u32(..256))?,
            signed_texels: fill.texture(TextureFormat::R32Sint, 1, |rng| integer(rng, 32) as _)?,
            quarter_texels: fill.texture(TextureFormat::Rg32Float, 2, quarter)?,
        })
    }
}

pub struct Outputs {
    pub words: KernelBuffer<u32>,
    pub bytes: KernelBuffer<u8>,
    pub quads: KernelBuffer<u8>,
    pub halves: KernelBuffer<i16>,
    pub totals: KernelBuffer<u32>,
    pub image: Image2D<R32Uint>,
}

impl Outputs {
    pub(crate) fn new(device: &Device, grid: Grid) -> Result<Self> {
        Ok(Self {
            words: KernelBuffer::new(device, WORDS_PER_THREAD * thread_count(grid))?,
            bytes: KernelBuffer::new(device, thread_count(grid))?,
            quads: KernelBuffer::new(device, 4 * thread_count(grid) + 2)?,
            halves: KernelBuffer::new(device, 2 * thread_count(grid) + 2)?,
            totals: KernelBuffer::new(device, 3)?,
            image: Image2D::new(device, grid[0], grid[1])?,
        })
    }

    /// Not to zeros, so that a stray zero shows.
    pub(crate) fn reset(&mut self) -> Result<()> {
        self.words.upload(&vec![0x7777_7777; self.words.len()])?;
        self.bytes.upload(&vec![0x77; self.bytes.len()])?;
        self.quads.upload(&vec![0x77; self.quads.len()])?;
        self.halves.upload(&vec![0x7777; self.halves.len()])?;
        self.totals.upload(&[0x77; 3])?;
        self.image.upload_bytes(&vec![0x77; 4 * (self.image.width() * self.image.height()) as usize])
    }

    pub(crate) fn download(&self) -> Outcome {
        Ok([
            ("words", 4, cast_slice(&self.words.download()?).to_vec()),
            ("bytes", 1, self.bytes.download()?),
            ("quads", 1, self.quads.download()?),
            ("halves", 2, cast_slice(&self.halves.download()?).to_vec()),
            ("totals", 4, cast_slice(&self.totals.download()?).to_vec()),
            ("image", 4, self.image.download_bytes()?),
        ])
    }
}
