//! A texture's memory on either kind of device: checking, allocating, wrapping and binding it.

use std::sync::Arc;

use wgpu::{TextureFormatFeatureFlags, TextureUsages, TextureViewDimension};

use super::TextureFormat;
use super::cpu::Memory;
use super::shape::{CUBE_FACES, Description, Form};
use crate::gpu::Gpu;
use crate::launch::{Bound, Object, Words};
use crate::resource::Resource;
use crate::{Device, Error, Result};

/// What kernels may do with a texture.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

impl Access {
    fn usage(self) -> TextureUsages {
        match self {
            Self::Read => TextureUsages::TEXTURE_BINDING,
            Self::Write => TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING,
        }
    }

    /// GPUs cannot store sRGB, so the shader encodes it for a texture of plain bytes.
    fn storage_format(self, format: TextureFormat) -> wgpu::TextureFormat {
        match self {
            Self::Read => format.into(),
            Self::Write => wgpu::TextureFormat::from(format).remove_srgb_suffix(),
        }
    }
}

pub(super) struct Storage {
    pub resource: Resource,
    pub description: Description,
    /// The description's format, or the same widened to 32 bits.
    pub held_as: TextureFormat,
    pub backing: Backing,
}

pub(super) enum Backing {
    Cpu(Arc<Memory>),
    Gpu {
        texture: wgpu::Texture,
        /// For each part of the argument: the shape's own view, and the one that a cube is fetched through.
        views: [wgpu::TextureView; 2],
        /// The same for an image parameter, where sRGB is not decoded.
        stored_views: [wgpu::TextureView; 2],
        filterable: bool,
    },
}

impl Storage {
    pub fn new(device: &Device, description: Description, access: Access) -> Result<Self> {
        check_size(device, &description)?;
        if access == Access::Write {
            check_writable(device, description.format)?;
        }
        let held_as = held_format(device, description.format);
        let bytes = description.texels_before(description.levels).saturating_mul(held_as.bytes_per_texel());
        let backing = match device.as_gpu() {
            None => Backing::Cpu(Memory::new(bytes / 4).ok_or_else(|| device.out_of_memory(bytes as u64))?),
            Some(gpu) => {
                let (read_as, format) = (held_as.into(), access.storage_format(held_as));
                let other_format = (format != read_as).then_some(read_as);
                let descriptor = wgpu::TextureDescriptor {
                    label: Some(description.form.name()),
                    size: extent(description.size),
                    mip_level_count: description.levels,
                    sample_count: 1,
                    dimension: view_dimension(description.form).compatible_texture_dimension(),
                    format,
                    usage: access.usage() | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
                    view_formats: other_format.as_slice(),
                    texture_binding_view_dimension: None,
                };
                let texture = gpu.create(bytes as u64, |device| device.create_texture(&descriptor))?;
                gpu.create(0, |_| Backing::of(gpu, texture.clone(), description.form, held_as))?
            }
        };
        Ok(Self { resource: Resource::new(device, bytes as u64), description, held_as, backing })
    }

    /// Adopts a texture of the application's.
    pub fn wrap(device: &Device, texture: &wgpu::Texture, form: Form, access: Access) -> Result<Self> {
        let refuse = |why: String| Error::Invalid(format!("the wgpu texture cannot be wrapped: {why}"));
        let gpu = device.as_gpu().ok_or_else(|| refuse("the device is the CPU device".into()))?;
        let format = TextureFormat::from_wgpu(texture.format())
            .ok_or_else(|| refuse(format!("its format {:?} is no `TextureFormat`", texture.format())))?;
        let size = [texture.width(), texture.height(), texture.depth_or_array_layers()];
        let description = Description { form, format, size, levels: texture.mip_level_count() };
        let fits = match form {
            Form::Cube => size == [size[0], size[0], CUBE_FACES],
            _ => size[form.coordinates()..].iter().all(|&side| side == 1),
        };
        let dimension = view_dimension(form).compatible_texture_dimension();
        if !fits || texture.dimension() != dimension || texture.sample_count() != 1 {
            let ([width, height, depth], name) = (size, form.name());
            let (has, samples) = (texture.dimension(), texture.sample_count());
            return Err(refuse(format!(
                "it is {has:?} of {width}x{height}x{depth} with sample count {samples}, \
                 which is not the shape of a `{name}`"
            )));
        }
        if !texture.usage().contains(access.usage()) {
            return Err(refuse(format!("its usage lacks {:?}", access.usage() - texture.usage())));
        }
        if access == Access::Write && description.levels != 1 {
            return Err(refuse(format!("it has {} levels, and an image has one", description.levels)));
        }
        let backing = gpu
            .create(0, |device| {
                bind_once(device, texture, form);
                Backing::of(gpu, texture.clone(), form, format)
            })
            .map_err(|error| refuse(format!("it is destroyed or of another device ({error})")))?;
        Ok(Self { resource: Resource::new(device, 0), description, held_as: format, backing })
    }

    pub fn raw(&self) -> Option<&wgpu::Texture> {
        match &self.backing {
            Backing::Cpu(_) => None,
            Backing::Gpu { texture, .. } => Some(texture),
        }
    }

    pub fn bind(&self, access: Access, words: &mut Words) -> Bound<'_> {
        let Description { size: [width, height, depth], levels, format, .. } = self.description;
        for word in [width, height, depth, levels, format.channels() as u32] {
            words.push(word);
        }
        let (object, needs_fallback) = match &self.backing {
            Backing::Cpu(_) => (Object::Host(self), false),
            Backing::Gpu { texture, stored_views, .. } if access == Access::Write => {
                (Object::Texture(stored_views, texture), false)
            }
            Backing::Gpu { texture, views, filterable, .. } => {
                (Object::Texture(views, texture), !filterable && !format.encoding().is_integer())
            }
        };
        Bound { resource: &self.resource, object, needs_fallback }
    }

    /// What stands behind an argument on the CPU device.
    pub fn on_cpu<'a>(argument: &Bound<'a>) -> (Description, &'a Arc<Memory>) {
        match argument.host() {
            Self { description, backing: Backing::Cpu(memory), .. } => (*description, memory),
            _ => unreachable!("only the CPU device makes views"),
        }
    }
}

impl Backing {
    fn of(gpu: &Gpu, texture: wgpu::Texture, form: Form, format: TextureFormat) -> Self {
        let stored = view(&texture, view_dimension(form));
        let faces =
            if form == Form::Cube { view(&texture, TextureViewDimension::D2Array) } else { stored.clone() };
        let own = match texture.format() == format.into() {
            true => stored.clone(),
            false => texture.create_view(&wgpu::TextureViewDescriptor {
                format: Some(format.into()),
                usage: Some(TextureUsages::TEXTURE_BINDING),
                ..Default::default()
            }),
        };
        let filterable =
            gpu.format_features(format.into()).flags.contains(TextureFormatFeatureFlags::FILTERABLE);
        Self::Gpu { texture, views: [own, faces.clone()], stored_views: [stored, faces], filterable }
    }
}

pub(super) fn extent([width, height, depth_or_array_layers]: [u32; 3]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers }
}

/// A 1D texture is a 2D one of one row, since wgpu's own has no levels.
fn view_dimension(form: Form) -> TextureViewDimension {
    match form {
        Form::D1 | Form::D2 => TextureViewDimension::D2,
        Form::D3 => TextureViewDimension::D3,
        Form::D2Array => TextureViewDimension::D2Array,
        Form::Cube => TextureViewDimension::Cube,
    }
}

fn view(texture: &wgpu::Texture, dimension: TextureViewDimension) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() })
}

/// Makes wgpu check now that `texture` is alive and belongs to `device`, before it can spoil a batch.
fn bind_once(device: &wgpu::Device, texture: &wgpu::Texture, form: Form) {
    let sample_type = texture.format().sample_type(None, None).unwrap_or_default();
    let ty =
        wgpu::BindingType::Texture { sample_type, view_dimension: view_dimension(form), multisampled: false };
    let entry =
        wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None };
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] });
    let view = view(texture, view_dimension(form));
    let entry = wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) };
    let _ = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &[entry],
    });
}

/// The CPU device widens every format, so that one read without a branch serves them all.
fn held_format(device: &Device, format: TextureFormat) -> TextureFormat {
    let needs = wgpu::TextureFormat::from(format).required_features();
    if device.as_gpu().is_some_and(|gpu| gpu.features.contains(needs)) { format } else { format.widened() }
}

fn check_size(device: &Device, description: &Description) -> Result<()> {
    let (name, extent, limits) = (description.form.name(), description.extent(), device.limits());
    if description.size.contains(&0) {
        return Err(Error::Invalid(format!(
            "a `{name}` of {extent} has no texels: each dimension must be at least 1"
        )));
    }
    let flat = ("max_texture_dimension_2d", limits.max_texture_dimension_2d);
    let deep = ("max_texture_dimension_3d", limits.max_texture_dimension_3d);
    let layers = ("max_texture_array_layers", limits.max_texture_array_layers);
    let axes = match description.form {
        Form::D3 => [("width", deep), ("height", deep), ("depth", deep)],
        _ => [("width", flat), ("height", flat), ("number of layers", layers)],
    };
    for ((axis, (limit, allowed)), side) in axes.into_iter().zip(description.size) {
        Error::check_limit(format_args!("the {axis} of a `{name}`"), side, limit, allowed)?;
    }
    let (levels, most) = (description.levels, description.most_levels());
    if !(1..=most).contains(&levels) {
        return Err(Error::Invalid(format!(
            "a `{name}` of {extent} can have 1 to {most} levels, not {levels}"
        )));
    }
    Ok(())
}

fn check_writable(device: &Device, format: TextureFormat) -> Result<()> {
    let Some(gpu) = device.as_gpu() else { return Ok(()) };
    let stored = Access::Write.storage_format(format);
    gpu.require(stored.required_features(), format_args!("an image of {format}"))?;
    let downlevel = gpu.adapter.get_downlevel_capabilities().flags;
    let advice = if !gpu.format_features(stored).allowed_usages.contains(TextureUsages::STORAGE_BINDING) {
        "four channels or 32 bits"
    } else if stored != format.into() && !downlevel.contains(wgpu::DownlevelFlags::VIEW_FORMATS) {
        "Rgba8Unorm"
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!(
        "an image cannot have the format {format}: kernels on `{}` cannot write it; use {advice}",
        device.name()
    )))
}
