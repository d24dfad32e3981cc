//! Sampling: what wgpu's samplers lack, and all of it where the adapter cannot filter or has no border.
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

    fn biased(&self, lod: f32) -> f32 {
        if specialised(self, 1) & 1 != 0 { lod + self.number(3) } else { lod }
    }

    fn biased_gradient(&self, gradient: f32) -> f32 {
        if specialised(self, 1) & 1 != 0 { gradient * self.number(4) } else { gradient }
    }

    /// The level at which a step of `texels` in level 0 is one texel.
    fn level_for(&self, texels: f32) -> f32 {
        self.biased(texels.max(f32::MIN_POSITIVE).log2())
    }

    fn is_anisotropic(&self) -> bool {
        specialised(self, 1) & 2 != 0
    }

    fn blends_texels(&self) -> bool {
        specialised(self, 2) & 1 << 6 != 0
    }

    fn blends_levels(&self) -> bool {
        specialised(self, 2) & 1 << 7 != 0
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
        self.filter(sampler, single(u), (), sampler.biased(lod))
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
        self.filter(sampler, vec2(u, v), (), sampler.biased(lod))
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
        self.filter(sampler, vec3(u, v, w), (), sampler.biased(lod))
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
        self.filter(sampler, vec2(u, v), self.clamped_layer(layer), sampler.biased(lod))
    }

    pub fn sample_grad(&self, sampler: &Sampler, u: f32, v: f32, layer: u32, dx: Vec2, dy: Vec2) -> Vec4 {
        self.filter_along(sampler, vec2(u, v), self.clamped_layer(layer), dx, dy)
    }

    pub fn gather(&self, sampler: &Sampler, u: f32, v: f32, layer: u32, channel: u32) -> Vec4 {
        self.gather_at(sampler, vec2(u, v), self.clamped_layer(layer), channel)
    }
}

impl Texture<Cube, f32> {
    pub fn sample(&self, sampler: &Sampler, x: f32, y: f32, z: f32) -> Vec4 {
        self.filter(sampler, vec3(x, y, z), (), 0.0)
    }

    pub fn sample_lod(&self, sampler: &Sampler, x: f32, y: f32, z: f32, lod: f32) -> Vec4 {
        self.filter(sampler, vec3(x, y, z), (), sampler.biased(lod))
    }

    pub fn sample_grad(&self, sampler: &Sampler, x: f32, y: f32, z: f32, dx: Vec3, dy: Vec3) -> Vec4 {
        self.filter_along(sampler, vec3(x, y, z), (), dx, dy)
    }

    pub fn gather(&self, sampler: &Sampler, x: f32, y: f32, z: f32, channel: u32) -> Vec4 {
        self.gather_at(sampler, vec3(x, y, z), (), channel)
    }

    fn normalised(&self, _sampler: &Sampler, _axis: usize, x: f32, _in_texels: f32) -> f32 {
        x
    }

    fn texels_moved(&self, _sampler: &Sampler, at: Vec3, change: Vec3) -> f32 {
        let face = face_of(at);
        let (seen, change) = (seen_from(face, at), seen_from(face, change));
        (change.xy() - seen.xy() * (change.z / seen.z)).length() * (0.5 / seen.z) * self.width() as f32
    }

    fn emulate_level(&self, sampler: &Sampler, at: Vec3, _layer: (), level: u32) -> Vec4 {
        let (face, at) = self.project(at, level);
        if sampler.blends_texels() {
            let first = (at - 0.5).floor();
            let (weight, taps) = (at - 0.5 - first, self.around(face, first, level));
            blend(blend(taps[0], taps[1], weight.x), blend(taps[2], taps[3], weight.x), weight.y)
        } else {
            self.on_face(face, at, level)
        }
    }

    fn emulate_gather(&self, _sampler: &Sampler, at: Vec3, _layer: ()) -> [Vec4; 4] {
        let (face, at) = self.project(at, 0);
        self.around(face, (at - 0.5).floor(), 0)
    }

    /// The face that `direction` meets, and where in texels.
    fn project(&self, direction: Vec3, level: u32) -> (u32, Vec2) {
        let (face, side) = (face_of(direction), self.side(0, level) as f32);
        let seen = seen_from(face, direction);
        (face, lanes(|axis| ((seen[axis] / seen.z * 0.5 + 0.5) * side).max(0.0).min(side)))
    }

    fn on_face(&self, face: u32, at: Vec2, level: u32) -> Vec4 {
        let last = self.side(0, level) - 1;
        fetch_texel(self, ((at.x as u32).min(last), (at.y as u32).min(last), face), level)
    }

    /// Four texels row by row. The one past a corner of the cube is the mean of the others.
    fn around(&self, face: u32, first: Vec2, level: u32) -> [Vec4; 4] {
        let (a, has_a) = self.neighbour(face, first, level);
        let (b, has_b) = self.neighbour(face, first + Vec2::X, level);
        let (c, has_c) = self.neighbour(face, first + Vec2::Y, level);
        let (d, has_d) = self.neighbour(face, first + Vec2::ONE, level);
        let mean = (a + b + c + d) / 3.0;
        [
            if has_a { a } else { mean },
            if has_b { b } else { mean },
            if has_c { c } else { mean },
            if has_d { d } else { mean },
        ]
    }

    /// The texel at most one step outside `face`. Past a corner there is none, and this gives zeros.
    #[cold]
    fn neighbour(&self, face: u32, at: Vec2, level: u32) -> (Vec4, bool) {
        let side = self.side(0, level) as f32;
        // In half texels from the cube's centre, which keeps every number whole.
        let centre = at * 2.0 + (1.0 - side);
        let (past_x, past_y) = (centre.x.abs() > side, centre.y.abs() > side);
        let folded = direction_of(face, centre.extend(if past_x | past_y { side - 1.0 } else { side }));
        let face = face_of(folded);
        let texel = self.on_face(face, (seen_from(face, folded).xy() + side) * 0.5, level);
        if past_x & past_y { (Vec4::ZERO, false) } else { (texel, true) }
    }
}

fn face_of(direction: Vec3) -> u32 {
    let size = direction.abs();
    if (size.z >= size.x) & (size.z >= size.y) {
        4 + (direction.z < 0.0) as u32
    } else if size.y >= size.x {
        2 + (direction.y < 0.0) as u32
    } else {
        (direction.x < 0.0) as u32
    }
}

/// `d` along the columns, the rows and the centre of `face`.
fn seen_from(face: u32, d: Vec3) -> Vec3 {
    let sign: f32 = if face & 1 == 0 { 1.0 } else { -1.0 };
    if face < 2 { vec3(-sign * d.z, -d.y, sign * d.x) } else { turned(face, sign, d) }
}

/// The reverse of `seen_from`.
fn direction_of(face: u32, d: Vec3) -> Vec3 {
    let sign: f32 = if face & 1 == 0 { 1.0 } else { -1.0 };
    if face < 2 { vec3(sign * d.z, -d.y, -sign * d.x) } else { turned(face, sign, d) }
}

/// For the Y and Z faces, both of those are this one map.
fn turned(face: u32, sign: f32, d: Vec3) -> Vec3 {
    if face < 4 { vec3(d.x, sign * d.z, sign * d.y) } else { vec3(sign * d.x, -d.y, sign * d.z) }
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

    fn for_hardware<const N: usize>(&self, sampler: &Sampler, at: Vector<f32, N>) -> Vector<f32, N> {
        lanes(|axis| self.normalised(sampler, axis, at[axis], centred(sampler, at[axis])))
    }

    fn gradient_for_hardware<const N: usize>(
        &self,
        sampler: &Sampler,
        gradient: Vector<f32, N>,
    ) -> Vector<f32, N> {
        lanes(|axis| sampler.biased_gradient(self.normalised(sampler, axis, gradient[axis], gradient[axis])))
    }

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

    fn texels_moved<const N: usize>(
        &self,
        sampler: &Sampler,
        _at: Vector<f32, N>,
        change: Vector<f32, N>,
    ) -> f32 {
        let moved: Vector<f32, N> = lanes(|axis| self.position(sampler, axis, change[axis], 0));
        moved.length()
    }

    #[cold]
    fn emulate<L, const N: usize>(&self, sampler: &Sampler, at: Vector<f32, N>, layer: L, lod: f32) -> Vec4 {
        let lod = sampler.clamped_lod(lod).min((self.levels() - 1) as f32);
        let finer = if sampler.blends_levels() { lod.floor() } else { (lod + 0.5).floor() };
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
        let at: Vector<f32, N> = lanes(|axis| {
            within_reach(self.position(sampler, axis, centred(sampler, at[axis]), level) - shift)
        });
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

fn single(x: f32) -> Vector<f32, 1> {
    lanes(|_| x)
}

/// The centre of a whole texel, since its edge might not survive the division by the size.
fn centred(sampler: &Sampler, x: f32) -> f32 {
    if sampler.takes_whole_texels() { x.floor() + 0.5 } else { x }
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
