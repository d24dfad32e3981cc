//! The table of texture formats.

use std::fmt;

use super::encoding::{self, Encoding, Kind};
use super::{Sealed, Texel};

/// A [`TextureFormat`] as a type, such as [`formats::R32Float`]: the parameter of an [`Image`](super::Image).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an image format",
    note = "formats are types with the names of `TextureFormat`, such as `R32Float` and `Rgba8Unorm`"
)]
pub trait ImageFormat: Sealed + Send + Sync + 'static {
    /// What a channel reads as: `f32`, `i32` or `u32`.
    type Texel: Texel;
    /// The same format as a value.
    const FORMAT: TextureFormat;
}

/// All that differs from one format to the next. Values travel as the bits of their [`Texel`] type.
pub(super) struct Row {
    wgpu: wgpu::TextureFormat,
    /// Converts whole texels to their stored bytes.
    pub encode: fn(&[u32], &mut [u8]),
    /// Converts the stored bytes of whole texels.
    pub decode: fn(&[u8], &mut [u32]),
    /// As `decode`, to what the CPU device holds.
    pub widen: fn(&[u8], &mut [u32]),
    /// The reverse of `widen`, bit for bit.
    pub narrow: fn(&[u32], &mut [u8]),
}

macro_rules! formats {
    ($($name:ident: $channels:literal x $bits:literal $kind:ident -> $texel:ident $(aka $alias:literal)?,)*) => {
        /// How a texture stores its texels. The names are wgpu's.
        ///
        /// `Unorm` integers stand for `0.0..=1.0` and `Snorm` ones for `-1.0..=1.0`. `Srgb` colour is stored
        /// on the sRGB curve and read as linear light, with alpha left alone.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum TextureFormat {
            $(
                #[doc = concat!($channels, " × ", $bits, " bits, read as `", stringify!($texel), "`.")]
                $(#[doc(alias = $alias)])?
                $name,
            )*
        }

        /// The formats as types, for [`Image2D`](crate::Image2D) and [`Image3D`](crate::Image3D).
        pub mod formats {
            use super::{ImageFormat, Sealed, TextureFormat};
            $(
                #[doc = concat!("[`TextureFormat::", stringify!($name), "`] as a type.")]
                #[derive(Clone, Copy, Debug)]
                pub enum $name {}

                impl Sealed for $name {}

                impl ImageFormat for $name {
                    type Texel = $texel;
                    const FORMAT: TextureFormat = TextureFormat::$name;
                }
            )*
        }

        static ROWS: &[Row] = &[$(Row {
            wgpu: wgpu::TextureFormat::$name,
            encode: encoding::narrow::<formats::$name, false>,
            decode: encoding::widen::<formats::$name, false>,
            widen: encoding::widen::<formats::$name, { matches!(Kind::$kind, Kind::Snorm) }>,
            narrow: encoding::narrow::<formats::$name, { matches!(Kind::$kind, Kind::Snorm) }>,
        }),*];

        impl TextureFormat {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            #[inline]
            pub(super) const fn encoding(self) -> Encoding {
                match self {
                    $(Self::$name => Encoding { kind: Kind::$kind, bits: $bits, channels: $channels },)*
                }
            }

            pub(super) fn texel_name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($texel),)*
                }
            }
        }
    };
}

formats! {
    R8Unorm: 1 x 8 Unorm -> f32,
    R8Snorm: 1 x 8 Snorm -> f32,
    R8Uint: 1 x 8 Uint -> u32,
    R8Sint: 1 x 8 Sint -> i32,
    R16Unorm: 1 x 16 Unorm -> f32,
    R16Snorm: 1 x 16 Snorm -> f32,
    R16Uint: 1 x 16 Uint -> u32,
    R16Sint: 1 x 16 Sint -> i32,
    R16Float: 1 x 16 Float -> f32,
    R32Uint: 1 x 32 Uint -> u32,
    R32Sint: 1 x 32 Sint -> i32,
    R32Float: 1 x 32 Float -> f32 aka "R32F",
    Rg8Unorm: 2 x 8 Unorm -> f32,
    Rg8Snorm: 2 x 8 Snorm -> f32,
    Rg8Uint: 2 x 8 Uint -> u32,
    Rg8Sint: 2 x 8 Sint -> i32,
    Rg16Unorm: 2 x 16 Unorm -> f32,
    Rg16Snorm: 2 x 16 Snorm -> f32,
    Rg16Uint: 2 x 16 Uint -> u32,
    Rg16Sint: 2 x 16 Sint -> i32,
    Rg16Float: 2 x 16 Float -> f32,
    Rg32Uint: 2 x 32 Uint -> u32,
    Rg32Sint: 2 x 32 Sint -> i32,
    Rg32Float: 2 x 32 Float -> f32,
    Rgba8Unorm: 4 x 8 Unorm -> f32 aka "RGBA8_UNORM",
    Rgba8UnormSrgb: 4 x 8 Srgb -> f32,
    Rgba8Snorm: 4 x 8 Snorm -> f32,
    Rgba8Uint: 4 x 8 Uint -> u32,
    Rgba8Sint: 4 x 8 Sint -> i32,
    Rgba16Unorm: 4 x 16 Unorm -> f32,
    Rgba16Snorm: 4 x 16 Snorm -> f32,
    Rgba16Uint: 4 x 16 Uint -> u32,
    Rgba16Sint: 4 x 16 Sint -> i32,
    Rgba16Float: 4 x 16 Float -> f32,
    Rgba32Uint: 4 x 32 Uint -> u32,
    Rgba32Sint: 4 x 32 Sint -> i32,
    Rgba32Float: 4 x 32 Float -> f32,
}

impl TextureFormat {
    /// The number of channels: 1, 2 or 4.
    #[inline]
    pub const fn channels(self) -> usize {
        self.encoding().channels
    }

    /// The stored size of one texel.
    pub const fn bytes_per_texel(self) -> usize {
        self.encoding().texel_bytes()
    }

    /// The format that wgpu calls `format`, if cajeta has it.
    pub fn from_wgpu(format: wgpu::TextureFormat) -> Option<Self> {
        Self::ALL.iter().copied().find(|ours| ours.row().wgpu == format)
    }

    pub(super) fn with_encoding(encoding: Encoding) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.encoding() == encoding)
    }

    /// The format with the same channels in 32 bits.
    pub(super) fn widened(self) -> Self {
        let encoding = self.encoding();
        let kind = if encoding.is_integer() { encoding.kind } else { Kind::Float };
        Self::with_encoding(Encoding { kind, bits: 32, ..encoding }).unwrap_or(self)
    }

    #[inline]
    pub(super) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}

impl From<TextureFormat> for wgpu::TextureFormat {
    fn from(format: TextureFormat) -> Self {
        format.row().wgpu
    }
}

impl fmt::Display for TextureFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
