//! Textures, images and samplers.
//!
//! Every shape is one generic [`Texture`] over one untyped `Storage`. What device code does with them is
//! here only for the CPU device, under `cpu`; the compiler's library has the same for shaders.

mod copy;
mod cpu;
mod encoding;
mod format;
mod handle;
mod image;
mod linear;
mod mips;
mod object;
#[cfg(feature = "image")]
mod picture;
mod sampler;
mod shape;
mod storage;
mod texel;
mod transfer;

pub use self::image::{Image, Image2D, Image3D};
pub use format::{ImageFormat, TextureFormat, formats};
pub use handle::{Texture, Texture1D, Texture2D, Texture2DArray, Texture3D, TextureCube};
pub use linear::{LinearTexture, ReadFrom};
pub use object::{Channels, ReadMode, TextureDesc, TextureObject};
pub use sampler::{AddressMode, FilterMode, Sampler, SamplerDesc};
pub use shape::{Shape, shapes};
pub use texel::Texel;

use sealed::Sealed;

mod sealed {
    pub trait Sealed {}
}
