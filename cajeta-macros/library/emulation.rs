//! Filtering in the shader, for a launch that asks for something that the adapter lacks.

impl<S> Texture<S, f32> {
    /// Averages up to `max_anisotropy` samples along the longer gradient, as Vulkan describes.
    #[cold]
    fn emulate_along<L, const N: usize>(
        &self,
        sampler: &Sampler,
        at: Vector<f32, N>,
        layer: L,
        dx: Vector<f32, N>,
        dy: Vector<f32, N>,
    ) -> Vec4 {
        let (x, y) = (self.texels_moved(sampler, at, dx), self.texels_moved(sampler, at, dy));
        let (step, longer, shorter) = if x >= y { (dx, x, y) } else { (dy, y, x) };
        let ratio = (longer / shorter).max(1.0).min(sampler.max_anisotropy());
        let (count, lod) = (ratio.ceil(), sampler.level_for(longer / ratio));
        let mut sum = Vec4::ZERO;
        for index in 0..(count as u32).min(16) {
            let moved = if count > 1.0 { at + step * ((index as f32 + 0.5) / count - 0.5) } else { at };
            sum += self.emulate(sampler, moved, layer, lod);
        }
        sum / count
    }

    #[cold]
    fn emulate<L, const N: usize>(&self, sampler: &Sampler, at: Vector<f32, N>, layer: L, lod: f32) -> Vec4 {
        let lod = sampler.clamped_lod(lod).min((self.levels() - 1) as f32);
        let finer = lod.floor();
        let texel = self.emulate_level(sampler, at, layer, finer as u32);
        if sampler.blends_levels() & (lod > finer) {
            blend(texel, self.emulate_level(sampler, at, layer, finer as u32 + 1), lod - finer)
        } else {
            texel
        }
    }

    #[cold]
    fn emulate_level<L, const N: usize>(
        &self,
        sampler: &Sampler,
        at: Vector<f32, N>,
        layer: L,
        level: u32,
    ) -> Vec4 {
        let shift: f32 = if sampler.blends_texels() { 0.5 } else { 0.0 };
        let at: Vector<f32, N> =
            lanes(|axis| within_reach(self.position(sampler, axis, at[axis], level) - shift));
        let (whole, first) = (at.floor(), self.addressed(sampler, at, level));
        if sampler.blends_texels() {
            // A tap of no weight is not read, since it may be infinite or NaN.
            let second = self.addressed(sampler, at.ceil(), level);
            self.blend_axes(sampler, N, first, second, at - whole, layer, level)
        } else {
            self.tap(sampler, first, layer, level)
        }
    }

    fn emulate_gather<L>(&self, sampler: &Sampler, at: Vec2, layer: L) -> [Vec4; 4] {
        let at: Vec2 = lanes(|axis| within_reach(self.position(sampler, axis, at[axis], 0) - 0.5).floor());
        let (first, second) = (self.addressed(sampler, at, 0), self.addressed(sampler, at + 1.0, 0));
        [
            self.tap(sampler, first, layer, 0),
            self.tap(sampler, uvec2(second.x, first.y), layer, 0),
            self.tap(sampler, uvec2(first.x, second.y), layer, 0),
            self.tap(sampler, second, layer, 0),
        ]
    }

    fn addressed<const N: usize>(&self, sampler: &Sampler, at: Vector<f32, N>, level: u32) -> Vector<u32, N> {
        lanes(|axis| sampler.address(axis, at[axis].floor() as i32, self.side(axis, level)))
    }

    /// Blends from `first` to `second` along the first `axes` axes.
    fn blend_axes<L, const N: usize>(
        &self,
        sampler: &Sampler,
        axes: usize,
        first: Vector<u32, N>,
        second: Vector<u32, N>,
        weight: Vector<f32, N>,
        layer: L,
        level: u32,
    ) -> Vec4 {
        if axes == 0 {
            self.tap(sampler, first, layer, level)
        } else {
            let moved: Vector<u32, N> =
                lanes(|axis| if axis == axes - 1 { second[axis] } else { first[axis] });
            let from = self.blend_axes(sampler, axes - 1, first, second, weight, layer, level);
            let to = self.blend_axes(sampler, axes - 1, moved, second, weight, layer, level);
            blend(from, to, weight[axes - 1])
        }
    }

    /// One texel, or the border colour in the channels that the texture has.
    #[cold]
    fn tap<L, const N: usize>(&self, sampler: &Sampler, at: Vector<u32, N>, layer: L, level: u32) -> Vec4 {
        let inside: Vector<u32, N> = lanes(|axis| at[axis].min(self.side(axis, level) - 1));
        let texel = fetch_texel(self, (inside, layer), level);
        let is_border = sampler.has_border() & (inside != at);
        lanes(|channel| {
            if is_border & ((channel as u32) < self.channels()) {
                sampler.border(channel)
            } else {
                texel[channel]
            }
        })
    }
}

fn within_reach(x: f32) -> f32 {
    x.max(-1073741824.0).min(1073741824.0)
}

/// Exact between equal values, and sound for infinite ones.
#[cold]
fn blend(from: Vec4, to: Vec4, weight: f32) -> Vec4 {
    lanes(
        |lane| {
            if from[lane] == to[lane] { from[lane] } else { from[lane] * (1.0 - weight) + to[lane] * weight }
        },
    )
}

fn pick(texel: Vec4, channel: u32) -> f32 {
    match channel {
        0 => texel.x,
        1 => texel.y,
        2 => texel.z,
        _ => texel.w,
    }
}
