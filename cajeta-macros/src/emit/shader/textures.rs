//! Textures, images and samplers.

use naga::{
    Expression, ImageClass, ImageDimension, SampleLevel, Statement, StorageAccess, StorageFormat, TypeInner,
};

use super::builder::{Builder, Expr, Term};
use super::interface::{BindingKind, Resource, naga_scalar};
use crate::ir::*;

fn texture_type(shape: Shape, class: ImageClass) -> TypeInner {
    let dim = match shape {
        Shape::D1 | Shape::D2 | Shape::D2Array => ImageDimension::D2,
        Shape::D3 => ImageDimension::D3,
        Shape::Cube => ImageDimension::Cube,
    };
    TypeInner::Image { dim, arrayed: shape == Shape::D2Array, class }
}

pub fn image_type(shape: Shape, format: &str, read: bool, written: bool) -> TypeInner {
    macro_rules! by_name {
        ($($name:ident)*) => {
            match format {
                $(stringify!($name) => StorageFormat::$name,)*
                _ => unreachable!("the front end admits only storable formats"),
            }
        };
    }
    let format = by_name! {
        R8Unorm R8Snorm R8Uint R8Sint Rg8Unorm Rg8Snorm Rg8Uint Rg8Sint Rgba8Unorm Rgba8Snorm Rgba8Uint Rgba8Sint
        R16Unorm R16Snorm R16Uint R16Sint R16Float Rg16Unorm Rg16Snorm Rg16Uint Rg16Sint Rg16Float
        Rgba16Unorm Rgba16Snorm Rgba16Uint Rgba16Sint Rgba16Float R32Uint R32Sint R32Float Rg32Uint Rg32Sint Rg32Float
        Rgba32Uint Rgba32Sint Rgba32Float
    };
    let mut access = StorageAccess::empty();
    access.set(StorageAccess::LOAD, read);
    access.set(StorageAccess::STORE, written);
    texture_type(shape, ImageClass::Storage { format, access })
}

/// The feature that an image of this format needs.
pub fn feature(format: &str) -> Option<&'static str> {
    (format.ends_with("16Unorm") || format.ends_with("16Snorm")).then_some("TEXTURE_FORMAT_16BIT_NORM")
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Fetch,
    Sample,
    Store,
}

impl Builder<'_, '_> {
    fn texture(&mut self, index: u32, how: Use) -> (Expr, Shape) {
        let (part, shape, resource) = match self.globals.program.arguments[index as usize].kind {
            // WGSL cannot load from a cube, so its faces are bound a second time, as layers.
            ArgumentKind::Texture { shape: Shape::Cube, texel } if how == Use::Fetch => {
                (1, Shape::D2Array, Resource::Texture { shape: Shape::D2Array, texel, sampled: false })
            }
            ArgumentKind::Texture { shape, texel } => {
                (0, shape, Resource::Texture { shape, texel, sampled: false })
            }
            ArgumentKind::Image { shape, ref format, .. } => {
                (0, shape, Resource::Image { shape, format: format.clone(), read: false, written: false })
            }
            _ => unreachable!("only textures and images have texels"),
        };
        let texel = if let Resource::Texture { texel, .. } = resource { texel } else { Scalar::F32 };
        let ty = texture_type(shape, ImageClass::Sampled { kind: naga_scalar(texel).kind, multi: false });
        let (global, uses) =
            self.globals.bind(BindingKind::Argument { index, part }, resource, |globals| globals.ty(ty));
        match (uses, how) {
            (Resource::Texture { sampled: used, .. }, Use::Sample)
            | (Resource::Image { read: used, .. }, Use::Fetch)
            | (Resource::Image { written: used, .. }, Use::Store) => *used = true,
            _ => {}
        }
        (self.global(global), shape)
    }

    /// A point and its layer. A 1D texture is one row of a 2D one, at height `row`.
    fn coordinates(&mut self, shape: Shape, at: &[Operand], row: impl Into<Term>) -> (Expr, Option<Expr>) {
        let mut terms = self.terms(at);
        let layer = if shape == Shape::D2Array && terms.len() == 3 { terms.pop() } else { None };
        terms.extend((shape == Shape::D1).then(|| row.into()));
        (self.vector(&terms), layer.map(|layer| self.expr(layer)))
    }

    pub fn read_texel(&mut self, argument: u32, read: &TexelRead) -> Expr {
        let expression = match *read {
            TexelRead::Fetch { ref at, level } => {
                let (image, shape) = self.texture(argument, Use::Fetch);
                let (coordinate, array_index) = self.coordinates(shape, at, 0u32);
                let has_levels = !self.globals.program.is_image(argument);
                let level = has_levels.then(|| self.operand(level.unwrap_or(0u32.into())));
                Expression::ImageLoad { image, coordinate, array_index, sample: None, level }
            }
            TexelRead::Sample { sampler, ref at, ref how } => {
                let (image, shape) = self.texture(argument, Use::Sample);
                let kind = BindingKind::Argument { index: sampler, part: 0 };
                let ty = TypeInner::Sampler { comparison: false };
                let sampler = self.globals.bind(kind, Resource::Sampler, |globals| globals.ty(ty)).0;
                let sampler = self.global(sampler);
                let (coordinate, array_index) = self.coordinates(shape, at, 0.5f32);
                let (level, gather) = match how {
                    Sampling::Level(level) => (SampleLevel::Exact(self.operand(*level)), None),
                    Sampling::Gradients { dx, dy } => {
                        let [x, y] = [dx, dy].map(|gradient| self.coordinates(shape, gradient, 0f32).0);
                        (SampleLevel::Gradient { x, y }, None)
                    }
                    Sampling::Gather { channel } => {
                        (SampleLevel::Zero, Some(naga::SwizzleComponent::XYZW[usize::from(*channel)]))
                    }
                };
                Expression::ImageSample {
                    image,
                    sampler,
                    gather,
                    coordinate,
                    array_index,
                    offset: None,
                    level,
                    depth_ref: None,
                    clamp_to_edge: false,
                }
            }
        };
        self.emit(expression, &[])
    }

    pub fn write_texel(&mut self, argument: u32, at: &[Operand], texel: &[Operand]) {
        let (image, shape) = self.texture(argument, Use::Store);
        let (coordinate, array_index) = self.coordinates(shape, at, 0u32);
        let value = self.vector(&self.terms(texel));
        self.push(Statement::ImageStore { image, coordinate, array_index, value });
    }
}
