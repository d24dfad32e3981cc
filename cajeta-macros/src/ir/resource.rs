//! Kernel arguments, memory, and the ways to read them.

use super::{Constant, Operand, Scalar};

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: String,
    pub kind: ArgumentKind,
    /// The words that the launch supplies for it, as `cajeta_rt::Word::Argument` describes them.
    pub words: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentKind {
    Value,
    /// A slice or a linear texture. No argument aliases a writable one.
    Buffer {
        writable: bool,
    },
    /// `texel` is `F32`, `I32` or `U32`.
    Texture {
        shape: Shape,
        texel: Scalar,
    },
    /// `format` is spelled as in `wgpu::TextureFormat`.
    Image {
        shape: Shape,
        texel: Scalar,
        format: String,
    },
    Sampler,
}

/// A `D1` is bound as a 2D texture of one row, since wgpu's own has no levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    D1,
    D2,
    D3,
    D2Array,
    Cube,
}

/// Index into `Program::memories`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemoryId(pub u32);

#[derive(Clone, Debug)]
pub struct Memory {
    pub name: String,
    pub space: Space,
}

#[derive(Clone, Debug)]
pub enum Space {
    /// The words of an argument, indexed by word. A 64-bit scalar takes two.
    Words {
        argument: u32,
    },
    /// The whole buffer behind an argument, in Rust's layout: indices already include the range's start.
    Buffer {
        argument: u32,
        stride: u32,
    },
    /// An array of one thread's own. Any function may use it, and it is written before it is read.
    Private {
        scalar: Scalar,
        len: u32,
    },
    /// An array of the workgroup's. The program initialises it itself.
    Shared {
        scalar: Scalar,
        len: u32,
        atomic: bool,
    },
    Constant(Vec<Constant>),
}

/// One scalar in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub memory: MemoryId,
    /// A `U32` that counts elements.
    pub index: Operand,
    /// Bytes into a buffer's element; 0 in other spaces.
    pub offset: u32,
    /// More bytes into a buffer's element (a `U32`), from indexing an array inside it.
    pub dynamic_offset: Option<Operand>,
    /// The size in bytes of a buffer's 8- or 16-bit integer. A load extends it as the result's type asks.
    pub narrow: Option<u8>,
}

/// Coordinates have one operand for each axis of the shape, and then the layer (a `U32`) of an array.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TexelRead {
    /// `U32` coordinates, in range. An image has no level.
    Fetch {
        at: Vec<Operand>,
        level: Option<Operand>,
    },
    Sample {
        sampler: u32,
        at: Vec<Operand>,
        how: Sampling,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sampling {
    Level(Operand),
    Gradients { dx: Vec<Operand>, dy: Vec<Operand> },
    Gather { channel: u8 },
}

impl Access {
    /// A whole element of an array of scalars.
    pub fn element(memory: MemoryId, index: Operand) -> Self {
        Self { memory, index, offset: 0, dynamic_offset: None, narrow: None }
    }

    /// The size of a buffer's scalar, if it is narrower than a word.
    pub fn narrow_bytes(&self, scalar: Scalar) -> Option<u32> {
        self.narrow.map(u32::from).or((scalar == Scalar::F16).then_some(2))
    }
}

impl Space {
    pub fn shared_bytes(&self) -> u32 {
        let Self::Shared { scalar, len, .. } = *self else { return 0 };
        len.max(1).saturating_mul(if scalar == Scalar::Bool { 4 } else { scalar.bits() / 8 })
    }
}
