//! The float methods of std, glam and half that need no approximation.
//!
//! A GPU may assume that there is no NaN, so what must see one looks at the bits.

impl f32 {
    const SIGN: u32 = 1 << 31;
    pub const EPSILON: f32 = 1.1920929e-7;
    pub const MAX: f32 = f32::from_bits(0x7f7f_ffff);
    pub const MIN_POSITIVE: f32 = f32::from_bits(1 << 23);
    pub const INFINITY: f32 = f32::from_bits(0x7f80_0000);
    pub const NAN: f32 = f32::from_bits(0x7fc0_0000);
    pub const MANTISSA_DIGITS: u32 = 24;

    pub fn to_bits(self) -> u32 {
        reinterpret(self)
    }

    pub fn from_bits(bits: u32) -> f32 {
        reinterpret(bits)
    }
}

impl f64 {
    const SIGN: u64 = 1 << 63;
    pub const EPSILON: f64 = 2.220446049250313e-16;
    pub const MAX: f64 = f64::from_bits(0x7fef_ffff_ffff_ffff);
    pub const MIN_POSITIVE: f64 = f64::from_bits(1 << 52);
    pub const INFINITY: f64 = f64::from_bits(0x7ff0 << 48);
    pub const NAN: f64 = f64::from_bits(0x7ff8 << 48);
    pub const MANTISSA_DIGITS: u32 = 53;

    pub fn to_bits(self) -> u64 {
        reinterpret(self)
    }

    pub fn from_bits(bits: u64) -> f64 {
        reinterpret(bits)
    }

    /// Mesa's own leaves numbers past 2^24 as they are.
    pub fn trunc(self) -> f64 {
        if self < 0.0 { self.ceil() } else { self.floor() }
    }

    /// Mesa's own takes ties the wrong way.
    pub fn round_ties_even(self) -> f64 {
        let away = self.round();
        if (away - self).abs() == 0.5 { 2.0 * (self * 0.5).round() } else { away }
    }
}

impl<T: Float> T {
    pub const MIN: T = -T::MAX;
    pub const NEG_INFINITY: T = -T::INFINITY;

    #[intrinsic]
    pub fn abs(self) -> T {}
    #[intrinsic]
    pub fn floor(self) -> T {}
    #[intrinsic]
    pub fn ceil(self) -> T {}
    #[intrinsic]
    pub fn trunc(self) -> T {}
    #[intrinsic]
    pub fn round_ties_even(self) -> T {}
    #[intrinsic]
    pub fn sqrt(self) -> T {}
    #[intrinsic]
    pub fn mul_add(self, factor: T, addend: T) -> T {}

    pub fn round(self) -> T {
        // A whole half would carry the number just below it up to 1.
        (self + (0.5 - T::EPSILON / 4.0).copysign(self)).trunc()
    }

    pub fn fract(self) -> T {
        self - self.trunc()
    }

    pub fn recip(self) -> T {
        1.0 / self
    }

    pub fn is_nan(self) -> bool {
        self.to_bits() & !T::SIGN > T::INFINITY.to_bits()
    }

    pub fn is_infinite(self) -> bool {
        self.to_bits() & !T::SIGN == T::INFINITY.to_bits()
    }

    pub fn is_finite(self) -> bool {
        self.to_bits() & !T::SIGN < T::INFINITY.to_bits()
    }

    pub fn is_normal(self) -> bool {
        self.is_finite() & (self.to_bits() & T::INFINITY.to_bits() != 0)
    }

    pub fn is_sign_negative(self) -> bool {
        self.to_bits() >= T::SIGN
    }

    pub fn is_sign_positive(self) -> bool {
        !self.is_sign_negative()
    }

    pub fn copysign(self, sign: T) -> T {
        T::from_bits(self.to_bits() & !T::SIGN | sign.to_bits() & T::SIGN)
    }

    pub fn signum(self) -> T {
        if self.is_nan() { self } else { (1.0 as T).copysign(self) }
    }

    pub fn min(self, other: T) -> T {
        raw_min(self, other)
    }

    pub fn max(self, other: T) -> T {
        raw_max(self, other)
    }

    pub fn clamp(self, min: T, max: T) -> T {
        assert!(min <= max, "min > max, or either was NaN. min = {min:?}, max = {max:?}");
        let raised = if self < min { min } else { self };
        let clamped = if raised > max { max } else { raised };
        if self.is_nan() { self } else { clamped }
    }

    pub fn midpoint(self, other: T) -> T {
        self * 0.5 + other * 0.5
    }

    pub fn rem_euclid(self, other: T) -> T {
        let rest = self % other;
        if rest < 0.0 { rest + other.abs() } else { rest }
    }

    pub fn div_euclid(self, other: T) -> T {
        let quotient = (self / other).trunc();
        if self % other < 0.0 { quotient - other.signum() } else { quotient }
    }

    pub fn powi(self, exponent: i32) -> T {
        let magnitude = power(1.0, self, exponent.unsigned_abs());
        if exponent < 0 { 1.0 / magnitude } else { magnitude }
    }

    pub fn to_degrees(self) -> T {
        self * 57.29577951308232
    }

    pub fn to_radians(self) -> T {
        self * 0.017453292519943295
    }

    pub fn lerp(self, end: T, share: T) -> T {
        self * (1.0 - share) + end * share
    }

    pub fn lerp_monotonic(self, end: T, share: T) -> T {
        self + (end - self) * share
    }

    pub fn inverse_lerp(start: T, end: T, value: T) -> T {
        (value - start) / (end - start)
    }

    pub fn remap(self, from_start: T, from_end: T, to_start: T, to_end: T) -> T {
        to_start.lerp(to_end, T::inverse_lerp(from_start, from_end, self))
    }

    pub fn saturate(self) -> T {
        self.clamp(0.0, 1.0)
    }

    pub fn smoothstep(self, start: T, end: T) -> T {
        eased(T::inverse_lerp(start, end, self).saturate())
    }

    pub fn step(self, value: T) -> T {
        if value < self { 0.0 } else { 1.0 }
    }

    pub fn fract_gl(self) -> T {
        self - self.floor()
    }

    pub fn move_towards(self, goal: T, distance: T) -> T {
        if (goal - self).abs() <= distance { goal } else { self + (goal - self).signum() * distance }
    }
}

fn eased<T>(share: T) -> T {
    share * share * (3.0 - 2.0 * share)
}

/// `%`, which is exact in Rust and not in WGSL.
fn remainder<T>(dividend: T, divisor: T) -> T {
    let (whole, part) = (dividend.abs(), divisor.abs());
    let is_power_of_two = part.to_bits() & !T::INFINITY.to_bits() == 0 && part >= 1.0 && part.is_finite();
    let rest = if is_constant(divisor) && is_power_of_two {
        whole - (whole * (1.0 / part)).trunc() * part
    } else {
        long_division(whole, part)
    };
    rest.copysign(dividend)
}

#[cold]
fn long_division<T>(whole: T, part: T) -> T {
    const MOST_DOUBLINGS: u32 = 2100;
    if !whole.is_finite() || part.is_nan() || part == 0.0 {
        return T::NAN;
    }
    let (mut rest, mut multiple, mut doublings) = (whole, part, 0u32);
    for _ in 0..MOST_DOUBLINGS {
        if multiple > whole * 0.5 {
            break;
        }
        multiple *= 2.0;
        doublings += 1;
    }
    for _ in 0..=doublings {
        rest = if rest >= multiple { rest - multiple } else { rest };
        multiple *= 0.5;
    }
    rest
}

impl f16 {
    pub const ZERO: f16 = f16::from_bits(0);
    pub const ONE: f16 = f16::from_bits(0x3c00);
    pub const NEG_ONE: f16 = f16::from_bits(0xbc00);
    pub const EPSILON: f16 = f16::from_bits(0x1400);
    pub const MAX: f16 = f16::from_bits(0x7bff);
    pub const MIN: f16 = f16::from_bits(0xfbff);
    pub const INFINITY: f16 = f16::from_bits(0x7c00);
    pub const NEG_INFINITY: f16 = f16::from_bits(0xfc00);
    pub const NAN: f16 = f16::from_bits(0x7e00);

    pub fn from_bits(bits: u16) -> f16 {
        reinterpret(bits)
    }

    pub fn to_bits(self) -> u16 {
        reinterpret(self)
    }

    pub fn from_f32(value: f32) -> f16 {
        value as f16
    }

    pub fn from_f32_const(value: f32) -> f16 {
        value as f16
    }

    pub fn to_f32(self) -> f32 {
        self as f32
    }

    pub fn to_f64(self) -> f64 {
        self as f32 as f64
    }

    pub fn is_nan(self) -> bool {
        self.to_f32().is_nan()
    }

    pub fn is_finite(self) -> bool {
        self.to_f32().is_finite()
    }

    pub fn min(self, other: f16) -> f16 {
        self.to_f32().min(other.to_f32()) as f16
    }

    pub fn max(self, other: f16) -> f16 {
        self.to_f32().max(other.to_f32()) as f16
    }
}

#[constant]
pub fn PI<T: Float>() -> T {
    3.141592653589793
}
#[constant]
pub fn TAU<T: Float>() -> T {
    6.283185307179586
}
#[constant]
pub fn E<T: Float>() -> T {
    2.718281828459045
}
#[constant]
pub fn FRAC_PI_2<T: Float>() -> T {
    1.5707963267948966
}
#[constant]
pub fn FRAC_PI_3<T: Float>() -> T {
    1.0471975511965979
}
#[constant]
pub fn FRAC_PI_4<T: Float>() -> T {
    0.7853981633974483
}
#[constant]
pub fn FRAC_PI_6<T: Float>() -> T {
    0.5235987755982989
}
#[constant]
pub fn FRAC_PI_8<T: Float>() -> T {
    0.39269908169872414
}
#[constant]
pub fn FRAC_1_PI<T: Float>() -> T {
    0.3183098861837907
}
#[constant]
pub fn FRAC_2_PI<T: Float>() -> T {
    0.6366197723675814
}
#[constant]
pub fn FRAC_2_SQRT_PI<T: Float>() -> T {
    1.1283791670955126
}
#[constant]
pub fn SQRT_2<T: Float>() -> T {
    1.4142135623730951
}
#[constant]
pub fn FRAC_1_SQRT_2<T: Float>() -> T {
    0.7071067811865476
}
#[constant]
pub fn LN_2<T: Float>() -> T {
    0.6931471805599453
}
#[constant]
pub fn LN_10<T: Float>() -> T {
    2.302585092994046
}
#[constant]
pub fn LOG2_E<T: Float>() -> T {
    1.4426950408889634
}
#[constant]
pub fn LOG2_10<T: Float>() -> T {
    3.321928094887362
}
#[constant]
pub fn LOG10_E<T: Float>() -> T {
    0.4342944819032518
}
#[constant]
pub fn LOG10_2<T: Float>() -> T {
    0.3010299956639812
}
