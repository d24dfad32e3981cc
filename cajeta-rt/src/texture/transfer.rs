//! Uploads and downloads. Rows are converted on their way into or out of the device's own memory.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::{cast_slice, cast_slice_mut};
use wgpu::{TextureUsages, WriteOnly};

use super::TextureFormat;
use super::cpu::Reader;
use super::shape::{Extent, Region, texel_count};
use super::storage::{Backing, Storage, extent};
use crate::gpu::{Gpu, Wait};
use crate::{Error, Result, cores};

/// The host's side of an upload.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// The bits of `f32`, `i32` or `u32` values.
    Values(&'a [u32]),
    Bytes(&'a [u8]),
}

/// How many values are converted at a time: whole texels that stay in the first-level cache.
const RUN: usize = 1024;

/// A thread takes at least this many values.
pub(super) const SHARE: usize = 1 << 16;

impl Storage {
    /// All of one level.
    pub fn level(&self, level: u32) -> Result<Region> {
        let levels = self.description.levels;
        if level >= levels {
            return Err(Error::Invalid(format!("the texture has {levels} levels but the level is {level}")));
        }
        Ok(Region { level, origin: [0; 3], size: self.description.level_size(level) })
    }

    pub fn upload(&self, region: Region, source: Source) -> Result<()> {
        self.check_upload(region, source)?;
        if region.size.contains(&0) {
            return Ok(());
        }
        let row_values = region.size[0] as usize * self.description.format.channels();
        let fill =
            |row: usize, out: WriteOnly<[u8]>| self.write_row(source, row * row_values, row_values, out);
        match &self.backing {
            Backing::Gpu { texture, .. } => {
                let (gpu, target) = self.copy_end(texture, region, TextureUsages::COPY_DST)?;
                gpu.upload_texture(target, extent(region.size), fill)
            }
            Backing::Cpu(memory) => {
                memory.edit(|words| self.fill_rows(cast_slice_mut(words), region, fill));
                Ok(())
            }
        }
    }

    pub async fn download_values(&self, region: Region, out: &mut [u32], wait: Wait) -> Result<()> {
        Error::check_length("the slice of values", self.values_in(region), out.len())?;
        let (decode, encoding) = (self.held_as.row().decode, self.description.format.encoding());
        let convert = |bytes: &[u8], out: &mut [u32]| {
            decode(bytes, out);
            out.iter_mut().for_each(|value| *value = encoding.read(*value));
        };
        self.download(region, out, wait, convert).await
    }

    pub async fn download_bytes(&self, region: Region, out: &mut [u8], wait: Wait) -> Result<()> {
        Error::check_length("the slice of bytes", self.bytes_in(region), out.len())?;
        let format = self.description.format;
        let convert = |bytes: &[u8], out: &mut [u8]| match self.held_as == format {
            true => out.copy_from_slice(bytes),
            false => (format.row().narrow)(cast_slice(bytes), out),
        };
        self.download(region, out, wait, convert).await
    }

    /// Downloads a whole level. `convert` turns a row of `held_as` bytes into a row of `out`.
    async fn download<T: Send>(
        &self,
        region: Region,
        out: &mut [T],
        wait: Wait,
        convert: impl Fn(&[u8], &mut [T]) + Sync,
    ) -> Result<()> {
        match &self.backing {
            Backing::Gpu { texture, .. } => {
                let (gpu, source) = self.copy_end(texture, region, TextureUsages::COPY_SRC)?;
                let faults = self.resource.check_faults(wait)?;
                gpu.download_texture(faults, source, extent(region.size), out, wait, convert).await
            }
            Backing::Cpu(memory) => {
                self.resource.check_faults(wait)?.await?;
                let (reader, (start, row_bytes)) = (Reader::new(memory), self.rows_of(region.level));
                let row_len = out.len() / texel_count([1, region.size[1], region.size[2]]);
                let rows = SHARE.div_ceil(row_len);
                let shares = cast_slice(reader.words())[start..]
                    .chunks(rows * row_bytes)
                    .zip(out.chunks_mut(rows * row_len));
                cores::for_each(shares.len(), shares, |(bytes, out)| {
                    bytes
                        .chunks(row_bytes)
                        .zip(out.chunks_mut(row_len))
                        .for_each(|(bytes, out)| convert(bytes, out));
                });
                Ok(())
            }
        }
    }

    pub fn values_in(&self, region: Region) -> usize {
        texel_count(region.size) * self.description.format.channels()
    }

    pub fn bytes_in(&self, region: Region) -> usize {
        texel_count(region.size) * self.description.format.bytes_per_texel()
    }

    fn check_upload(&self, region: Region, source: Source) -> Result<()> {
        let (format, axes) = (self.description.format, self.description.form.coordinates());
        let (size, level) = (Extent(&region.size[..axes]), self.level(region.level)?.size);
        if (0..3).any(|axis| {
            region.origin[axis].checked_add(region.size[axis]).is_none_or(|end| end > level[axis])
        }) {
            let (origin, number, level) = (&region.origin[..axes], region.level, Extent(&level[..axes]));
            return Err(Error::Invalid(format!(
                "a region of {size} at {origin:?} does not fit level {number}, which is {level}"
            )));
        }
        let (unit, expected, actual) = match source {
            Source::Values(values) => ("values", self.values_in(region), values.len()),
            Source::Bytes(bytes) => ("bytes", self.bytes_in(region), bytes.len()),
        };
        Error::check_length(
            format_args!("the slice of {unit} for {size} texels of {format}"),
            expected,
            actual,
        )?;
        match source {
            Source::Values(values) => check_fit(format, values),
            Source::Bytes(_) => Ok(()),
        }
    }

    /// Writes `count` channels of `source`, from the `first`, as the device holds them.
    fn write_row(&self, source: Source, first: usize, count: usize, mut out: WriteOnly<[u8]>) {
        let (format, widened) = (self.description.format, self.held_as != self.description.format);
        let size = format.encoding().channel_bytes();
        let source = match source {
            Source::Values(values) if size == 4 => Source::Bytes(cast_slice(values)),
            source => source,
        };
        if let (Source::Bytes(bytes), false) = (source, widened) {
            return out.copy_from_slice(&bytes[first * size..][..count * size]);
        }
        let (mut encoded, mut words) = ([0; RUN * 2], [0; RUN]);
        let widen = if self.raw().is_some() { format.row().decode } else { format.row().widen };
        let held_size = self.held_as.encoding().channel_bytes();
        for start in (0..count).step_by(RUN) {
            let (at, len) = (first + start, RUN.min(count - start));
            let mut bytes = match source {
                Source::Bytes(bytes) => &bytes[at * size..][..len * size],
                Source::Values(values) => {
                    (format.row().encode)(&values[at..][..len], &mut encoded);
                    &encoded[..len * size]
                }
            };
            if widened {
                widen(bytes, &mut words);
                bytes = cast_slice_mut(&mut words[..len]);
            }
            out.slice(start * held_size..(start + len) * held_size).copy_from_slice(bytes);
        }
    }

    /// Where a level starts in the CPU device's memory, and the length of its rows, in bytes.
    pub fn rows_of(&self, level: u32) -> (usize, usize) {
        let texel = self.held_as.bytes_per_texel();
        (
            self.description.texels_before(level) * texel,
            self.description.level_size(level)[0] as usize * texel,
        )
    }

    pub fn fill_rows(&self, memory: &mut [u8], region: Region, fill: impl Fn(usize, WriteOnly<[u8]>) + Sync) {
        let (start, row_bytes) = self.rows_of(region.level);
        let slice_bytes = row_bytes * self.description.level_size(region.level)[1] as usize;
        let ([x, y, z], [width, height, depth]) =
            (region.origin.map(|n| n as usize), region.size.map(|n| n as usize));
        let texel = self.held_as.bytes_per_texel();
        let rows = SHARE.div_ceil(width);
        let slices = memory[start + z * slice_bytes..][..depth * slice_bytes].chunks_mut(slice_bytes);
        let runs = slices.enumerate().flat_map(|(slice, bytes)| {
            let runs = bytes[y * row_bytes..][..height * row_bytes].chunks_mut(rows * row_bytes);
            (slice * height..).step_by(rows).zip(runs)
        });
        cores::for_each(texel_count(region.size) / SHARE, runs, |(first, bytes)| {
            for (row, bytes) in (first..).zip(bytes.chunks_mut(row_bytes)) {
                fill(row, WriteOnly::from_mut(&mut bytes[x * texel..][..width * texel]));
            }
        });
    }

    /// The texture's end of a copy. A wrapped texture may not allow one.
    pub fn copy_end<'a>(
        &'a self,
        texture: &'a wgpu::Texture,
        region: Region,
        usage: TextureUsages,
    ) -> Result<(&'a Gpu, wgpu::TexelCopyTextureInfo<'a>)> {
        let gpu = self.resource.device().as_gpu().filter(|_| texture.usage().contains(usage));
        let gpu =
            gpu.ok_or_else(|| Error::Invalid(format!("the wrapped texture's usage lacks {usage:?}")))?;
        let [x, y, z] = region.origin;
        let origin = wgpu::Origin3d { x, y, z };
        Ok((gpu, wgpu::TexelCopyTextureInfo { mip_level: region.level, origin, ..texture.as_image_copy() }))
    }
}

/// Room for a download, or an error where the host has none.
pub(super) fn zeros<T: bytemuck::Pod>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| Error::host_has_no_room::<T>(len))
}

/// Refuses an integer that a narrow format cannot hold.
fn check_fit(format: TextureFormat, values: &[u32]) -> Result<()> {
    let Some(range) = format.encoding().integer_range() else { return Ok(()) };
    let (low, span) = (*range.start() as u32, (range.end() - range.start()) as u32);
    // The span is all ones, so one pass without branches finds whether any value is past it.
    let spread = AtomicU32::new(0);
    cores::for_each(values.len() / SHARE, values.chunks(SHARE), |values| {
        spread.fetch_or(values.iter().fold(0, |bits, value| bits | value.wrapping_sub(low)), Relaxed);
    });
    if spread.into_inner() <= span {
        return Ok(());
    }
    let index = values.iter().position(|value| value.wrapping_sub(low) > span).unwrap_or(0);
    let value = if low == 0 { i64::from(values[index]) } else { i64::from(values[index] as i32) };
    Err(Error::Invalid(format!(
        "the value {value} at index {index} does not fit {format}, which holds {range:?}"
    )))
}
