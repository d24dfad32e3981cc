//! Transfers between the host and a GPU: in chunks, each filled or drained by several threads while the
//! GPU copies another.

use std::collections::VecDeque;
use std::iter;
use std::mem::MaybeUninit;
use std::ops::Range;

use wgpu::WriteOnly;

use super::{BufferRange, Gpu, Wait};
use crate::{Result, cores};

const CHUNK_BYTES: Range<usize> = 2 << 20..16 << 20;
/// One thread's share of a chunk. Less is not worth waking a thread for.
const SHARE_BYTES: usize = 256 << 10;
/// How many chunks of a download the GPU may copy ahead of the host.
const CHUNKS_AHEAD: usize = 3;

/// A transfer as `count` pieces (bytes, or rows) that take `stride` bytes of staging each.
#[derive(Clone, Copy)]
struct Pieces {
    count: usize,
    stride: usize,
    /// How many bytes ahead of its first piece a chunk's copy starts, to be aligned.
    skew: usize,
}

impl Pieces {
    fn chunks(self) -> impl Iterator<Item = Range<usize>> + Send {
        let bytes =
            (self.count * self.stride / 8).next_power_of_two().clamp(CHUNK_BYTES.start, CHUNK_BYTES.end);
        let len = ((bytes - self.skew.next_multiple_of(4)) / self.stride).max(1);
        (0..self.count).step_by(len).map(move |first| first..self.count.min(first + len))
    }

    fn staged_bytes(self, chunk: &Range<usize>) -> u64 {
        (self.skew + chunk.len() * self.stride).next_multiple_of(4) as u64
    }

    fn in_share(self) -> usize {
        SHARE_BYTES.div_ceil(self.stride)
    }
}

impl Gpu {
    /// `fill` gets the index of a piece, and the staging memory for it and some that follow.
    fn upload(
        &self,
        pieces: Pieces,
        fill: impl Fn(usize, WriteOnly<'_, [u8]>) + Sync,
        copy: impl Fn(&mut wgpu::CommandEncoder, &wgpu::Buffer, Range<usize>),
    ) -> Result<()> {
        pieces.chunks().try_for_each(|chunk| {
            let fill = |staging: WriteOnly<'_, [u8]>| {
                let staging = staging.into_slice(..chunk.len() * pieces.stride);
                let shares = split(staging, pieces.in_share() * pieces.stride).enumerate();
                cores::for_each(chunk.len().div_ceil(pieces.in_share()), shares, |(index, share)| {
                    fill(chunk.start + index * pieces.in_share(), share)
                });
            };
            self.stage(pieces.staged_bytes(&chunk), fill, |encoder, staging| {
                copy(encoder, staging, chunk.clone())
            })
        })
    }

    /// `drain` gets the staged bytes of some pieces, and their part of `out`. An error from `faults`
    /// leaves `out` as it was.
    async fn download<T: Send>(
        &self,
        faults: impl Future<Output = Result<()>>,
        pieces: Pieces,
        mut out: &mut [T],
        wait: Wait,
        copy: impl Fn(&mut wgpu::CommandEncoder, &wgpu::Buffer, Range<usize>),
        drain: impl Fn(&[u8], &mut [T]) + Sync,
    ) -> Result<()> {
        self.check_alive()?;
        let mut requests = pieces.chunks().map(|chunk| {
            let copy = |encoder: &mut _, staging: &_| copy(encoder, staging, chunk.clone());
            let readback = self.read_back(pieces.staged_bytes(&chunk), copy)?;
            self.flush().map(|()| (readback, chunk.len()))
        });
        let mut requested = requests.by_ref().take(CHUNKS_AHEAD).collect::<Result<VecDeque<_>>>()?;
        faults.await?;

        let piece_len = out.len().checked_div(pieces.count).unwrap_or(0);
        while let Some((readback, count)) = requested.pop_front() {
            let part;
            (part, out) = out.split_at_mut(count * piece_len);
            let drain = |staged: &[u8]| {
                let staged = &staged[pieces.skew..][..count * pieces.stride];
                let shares = staged.chunks(pieces.in_share() * pieces.stride);
                let parts = part.chunks_mut(pieces.in_share() * piece_len);
                cores::for_each(shares.len(), shares.zip(parts), |(share, part)| drain(share, part));
            };
            readback.read(self, wait, drain).await?;
            requested.extend(requests.next().transpose()?);
        }
        Ok(())
    }

    /// Writes whole words: the range starts on one, and the rest of its last one may be overwritten.
    pub(super) fn upload_words(&self, to: BufferRange<'_>, bytes: &[MaybeUninit<u8>]) -> Result<()> {
        let pieces = Pieces { count: bytes.len(), stride: 1, skew: 0 };
        let fill = |first: usize, mut staging: WriteOnly<'_, [u8]>| {
            let source = &bytes[first..][..staging.len()];
            // SAFETY: both are `source.len()` bytes long and distinct. The copy is untyped, so padding may pass.
            unsafe {
                source
                    .as_ptr()
                    .copy_to_nonoverlapping(staging.as_raw_element_ptr().as_ptr().cast(), source.len())
            };
        };
        self.upload(pieces, fill, |encoder, staging, chunk| {
            let offset = to.offset + chunk.start as u64;
            encoder.copy_buffer_to_buffer(staging, 0, to.buffer, offset, pieces.staged_bytes(&chunk));
        })
    }

    pub async fn download_buffer(
        &self,
        faults: impl Future<Output = Result<()>>,
        from: BufferRange<'_>,
        out: &mut [MaybeUninit<u8>],
        wait: Wait,
    ) -> Result<()> {
        let skew = from.offset % 4;
        let pieces = Pieces { count: out.len(), stride: 1, skew: skew as usize };
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer, chunk: Range<usize>| {
            let offset = from.offset - skew + chunk.start as u64;
            encoder.copy_buffer_to_buffer(from.buffer, offset, staging, 0, pieces.staged_bytes(&chunk));
        };
        let drain = |staged: &[u8], out: &mut [MaybeUninit<u8>]| _ = out.write_copy_of_slice(staged);
        self.download(faults, pieces, out, wait, copy, drain).await
    }

    /// Writes a box of texels. `fill` gets a row's number (counted through all slices) and its bytes.
    pub fn upload_texture(
        &self,
        to: wgpu::TexelCopyTextureInfo<'_>,
        size: wgpu::Extent3d,
        fill: impl Fn(usize, WriteOnly<'_, [u8]>) + Sync,
    ) -> Result<()> {
        let rows = Rows::new(to, size);
        let fill = |first: usize, staging: WriteOnly<'_, [u8]>| {
            let staged = split(staging, rows.pieces.stride).enumerate();
            staged.for_each(|(index, row)| fill(first + index, row.into_slice(..rows.bytes)));
        };
        self.upload(rows.pieces, fill, |encoder, staging, chunk| {
            rows.boxes(staging, chunk)
                .for_each(|(from, to, size)| encoder.copy_buffer_to_texture(from, to, size));
        })
    }

    /// Reads a box of texels. `drain` gets each row's bytes, and its equal part of `out`.
    pub async fn download_texture<T: Send>(
        &self,
        faults: impl Future<Output = Result<()>>,
        from: wgpu::TexelCopyTextureInfo<'_>,
        size: wgpu::Extent3d,
        out: &mut [T],
        wait: Wait,
        drain: impl Fn(&[u8], &mut [T]) + Sync,
    ) -> Result<()> {
        let rows = Rows::new(from, size);
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer, chunk: Range<usize>| {
            rows.boxes(staging, chunk)
                .for_each(|(to, from, size)| encoder.copy_texture_to_buffer(from, to, size));
        };
        let drain = |staged: &[u8], out: &mut [T]| {
            let staged = staged.chunks(rows.pieces.stride);
            let out = out.chunks_mut(out.len() / staged.len());
            staged.zip(out).for_each(|(row, out)| drain(&row[..rows.bytes], out));
        };
        self.download(faults, rows.pieces, out, wait, copy, drain).await
    }
}

fn split(mut memory: WriteOnly<'_, [u8]>, bytes: usize) -> impl Iterator<Item = WriteOnly<'_, [u8]>> {
    iter::from_fn(move || memory.split_off(..bytes.min(memory.len())).filter(|part| !part.is_empty()))
}

/// A box of texels as rows, which are padded in staging.
struct Rows<'a> {
    corner: wgpu::TexelCopyTextureInfo<'a>,
    size: wgpu::Extent3d,
    bytes: usize,
    pieces: Pieces,
}

impl<'a> Rows<'a> {
    fn new(corner: wgpu::TexelCopyTextureInfo<'a>, size: wgpu::Extent3d) -> Self {
        let texel_bytes = corner.texture.format().block_copy_size(None).expect("a colour format");
        let bytes = size.width as usize * texel_bytes as usize;
        let count = if bytes == 0 { 0 } else { size.height as usize * size.depth_or_array_layers as usize };
        let stride = bytes.max(1).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        Self { corner, size, bytes, pieces: Pieces { count, stride, skew: 0 } }
    }

    /// Covers a chunk of rows with copies: the end of one slice, whole slices, and the start of another.
    fn boxes<'b>(
        &self,
        buffer: &'b wgpu::Buffer,
        chunk: Range<usize>,
    ) -> impl Iterator<Item = (wgpu::TexelCopyBufferInfo<'b>, wgpu::TexelCopyTextureInfo<'a>, wgpu::Extent3d)>
    {
        let slice_rows = self.size.height as usize;
        let mut row = chunk.start;
        iter::from_fn(move || {
            let (y, z, left) = (row % slice_rows, row / slice_rows, chunk.end - row);
            let (height, depth) = match left {
                0 => return None,
                _ if y == 0 && left >= slice_rows => (slice_rows, left / slice_rows),
                _ => (left.min(slice_rows - y), 1),
            };
            let layout = wgpu::TexelCopyBufferLayout {
                offset: ((row - chunk.start) * self.pieces.stride) as u64,
                bytes_per_row: Some(self.pieces.stride as u32),
                rows_per_image: Some(height as u32),
            };
            row += height * depth;
            let mut corner = self.corner;
            corner.origin.y += y as u32;
            corner.origin.z += z as u32;
            let size =
                wgpu::Extent3d { height: height as u32, depth_or_array_layers: depth as u32, ..self.size };
            Some((wgpu::TexelCopyBufferInfo { buffer, layout }, corner, size))
        })
    }
}
