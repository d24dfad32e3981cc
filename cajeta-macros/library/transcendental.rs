//! Powers, logarithms and trigonometry with Rust's results where WGSL's own are known to stray.
//!
//! Constants are folded by the host's functions. So is all that takes an `f64`, or else it is refused.

#[intrinsic]
fn raw_ln<T>(x: T) -> T {}
#[intrinsic]
fn raw_log2<T>(x: T) -> T {}
#[intrinsic]
fn raw_pow<T>(base: T, exponent: T) -> T {}
#[intrinsic]
fn raw_sin<T>(x: T) -> T {}
#[intrinsic]
fn raw_cos<T>(x: T) -> T {}
#[intrinsic]
fn raw_tan<T>(x: T) -> T {}
#[intrinsic]
fn raw_asin<T>(x: T) -> T {}
#[intrinsic]
fn raw_acos<T>(x: T) -> T {}
#[intrinsic]
fn raw_atan<T>(x: T) -> T {}
#[intrinsic]
fn raw_atan2<T>(y: T, x: T) -> T {}

impl<T: Float> T {
    /// Below this the series here are exact to the last digit.
    const SMALL: T = if bit_width::<T>() == 32 { 0.25 } else { 0.01 };

    #[intrinsic]
    pub fn exp(self) -> T {}
    #[intrinsic]
    pub fn exp2(self) -> T {}

    pub fn ln(self) -> T {
        raw_ln(self)
    }

    pub fn log2(self) -> T {
        raw_log2(self)
    }

    pub fn log10(self) -> T {
        raw_log2(self) * LOG10_2::<T>
    }

    pub fn log(self, base: T) -> T {
        raw_log2(self) / raw_log2(base)
    }

    pub fn exp_m1(self) -> T {
        let tail = 1.0 / 24.0 + self * (1.0 / 120.0 + self * (1.0 / 720.0));
        let series = self * (1.0 + self * (0.5 + self * (1.0 / 6.0 + self * tail)));
        if self.abs() < T::SMALL { series } else { self.exp() - 1.0 }
    }

    pub fn ln_1p(self) -> T {
        let ratio = self / (2.0 + self);
        let square = ratio * ratio;
        let series = ratio * (2.0 + square * (2.0 / 3.0 + square * (0.4 + square * (2.0 / 7.0))));
        if self.abs() < T::SMALL { series } else { (1.0 + self).ln() }
    }

    pub fn powf(self, exponent: T) -> T {
        if is_constant((self, exponent)) || bit_width::<T>() == 64 {
            return raw_pow(self, exponent);
        }
        let is_whole = exponent.trunc() == exponent;
        if is_constant(exponent) && is_whole && exponent.abs() <= 8.0 {
            return self.powi(exponent as i32);
        }
        let base = self.abs();
        let of_zero = if exponent < 0.0 { T::INFINITY } else { 0.0 };
        let general = raw_pow(base, exponent);
        let magnitude = if base == 0.0 { of_zero } else { general };
        let magnitude = if base.is_nan() | exponent.is_nan() { T::NAN } else { magnitude };
        let magnitude = if (exponent == 0.0) | (base == 1.0) { 1.0 } else { magnitude };
        let is_odd = is_whole & ((exponent * 0.5).trunc() != exponent * 0.5);
        let signed = if is_odd { magnitude.copysign(self) } else { magnitude };
        if (self < 0.0) & (self >= T::MIN) & !is_whole { T::NAN } else { signed }
    }

    pub fn cbrt(self) -> T {
        let guess = raw_pow(self.abs(), 1.0 / 3.0);
        let refined = guess + (self.abs() / (guess * guess) - guess) * (1.0 / 3.0);
        if (self != 0.0) & self.is_finite() { refined.copysign(self) } else { self }
    }

    pub fn hypot(self, other: T) -> T {
        // Powers of two keep the squares in range and change no digit.
        let far = T::from_bits(
            T::INFINITY.to_bits() / 4 * 3 + T::MIN_POSITIVE.to_bits() * 16 & T::INFINITY.to_bits(),
        );
        let larger = self.abs().max(other.abs());
        let (scale, back) = if larger > T::MAX.sqrt() * 0.25 {
            (1.0 / far, far)
        } else if larger < T::MIN_POSITIVE.sqrt() * 4096.0 {
            (far, 1.0 / far)
        } else {
            (1.0, 1.0)
        };
        let (x, y) = (self * scale, other * scale);
        if larger.is_infinite() { larger } else { (x * x + y * y).sqrt() * back }
    }

    /// The same angle within half a turn of zero.
    #[cold]
    fn reduced(self) -> T {
        if is_constant(self) || bit_width::<T>() == 64 || self.abs() <= PI::<T> {
            return self;
        }
        if self.abs() >= 512.0 {
            return reduce_large_angle(self as f32) as T;
        }
        // The first part of a turn has few digits, so that its product is exact.
        let turns = (self * (1.0 / TAU::<T>)).round_ties_even();
        turns.mul_add(-0.0019353071795864769, turns.mul_add(-6.28125, self))
    }

    pub fn sin(self) -> T {
        raw_sin(self.reduced())
    }

    pub fn cos(self) -> T {
        raw_cos(self.reduced())
    }

    pub fn tan(self) -> T {
        raw_tan(self.reduced())
    }

    pub fn sin_cos(self) -> (T, T) {
        let angle = self.reduced();
        (raw_sin(angle), raw_cos(angle))
    }

    pub fn asin(self) -> T {
        let angle = raw_asin(self);
        if self.abs() <= 1.0 { angle } else { T::NAN }
    }

    pub fn acos(self) -> T {
        let angle = raw_acos(self);
        if self.abs() <= 1.0 { angle } else { T::NAN }
    }

    pub fn atan(self) -> T {
        let angle = raw_atan(self);
        if self.is_nan() { self } else { angle }
    }

    pub fn atan2(self, x: T) -> T {
        if is_constant((self, x)) {
            return raw_atan2(self, x);
        }
        let (general, leftwards) = (raw_atan2(self.abs(), x), x.is_sign_negative());
        let angle = if (x == 0.0) | self.is_infinite() { FRAC_PI_2::<T> } else { general };
        let flat = if leftwards { PI::<T> } else { 0.0 };
        let angle = if (self == 0.0) | x.is_infinite() { flat } else { angle };
        let angle = if self.is_infinite() & x.is_infinite() { flat * 0.5 + FRAC_PI_4::<T> } else { angle };
        if self.is_nan() | x.is_nan() { T::NAN } else { angle.copysign(self) }
    }

    pub fn sinh(self) -> T {
        let (grown, half) = (self.abs().exp_m1(), (self.abs() - LN_2::<T>).exp());
        let magnitude =
            if self.abs() < 1.0 { 0.5 * (grown + grown / (grown + 1.0)) } else { half - 0.25 / half };
        magnitude.copysign(self)
    }

    pub fn cosh(self) -> T {
        let half = (self.abs() - LN_2::<T>).exp();
        half + 0.25 / half
    }

    pub fn tanh(self) -> T {
        let grown = (2.0 * self.abs()).exp_m1();
        let magnitude = grown / (grown + 2.0);
        (if self.abs() > 20.0 { 1.0 } else { magnitude }).copysign(self)
    }

    pub fn asinh(self) -> T {
        let (x, square) = (self.abs(), self * self);
        let magnitude =
            if x > 1e9 { x.ln() + LN_2::<T> } else { (x + square / (1.0 + (1.0 + square).sqrt())).ln_1p() };
        magnitude.copysign(self)
    }

    pub fn acosh(self) -> T {
        let over = self - 1.0;
        let angle =
            if self > 1e9 { self.ln() + LN_2::<T> } else { (over + (over * (self + 1.0)).sqrt()).ln_1p() };
        if self < 1.0 { T::NAN } else { angle }
    }

    pub fn atanh(self) -> T {
        (0.5 * (2.0 * self.abs() / (1.0 - self.abs())).ln_1p()) * (1.0 as T).copysign(self)
    }
}

/// Multiplies the digits by those digits of 1/τ that matter to the fraction of a turn.
#[cold]
fn reduce_large_angle(angle: f32) -> f32 {
    const UNIT: f32 = 1.0 / 4294967296.0;
    let (bits, digits) = (angle.to_bits(), angle.to_bits() & 0x7f_ffff | 1 << 23);
    let position = (bits >> 23 & 0xff).max(118) - 118;
    let carried = (digits as f32 * (digits_of_a_radian(position + 32) as f32 * UNIT)) as u32;
    let fraction = (digits * digits_of_a_radian(position) + carried) as i32;
    let reduced = fraction as f32 * (TAU * UNIT);
    if angle.is_finite() { reduced * angle.signum() } else { f32::NAN }
}

/// 32 bits of 1/τ, from `position - 32` places after the point.
fn digits_of_a_radian(position: u32) -> u32 {
    const WORDS: [u32; 7] = [0, 0x28be_60db, 0x9391_054a, 0x7f09_d5f4, 0x7d4d_3770, 0x36d8_a566, 0x4f10_e410];
    let word = (position / 32).min(5) as usize;
    unchecked::<_, u32>(WORDS, word) << position | unchecked::<_, u32>(WORDS, word + 1) >> 1 >> !position
}
