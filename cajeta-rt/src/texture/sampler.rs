//! How a texture is filtered and what lies past its edges.

use std::fmt;

use crate::gpu::Gpu;
use crate::launch::{Bound, Object, Viewable, Words};
use crate::resource::Resource;
use crate::{Device, Error, Input, Result};

/// What a sample reads past a texture's edge. It applies to each texel that a filter blends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "cudaTextureAddressMode")]
pub enum AddressMode {
    /// The texel at the edge.
    #[default]
    Clamp,
    /// The texture again.
    Wrap,
    /// The texture again, with every other copy reversed.
    Mirror,
    /// [`SamplerDesc::border_color`].
    Border,
}

/// How to read between texels, or between levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "cudaTextureFilterMode")]
pub enum FilterMode {
    /// Takes the closest one.
    #[default]
    #[doc(alias = "cudaFilterModePoint")]
    Nearest,
    /// Blends the neighbours by distance.
    Linear,
}

/// The settings of a [`Sampler`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SamplerDesc {
    /// For each axis that the texture has; a cube has no edges. `Clamp` by default.
    #[doc(alias = "addressMode")]
    pub address: [AddressMode; 3],
    /// What `Border` reads, in the channels that the texture has. Zeros by default.
    ///
    /// GPUs have transparent black, opaque black and opaque white. Any other colour is filtered in the shader.
    #[doc(alias = "borderColor")]
    pub border_color: [f32; 4],
    /// Between texels. `Nearest` by default.
    #[doc(alias = "filterMode")]
    pub filter: FilterMode,
    /// Between levels. `Nearest` by default.
    #[doc(alias = "mipmapFilterMode")]
    pub mip_filter: FilterMode,
    /// The most samples that `sample_grad` takes along a stretched footprint, from 1 (the default) to 16.
    /// More than 1 needs both filters `Linear`.
    #[doc(alias = "maxAnisotropy")]
    pub max_anisotropy: u32,
    /// Added to the level of `sample_lod` and `sample_grad`. 0 by default.
    #[doc(alias = "mipmapLevelBias")]
    pub mip_bias: f32,
    /// The finest level that is sampled. 0 by default.
    #[doc(alias = "minMipmapLevelClamp")]
    pub min_mip: f32,
    /// The coarsest level that is sampled. No limit by default.
    #[doc(alias = "maxMipmapLevelClamp")]
    pub max_mip: f32,
    /// Whether coordinates and gradients run from 0 to 1 across the texture (the default), or count the texels
    /// of level 0. A cube's direction has no unit.
    #[doc(alias = "normalizedCoords")]
    pub normalized_coords: bool,
}

impl Default for SamplerDesc {
    fn default() -> Self {
        Self {
            address: [AddressMode::Clamp; 3],
            border_color: [0.0; 4],
            filter: FilterMode::Nearest,
            mip_filter: FilterMode::Nearest,
            max_anisotropy: 1,
            mip_bias: 0.0,
            min_mip: 0.0,
            max_mip: f32::INFINITY,
            normalized_coords: true,
        }
    }
}

/// No texture has this many levels. Shaders get it in place of anything larger, such as infinity.
const PAST_ALL_LEVELS: f32 = 32.0;

impl SamplerDesc {
    fn check(&self) -> Result<()> {
        let Self { filter, mip_filter, max_anisotropy, mip_bias, min_mip, max_mip, .. } = *self;
        let problem = if !(1..=16).contains(&max_anisotropy) {
            format!("`max_anisotropy` is {max_anisotropy}, but it must be from 1 to 16")
        } else if max_anisotropy > 1 && [filter, mip_filter].contains(&FilterMode::Nearest) {
            format!(
                "`max_anisotropy` is {max_anisotropy}, which needs `filter` and `mip_filter` to be Linear, \
                 but they are {filter:?} and {mip_filter:?}"
            )
        } else if !mip_bias.is_finite() {
            format!("`mip_bias` is {mip_bias}, but it must be finite")
        } else if !(0.0..=max_mip).contains(&min_mip) {
            format!(
                "`min_mip` is {min_mip} and `max_mip` is {max_mip}, but 0 <= min_mip <= max_mip must hold"
            )
        } else {
            return Ok(());
        };
        Err(Error::Invalid(format!("the sampler's {problem}")))
    }

    /// `min_mip` or `max_mip`, rounded as the shader rounds levels.
    fn level_bound(&self, bound: f32) -> f32 {
        let bound = bound.min(PAST_ALL_LEVELS);
        if self.mip_filter == FilterMode::Nearest { (bound + 0.5).floor() } else { bound }
    }

    /// The words that a shader takes for this sampler, for a program that runs a kernel from plain wgpu.
    /// See [`Word::Argument`](crate::Word::Argument).
    pub fn words(&self) -> [u32; 12] {
        // The compiler's library names them in this order, and makes the first three pipeline constants.
        let [u, v, w] = self.address.map(|mode| mode as u32);
        let (filter, mip_filter) = (self.filter as u32, self.mip_filter as u32);
        let [red, green, blue, alpha] = self.border_color.map(f32::to_bits);
        [
            if self.normalized_coords { 0 } else { 1 + filter },
            u32::from(self.mip_bias != 0.0) | u32::from(self.max_anisotropy > 1) << 1 | mip_filter << 2,
            u | v << 2 | w << 4 | filter << 6,
            self.mip_bias.to_bits(),
            self.mip_bias.clamp(-PAST_ALL_LEVELS, PAST_ALL_LEVELS).exp2().to_bits(),
            self.level_bound(self.min_mip).to_bits(),
            self.level_bound(self.max_mip).to_bits(),
            (self.max_anisotropy as f32).to_bits(),
            red,
            green,
            blue,
            alpha,
        ]
    }

    /// The same settings for wgpu, and whether the adapter would leave out any of them.
    fn for_wgpu(&self, gpu: &Gpu) -> (wgpu::SamplerDescriptor<'static>, bool) {
        let border_color = match self.border_color {
            _ if !gpu.features.contains(wgpu::Features::ADDRESS_MODE_CLAMP_TO_BORDER) => None,
            [0.0, 0.0, 0.0, 0.0] => Some(wgpu::SamplerBorderColor::TransparentBlack),
            [0.0, 0.0, 0.0, 1.0] => Some(wgpu::SamplerBorderColor::OpaqueBlack),
            [1.0, 1.0, 1.0, 1.0] => Some(wgpu::SamplerBorderColor::OpaqueWhite),
            _ => None,
        };
        let [address_mode_u, address_mode_v, address_mode_w] = self.address.map(|mode| match mode {
            AddressMode::Wrap => wgpu::AddressMode::Repeat,
            AddressMode::Mirror => wgpu::AddressMode::MirrorRepeat,
            AddressMode::Border if border_color.is_some() => wgpu::AddressMode::ClampToBorder,
            AddressMode::Clamp | AddressMode::Border => wgpu::AddressMode::ClampToEdge,
        });
        let filter = match self.filter {
            FilterMode::Nearest => wgpu::FilterMode::Nearest,
            FilterMode::Linear => wgpu::FilterMode::Linear,
        };
        let descriptor = wgpu::SamplerDescriptor {
            label: Some("Sampler"),
            address_mode_u,
            address_mode_v,
            address_mode_w,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter: match self.mip_filter {
                FilterMode::Nearest => wgpu::MipmapFilterMode::Nearest,
                FilterMode::Linear => wgpu::MipmapFilterMode::Linear,
            },
            lod_min_clamp: self.level_bound(self.min_mip),
            lod_max_clamp: self.level_bound(self.max_mip),
            compare: None,
            anisotropy_clamp: self.max_anisotropy as u16,
            border_color,
        };
        let lacks_border = border_color.is_none() && self.address.contains(&AddressMode::Border);
        (descriptor, lacks_border || self.max_anisotropy > 1 && !filters_anisotropically(gpu))
    }
}

/// Mesa's software driver offers anisotropy, but ignores it where the shader gives the gradients.
fn filters_anisotropically(gpu: &Gpu) -> bool {
    gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::ANISOTROPIC_FILTERING)
        && gpu.is_hardware
}

/// The way in which a kernel samples a texture. One sampler serves textures of any shape and format.
pub struct Sampler {
    resource: Resource,
    desc: SamplerDesc,
    words: [u32; 12],
    raw: Option<wgpu::Sampler>,
    needs_fallback: bool,
}

impl Sampler {
    /// Makes a sampler. Whatever the adapter lacks of `desc` is done in the shader.
    ///
    /// # Errors
    /// [`Error::Invalid`] names the fields that are out of range or cannot work together.
    pub fn new(device: &Device, desc: &SamplerDesc) -> Result<Self> {
        desc.check()?;
        let (raw, needs_fallback) = match device.as_gpu() {
            None => (None, false),
            Some(gpu) => {
                let (descriptor, is_partial) = desc.for_wgpu(gpu);
                (Some(gpu.create(0, |device| device.create_sampler(&descriptor))?), is_partial)
            }
        };
        Ok(Self { resource: Resource::new(device, 0), desc: *desc, words: desc.words(), raw, needs_fallback })
    }

    /// Blends between texels and between levels, and clamps at the edges.
    ///
    /// # Errors
    /// [`Error::DeviceLost`].
    pub fn linear(device: &Device) -> Result<Self> {
        let filter = FilterMode::Linear;
        Self::new(device, &SamplerDesc { filter, mip_filter: filter, ..Default::default() })
    }

    /// Takes the closest texel of the closest level, and clamps at the edges.
    ///
    /// # Errors
    /// [`Error::DeviceLost`].
    pub fn nearest(device: &Device) -> Result<Self> {
        Self::new(device, &SamplerDesc::default())
    }

    /// The settings that it was made with.
    pub fn desc(&self) -> &SamplerDesc {
        &self.desc
    }

    /// The wgpu sampler, or `None` on the CPU device. It lacks what kernels do in the shader: the bias,
    /// texel coordinates, and a border that the adapter cannot give.
    pub fn raw(&self) -> Option<&wgpu::Sampler> {
        self.raw.as_ref()
    }
}

impl Input<Self> for Sampler {
    fn input(&self, words: &mut Words) -> Result<Bound<'_>> {
        self.words.into_iter().for_each(|word| words.push(word));
        let object = self.raw.as_ref().map_or(Object::Host(&self.desc), Object::Sampler);
        Ok(Bound { resource: &self.resource, object, needs_fallback: self.needs_fallback })
    }
}

impl Viewable for Sampler {
    type View = SamplerDesc;

    fn view(argument: &Bound<'_>) -> SamplerDesc {
        *argument.host()
    }
}

impl fmt::Debug for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sampler").field(&self.desc).finish()
    }
}
