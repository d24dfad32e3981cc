//! To and from the pictures of the `image` crate.

use image::{DynamicImage, ImageBuffer, Pixel};

use super::{Image2D, ImageFormat, Texture2D, TextureFormat};
use crate::{Device, Result};

impl Texture2D {
    /// Makes a texture of a picture, with four channels of the picture's own depth. Grey goes to all three
    /// colours, and values stay as stored: sRGB is not decoded. Needs the cargo feature `image`.
    ///
    /// # Errors
    /// As [`Texture::with_size`](super::Texture::with_size).
    pub fn from_image(device: &Device, picture: &DynamicImage) -> Result<Self> {
        Self::of_picture(device, picture, 1)
    }

    /// As [`from_image`](Self::from_image), with all mip levels computed.
    pub fn from_image_with_mips(device: &Device, picture: &DynamicImage) -> Result<Self> {
        Self::of_picture(device, picture, Self::full_levels([picture.width(), picture.height()]))
    }

    fn of_picture(device: &Device, picture: &DynamicImage, levels: u32) -> Result<Self> {
        let format = match picture.color().bytes_per_pixel() / picture.color().channel_count() {
            1 => TextureFormat::Rgba8Unorm,
            2 => TextureFormat::Rgba16Unorm,
            _ => TextureFormat::Rgba32Float,
        };
        let mut texture = Self::with_levels(device, picture.width(), picture.height(), format, levels)?;
        let bytes = picture.width() as usize * picture.height() as usize * format.bytes_per_texel();
        match format {
            // A picture's container may be longer than its pixels.
            _ if picture.color().channel_count() == 4 => {
                texture.upload_bytes(&picture.as_bytes()[..bytes])?
            }
            TextureFormat::Rgba8Unorm => texture.upload_bytes(&picture.to_rgba8())?,
            TextureFormat::Rgba16Unorm => texture.upload_bytes(bytemuck::cast_slice(&picture.to_rgba16()))?,
            _ => texture.upload(&picture.to_rgba32f())?,
        }
        texture.generate_mips()?;
        Ok(texture)
    }
}

impl<F: ImageFormat<Texel = f32>> Image2D<F> {
    /// Downloads the image as a picture, without loss. Needs the cargo feature `image`.
    ///
    /// One channel is grey, and two are red and green. One or four unorm channels keep their depth, and all
    /// other formats give floats.
    ///
    /// # Errors
    /// As [`Texture::download`](super::Texture::download).
    pub fn to_image(&self) -> Result<DynamicImage> {
        let shorts = || self.download_bytes().map(|bytes| bytemuck::pod_collect_to_vec(&bytes));
        Ok(match F::FORMAT {
            TextureFormat::R8Unorm => DynamicImage::ImageLuma8(self.buffer(self.download_bytes()?)),
            TextureFormat::Rgba8Unorm => DynamicImage::ImageRgba8(self.buffer(self.download_bytes()?)),
            TextureFormat::R16Unorm => DynamicImage::ImageLuma16(self.buffer(shorts()?)),
            TextureFormat::Rgba16Unorm => DynamicImage::ImageRgba16(self.buffer(shorts()?)),
            format if format.channels() == 4 => DynamicImage::ImageRgba32F(self.buffer(self.download()?)),
            format => {
                let colour =
                    |texel: &[f32]| if let [red, green] = *texel { [red, green, 0.0] } else { [texel[0]; 3] };
                let values = self.download()?.chunks(format.channels()).flat_map(colour).collect();
                DynamicImage::ImageRgb32F(self.buffer(values))
            }
        })
    }

    fn buffer<P: Pixel>(&self, values: Vec<P::Subpixel>) -> ImageBuffer<P, Vec<P::Subpixel>> {
        ImageBuffer::from_raw(self.width(), self.height(), values).expect("a download has every texel")
    }
}
