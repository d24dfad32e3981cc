//! glam's vector methods that work on each lane alone.

impl<T: Number, const N: usize> Vector<T, N> {
    fn convert<U>(self) -> Vector<U, N> {
        lanes(|lane| self[lane] as U)
    }

    pub fn min(self, other: Self) -> Self {
        lanes(|lane| lesser(self[lane], other[lane]))
    }

    pub fn max(self, other: Self) -> Self {
        lanes(|lane| greater(self[lane], other[lane]))
    }

    pub fn cmpeq(self, other: Self) -> Vector<bool, N> {
        lanes(|lane| self[lane] == other[lane])
    }

    pub fn cmpne(self, other: Self) -> Vector<bool, N> {
        lanes(|lane| self[lane] != other[lane])
    }

    pub fn cmplt(self, other: Self) -> Vector<bool, N> {
        lanes(|lane| self[lane] < other[lane])
    }

    pub fn cmple(self, other: Self) -> Vector<bool, N> {
        lanes(|lane| self[lane] <= other[lane])
    }

    pub fn cmpgt(self, other: Self) -> Vector<bool, N> {
        lanes(|lane| self[lane] > other[lane])
    }

    pub fn cmpge(self, other: Self) -> Vector<bool, N> {
        lanes(|lane| self[lane] >= other[lane])
    }

    pub fn div_euclid(self, other: Self) -> Self {
        lanes(|lane| self[lane].div_euclid(other[lane]))
    }

    pub fn rem_euclid(self, other: Self) -> Self {
        lanes(|lane| self[lane].rem_euclid(other[lane]))
    }
}

impl<T: SignedNumber, const N: usize> Vector<T, N> {
    pub fn abs(self) -> Self {
        lanes(|lane| self[lane].abs())
    }

    pub fn signum(self) -> Self {
        lanes(|lane| self[lane].signum())
    }
}

impl<T: Integer, const N: usize> Vector<T, N> {
    pub fn wrapping_add(self, other: Self) -> Self {
        lanes(|lane| self[lane].wrapping_add(other[lane]))
    }

    pub fn wrapping_sub(self, other: Self) -> Self {
        lanes(|lane| self[lane].wrapping_sub(other[lane]))
    }

    pub fn wrapping_mul(self, other: Self) -> Self {
        lanes(|lane| self[lane].wrapping_mul(other[lane]))
    }

    pub fn wrapping_div(self, other: Self) -> Self {
        lanes(|lane| self[lane].wrapping_div(other[lane]))
    }

    pub fn saturating_add(self, other: Self) -> Self {
        lanes(|lane| self[lane].saturating_add(other[lane]))
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        lanes(|lane| self[lane].saturating_sub(other[lane]))
    }

    pub fn saturating_mul(self, other: Self) -> Self {
        lanes(|lane| self[lane].saturating_mul(other[lane]))
    }

    pub fn wrapping_add_signed(self, other: Vector<T::Signed, N>) -> Self {
        lanes(|lane| self[lane].wrapping_add_signed(other[lane]))
    }

    pub fn saturating_add_signed(self, other: Vector<T::Signed, N>) -> Self {
        lanes(|lane| self[lane].saturating_add_signed(other[lane]))
    }
}

impl<T: Float, const N: usize> Vector<T, N> {
    pub fn round(self) -> Self {
        lanes(|lane| self[lane].round())
    }

    pub fn floor(self) -> Self {
        lanes(|lane| self[lane].floor())
    }

    pub fn ceil(self) -> Self {
        lanes(|lane| self[lane].ceil())
    }

    pub fn trunc(self) -> Self {
        lanes(|lane| self[lane].trunc())
    }

    pub fn fract(self) -> Self {
        lanes(|lane| self[lane].fract())
    }

    pub fn fract_gl(self) -> Self {
        lanes(|lane| self[lane].fract_gl())
    }

    pub fn exp(self) -> Self {
        lanes(|lane| self[lane].exp())
    }

    pub fn exp2(self) -> Self {
        lanes(|lane| self[lane].exp2())
    }

    pub fn ln(self) -> Self {
        lanes(|lane| self[lane].ln())
    }

    pub fn log2(self) -> Self {
        lanes(|lane| self[lane].log2())
    }

    pub fn sqrt(self) -> Self {
        lanes(|lane| self[lane].sqrt())
    }

    pub fn sin(self) -> Self {
        lanes(|lane| self[lane].sin())
    }

    pub fn cos(self) -> Self {
        lanes(|lane| self[lane].cos())
    }

    pub fn recip(self) -> Self {
        lanes(|lane| self[lane].recip())
    }

    pub fn powf(self, exponent: T) -> Self {
        lanes(|lane| self[lane].powf(exponent))
    }

    pub fn copysign(self, sign: Self) -> Self {
        lanes(|lane| self[lane].copysign(sign[lane]))
    }

    pub fn step(self, value: Self) -> Self {
        lanes(|lane| self[lane].step(value[lane]))
    }

    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        lanes(|lane| self[lane].mul_add(factor[lane], addend[lane]))
    }

    pub fn is_nan_mask(self) -> Vector<bool, N> {
        lanes(|lane| self[lane].is_nan())
    }

    pub fn is_finite_mask(self) -> Vector<bool, N> {
        lanes(|lane| self[lane].is_finite())
    }
}

/// glam's minimum, which unlike std's gives the second number if either is NaN.
fn lesser<T>(a: T, b: T) -> T {
    if is_float::<T>() { if a < b { a } else { b } } else { raw_min(a, b) }
}

fn greater<T>(a: T, b: T) -> T {
    if is_float::<T>() { if a > b { a } else { b } } else { raw_max(a, b) }
}

fn is_float<T>() -> bool {
    0.5 as T != 0 as T
}
