//! Sampling in software. The compiler's library holds the same rules for adapters that cannot filter.

use glam::{Vec3, Vec4};

use super::cube;
use super::view::{Level, View};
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

#[inline(never)]
fn taps_at_edge(mode: AddressMode, x: f32, size: u32) -> ([Option<u32>; 2], f32) {
    let (first, weight) = split(x);
    ([address(mode, first, size), address(mode, first + 1, size)], weight)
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
            self.in_level(self.view.level(0), point)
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
        let base = self.view.level(0);
        let [top_left, top_right, bottom_left, bottom_right] = if N == 3 {
            cube::quad(self.view, base, padded(&point.at, 0.0).into()).0
        } else {
            let [x, y] = [0, 1].map(|axis| split(self.position(base, point, axis) - 0.5).0);
            [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|at| self.tap(base, at, point.layer))
        };
        [bottom_left, bottom_right, top_right, top_left].map(|texel| texel[channel as usize]).into()
    }

    #[inline(never)]
    fn between_levels<const N: usize>(self, point: Point<N>, lod: f32) -> Vec4 {
        let sampler = self.sampler;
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
    fn position<const N: usize>(self, level: &Level, point: Point<N>, axis: usize) -> f32 {
        match self.sampler.normalized_coords {
            true => point.at[axis] * level.float_size[axis],
            false if std::ptr::eq(level, self.view.level(0)) => point.at[axis],
            false => point.at[axis] * (level.float_size[axis] / self.view.level(0).float_size[axis]),
        }
    }

    #[inline(always)]
    fn in_level<const N: usize>(self, level: &Level, point: Point<N>) -> Vec4 {
        let mut at = point.at;
        for (axis, x) in at.iter_mut().enumerate() {
            *x = self.position(level, point, axis);
        }
        if self.is_cube::<N>() {
            return cube::sample(self.view, level, padded(&point.at, 0.0).into(), self.sampler.filter);
        }
        let quick = match self.sampler.filter {
            FilterMode::Nearest => self.quick_nearest(level, at, point.layer),
            FilterMode::Linear => self.quick_linear(level, at, point.layer),
        };
        quick.unwrap_or_else(|| self.careful(level, at, point.layer))
    }

    /// `None` outside the texture.
    #[inline(always)]
    fn quick_nearest<const N: usize>(self, level: &Level, at: [f32; N], layer: u32) -> Option<Vec4> {
        let mut texel = [0, 0, layer];
        for axis in 0..N {
            texel[axis] =
                (0.0..level.float_size[axis]).contains(&at[axis]).then_some(at[axis] as i32 as u32)?;
        }
        Some(self.view.complete(self.view.floats(level.index(texel))))
    }

    /// `None` on a border, and among values that are not finite.
    #[inline(always)]
    fn quick_linear<const N: usize>(self, level: &Level, at: [f32; N], layer: u32) -> Option<Vec4> {
        let (mut taps, mut weights) = ([[0; 2], [0; 2], [layer; 2]], [0.0; 3]);
        for axis in 0..N {
            let (x, size) = (at[axis] - 0.5, level.size[axis]);
            (taps[axis], weights[axis]) = if (0.0..level.float_size[axis] - 1.0).contains(&x) {
                // SAFETY: it lies between 0 and the side of a texture, so the slower saturating cast is needless.
                let first: i32 = unsafe { x.to_int_unchecked() };
                ([first as u32, first as u32 + 1], x - first as f32)
            } else {
                let ([first, second], weight) = taps_at_edge(self.sampler.address[axis], x, size);
                ([first?, second?], weight)
            };
        }
        let read = |x: usize, y: usize, z: usize| {
            self.view.floats(level.index([taps[0][x], taps[1][y], taps[2][z]]))
        };
        let lerp = |from: Vec4, to: Vec4, axis: usize| from + (to - from) * weights[axis];
        let row = |y, z| lerp(read(0, y, z), read(1, y, z), 0);
        let texel = match N {
            1 => row(0, 0),
            2 => lerp(row(0, 0), row(1, 0), 1),
            _ => lerp(lerp(row(0, 0), row(1, 0), 1), lerp(row(0, 1), row(1, 1), 1), 2),
        };
        Some(self.view.complete(texel)).filter(|texel| texel.is_finite())
    }

    #[inline(never)]
    fn careful<const N: usize>(self, level: &Level, at: [f32; N], layer: u32) -> Vec4 {
        if self.sampler.filter == FilterMode::Nearest {
            return self.tap(level, at.map(|x| split(x).0), layer);
        }
        let parts = at.map(|x| split(x - 0.5));
        let mut texels = [Vec4::ZERO; 8];
        for (corner, texel) in texels[..1 << N].iter_mut().enumerate() {
            // A tap of no weight is not read, since it may be infinite or NaN.
            let along =
                |axis: usize| parts[axis].0 + i32::from(corner >> axis & 1 == 1 && parts[axis].1 > 0.0);
            *texel = self.tap::<N>(level, std::array::from_fn(along), layer);
        }
        for (axis, (_, weight)) in parts.into_iter().enumerate() {
            for pair in 0..1 << (N - 1 - axis) {
                texels[pair] = blend(texels[2 * pair], texels[2 * pair + 1], weight);
            }
        }
        texels[0]
    }

    /// One texel, or the border colour in the channels that the texture has.
    #[inline(always)]
    fn tap<const N: usize>(self, level: &Level, at: [i32; N], layer: u32) -> Vec4 {
        let mut inside = [0, 0, layer];
        for axis in 0..N {
            match address(self.sampler.address[axis], at[axis], level.size[axis]) {
                Some(x) => inside[axis] = x,
                None => return self.view.complete(self.sampler.border_color.into()),
            }
        }
        self.view.complete(self.view.floats(level.index(inside)))
    }
}
