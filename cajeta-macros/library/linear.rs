//! Linear textures and their conversions.

pub struct LinearTexture<Out, In = Out>;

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

/// rustc refuses every other pair, in better words than a missing `read` would get.
impl<Out, In> Lane<Out, In> {
    fn read<R, const N: usize>(_texture: &R, _index: usize) -> [Out; N] {
        unreachable!()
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
