//! Read-only textures of every shape, as the host sees them.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};
use glam::{UVec2, UVec3};
use pollster::block_on;

use super::cpu::View;
use super::shape::{Description, Region, padded};
use super::shapes::{Cube, D1, D2, D2Array, D3};
use super::storage::{Access, Storage};
use super::transfer::Source;
use super::{Shape, Texel, TextureFormat, mips};
use crate::gpu::Wait;
use crate::launch::{Bound, Viewable, Words};
use crate::{Device, Error, Input, Result};

/// Texels that kernels read, with or without filtering. Programs name it by its aliases: [`Texture1D`],
/// [`Texture2D`], [`Texture3D`], [`Texture2DArray`] and [`TextureCube`].
///
/// `T` is what a channel reads as: `f32`, `i32` or `u32`. A new texture holds zeros. Dropping it frees it,
/// once the launches that use it have ended. What a kernel can do with it is listed under
/// [`OnDevice`](crate::OnDevice).
///
/// Values and bytes on the host are row-major with their channels interleaved, and one slice, layer or face
/// follows another.
pub struct Texture<S: Shape, T: Texel = f32> {
    pub(super) storage: Storage,
    kind: PhantomData<fn() -> (S, T)>,
}

/// One row of texels. Its width is limited as that of a [`Texture2D`]; for long tables there is
/// [`LinearTexture`](super::LinearTexture).
pub type Texture1D<T = f32> = Texture<D1, T>;

/// A picture. Rust applies the default `T` only in type position: write `let t: Texture2D = ..` or
/// `<Texture2D>::new(..)`.
pub type Texture2D<T = f32> = Texture<D2, T>;

/// A volume, filtered along all three axes.
pub type Texture3D<T = f32> = Texture<D3, T>;

/// Layers of one size. A sample never blends two of them.
pub type Texture2DArray<T = f32> = Texture<D2Array, T>;

/// Six square faces in the order +X, -X, +Y, -Y, +Z, -Z, sampled by direction and across their seams.
pub type TextureCube<T = f32> = Texture<Cube, T>;

macro_rules! constructors {
    ($($shape:ty: $($side:ident),+;)*) => {$(
        impl<T: Texel> Texture<$shape, T> {
            /// Makes a texture with one 32-bit channel of `T` and one level.
            ///
            /// # Errors
            /// As [`Texture::with_size`].
            pub fn new(device: &Device, $($side: u32),+) -> Result<Self> {
                Self::with_format(device, $($side,)+ T::FORMAT)
            }

            /// Makes a texture with one level.
            ///
            /// # Errors
            /// As [`Texture::with_size`].
            pub fn with_format(device: &Device, $($side: u32,)+ format: TextureFormat) -> Result<Self> {
                Self::with_levels(device, $($side,)+ format, 1)
            }

            /// Makes a mipmapped texture. Each level halves the one before, rounding down to no less than 1.
            ///
            /// # Errors
            /// As [`Texture::with_size`].
            pub fn with_levels(device: &Device, $($side: u32,)+ format: TextureFormat, levels: u32) -> Result<Self> {
                Self::with_size(device, [$($side),+], format, levels)
            }
        }
    )*};
}

constructors! {
    D1: width;
    D2: width, height;
    D3: width, height, depth;
    D2Array: width, height, layers;
    Cube: side;
}

impl<T: Texel> Texture2D<T> {
    /// The size of level 0, which also serves as a grid.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.width(), self.height())
    }
}

impl<T: Texel> Texture3D<T> {
    /// The size of level 0, which also serves as a grid.
    pub fn size(&self) -> UVec3 {
        self.storage.description.size.into()
    }

    /// The depth of level 0.
    pub fn depth(&self) -> u32 {
        self.storage.description.size[2]
    }
}

impl<T: Texel> Texture2DArray<T> {
    /// The number of layers.
    pub fn layers(&self) -> u32 {
        self.storage.description.size[2]
    }
}

impl<S: Shape, T: Texel> Texture<S, T> {
    /// Makes a texture of any shape, from its dimensions as an array.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a dimension of 0, a number of levels that the size does not allow, or a format
    /// that does not read as `T`. [`Error::LimitExceeded`] and [`Error::OutOfMemory`] if it is too large.
    pub fn with_size(device: &Device, size: S::Size, format: TextureFormat, levels: u32) -> Result<Self> {
        Self::check_format(format)?;
        Storage::new(device, Description::new::<S>(size, format, levels), Access::Read).map(Self::over)
    }

    /// Wraps a texture of the application's, without a copy. A [`Texture1D`] wraps a 2D texture of one row.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless it is a texture of `device` with this shape, with one sample, with
    /// `TEXTURE_BINDING`, and with a [`TextureFormat`] that reads as `T`. Uploads then need `COPY_DST`, and
    /// downloads `COPY_SRC`.
    pub fn from_raw(device: &Device, texture: &wgpu::Texture) -> Result<Self> {
        let storage = Storage::wrap(device, texture, S::FORM, Access::Read)?;
        Self::check_format(storage.description.format)?;
        Ok(Self::over(storage))
    }

    /// The number of levels that takes a texture of `size` down to one texel.
    pub fn full_levels(size: S::Size) -> u32 {
        Description::new::<S>(size, T::FORMAT, 1).most_levels()
    }

    pub(super) fn over(storage: Storage) -> Self {
        Self { storage, kind: PhantomData }
    }

    fn check_format(format: TextureFormat) -> Result<()> {
        let (name, has, wants) = (S::FORM.name(), format.texel_name(), T::FORMAT.texel_name());
        if has != wants {
            return Err(Error::Invalid(format!(
                "the format {format} reads as {has}, so it needs a `{name}<{has}>`, not a `{name}<{wants}>`"
            )));
        }
        Ok(())
    }

    /// The wgpu texture, or `None` on the CPU device. Call [`Device::flush`] before using it.
    ///
    /// Where the adapter has no 16-bit norm formats, such a texture holds 32-bit floats. That of an sRGB image
    /// is `Rgba8Unorm`, and allows sRGB views.
    pub fn raw(&self) -> Option<&wgpu::Texture> {
        self.storage.raw()
    }

    /// The device that it lives on.
    pub fn device(&self) -> &Device {
        self.storage.resource.device()
    }

    /// How its texels are stored.
    pub fn format(&self) -> TextureFormat {
        self.storage.description.format
    }

    /// The width of level 0.
    #[doc(alias = "textureWidth")]
    pub fn width(&self) -> u32 {
        self.storage.description.size[0]
    }

    /// The height of level 0; 1 for a [`Texture1D`].
    #[doc(alias = "textureHeight")]
    pub fn height(&self) -> u32 {
        self.storage.description.size[1]
    }

    /// The number of mip levels.
    pub fn levels(&self) -> u32 {
        self.storage.description.levels
    }

    /// Replaces level 0 with `values`, converted to the format. Launches issued earlier see the old texels.
    ///
    /// Norm formats clamp and round, sRGB takes linear values, and halves round to even.
    ///
    /// # Errors
    /// [`Error::LengthMismatch`], or [`Error::Invalid`] for an integer that the format cannot hold.
    pub fn upload(&mut self, values: &[T]) -> Result<()> {
        self.upload_level(0, values)
    }

    /// Replaces one level, as [`upload`](Self::upload) does level 0.
    ///
    /// # Errors
    /// Also [`Error::Invalid`] if there is no such level.
    #[doc(alias = "uploadLevel")]
    pub fn upload_level(&mut self, level: u32, values: &[T]) -> Result<()> {
        self.storage.upload(self.storage.level(level)?, Source::Values(cast_slice(values)))
    }

    /// Replaces the box of `size` texels at `origin` in one level, as [`upload`](Self::upload) does.
    ///
    /// # Errors
    /// Also [`Error::Invalid`] if there is no such level, or the box reaches outside it.
    pub fn upload_region(
        &mut self,
        level: u32,
        origin: S::Position,
        size: S::Position,
        values: &[T],
    ) -> Result<()> {
        self.storage.upload(Self::region(level, origin, size), Source::Values(cast_slice(values)))
    }

    /// Replaces level 0 with texels as the format stores them, little-endian.
    ///
    /// # Errors
    /// [`Error::LengthMismatch`].
    pub fn upload_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.upload_level_bytes(0, bytes)
    }

    /// Replaces one level, as [`upload_bytes`](Self::upload_bytes) does level 0.
    ///
    /// # Errors
    /// Also [`Error::Invalid`] if there is no such level.
    pub fn upload_level_bytes(&mut self, level: u32, bytes: &[u8]) -> Result<()> {
        self.storage.upload(self.storage.level(level)?, Source::Bytes(bytes))
    }

    /// Replaces the box of `size` texels at `origin` in one level, as [`upload_bytes`](Self::upload_bytes) does.
    ///
    /// # Errors
    /// Also [`Error::Invalid`] if there is no such level, or the box reaches outside it.
    pub fn upload_region_bytes(
        &mut self,
        level: u32,
        origin: S::Position,
        size: S::Position,
        bytes: &[u8],
    ) -> Result<()> {
        self.storage.upload(Self::region(level, origin, size), Source::Bytes(bytes))
    }

    /// Copies the levels that both have from a texture or an image, without leaving the device.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless the two have one size and format, and [`Error::WrongDevice`].
    pub fn copy_from(&mut self, source: &Self) -> Result<()> {
        self.storage.copy_from(&source.storage)
    }

    fn region(level: u32, origin: S::Position, size: S::Position) -> Region {
        Region { level, origin: padded(origin.as_ref(), 0), size: padded(size.as_ref(), 1) }
    }

    /// Waits for the work issued so far and gives the values of level 0, in the channels that the format has.
    ///
    /// # Errors
    /// [`Error::Fault`] if a launch that wrote it faulted, and [`Error::DeviceLost`].
    pub fn download(&self) -> Result<Vec<T>> {
        self.download_level(0)
    }

    /// The async form of [`download`](Self::download).
    pub async fn download_async(&self) -> Result<Vec<T>> {
        self.values(0, Wait::Yield).await
    }

    /// Gives the values of one level, as [`download`](Self::download) does those of level 0.
    ///
    /// # Errors
    /// Also [`Error::Invalid`] if there is no such level.
    pub fn download_level(&self, level: u32) -> Result<Vec<T>> {
        block_on(self.values(level, Wait::Block))
    }

    /// As [`download`](Self::download), into memory that the caller has.
    ///
    /// # Errors
    /// Also [`Error::LengthMismatch`].
    pub fn download_into(&self, values: &mut [T]) -> Result<()> {
        block_on(self.storage.download_values(self.storage.level(0)?, cast_slice_mut(values), Wait::Block))
    }

    async fn values(&self, level: u32, wait: Wait) -> Result<Vec<T>> {
        let region = self.storage.level(level)?;
        let mut values = super::transfer::zeros(self.storage.values_in(region))?;
        self.storage.download_values(region, cast_slice_mut(&mut values), wait).await?;
        Ok(values)
    }
}

impl<S: Shape> Texture<S, f32> {
    /// Computes every further level from level 0. Each texel is the mean of the area that it covers in the
    /// level before, so odd sizes lose nothing, and sRGB is averaged as linear light.
    ///
    /// The host does this, so it waits for the work issued so far.
    ///
    /// # Errors
    /// As [`download`](Self::download), and [`Error::OutOfMemory`].
    pub fn generate_mips(&mut self) -> Result<()> {
        mips::generate(&self.storage)
    }
}

impl<S: Shape, T: Texel> Input<Self> for Texture<S, T> {
    fn input(&self, words: &mut Words) -> Result<Bound<'_>> {
        Ok(self.storage.bind(Access::Read, words))
    }
}

impl<S: Shape, T: Texel> Viewable for Texture<S, T> {
    type View = View;

    fn view(argument: &Bound<'_>) -> View {
        let (description, memory) = Storage::on_cpu(argument);
        View::new(description, memory)
    }
}

impl<S: Shape, T: Texel> fmt::Debug for Texture<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(S::FORM.name())
            .field("size", &format_args!("{}", self.storage.description.extent()))
            .field("format", &self.format())
            .field("levels", &self.levels())
            .finish()
    }
}
