//! What a thread of the CPU device holds of a texture or an image: exact reads and writes, with faults.

use std::array;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::{cast, cast_slice};
use glam::{BVec4A, Vec4};

use super::memory::{Memory, Reader, Writer};
use crate::texture::Texel;
use crate::texture::encoding::Encoding;
use crate::texture::shape::{Description, Extent, padded};

/// One level of a texture, in memory that has a word for each channel.
#[derive(Clone, Copy)]
pub(super) struct Level {
    start: usize,
    pub size: [u32; 3],
    pub float_size: [f32; 3],
    /// The words from one texel to the next along each axis.
    strides: [usize; 3],
}

impl Level {
    fn new(description: &Description, level: u32) -> Self {
        let (size, channels) = (description.level_size(level), description.format.channels());
        let row = channels * size[0] as usize;
        Self {
            start: description.texels_before(level) * channels,
            size,
            float_size: size.map(|side| side as f32),
            strides: [channels, row, row * size[1] as usize],
        }
    }

    /// The index of a texel's first word.
    #[inline(always)]
    pub fn index<const N: usize>(&self, at: [u32; N]) -> usize {
        let [x, y, z] = padded(&at, 0);
        self.start
            + z as usize * self.strides[2]
            + y as usize * self.strides[1]
            + x as usize * self.strides[0]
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

#[cold]
#[track_caller]
fn level_fault(levels: u32, level: u32) -> ! {
    panic!("level out of bounds: the texture has {levels} levels but the level is {level}")
}

/// A texture, for reading.
#[derive(Clone)]
pub struct View {
    pub(super) description: Description,
    reader: Reader,
    /// Level 0 again, one pointer nearer.
    base: Level,
    levels: Rc<[Level]>,
    /// The channels that the format has.
    stored: BVec4A,
    /// For floats: the least that each channel reads as, which is all that a missing one does.
    least: Vec4,
}

impl View {
    pub(in crate::texture) fn new(description: Description, memory: &Arc<Memory>) -> Self {
        let (encoding, base) = (description.format.encoding(), Level::new(&description, 0));
        let levels = (0..description.levels).map(|level| Level::new(&description, level)).collect();
        let stored = BVec4A::from_array(array::from_fn(|channel| channel < encoding.channels));
        let least = Vec4::select(stored, Vec4::splat(encoding.least()), Vec4::W);
        let (reader, words) =
            (Reader::new(memory), description.texels_before(description.levels) * encoding.channels);
        assert!(words > 0 && reader.words().len() >= words + 3);
        Self { description, reader, base, levels, stored, least }
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn level(&self, level: u32) -> &Level {
        if level == 0 {
            return &self.base;
        }
        match self.levels.get(level as usize) {
            Some(level) => level,
            None => level_fault(self.description.levels, level),
        }
    }

    /// The texel of floats at the word `index`, with anything in the channels that the format lacks.
    #[inline(always)]
    pub(super) fn floats(&self, index: usize) -> Vec4 {
        // This order passes a NaN on.
        self.least.max(Vec4::from_slice(cast_slice(&self.reader.words()[index..])))
    }

    /// Supplies the channels that a format of floats lacks.
    #[inline(always)]
    pub(super) fn complete(&self, texel: Vec4) -> Vec4 {
        Vec4::select(self.stored, texel, Vec4::W)
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn fetch<T: Texel, const N: usize>(&self, level: u32, at: [u32; N]) -> T::Vector {
        let index = self.level(level).checked_index(at);
        // SAFETY: the texel was just checked.
        unsafe { self.texel::<T>(index) }
    }

    #[inline(always)]
    pub(super) fn fetch_clamped<T: Texel, const N: usize>(&self, at: [i32; N]) -> T::Vector {
        let inside = |axis: usize| at[axis].min(self.base.size[axis] as i32 - 1).max(0) as u32;
        // SAFETY: the texel is clamped into level 0.
        unsafe { self.texel::<T>(self.base.index::<N>(array::from_fn(inside))) }
    }

    /// Checking `index` again would nearly double the time of a stencil.
    ///
    /// # Safety
    /// `index` is the first word of one of this texture's texels.
    #[inline(always)]
    unsafe fn texel<T: Texel>(&self, index: usize) -> T::Vector {
        // SAFETY: `new` has checked that four words follow the start of every texel.
        let words = Vec4::from_array(unsafe { *self.reader.words().as_ptr().add(index).cast() });
        let encoding = const { T::FORMAT.encoding() };
        let texel = if encoding.is_integer() {
            Vec4::select(self.stored, words, cast(encoding.blank()))
        } else {
            self.least.max(Vec4::select(self.stored, words, Vec4::ZERO))
        };
        cast::<_, [T; 4]>(texel).into()
    }
}

/// An image, for reading and writing.
#[derive(Clone)]
pub struct ImageView {
    pub(super) level: Level,
    writer: Writer,
}

impl ImageView {
    pub(in crate::texture) fn new(description: Description, memory: &Arc<Memory>) -> Self {
        Self { level: Level::new(&description, 0), writer: Writer::new(memory) }
    }

    #[inline(always)]
    #[track_caller]
    fn channels<const N: usize>(&self, encoding: Encoding, at: [u32; N]) -> &[AtomicU32] {
        &self.writer.words()[self.level.checked_index(at)..][..encoding.channels]
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn store<const N: usize>(&self, encoding: Encoding, at: [u32; N], texel: [u32; 4]) {
        for (word, value) in self.channels(encoding, at).iter().zip(encoding.round(texel)) {
            word.store(value, Relaxed);
        }
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn load<const N: usize>(&self, encoding: Encoding, at: [u32; N]) -> [u32; 4] {
        let mut texel = encoding.blank();
        for (value, word) in texel.iter_mut().zip(self.channels(encoding, at)) {
            *value = encoding.read(word.load(Relaxed));
        }
        texel
    }
}
