//! Images: their formats, loads and stores.

struct Image<S, F>;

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

impl<F> Image<D2, F> {
    pub fn size(&self) -> UVec2 {
        uvec2(word(self, 0), word(self, 1))
    }

    pub fn load(&self, x: u32, y: u32) -> Vector<F::Texel, 4> {
        check_2d(x, y, self.width(), self.height());
        self.decoded(load_texel(self, (x, y)))
    }

    pub fn store(&mut self, x: u32, y: u32, texel: Vector<F::Texel, 4>) {
        check_2d(x, y, self.width(), self.height());
        store_texel(self, (x, y), self.encoded(texel));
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
        self.decoded(load_texel(self, (x, y, z)))
    }

    pub fn store(&mut self, x: u32, y: u32, z: u32, texel: Vector<F::Texel, 4>) {
        check_3d(x, y, z, self.width(), self.height(), self.depth());
        store_texel(self, (x, y, z), self.encoded(texel));
    }
}

/// GPUs cannot store sRGB, so such an image is bound as `Rgba8Unorm`.
impl<S> Image<S, Rgba8UnormSrgb> {
    fn encoded(&self, texel: Vec4) -> Vec4 {
        lanes(|lane| if lane == 3 { texel.w } else { linear_to_srgb(texel[lane].max(0.0).min(1.0)) })
    }

    fn decoded(&self, texel: Vec4) -> Vec4 {
        lanes(|lane| if lane == 3 { texel.w } else { srgb_to_linear(texel[lane]) })
    }
}

fn linear_to_srgb(x: f32) -> f32 {
    if x <= 0.0031308 { x * 12.92 } else { 1.055 * raw_pow(x, 1.0 / 2.4) - 0.055 }
}

fn srgb_to_linear(x: f32) -> f32 {
    if x <= 0.04045 { x / 12.92 } else { raw_pow((x + 0.055) / 1.055, 2.4) }
}

impl<S, F> Image<S, F> {
    pub fn width(&self) -> u32 {
        word(self, 0)
    }

    pub fn height(&self) -> u32 {
        word(self, 1)
    }

    fn decoded(&self, texel: Vector<F::Texel, 4>) -> Vector<F::Texel, 4> {
        texel
    }

    fn encoded(&self, texel: Vector<F::Texel, 4>) -> Vector<F::Texel, 4> {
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
