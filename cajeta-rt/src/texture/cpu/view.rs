//! What a thread of the CPU device holds of a texture or an image: exact reads and writes, with faults.

use std::sync::Arc;

use super::memory::{Memory, Reader, Writer};
use crate::texture::encoding::{self, Encoding};
use crate::texture::formats::{R32Float, R32Sint, R32Uint, Rgba8Unorm};
use crate::texture::shape::{Description, Extent, padded};
use crate::texture::{Texel, TextureFormat};

/// One level of a texture.
#[derive(Clone, Copy)]
pub(super) struct Level {
    /// The index of its first texel.
    pub start: usize,
    pub size: [u32; 3],
}

impl Level {
    #[inline(always)]
    pub fn index<const N: usize>(&self, at: [u32; N]) -> usize {
        let [x, y, z] = padded(&at, 0).map(|coordinate| coordinate as usize);
        self.start + (z * self.size[1] as usize + y) * self.size[0] as usize + x
    }

    #[inline(always)]
    #[track_caller]
    fn checked_index<const N: usize>(&self, at: [u32; N]) -> usize {
        if (0..N).any(|axis| at[axis] >= self.size[axis]) {
            let ([x, y, z], [width, height, depth]) = (padded(&at, 0), self.size);
            texel_fault::<N>(x, y, z, width, height, depth);
        }
        self.index(at)
    }
}

/// Takes scalars, as an array would be written to memory ahead of the check.
#[cold]
#[track_caller]
fn texel_fault<const N: usize>(x: u32, y: u32, z: u32, width: u32, height: u32, depth: u32) -> ! {
    let at = match N {
        1 => x.to_string(),
        2 => format!("({x}, {y})"),
        _ => format!("({x}, {y}, {z})"),
    };
    panic!("texel out of bounds: the size is {} but the texel is {at}", Extent(&[width, height, depth][..N]))
}

/// A texture, for reading.
#[derive(Clone)]
pub struct View {
    pub(super) description: Description,
    reader: Reader,
    /// The index of each level's first texel.
    starts: std::rc::Rc<[usize]>,
}

/// Evaluates `$body` with `$read` as the function from an index to a texel's bits. The commonest formats
/// get a copy of `$body` to themselves, with the read inlined.
macro_rules! with_reader {
    ($view:expr, $texel:ty, |$read:ident| $body:expr) => {{
        use $crate::texture::TextureFormat::Rgba8Unorm;
        let (view, word): (&View, _) = ($view, <$texel as $crate::texture::Texel>::FORMAT);
        if view.description.format == word {
            let $read = |index| view.read_word::<$texel>(index);
            $body
        } else if word == <f32 as $crate::texture::Texel>::FORMAT && view.description.format == Rgba8Unorm {
            let $read = |index| view.read_rgba8(index);
            $body
        } else {
            let $read = |index| view.read_any(index);
            $body
        }
    }};
}
pub(super) use with_reader;

impl View {
    pub(in crate::texture) fn new(description: Description, memory: &Arc<Memory>) -> Self {
        let starts = (0..description.levels).map(|level| description.texels_before(level)).collect();
        Self { description, reader: Reader::new(memory), starts }
    }

    #[inline(always)]
    pub(super) fn base(&self) -> Level {
        Level { start: 0, size: self.description.size }
    }

    #[inline]
    #[track_caller]
    pub(super) fn level(&self, level: u32) -> Level {
        let Some(&start) = self.starts.get(level as usize) else {
            let levels = self.description.levels;
            panic!("level out of bounds: the texture has {levels} levels but the level is {level}")
        };
        Level { start, size: self.description.level_size(level) }
    }

    #[inline(always)]
    pub(super) fn read_word<T: Texel>(&self, index: usize) -> [u32; 4] {
        match T::FORMAT {
            TextureFormat::R32Sint => encoding::read::<R32Sint>(self.reader.bytes(), index),
            TextureFormat::R32Uint => encoding::read::<R32Uint>(self.reader.bytes(), index),
            _ => encoding::read::<R32Float>(self.reader.bytes(), index),
        }
    }

    #[inline(always)]
    pub(super) fn read_rgba8(&self, index: usize) -> [u32; 4] {
        encoding::read::<Rgba8Unorm>(self.reader.bytes(), index)
    }

    #[inline(always)]
    pub(super) fn read_any(&self, index: usize) -> [u32; 4] {
        (self.description.format.row().read)(self.reader.bytes(), index)
    }

    #[inline(always)]
    pub(super) fn read<T: Texel>(&self, index: usize) -> [u32; 4] {
        with_reader!(self, T, |read| read(index))
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn fetch<T: Texel, const N: usize>(&self, level: Level, at: [u32; N]) -> [u32; 4] {
        self.read::<T>(level.checked_index(at))
    }

    #[inline(always)]
    pub(super) fn fetch_clamped<T: Texel, const N: usize>(&self, at: [i32; N]) -> [u32; 4] {
        let base = self.base();
        let inside = |axis: usize| at[axis].min(base.size[axis] as i32 - 1).max(0) as u32;
        self.read::<T>(base.index::<N>(std::array::from_fn(inside)))
    }
}

/// An image, for reading and writing.
#[derive(Clone)]
pub struct ImageView {
    pub(super) size: [u32; 3],
    writer: Writer,
}

impl ImageView {
    pub(in crate::texture) fn new(description: Description, memory: &Arc<Memory>) -> Self {
        Self { size: description.size, writer: Writer::new(memory) }
    }

    #[inline(always)]
    #[track_caller]
    fn index<const N: usize>(&self, at: [u32; N]) -> usize {
        Level { start: 0, size: self.size }.checked_index(at)
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn store<const N: usize>(&self, encoding: Encoding, at: [u32; N], texel: [u32; 4]) {
        self.writer.store(self.index(at), encoding.texel_bytes(), encoding.pack(texel));
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn load<const N: usize>(&self, encoding: Encoding, at: [u32; N]) -> [u32; 4] {
        encoding.unpack(self.writer.load(self.index(at), encoding.texel_bytes()))
    }
}
