//! Computing a texture's smaller levels.

use bytemuck::{cast_slice, cast_slice_mut};

use super::TextureFormat;
use super::storage::Storage;
use super::transfer::{SHARE, Source, zeros};
use crate::gpu::Wait;
use crate::{Result, cores};

/// Each level comes from the unrounded values of the one before, so rounding does not add up.
pub(super) fn generate(storage: &Storage) -> Result<()> {
    let description = &storage.description;
    if description.levels == 1 {
        return Ok(());
    }
    let (base, format) = (storage.level(0)?, description.format);
    let mut bytes = zeros(storage.bytes_in(base))?;
    pollster::block_on(storage.download_bytes(base, &mut bytes, Wait::Block))?;
    let (mut size, mut values) = (base.size, Vec::new());
    for level in 1..description.levels {
        let larger = match level {
            1 => Larger { bytes: &bytes, size, format },
            _ => Larger { bytes: cast_slice(&values), size, format: format.widened() },
        };
        let region = storage.level(level)?;
        let mut means = zeros(storage.values_in(region))?;
        larger.shrink(&mut means, region.size);
        storage.upload(region, Source::Values(cast_slice(&means)))?;
        (size, values) = (region.size, means);
    }
    Ok(())
}

/// The texels that texel `index` of `to` covers on an axis of `from`, each with its share of the area.
fn covered(index: usize, from: u32, to: u32) -> impl Iterator<Item = (usize, f32)> {
    // In units that divide a texel of either size.
    let (from, to) = (from as usize, to as usize);
    let (start, end) = (index * from, (index + 1) * from);
    (start / to..end.div_ceil(to)).map(move |texel| {
        let overlap = end.min((texel + 1) * to) - start.max(texel * to);
        (texel, overlap as f32 / from as f32)
    })
}

/// The level that the next one is made from.
struct Larger<'a> {
    bytes: &'a [u8],
    size: [u32; 3],
    format: TextureFormat,
}

impl Larger<'_> {
    fn shrink(&self, means: &mut [f32], to: [u32; 3]) {
        let (channels, width) = (self.format.channels(), self.size[0]);
        let (row_len, height) = (to[0] as usize * channels, to[1] as usize);
        let columns: Vec<_> =
            (0..to[0] as usize).flat_map(|x| covered(x, width, to[0]).map(move |tap| (x, tap))).collect();
        let rows = SHARE.div_ceil(row_len);
        let shares = means.chunks_mut(rows * row_len).enumerate();
        cores::for_each(shares.len(), shares, |(index, means)| {
            let [values, sums] = &mut [(); 2].map(|()| vec![0.0; width as usize * channels]);
            for (row, means) in (index * rows..).zip(means.chunks_mut(row_len)) {
                sums.fill(0.0);
                for (z, slice_share) in covered(row / height, self.size[2], to[2]) {
                    for (y, row_share) in covered(row % height, self.size[1], to[1]) {
                        self.decode_row(y, z, values);
                        add(sums, values, row_share * slice_share);
                    }
                }
                for &(x, (column, share)) in &columns {
                    add(&mut means[x * channels..][..channels], &sums[column * channels..], share);
                }
            }
        });
    }

    fn decode_row(&self, y: usize, z: usize, values: &mut [f32]) {
        let row_bytes = self.size[0] as usize * self.format.bytes_per_texel();
        let row = &self.bytes[(z * self.size[1] as usize + y) * row_bytes..];
        (self.format.row().decode)(row, cast_slice_mut(values));
    }
}

fn add(sums: &mut [f32], values: &[f32], share: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * share;
    }
}
