//! A texture and its sampler, described as CUDA describes them.

use super::encoding::{Encoding, Kind};
use super::shape::Form;
use super::{FilterMode, Sampler, SamplerDesc, Shape, Texel, Texture, TextureFormat};
use crate::{Device, Error, Result};

/// What a kernel reads from channels of integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "cudaTextureReadMode")]
pub enum ReadMode {
    /// The stored value.
    #[default]
    ElementType,
    /// An 8- or 16-bit integer as an `f32`: `max(value / MAX, -1)`.
    NormalizedFloat,
}

/// All the fields of CUDA's texture descriptor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "cudaTextureDesc")]
pub struct TextureDesc {
    /// Addressing, filtering and the choice of level.
    pub sampler: SamplerDesc,
    /// Whether integers are read as they are, or normalised.
    #[doc(alias = "readMode")]
    pub read_mode: ReadMode,
    /// Decodes sRGB before filtering, and leaves alpha alone. Needs `U8x4` and `NormalizedFloat`.
    #[doc(alias = "sRGB")]
    pub srgb: bool,
}

macro_rules! channels {
    ($($scalar:ident, $kind:ident, $bits:literal: $one:ident $two:ident $four:ident;)*) => {
        /// The type and number of a texture's stored channels.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[doc(alias = "cudaChannelFormatDesc")]
        pub enum Channels {$(
            #[doc = concat!("One `", stringify!($scalar), "`.")]
            $one,
            #[doc = concat!("Two of `", stringify!($scalar), "`.")]
            $two,
            #[doc = concat!("Four of `", stringify!($scalar), "`.")]
            $four,
        )*}

        impl Channels {
            fn encoding(self) -> Encoding {
                let (kind, bits, channels) = match self {$(
                    Self::$one => (Kind::$kind, $bits, 1),
                    Self::$two => (Kind::$kind, $bits, 2),
                    Self::$four => (Kind::$kind, $bits, 4),
                )*};
                Encoding { kind, bits, channels }
            }
        }
    };
}

channels! {
    u8, Uint, 8: U8x1 U8x2 U8x4;
    i8, Sint, 8: I8x1 I8x2 I8x4;
    u16, Uint, 16: U16x1 U16x2 U16x4;
    i16, Sint, 16: I16x1 I16x2 I16x4;
    u32, Uint, 32: U32x1 U32x2 U32x4;
    i32, Sint, 32: I32x1 I32x2 I32x4;
    f16, Float, 16: F16x1 F16x2 F16x4;
    f32, Float, 32: F32x1 F32x2 F32x4;
}

impl TextureDesc {
    fn format(&self, channels: Channels) -> Result<TextureFormat> {
        let (stored, Self { sampler, read_mode, srgb }) = (channels.encoding(), *self);
        let refuse = |why: &str| {
            Error::Invalid(format!(
                "channels {channels:?} with `read_mode` {read_mode:?} and `srgb` {srgb}: {why}"
            ))
        };
        let kind = match (read_mode, stored.kind) {
            (ReadMode::NormalizedFloat, Kind::Uint) if srgb && channels == Channels::U8x4 => Some(Kind::Srgb),
            _ if srgb => return Err(refuse("sRGB needs U8x4 and NormalizedFloat")),
            (ReadMode::ElementType, kind) => Some(kind),
            (ReadMode::NormalizedFloat, Kind::Uint) => Some(Kind::Unorm),
            (ReadMode::NormalizedFloat, Kind::Sint) => Some(Kind::Snorm),
            (ReadMode::NormalizedFloat, _) => None,
        };
        let format = kind
            .and_then(|kind| TextureFormat::with_encoding(Encoding { kind, ..stored }))
            .ok_or_else(|| refuse("only 8- and 16-bit integers can be normalised"))?;
        if format.encoding().is_integer()
            && [sampler.filter, sampler.mip_filter].contains(&FilterMode::Linear)
        {
            return Err(refuse("integers cannot be filtered, so `filter` and `mip_filter` must be Nearest"));
        }
        Ok(format)
    }
}

/// A texture of any shape with its sampler: the door for kernels ported from CUDA.
///
/// Upload to `texture`, and pass both fields to the launch.
#[derive(Debug)]
#[doc(alias = "cudaTextureObject_t", alias = "cudaCreateTextureObject")]
pub struct TextureObject<X> {
    /// In the format that the channels, `read_mode` and `srgb` stand for.
    pub texture: X,
    /// Made from [`TextureDesc::sampler`].
    pub sampler: Sampler,
}

impl<S: Shape, T: Texel> TextureObject<Texture<S, T>> {
    /// Makes both. `size` is `[width]`, `[width, height]`, `[width, height, depth or layers]` or `[side]`.
    ///
    /// # Errors
    /// As [`Texture::with_size`] and [`Sampler::new`]. [`Error::Invalid`] also names the fields that cannot
    /// work with these channels or this shape.
    pub fn new(
        device: &Device,
        size: S::Size,
        levels: u32,
        channels: Channels,
        desc: &TextureDesc,
    ) -> Result<Self> {
        let format = desc.format(channels)?;
        if format.texel_name() != T::FORMAT.texel_name() {
            let (mode, name, has) = (desc.read_mode, S::FORM.name(), format.texel_name());
            return Err(Error::Invalid(format!(
                "channels {channels:?} with `read_mode` {mode:?} read as {has}, so they need a `{name}<{has}>`"
            )));
        }
        if S::FORM == Form::Cube && !desc.sampler.normalized_coords {
            return Err(Error::Invalid(
                "a cube is sampled by direction, so `normalized_coords` must be true".into(),
            ));
        }
        let sampler = Sampler::new(device, &desc.sampler)?;
        Ok(Self { texture: Texture::with_size(device, size, format, levels)?, sampler })
    }
}
