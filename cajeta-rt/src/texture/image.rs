//! Textures that kernels write.

use std::fmt;
use std::ops::Deref;

use pollster::block_on;

use super::cpu::ImageView;
use super::shape::Description;
use super::shapes::{D2, D3};
use super::storage::{Access, Storage};
use super::texel::to_bits;
use super::{ImageFormat, Shape, Texel, Texture};
use crate::gpu::Wait;
use crate::launch::{Bound, Viewable, Words};
use crate::{Device, Error, Input, Output, Result};

/// Texels that a kernel writes, through a `&mut` parameter. Programs name it [`Image2D`] or [`Image3D`].
///
/// `F` is one of the [`formats`](super::formats). A new image holds zeros. It dereferences to a [`Texture`]
/// with one level, which has its size and its downloads, and `&image` passes as that texture without a copy.
pub struct Image<S: Shape, F: ImageFormat> {
    texture: Texture<S, F::Texel>,
}

/// A picture that kernels write.
pub type Image2D<F> = Image<D2, F>;

/// A volume that kernels write.
pub type Image3D<F> = Image<D3, F>;

macro_rules! constructors {
    ($($shape:ty: $($side:ident),+;)*) => {$(
        impl<F: ImageFormat> Image<$shape, F> {
            /// Makes an image of zeros.
            ///
            /// # Errors
            /// As [`Texture::with_size`]. [`Error::Invalid`] or [`Error::MissingFeature`] names a format that
            /// kernels cannot write on this adapter: 16-bit norm, fewer than four channels of under 32 bits,
            /// or sRGB on OpenGL.
            pub fn new(device: &Device, $($side: u32),+) -> Result<Self> {
                let description = Description::new::<$shape>([$($side),+], F::FORMAT, 1);
                Self::over(Storage::new(device, description, Access::Write)?)
            }

            /// Wraps a texture of the application's, without a copy.
            ///
            /// # Errors
            /// As [`Texture::from_raw`]. It must also have the format `F`, one level and `STORAGE_BINDING`.
            pub fn from_raw(device: &Device, texture: &wgpu::Texture) -> Result<Self> {
                Self::over(Storage::wrap(device, texture, <$shape>::FORM, Access::Write)?)
            }
        }
    )*};
}

constructors! {
    D2: width, height;
    D3: width, height, depth;
}

impl<S: Shape, F: ImageFormat> Image<S, F> {
    fn over(storage: Storage) -> Result<Self> {
        let (has, wants) = (storage.description.format, F::FORMAT);
        if has != wants {
            return Err(Error::Invalid(format!(
                "a texture of {has} cannot be wrapped as an image of {wants}"
            )));
        }
        Ok(Self { texture: Texture::over(storage) })
    }

    /// As [`Texture::upload`].
    pub fn upload(&mut self, values: &[F::Texel]) -> Result<()> {
        self.texture.upload(values)
    }

    /// As [`Texture::upload_bytes`].
    pub fn upload_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.texture.upload_bytes(bytes)
    }

    /// As [`Texture::upload_region`], in the image's one level.
    pub fn upload_region(
        &mut self,
        origin: S::Position,
        size: S::Position,
        values: &[F::Texel],
    ) -> Result<()> {
        self.texture.upload_region(0, origin, size, values)
    }

    /// As [`Texture::upload_region_bytes`], in the image's one level.
    pub fn upload_region_bytes(
        &mut self,
        origin: S::Position,
        size: S::Position,
        bytes: &[u8],
    ) -> Result<()> {
        self.texture.upload_region_bytes(0, origin, size, bytes)
    }

    /// As [`Texture::copy_from`].
    pub fn copy_from(&mut self, source: &Texture<S, F::Texel>) -> Result<()> {
        self.texture.copy_from(source)
    }

    /// Sets every texel, converted as [`upload`](Texture::upload) converts. Channels that the format lacks
    /// are dropped.
    ///
    /// # Errors
    /// [`Error::Invalid`] for an integer that the format cannot hold.
    pub fn fill(&mut self, texel: <F::Texel as Texel>::Vector) -> Result<()> {
        self.storage.fill(to_bits::<F::Texel>(texel))
    }

    /// Waits for the work issued so far and gives the texels as the format stores them, with no padding.
    ///
    /// # Errors
    /// [`Error::Fault`] if a launch that wrote it faulted, and [`Error::DeviceLost`].
    pub fn download_bytes(&self) -> Result<Vec<u8>> {
        block_on(self.bytes(Wait::Block))
    }

    /// The async form of [`download_bytes`](Self::download_bytes).
    pub async fn download_bytes_async(&self) -> Result<Vec<u8>> {
        self.bytes(Wait::Yield).await
    }

    /// As [`download_bytes`](Self::download_bytes), into memory that the caller has.
    ///
    /// # Errors
    /// Also [`Error::LengthMismatch`].
    pub fn download_bytes_into(&self, bytes: &mut [u8]) -> Result<()> {
        block_on(self.storage.download_bytes(self.storage.level(0)?, bytes, Wait::Block))
    }

    async fn bytes(&self, wait: Wait) -> Result<Vec<u8>> {
        let region = self.storage.level(0)?;
        let mut bytes = super::transfer::zeros(self.storage.bytes_in(region))?;
        self.storage.download_bytes(region, &mut bytes, wait).await?;
        Ok(bytes)
    }
}

impl<S: Shape, F: ImageFormat> Deref for Image<S, F> {
    type Target = Texture<S, F::Texel>;

    fn deref(&self) -> &Self::Target {
        &self.texture
    }
}

impl<S: Shape, F: ImageFormat> Input<Texture<S, F::Texel>> for Image<S, F> {
    fn input(&self, words: &mut Words) -> Result<Bound<'_>> {
        Ok(self.storage.bind(Access::Read, words))
    }
}

impl<S: Shape, F: ImageFormat> Output<Self> for Image<S, F> {
    fn output(&self, words: &mut Words) -> Result<Bound<'_>> {
        Ok(self.storage.bind(Access::Write, words))
    }
}

impl<S: Shape, F: ImageFormat> Viewable for Image<S, F> {
    type View = ImageView;

    fn view(argument: &Bound<'_>) -> ImageView {
        let (description, memory) = Storage::on_cpu(argument);
        ImageView::new(description, memory)
    }
}

impl<S: Shape, F: ImageFormat> fmt::Debug for Image<S, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Image").field(&self.texture).finish()
    }
}
