//! Sampling through the texture unit, with what wgpu's samplers lack.
//!
//! The CPU device has the same rules in `cajeta-rt/src/texture/cpu`. A `layer` is a `u32` for an array, and
//! `()` for the other shapes.

pub struct Sampler;

/// The words are those of `SamplerDesc::words`. A setting that is not in use costs nothing, since the
/// driver sees the first three as constants.
impl Sampler {
    fn counts_texels(&self) -> bool {
        specialised(self, 0) != 0
    }

    fn takes_whole_texels(&self) -> bool {
        specialised(self, 0) == 1
    }

    /// The level to ask for. Drivers would round a half either way.
    fn level(&self, lod: f32) -> f32 {
        let lod = if specialised(self, 1) & 1 != 0 { lod + self.number(3) } else { lod };
        if self.blends_levels() { lod } else { (lod + 0.5).floor() }
    }

    fn biased_gradient(&self, gradient: f32) -> f32 {
        if specialised(self, 1) & 1 != 0 { gradient * self.number(4) } else { gradient }
    }

    /// The level at which a step of `texels` in level 0 is one texel.
    fn level_for(&self, texels: f32) -> f32 {
        self.level(texels.max(f32::MIN_POSITIVE).log2())
    }

    fn is_anisotropic(&self) -> bool {
        specialised(self, 1) & 2 != 0
    }

    fn blends_texels(&self) -> bool {
        specialised(self, 2) & 1 << 6 != 0
    }

    fn blends_levels(&self) -> bool {
        specialised(self, 1) & 4 != 0
    }

    /// Whether both bits of any axis's address mode are set.
    fn has_border(&self) -> bool {
        specialised(self, 2) & specialised(self, 2) >> 1 & 0b01_01_01 != 0
    }

    fn clamped_lod(&self, lod: f32) -> f32 {
        lod.max(self.number(5)).min(self.number(6))
    }

    fn max_anisotropy(&self) -> f32 {
        if self.is_anisotropic() { self.number(7) } else { 1.0 }
    }

    fn border(&self, channel: usize) -> f32 {
        self.number(8 + channel as u32)
    }

    fn number(&self, index: u32) -> f32 {
        f32::from_bits(word(self, index))
    }

    /// The texel that `x` stands for on an axis of `size`, or `size` for the border.
    fn address(&self, axis: usize, x: i32, size: u32) -> u32 {
        let mode = specialised(self, 2) >> (2 * axis) & 3;
        let (wraps, mirrors, has_border) = (mode == 1, mode == 2, mode == 3);
        if has_border {
            (x as u32).min(size)
        } else if wraps | mirrors {
            // Reflected first, so that the remainder is unsigned.
            let period = (size << mirrors as u32).max(1);
            let within = (x ^ x >> 31) as u32 % period;
            let reflected = period - 1 - within;
            if mirrors {
                within.min(reflected)
            } else if x < 0 {
                reflected
            } else {
                within
            }
        } else {
            x.max(0).min(size as i32 - 1) as u32
        }
    }
}

impl Texture<D1, f32> {
    pub fn sample(&self, sampler: &Sampler, u: f32) -> Vec4 {
        self.filter(sampler, single(u), (), 0.0)
    }

    pub fn sample_lod(&self, sampler: &Sampler, u: f32, lod: f32) -> Vec4 {
        self.filter(sampler, single(u), (), sampler.level(lod))
    }

    pub fn sample_grad(&self, sampler: &Sampler, u: f32, dx: f32, dy: f32) -> Vec4 {
        self.filter_along(sampler, single(u), (), single(dx), single(dy))
    }
}

impl Texture<D2, f32> {
    pub fn sample(&self, sampler: &Sampler, u: f32, v: f32) -> Vec4 {
        self.filter(sampler, vec2(u, v), (), 0.0)
    }

    pub fn sample_lod(&self, sampler: &Sampler, u: f32, v: f32, lod: f32) -> Vec4 {
        self.filter(sampler, vec2(u, v), (), sampler.level(lod))
    }

    pub fn sample_grad(&self, sampler: &Sampler, u: f32, v: f32, dx: Vec2, dy: Vec2) -> Vec4 {
        self.filter_along(sampler, vec2(u, v), (), dx, dy)
    }

    pub fn gather(&self, sampler: &Sampler, u: f32, v: f32, channel: u32) -> Vec4 {
        self.gather_at(sampler, vec2(u, v), (), channel)
    }
}

impl Texture<D3, f32> {
    pub fn sample(&self, sampler: &Sampler, u: f32, v: f32, w: f32) -> Vec4 {
        self.filter(sampler, vec3(u, v, w), (), 0.0)
    }

    pub fn sample_lod(&self, sampler: &Sampler, u: f32, v: f32, w: f32, lod: f32) -> Vec4 {
        self.filter(sampler, vec3(u, v, w), (), sampler.level(lod))
    }

    pub fn sample_grad(&self, sampler: &Sampler, u: f32, v: f32, w: f32, dx: Vec3, dy: Vec3) -> Vec4 {
        self.filter_along(sampler, vec3(u, v, w), (), dx, dy)
    }
}

impl Texture<D2Array, f32> {
    pub fn sample(&self, sampler: &Sampler, u: f32, v: f32, layer: u32) -> Vec4 {
        self.filter(sampler, vec2(u, v), self.clamped_layer(layer), 0.0)
    }

    pub fn sample_lod(&self, sampler: &Sampler, u: f32, v: f32, layer: u32, lod: f32) -> Vec4 {
        self.filter(sampler, vec2(u, v), self.clamped_layer(layer), sampler.level(lod))
    }

    pub fn sample_grad(&self, sampler: &Sampler, u: f32, v: f32, layer: u32, dx: Vec2, dy: Vec2) -> Vec4 {
        self.filter_along(sampler, vec2(u, v), self.clamped_layer(layer), dx, dy)
    }

    pub fn gather(&self, sampler: &Sampler, u: f32, v: f32, layer: u32, channel: u32) -> Vec4 {
        self.gather_at(sampler, vec2(u, v), self.clamped_layer(layer), channel)
    }
}

impl<S> Texture<S, f32> {
    fn filter<L, const N: usize>(&self, sampler: &Sampler, at: Vector<f32, N>, layer: L, lod: f32) -> Vec4 {
        if emulating() {
            self.emulate(sampler, at, layer, lod)
        } else {
            sample_level(self, sampler, (self.for_hardware(sampler, at), layer), lod)
        }
    }

    fn filter_along<L, const N: usize>(
        &self,
        sampler: &Sampler,
        at: Vector<f32, N>,
        layer: L,
        dx: Vector<f32, N>,
        dy: Vector<f32, N>,
    ) -> Vec4 {
        if emulating() {
            self.emulate_along(sampler, at, layer, dx, dy)
        } else if !sampler.is_anisotropic() {
            // Drivers only estimate the level, each in its own way.
            let longer = self.texels_moved(sampler, at, dx).max(self.texels_moved(sampler, at, dy));
            self.filter(sampler, at, layer, sampler.level_for(longer))
        } else {
            let (dx, dy) = (self.gradient_for_hardware(sampler, dx), self.gradient_for_hardware(sampler, dy));
            sample_gradients(self, sampler, (self.for_hardware(sampler, at), layer), dx, dy)
        }
    }

    fn gather_at<L, const N: usize>(
        &self,
        sampler: &Sampler,
        at: Vector<f32, N>,
        layer: L,
        channel: u32,
    ) -> Vec4 {
        assert!(channel < 4, "channel out of bounds: a texel has 4 channels but the channel is {}", channel);
        if emulating() {
            let taps = self.emulate_gather(sampler, at, layer);
            vec4(
                pick(taps[2], channel),
                pick(taps[3], channel),
                pick(taps[1], channel),
                pick(taps[0], channel),
            )
        } else {
            // The middle of the four texels, which survives the division by the size.
            let at: Vector<f32, N> =
                lanes(|axis| self.normalised(sampler, axis, at[axis], (at[axis] + 0.5).floor()));
            match channel {
                0 => gather_texels(self, sampler, (at, layer), 0),
                1 => gather_texels(self, sampler, (at, layer), 1),
                2 => gather_texels(self, sampler, (at, layer), 2),
                _ => gather_texels(self, sampler, (at, layer), 3),
            }
        }
    }

    /// `x` itself, or `in_texels` as a share of the axis where the sampler counts texels.
    fn normalised(&self, sampler: &Sampler, axis: usize, x: f32, in_texels: f32) -> f32 {
        if sampler.counts_texels() { in_texels / self.side(axis, 0) as f32 } else { x }
    }

    /// Moves a nearest read into its texel, since the edge might not survive the division by the size.
    /// It moves little where there are smaller levels, whose edges may cross that texel.
    fn off_edge(&self, sampler: &Sampler, x: f32) -> f32 {
        let (centre, leeway) = (x.floor() + 0.5, if self.levels() == 1 { 0.0 } else { 15.0 / 32.0 });
        if sampler.takes_whole_texels() { x.max(centre - leeway).min(centre + leeway) } else { x }
    }

    fn for_hardware<const N: usize>(&self, sampler: &Sampler, at: Vector<f32, N>) -> Vector<f32, N> {
        lanes(|axis| self.normalised(sampler, axis, at[axis], self.off_edge(sampler, at[axis])))
    }

    fn gradient_for_hardware<const N: usize>(
        &self,
        sampler: &Sampler,
        gradient: Vector<f32, N>,
    ) -> Vector<f32, N> {
        lanes(|axis| sampler.biased_gradient(self.normalised(sampler, axis, gradient[axis], gradient[axis])))
    }

    fn texels_moved<const N: usize>(
        &self,
        sampler: &Sampler,
        _at: Vector<f32, N>,
        change: Vector<f32, N>,
    ) -> f32 {
        let moved: Vector<f32, N> = lanes(|axis| self.position(sampler, axis, change[axis], 0));
        moved.length()
    }

    /// A coordinate in the texels of `level`.
    fn position(&self, sampler: &Sampler, axis: usize, x: f32, level: u32) -> f32 {
        let side = self.side(axis, level) as f32;
        if !sampler.counts_texels() {
            x * side
        } else if level == 0 {
            x
        } else {
            x * (side / self.side(axis, 0) as f32)
        }
    }
}

fn single(x: f32) -> Vector<f32, 1> {
    lanes(|_| x)
}
