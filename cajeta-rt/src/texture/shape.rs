//! The five shapes of texture, and the geometry of their levels.

use std::fmt;

use super::{Sealed, TextureFormat};

/// The shape of a [`Texture`](super::Texture): one of the types in [`shapes`].
pub trait Shape: Sealed + Send + Sync + 'static {
    /// The dimensions that the constructors take, as an array.
    type Size: Copy + AsRef<[u32]>;
    /// A texel's coordinates, ending in the layer or face where there is one. Also the extent of a region.
    type Position: Copy + AsRef<[u32]>;
    #[doc(hidden)]
    const FORM: Form;
}

macro_rules! shapes {
    ($($name:ident, $texture:literal, size: $size:literal, position: $position:literal;)*) => {
        /// A [`Shape`] as a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Form {
            $($name,)*
        }

        impl Form {
            pub(super) const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => $texture,)*
                }
            }

            /// How many coordinates name a texel.
            pub(super) const fn coordinates(self) -> usize {
                match self {
                    $(Self::$name => $position,)*
                }
            }
        }

        /// The shapes as types, for code that is generic over [`Texture`](crate::Texture).
        pub mod shapes {
            use super::{Form, Sealed, Shape};
            $(
                #[doc = concat!("The shape of a [`", $texture, "`](crate::", $texture, ").")]
                #[derive(Clone, Copy, Debug)]
                pub enum $name {}

                impl Sealed for $name {}

                impl Shape for $name {
                    type Size = [u32; $size];
                    type Position = [u32; $position];
                    const FORM: Form = Form::$name;
                }
            )*
        }
    };
}

shapes! {
    D1, "Texture1D", size: 1, position: 1;
    D2, "Texture2D", size: 2, position: 2;
    D3, "Texture3D", size: 3, position: 3;
    D2Array, "Texture2DArray", size: 3, position: 3;
    Cube, "TextureCube", size: 1, position: 3;
}

pub(super) const CUBE_FACES: u32 = 6;

/// The first of `values`, and `rest` in the places that they leave.
#[inline(always)]
pub(super) fn padded<T: Copy>(values: &[T], rest: T) -> [T; 3] {
    std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(rest))
}

/// Shows an extent as `4x3`.
pub(super) struct Extent<'a>(pub &'a [u32]);

impl fmt::Display for Extent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(u32::to_string).collect::<Vec<_>>().join("x"))
    }
}

/// All that is fixed when a texture is made.
#[derive(Clone, Copy, Debug)]
pub(super) struct Description {
    pub form: Form,
    pub format: TextureFormat,
    /// Width, height, and depth, layers or faces.
    pub size: [u32; 3],
    pub levels: u32,
}

/// A box of texels in one level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    pub level: u32,
    pub origin: [u32; 3],
    pub size: [u32; 3],
}

pub(super) fn texel_count(size: [u32; 3]) -> usize {
    size.iter().fold(1, |count: usize, &side| count.saturating_mul(side as usize))
}

impl Description {
    pub fn new<S: Shape>(size: S::Size, format: TextureFormat, levels: u32) -> Self {
        let size = match (S::FORM, size.as_ref()) {
            (Form::Cube, &[side]) => [side, side, CUBE_FACES],
            (_, size) => padded(size, 1),
        };
        Self { form: S::FORM, format, size, levels }
    }

    /// The size of a level that the texture has. Layers and faces do not shrink.
    #[inline]
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|side| (side >> level).max(1));
        [width, height, if self.form == Form::D3 { depth } else { self.size[2] }]
    }

    /// The length of the chain of levels that ends in one texel.
    pub fn most_levels(&self) -> u32 {
        let [width, height, depth] = self.size;
        let longest = width.max(height).max(if self.form == Form::D3 { depth } else { 1 });
        u32::BITS - longest.leading_zeros()
    }

    /// The number of texels in the levels before `level`.
    pub fn texels_before(&self, level: u32) -> usize {
        (0..level).map(|level| texel_count(self.level_size(level))).fold(0, usize::saturating_add)
    }

    pub fn extent(&self) -> Extent<'_> {
        Extent(&self.size[..self.form.coordinates()])
    }
}
