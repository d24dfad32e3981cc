//! Copies and fills that stay on the device.

use bytemuck::{cast_slice, cast_slice_mut};
use wgpu::TextureUsages;

use super::cpu::Reader;
use super::shape::{Description, Region};
use super::storage::{Access, Backing, Storage, extent};
use super::transfer::Source;
use crate::{Error, Result};

/// A fill uploads this many rows, and the device repeats them.
const PATTERN_ROWS: u32 = 32;

impl Storage {
    /// Copies the levels that both have.
    pub fn copy_from(&self, source: &Self) -> Result<()> {
        self.resource.device().check_owns("the source of the copy", source.resource.device())?;
        let (to, from) = (&self.description, &source.description);
        if (to.size, to.format) != (from.size, from.format) {
            let [to, from] = [to, from].map(|side| format!("{} texels of {}", side.extent(), side.format));
            return Err(Error::Invalid(format!("{from} cannot be copied to {to}")));
        }
        if self.raw().is_some() && self.raw() == source.raw() {
            return Err(Error::Invalid("the two sides of a copy are the same texture".into()));
        }
        (0..to.levels.min(from.levels)).try_for_each(|level| self.paste(self.level(level)?, source))?;
        self.resource.inherit_faults(&source.resource);
        Ok(())
    }

    /// Sets all of level 0 to the first channels of `texel`.
    pub fn fill(&self, texel: [u32; 4]) -> Result<()> {
        let [width, height, depth] = self.description.size;
        let description = Description { size: [width, height.min(PATTERN_ROWS), 1], ..self.description };
        let pattern = Self::new(self.resource.device(), description, Access::Read)?;
        let texels = width as usize * description.size[1] as usize;
        pattern.upload(
            pattern.level(0)?,
            Source::Values(&texel[..description.format.channels()].repeat(texels)),
        )?;
        for z in 0..depth {
            for y in (0..height).step_by(PATTERN_ROWS as usize) {
                let size = [width, PATTERN_ROWS.min(height - y), 1];
                self.paste(Region { level: 0, origin: [0, y, z], size }, &pattern)?;
            }
        }
        Ok(())
    }

    /// Replaces `region` with the start of the same level of `source`. It is whole rows of one slice, or
    /// whole slices.
    fn paste(&self, region: Region, source: &Self) -> Result<()> {
        match (&self.backing, &source.backing) {
            (Backing::Gpu { texture: to, .. }, Backing::Gpu { texture: from, .. }) => {
                let (_, from) =
                    source.copy_end(from, Region { origin: [0; 3], ..region }, TextureUsages::COPY_SRC)?;
                let (gpu, to) = self.copy_end(to, region, TextureUsages::COPY_DST)?;
                gpu.record(|encoder| encoder.copy_texture_to_texture(from, to, extent(region.size)))
            }
            (Backing::Cpu(to), Backing::Cpu(from)) => {
                let (reader, (start, row_bytes)) = (Reader::new(from), source.rows_of(region.level));
                let bytes = &cast_slice(reader.words())[start..];
                to.edit(|words| {
                    self.fill_rows(cast_slice_mut(words), region, |row, mut out| {
                        out.copy_from_slice(&bytes[row * row_bytes..][..row_bytes]);
                    });
                });
                Ok(())
            }
            _ => unreachable!("both are on one device"),
        }
    }
}
