//! The methods that device code calls on textures and images.

use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};

use super::filter::{Point, Sampling};
use crate::texture::shapes::{Cube, D1, D2, D2Array, D3};
use crate::texture::texel::{from_bits, to_bits};
use crate::{Image, ImageFormat, OnDevice, Sampler, Shape, Texel, Texture};

/// Gives shapes their exact reads.
macro_rules! fetches {
    ($($shape:ty: $($at:ident),+;)*) => {$(
        impl<T: Texel> OnDevice<Texture<$shape, T>> {
            /// One texel of level 0, unfiltered. Faults if it is out of range.
            #[inline(always)]
            #[track_caller]
            pub fn fetch(&self, $($at: u32),+) -> T::Vector {
                self.view.fetch::<T, _>(0, [$($at),+])
            }

            /// One texel of the level `lod`, unfiltered. Faults if either is out of range.
            #[doc(alias = "fetchLod", alias = "texelFetch")]
            #[inline]
            #[track_caller]
            pub fn fetch_lod(&self, $($at: u32,)+ lod: u32) -> T::Vector {
                self.view.fetch::<T, _>(lod, [$($at),+])
            }
        }
    )*};
}

fetches! {
    D1: x;
    D2: x, y;
    D3: x, y, z;
    D2Array: x, y, layer;
    Cube: x, y, face;
}

macro_rules! clamped_fetches {
    ($($shape:ty: $($at:ident),+ $(+ $layer:ident)?;)*) => {$(
        impl<T: Texel> OnDevice<Texture<$shape, T>> {
            /// The texel of level 0 that is nearest to the one named. Never faults.
            #[inline(always)]
            pub fn fetch_clamped(&self, $($at: i32),+ $(, $layer: u32)?) -> T::Vector {
                let at = [$($at),+ $(, $layer.min(i32::MAX as u32) as i32)?];
                self.view.fetch_clamped::<T, _>(at)
            }
        }
    )*};
}

clamped_fetches! {
    D1: x;
    D2: x, y;
    D3: x, y, z;
    D2Array: x, y + layer;
}

macro_rules! samples {
    ($($shape:ty: $($at:ident),+ $(+ $layer:ident)? => $gradient:ty;)*) => {$(
        impl OnDevice<Texture<$shape, f32>> {
            /// Filters level 0, or the sampler's `min_mip`. It takes no `mip_bias`.
            #[doc(alias = "tex1D", alias = "tex2D", alias = "tex3D", alias = "tex2DLayered", alias = "texCubemap")]
            #[inline(always)]
            pub fn sample(&self, sampler: &OnDevice<Sampler>, $($at: f32),+ $(, $layer: u32)?) -> Vec4 {
                self.through(sampler).sample(self.point([$($at),+], 0 $(| $layer)?))
            }

            /// Filters at the level `lod` plus the sampler's `mip_bias`, clamped to the sampler's range and to
            /// the levels that exist. A linear `mip_filter` blends two levels.
            #[doc(alias = "sampleLod", alias = "tex2DLod")]
            #[inline]
            pub fn sample_lod(&self, sampler: &OnDevice<Sampler>, $($at: f32,)+ $($layer: u32,)? lod: f32) -> Vec4 {
                self.through(sampler).sample_lod(self.point([$($at),+], 0 $(| $layer)?), lod)
            }

            /// Filters at the level that suits `dx` and `dy`: how far the coordinates move from one output to
            /// the next. Only this read uses the sampler's `max_anisotropy`.
            #[doc(alias = "tex2DGrad")]
            #[inline]
            pub fn sample_grad(
                &self,
                sampler: &OnDevice<Sampler>,
                $($at: f32,)+
                $($layer: u32,)?
                dx: $gradient,
                dy: $gradient,
            ) -> Vec4 {
                let point = self.point([$($at),+], 0 $(| $layer)?);
                self.through(sampler).sample_grad(point, bytemuck::cast(dx), bytemuck::cast(dy))
            }
        }
    )*};
}

samples! {
    D1: u => f32;
    D2: u, v => Vec2;
    D3: u, v, w => Vec3;
    D2Array: u, v + layer => Vec2;
    Cube: x, y, z => Vec3;
}

macro_rules! gathers {
    ($($shape:ty: $($at:ident),+ $(+ $layer:ident)?;)*) => {$(
        impl OnDevice<Texture<$shape, f32>> {
            /// One channel of the four texels of level 0 that a linear sample would blend: those at (0, 1),
            /// (1, 1), (1, 0) and (0, 0) from the first. Faults if `channel` is over 3.
            #[doc(alias = "tex2Dgather")]
            #[inline]
            #[track_caller]
            pub fn gather(&self, sampler: &OnDevice<Sampler>, $($at: f32,)+ $($layer: u32,)? channel: u32) -> Vec4 {
                self.through(sampler).gather(self.point([$($at),+], 0 $(| $layer)?), channel)
            }
        }
    )*};
}

gathers! {
    D2: u, v;
    D2Array: u, v + layer;
    Cube: x, y, z;
}

impl<S: Shape, T: Texel> OnDevice<Texture<S, T>> {
    /// The number of mip levels.
    #[inline]
    pub fn levels(&self) -> u32 {
        self.view.description.levels
    }

    #[inline(always)]
    fn extent(&self) -> UVec3 {
        self.view.description.size.into()
    }

    #[inline(always)]
    fn through<'a>(&'a self, sampler: &'a OnDevice<Sampler>) -> Sampling<'a> {
        Sampling { view: &self.view, sampler: &sampler.view }
    }

    #[inline(always)]
    fn point<const N: usize>(&self, at: [f32; N], layer: u32) -> Point<N> {
        Point { at, layer: layer.min(self.extent().z - 1) }
    }
}

impl<S: Shape, F: ImageFormat> OnDevice<Image<S, F>> {
    #[inline(always)]
    fn extent(&self) -> UVec3 {
        self.view.level.size.into()
    }
}

macro_rules! sizes {
    ($(<$parameter:ident: $bound:ident> $resource:ty: $($name:ident = $axis:ident),+ => $size:ty = $pick:expr;)*) => {$(
        impl<$parameter: $bound> OnDevice<$resource> {
            $(
                #[doc = concat!("The ", stringify!($name), " of level 0.")]
                #[inline]
                pub fn $name(&self) -> u32 {
                    self.extent().$axis
                }
            )+

            /// The size of level 0 in texels, without layers or faces.
            #[inline]
            pub fn size(&self) -> $size {
                $pick(self.extent())
            }
        }
    )*};
}

sizes! {
    <T: Texel> Texture<D1, T>: width = x => u32 = |extent: UVec3| extent.x;
    <T: Texel> Texture<D2, T>: width = x, height = y => UVec2 = UVec3::truncate;
    <T: Texel> Texture<D3, T>: width = x, height = y, depth = z => UVec3 = UVec3::from;
    <T: Texel> Texture<D2Array, T>: width = x, height = y, layers = z => UVec2 = UVec3::truncate;
    <T: Texel> Texture<Cube, T>: width = x, height = y => UVec2 = UVec3::truncate;
    <F: ImageFormat> Image<D2, F>: width = x, height = y => UVec2 = UVec3::truncate;
    <F: ImageFormat> Image<D3, F>: width = x, height = y, depth = z => UVec3 = UVec3::from;
}

macro_rules! image_accesses {
    ($($shape:ty: $($at:ident),+;)*) => {$(
        impl<F: ImageFormat> OnDevice<Image<$shape, F>> {
            /// Writes one texel, converted to the format: values saturate, and channels that it lacks are
            /// dropped. Faults if the texel is out of range.
            #[doc(alias = "surf2Dwrite", alias = "surf3Dwrite")]
            #[inline(always)]
            #[track_caller]
            pub fn store(&mut self, $($at: u32,)+ texel: <F::Texel as Texel>::Vector) {
                self.view.store(const { F::FORMAT.encoding() }, [$($at),+], to_bits::<F::Texel>(texel));
            }

            /// Reads one texel. Faults if it is out of range. What another thread of the same launch stores
            /// there may or may not be seen.
            #[doc(alias = "surf2Dread", alias = "surf3Dread")]
            #[inline(always)]
            #[track_caller]
            pub fn load(&self, $($at: u32),+) -> <F::Texel as Texel>::Vector {
                from_bits::<F::Texel>(self.view.load(const { F::FORMAT.encoding() }, [$($at),+]))
            }
        }
    )*};
}

image_accesses! {
    D2: x, y;
    D3: x, y, z;
}
