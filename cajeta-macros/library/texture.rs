//! Textures, images and linear textures: their sizes, exact reads and writes.

struct Texture<S, T>;
struct Image<S, F>;
pub struct LinearTexture<Out, In = Out>;

struct D1;
struct D2;
struct D3;
struct D2Array;
struct Cube;

pub type Texture1D<T = f32> = Texture<D1, T>;
pub type Texture2D<T = f32> = Texture<D2, T>;
pub type Texture3D<T = f32> = Texture<D3, T>;
pub type Texture2DArray<T = f32> = Texture<D2Array, T>;
pub type TextureCube<T = f32> = Texture<Cube, T>;
pub type Image2D<F> = Image<D2, F>;
pub type Image3D<F> = Image<D3, F>;

pub struct R8Unorm;
pub struct R8Snorm;
pub struct R8Uint;
pub struct R8Sint;
pub struct R16Unorm;
pub struct R16Snorm;
pub struct R16Uint;
pub struct R16Sint;
pub struct R16Float;
pub struct R32Uint;
pub struct R32Sint;
pub struct R32Float;
pub struct Rg8Unorm;
pub struct Rg8Snorm;
pub struct Rg8Uint;
pub struct Rg8Sint;
pub struct Rg16Unorm;
pub struct Rg16Snorm;
pub struct Rg16Uint;
pub struct Rg16Sint;
pub struct Rg16Float;
pub struct Rg32Uint;
pub struct Rg32Sint;
pub struct Rg32Float;
pub struct Rgba8Unorm;
pub struct Rgba8UnormSrgb;
pub struct Rgba8Snorm;
pub struct Rgba8Uint;
pub struct Rgba8Sint;
pub struct Rgba16Unorm;
pub struct Rgba16Snorm;
pub struct Rgba16Uint;
pub struct Rgba16Sint;
pub struct Rgba16Float;
pub struct Rgba32Uint;
pub struct Rgba32Sint;
pub struct Rgba32Float;

fn check_2d(x: u32, y: u32, width: u32, height: u32) {
    assert!(
        (x < width) & (y < height),
        "texel out of bounds: the size is {}x{} but the texel is ({}, {})",
        width,
        height,
        x,
        y
    );
}

fn check_3d(x: u32, y: u32, z: u32, width: u32, height: u32, depth: u32) {
    assert!(
        (x < width) & (y < height) & (z < depth),
        "texel out of bounds: the size is {}x{}x{} but the texel is ({}, {}, {})",
        width,
        height,
        depth,
        x,
        y,
        z
    );
}

impl<T> Texture<D1, T> {
    pub fn size(&self) -> u32 {
        word(self, 0)
    }

    pub fn fetch(&self, x: u32) -> Vector<T, 4> {
        self.fetch_lod(x, 0)
    }

    pub fn fetch_lod(&self, x: u32, lod: u32) -> Vector<T, 4> {
        self.check_level(lod);
        let width = self.side(0, lod);
        assert!(x < width, "texel out of bounds: the size is {} but the texel is {}", width, x);
        fetch_texel(self, x, lod)
    }

    pub fn fetch_clamped(&self, x: i32) -> Vector<T, 4> {
        fetch_texel(self, self.clamped(0, x), 0)
    }
}

impl<T> Texture<D2, T> {
    pub fn height(&self) -> u32 {
        word(self, 1)
    }

    pub fn size(&self) -> UVec2 {
        uvec2(word(self, 0), word(self, 1))
    }

    pub fn fetch(&self, x: u32, y: u32) -> Vector<T, 4> {
        self.fetch_lod(x, y, 0)
    }

    pub fn fetch_lod(&self, x: u32, y: u32, lod: u32) -> Vector<T, 4> {
        self.check_level(lod);
        check_2d(x, y, self.side(0, lod), self.side(1, lod));
        fetch_texel(self, (x, y), lod)
    }

    pub fn fetch_clamped(&self, x: i32, y: i32) -> Vector<T, 4> {
        fetch_texel(self, (self.clamped(0, x), self.clamped(1, y)), 0)
    }
}

impl<T> Texture<D3, T> {
    pub fn height(&self) -> u32 {
        word(self, 1)
    }

    pub fn depth(&self) -> u32 {
        word(self, 2)
    }

    pub fn size(&self) -> UVec3 {
        uvec3(word(self, 0), word(self, 1), word(self, 2))
    }

    pub fn fetch(&self, x: u32, y: u32, z: u32) -> Vector<T, 4> {
        self.fetch_lod(x, y, z, 0)
    }

    pub fn fetch_lod(&self, x: u32, y: u32, z: u32, lod: u32) -> Vector<T, 4> {
        self.check_level(lod);
        check_3d(x, y, z, self.side(0, lod), self.side(1, lod), self.side(2, lod));
        fetch_texel(self, (x, y, z), lod)
    }

    pub fn fetch_clamped(&self, x: i32, y: i32, z: i32) -> Vector<T, 4> {
        fetch_texel(self, (self.clamped(0, x), self.clamped(1, y), self.clamped(2, z)), 0)
    }
}

impl<T> Texture<D2Array, T> {
    pub fn height(&self) -> u32 {
        word(self, 1)
    }

    pub fn layers(&self) -> u32 {
        word(self, 2)
    }

    pub fn size(&self) -> UVec2 {
        uvec2(word(self, 0), word(self, 1))
    }

    pub fn fetch(&self, x: u32, y: u32, layer: u32) -> Vector<T, 4> {
        self.fetch_lod(x, y, layer, 0)
    }

    pub fn fetch_lod(&self, x: u32, y: u32, layer: u32, lod: u32) -> Vector<T, 4> {
        self.check_level(lod);
        self.fetch_in_layer(x, y, layer, lod)
    }

    pub fn fetch_clamped(&self, x: i32, y: i32, layer: u32) -> Vector<T, 4> {
        fetch_texel(self, (self.clamped(0, x), self.clamped(1, y), self.clamped_layer(layer)), 0)
    }

    fn clamped_layer(&self, layer: u32) -> u32 {
        layer.min(self.layers() - 1)
    }
}

impl<T> Texture<Cube, T> {
    pub fn height(&self) -> u32 {
        word(self, 1)
    }

    pub fn size(&self) -> UVec2 {
        uvec2(word(self, 0), word(self, 1))
    }

    pub fn fetch(&self, x: u32, y: u32, face: u32) -> Vector<T, 4> {
        self.fetch_lod(x, y, face, 0)
    }

    pub fn fetch_lod(&self, x: u32, y: u32, face: u32, lod: u32) -> Vector<T, 4> {
        self.check_level(lod);
        self.fetch_in_layer(x, y, face, lod)
    }
}

impl<S, T> Texture<S, T> {
    pub fn width(&self) -> u32 {
        word(self, 0)
    }

    pub fn levels(&self) -> u32 {
        word(self, 3)
    }

    fn channels(&self) -> u32 {
        word(self, 4)
    }

    /// The length of an axis in one level.
    fn side(&self, axis: usize, level: u32) -> u32 {
        let base = word(self, axis as u32);
        if is_base(level) { base } else { base.wrapping_shr(level).max(1) }
    }

    fn clamped(&self, axis: usize, x: i32) -> u32 {
        x.max(0).min(self.side(axis, 0) as i32 - 1) as u32
    }

    fn check_level(&self, level: u32) {
        if !is_base(level) {
            let levels = self.levels();
            assert!(
                level < levels,
                "level out of bounds: the texture has {} levels but the level is {}",
                levels,
                level
            );
        }
    }

    fn fetch_in_layer(&self, x: u32, y: u32, layer: u32, level: u32) -> Vector<T, 4> {
        check_3d(x, y, layer, self.side(0, level), self.side(1, level), word(self, 2));
        fetch_texel(self, (x, y, layer), level)
    }
}

fn is_base(level: u32) -> bool {
    is_constant(level) && level == 0
}

impl<F> Image<D2, F> {
    pub fn size(&self) -> UVec2 {
        uvec2(word(self, 0), word(self, 1))
    }

    pub fn load(&self, x: u32, y: u32) -> Vector<F::Texel, 4> {
        check_2d(x, y, self.width(), self.height());
        load_texel(self, (x, y))
    }

    pub fn store(&mut self, x: u32, y: u32, texel: Vector<F::Texel, 4>) {
        check_2d(x, y, self.width(), self.height());
        store_texel(self, (x, y), self.fitted(texel));
    }
}

impl<F> Image<D3, F> {
    pub fn depth(&self) -> u32 {
        word(self, 2)
    }

    pub fn size(&self) -> UVec3 {
        uvec3(word(self, 0), word(self, 1), word(self, 2))
    }

    pub fn load(&self, x: u32, y: u32, z: u32) -> Vector<F::Texel, 4> {
        check_3d(x, y, z, self.width(), self.height(), self.depth());
        load_texel(self, (x, y, z))
    }

    pub fn store(&mut self, x: u32, y: u32, z: u32, texel: Vector<F::Texel, 4>) {
        check_3d(x, y, z, self.width(), self.height(), self.depth());
        store_texel(self, (x, y, z), self.fitted(texel));
    }
}

impl<S, F> Image<S, F> {
    pub fn width(&self) -> u32 {
        word(self, 0)
    }

    pub fn height(&self) -> u32 {
        word(self, 1)
    }

    fn fitted(&self, texel: Vector<F::Texel, 4>) -> Vector<F::Texel, 4> {
        let bits = Loose::<F>::BITS;
        if bits == 0 { texel } else { lanes(|lane| Channel::<F::Texel>::fit(texel[lane], bits)) }
    }
}

/// The width of the formats whose stores drivers do not agree on: they differ in what becomes of an integer
/// that does not fit, and in how they round to a half.
struct Loose<F>;

impl Loose<R8Uint> {
    const BITS: u32 = 8;
}
impl Loose<Rg8Uint> {
    const BITS: u32 = 8;
}
impl Loose<Rgba8Uint> {
    const BITS: u32 = 8;
}
impl Loose<R8Sint> {
    const BITS: u32 = 8;
}
impl Loose<Rg8Sint> {
    const BITS: u32 = 8;
}
impl Loose<Rgba8Sint> {
    const BITS: u32 = 8;
}
impl Loose<R16Uint> {
    const BITS: u32 = 16;
}
impl Loose<Rg16Uint> {
    const BITS: u32 = 16;
}
impl Loose<Rgba16Uint> {
    const BITS: u32 = 16;
}
impl Loose<R16Sint> {
    const BITS: u32 = 16;
}
impl Loose<Rg16Sint> {
    const BITS: u32 = 16;
}
impl Loose<Rgba16Sint> {
    const BITS: u32 = 16;
}
impl Loose<R16Float> {
    const BITS: u32 = 16;
}
impl Loose<Rg16Float> {
    const BITS: u32 = 16;
}
impl Loose<Rgba16Float> {
    const BITS: u32 = 16;
}
impl<F> Loose<F> {
    const BITS: u32 = 0;
}

struct Channel<T>;

impl Channel<u32> {
    fn fit(value: u32, bits: u32) -> u32 {
        value.min(u32::MAX >> (32 - bits))
    }
}

impl Channel<i32> {
    fn fit(value: i32, bits: u32) -> i32 {
        value.max(i32::MIN >> (32 - bits)).min(i32::MAX >> (32 - bits))
    }
}

impl Channel<f32> {
    /// The nearest half, with ties to even.
    fn fit(value: f32, _bits: u32) -> f32 {
        const SMALLEST_NORMAL: u32 = 0x3880_0000;
        let step = (value.to_bits() & 0x7f80_0000).max(SMALLEST_NORMAL) - (10 << 23);
        let rounded = (value * f32::from_bits(0x7f00_0000 - step)).round_ties_even() * f32::from_bits(step);
        if rounded.abs() > 65504.0 { rounded * f32::MAX } else { rounded }
    }
}

impl<Out, In> LinearTexture<Out, In> {
    pub fn len(&self) -> usize {
        word(self, 1) as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn fetch(&self, index: u32) -> Out {
        self.at(index as usize)
    }

    pub fn at(&self, index: usize) -> Out {
        self.converted(index)
    }
}

impl<O, I, const N: usize> LinearTexture<Vector<O, N>, Vector<I, N>> {
    fn converted(&self, index: usize) -> Vector<O, N> {
        Lane::<O, I>::read::<Self, N>(self, index)
    }
}

impl<O, I, const N: usize> LinearTexture<Vector<O, N>, [I; N]> {
    fn converted(&self, index: usize) -> Vector<O, N> {
        Lane::<O, I>::read::<Self, N>(self, index)
    }
}

impl<O, I, const N: usize> LinearTexture<[O; N], Vector<I, N>> {
    fn converted(&self, index: usize) -> [O; N] {
        Lane::<O, I>::read::<Self, N>(self, index).to_array()
    }
}

impl<O, I, const N: usize> LinearTexture<[O; N], [I; N]> {
    fn converted(&self, index: usize) -> [O; N] {
        Lane::<O, I>::read::<Self, N>(self, index).to_array()
    }
}

impl<O, I> LinearTexture<O, I> {
    fn converted(&self, index: usize) -> O {
        Lane::<O, I>::read::<Self, 1>(self, index)[0]
    }
}

/// Reads the `N` lanes of an element, each stored as `In`.
struct Lane<Out, In>;

impl<T> Lane<T, T> {
    fn read<R, const N: usize>(texture: &R, index: usize) -> Vector<T, N> {
        elements::<Vector<T, N>>(texture)[index]
    }
}

impl Lane<f32, f16> {
    fn read<R, const N: usize>(texture: &R, index: usize) -> Vector<f32, N> {
        let stored = elements::<[u16; N]>(texture)[index];
        lanes(|lane| unpack_half(stored[lane] as u32))
    }
}

impl Lane<f32, f64> {
    fn read<R, const N: usize>(texture: &R, index: usize) -> Vector<f32, N> {
        let stored = elements::<[[u32; 2]; N]>(texture)[index];
        lanes(|lane| narrow_double(stored[lane][0], stored[lane][1]))
    }
}

impl Lane<f64, f32> {
    fn read<R, const N: usize>(texture: &R, index: usize) -> Vector<f64, N> {
        let stored = elements::<[f32; N]>(texture)[index];
        lanes(|lane| stored[lane] as f64)
    }
}

impl<Out: Float, In: Integer> Lane<Out, In> {
    fn read<R, const N: usize>(texture: &R, index: usize) -> Vector<Out, N> {
        let (stored, max) = (elements::<[In; N]>(texture)[index], In::MAX as i32);
        // A GPU's division is not exact, but these two terms round as `value / max` does, fused or not.
        // The doubling keeps a driver from merging them into one.
        let step = 1.0 / (max + 1) as Out;
        lanes(|lane| {
            let value = (stored[lane] as i32).max(-max);
            (2 * value) as Out * (step / 2.0) + value as Out * (step / max as Out)
        })
    }
}

/// `as f32` for the `f64` with these words, on a device that has none.
fn narrow_double(low: u32, high: u32) -> f32 {
    const INFINITY: u32 = 0x7f80_0000;
    let magnitude = high & 0x7fff_ffff;
    let exponent = (magnitude >> 20) as i32 - 896;
    // The leading one and 30 more bits, of which the last is set if any that follow it is.
    let digits = 1 << 30 | (high & 0xf_ffff) << 10 | low >> 22 | (low << 10 != 0) as u32;
    let dropped = (8 - exponent).max(7).min(31) as u32;
    let rounded = (digits + (1 << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    let bits = if magnitude | (low != 0) as u32 > 0x7ff0_0000 {
        INFINITY | 1 << 22
    } else if exponent >= 255 {
        INFINITY
    } else if exponent < -23 {
        0
    } else {
        (((exponent - 1).max(0) as u32) << 23) + rounded
    };
    f32::from_bits(high & 1 << 31 | bits)
}
