//! The three types that a texture's channels read as.

use glam::{IVec4, UVec4, Vec4};

use super::{Sealed, TextureFormat};

/// What the channels of a texture read as: `f32`, `i32` or `u32`.
#[diagnostic::on_unimplemented(
    message = "a texture cannot be read as `{Self}`",
    note = "the parameter is `f32`, `i32` or `u32`; the stored form is chosen with `with_format`"
)]
pub trait Texel: Sealed + bytemuck::Pod + Into<f64> + Send + Sync {
    /// A whole texel: [`Vec4`], [`IVec4`] or [`UVec4`].
    type Vector: Copy + From<[Self; 4]> + Into<[Self; 4]>;
    /// The format with one 32-bit channel of this type.
    const FORMAT: TextureFormat;
}

macro_rules! texels {
    ($($scalar:ty: $vector:ty, $format:ident;)*) => {$(
        impl Sealed for $scalar {}

        impl Texel for $scalar {
            type Vector = $vector;
            const FORMAT: TextureFormat = TextureFormat::$format;
        }
    )*};
}

texels! {
    f32: Vec4, R32Float;
    i32: IVec4, R32Sint;
    u32: UVec4, R32Uint;
}

#[inline(always)]
pub(super) fn from_bits<T: Texel>(bits: [u32; 4]) -> T::Vector {
    bytemuck::cast::<_, [T; 4]>(bits).into()
}

#[inline(always)]
pub(super) fn to_bits<T: Texel>(texel: T::Vector) -> [u32; 4] {
    bytemuck::cast::<[T; 4], _>(texel.into())
}
