//! Sampling in software. The compiler's library holds the same rules for adapters that cannot filter.

use glam::{Vec3, Vec4};

use super::cube;
use super::view::{Level, View, with_reader};
use crate::texture::shape::{Form, padded};
use crate::texture::{AddressMode, FilterMode, SamplerDesc};

/// Where a sample is taken: along the `N` axes that are filtered, in one layer.
#[derive(Clone, Copy)]
pub(super) struct Point<const N: usize> {
    pub at: [f32; N],
    pub layer: u32,
}

/// The texel that holds `x`, and how far into it `x` lies. `floor` is a library call on x86-64.
#[inline(always)]
pub(super) fn split(x: f32) -> (i32, f32) {
    const FAR: f32 = (1 << 30) as f32;
    let x = if x > -FAR { x } else { -FAR };
    let x = if x < FAR { x } else { FAR };
    let truncated = x as i32;
    let whole = truncated - i32::from(x < truncated as f32);
    (whole, x - whole as f32)
}

/// Exact between equal values, and sound for infinite ones.
#[inline(always)]
pub(super) fn blend(from: Vec4, to: Vec4, weight: f32) -> Vec4 {
    Vec4::select(from.cmpeq(to), from, from * (1.0 - weight) + to * weight)
}

/// The texel that `x` stands for on an axis of `size`, or `None` for the border.
#[inline(always)]
fn address(mode: AddressMode, x: i32, size: u32) -> Option<u32> {
    if (x as u32) < size {
        return Some(x as u32);
    }
    let size = size as i32;
    let inside = match mode {
        AddressMode::Clamp => x.max(0).min(size - 1),
        AddressMode::Wrap => x.rem_euclid(size),
        AddressMode::Mirror => {
            let x = x.rem_euclid(2 * size);
            x.min(2 * size - 1 - x)
        }
        AddressMode::Border => return None,
    };
    Some(inside as u32)
}

/// A texture and the sampler that it is read through.
#[derive(Clone, Copy)]
pub(super) struct Sampling<'a> {
    pub view: &'a View,
    pub sampler: &'a SamplerDesc,
}

impl Sampling<'_> {
    #[inline(always)]
    pub fn sample<const N: usize>(self, point: Point<N>) -> Vec4 {
        if self.sampler.min_mip == 0.0 {
            self.in_level(self.view.base(), point)
        } else {
            self.between_levels(point, 0.0)
        }
    }

    #[inline]
    pub fn sample_lod<const N: usize>(self, point: Point<N>, lod: f32) -> Vec4 {
        self.between_levels(point, lod + self.sampler.mip_bias)
    }

    /// Averages up to `max_anisotropy` samples along the longer gradient, as Vulkan describes.
    pub fn sample_grad<const N: usize>(self, point: Point<N>, dx: [f32; N], dy: [f32; N]) -> Vec4 {
        let length = |gradient: [f32; N]| {
            let (at, gradient) = (Vec3::from(padded(&point.at, 0.0)), Vec3::from(padded(&gradient, 0.0)));
            let size = glam::UVec3::from(self.view.description.size).as_vec3();
            match self.view.description.form {
                Form::Cube => cube::gradient(at, gradient).length() * size.x,
                _ if self.sampler.normalized_coords => (gradient * size).length(),
                _ => gradient.length(),
            }
        };
        let (x, y) = (length(dx), length(dy));
        let (step, longer, shorter) = if x >= y { (dx, x, y) } else { (dy, y, x) };
        let ratio = (longer / shorter).max(1.0).min(self.sampler.max_anisotropy as f32);
        let (count, lod) = (ratio.ceil(), (longer / ratio).log2());
        let sample = |index: u32| {
            let along = (index as f32 + 0.5) / count - 0.5;
            let moved = |axis: usize| point.at[axis] + if count > 1.0 { step[axis] * along } else { 0.0 };
            self.sample_lod(Point::<N> { at: std::array::from_fn(moved), ..point }, lod)
        };
        (0..count as u32).map(sample).sum::<Vec4>() / count
    }

    /// One channel of the four texels that a linear sample of level 0 would blend.
    #[inline]
    #[track_caller]
    pub fn gather<const N: usize>(self, point: Point<N>, channel: u32) -> Vec4 {
        assert!(channel < 4, "channel out of bounds: a texel has 4 channels but the channel is {channel}");
        let base = self.view.base();
        let [top_left, top_right, bottom_left, bottom_right] = if N == 3 {
            cube::quad(self.view, base, padded(&point.at, 0.0).into()).0
        } else {
            let [x, y] = [0, 1].map(|axis| split(self.position(base, point, axis) - 0.5).0);
            let read = |index| self.view.read::<f32>(index);
            [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|at| self.tap(&read, base, at, point.layer))
        };
        [bottom_left, bottom_right, top_right, top_left].map(|texel| texel[channel as usize]).into()
    }

    #[inline(never)]
    fn between_levels<const N: usize>(self, mut point: Point<N>, lod: f32) -> Vec4 {
        let sampler = self.sampler;
        if !sampler.normalized_coords && sampler.filter == FilterMode::Nearest && !self.is_cube::<N>() {
            // As on a GPU, where the centre is what survives the division by the size.
            point.at = point.at.map(|x| split(x).0 as f32 + 0.5);
        }
        let last = (self.view.description.levels - 1) as f32;
        let lod = lod.max(sampler.min_mip).min(sampler.max_mip).min(last);
        let (level, weight) = match sampler.mip_filter {
            FilterMode::Nearest => (split(lod + 0.5).0, 0.0),
            FilterMode::Linear => split(lod),
        };
        let mut texel = Vec4::ZERO;
        for coarser in 0..=u32::from(weight > 0.0) {
            let next = self.in_level(self.view.level(level as u32 + coarser), point);
            texel = if coarser == 0 { next } else { blend(texel, next, weight) };
        }
        texel
    }

    #[inline(always)]
    fn is_cube<const N: usize>(self) -> bool {
        N == 3 && self.view.description.form == Form::Cube
    }

    /// A coordinate of `point` in the texels of `level`.
    #[inline(always)]
    fn position<const N: usize>(self, level: Level, point: Point<N>, axis: usize) -> f32 {
        let size = level.size[axis] as i32 as f32;
        let scale = match self.sampler.normalized_coords {
            true => size,
            false => size / self.view.description.size[axis] as f32,
        };
        point.at[axis] * scale
    }

    #[inline]
    fn in_level<const N: usize>(self, level: Level, point: Point<N>) -> Vec4 {
        if self.is_cube::<N>() {
            return cube::sample(self.view, level, padded(&point.at, 0.0).into(), self.sampler.filter);
        }
        let at: [f32; N] = std::array::from_fn(|axis| self.position(level, point, axis));
        with_reader!(self.view, f32, |read| match self.sampler.filter {
            FilterMode::Nearest => self.tap(&read, level, at.map(|x| split(x).0), point.layer),
            FilterMode::Linear => self.linear(&read, level, at, point.layer),
        })
    }

    #[inline(always)]
    fn linear<const N: usize>(
        self,
        read: &impl Fn(usize) -> [u32; 4],
        level: Level,
        at: [f32; N],
        layer: u32,
    ) -> Vec4 {
        let parts = at.map(|x| split(x - 0.5));
        // A tap of no weight is not read, since it may be infinite or NaN.
        let taps: [[Option<u32>; 2]; N] = std::array::from_fn(|axis| {
            let (first, weight) = parts[axis];
            let resolve = |x| address(self.sampler.address[axis], x, level.size[axis]);
            [resolve(first), resolve(first + i32::from(weight > 0.0))]
        });
        let mut texels = [Vec4::ZERO; 8];
        for (corner, texel) in texels[..1 << N].iter_mut().enumerate() {
            let at: [_; N] = std::array::from_fn(|axis| taps[axis][corner >> axis & 1]);
            *texel = self.texel(read, level, at, layer);
        }
        for (axis, (_, weight)) in parts.into_iter().enumerate() {
            for pair in 0..1 << (N - 1 - axis) {
                texels[pair] = blend(texels[2 * pair], texels[2 * pair + 1], weight);
            }
        }
        texels[0]
    }

    #[inline(always)]
    fn tap<const N: usize>(
        self,
        read: &impl Fn(usize) -> [u32; 4],
        level: Level,
        at: [i32; N],
        layer: u32,
    ) -> Vec4 {
        let resolve = |axis: usize| address(self.sampler.address[axis], at[axis], level.size[axis]);
        self.texel::<N>(read, level, std::array::from_fn(resolve), layer)
    }

    #[inline(always)]
    fn texel<const N: usize>(
        self,
        read: &impl Fn(usize) -> [u32; 4],
        level: Level,
        at: [Option<u32>; N],
        layer: u32,
    ) -> Vec4 {
        let mut inside = [0, 0, layer];
        for (inside, at) in inside.iter_mut().zip(at) {
            let Some(at) = at else { return self.border() };
            *inside = at;
        }
        bytemuck::cast(read(level.index(inside)))
    }

    /// The border colour, in the channels that the texture has.
    #[inline]
    fn border(self) -> Vec4 {
        let channels = self.view.description.format.channels() as f32;
        let stored = Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat(channels));
        Vec4::select(stored, self.sampler.border_color.into(), Vec4::W)
    }
}
