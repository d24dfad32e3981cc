//! std's methods on numbers, against std itself.

use cajeta::prelude::*;

use crate::harness::{close, equal, identical};

macro_rules! integers {
    ($($name:ident: $ty:ty, [$($own:tt)*];)*) => {$(
        integers!(@one $name, $ty, $($own)*);
    )*};
    (@one $name:ident, $ty:ty, $a:ident, $b:ident: $($own:expr),*) => {
        agrees!($name($a, $b: $ty = [0, 1, 2, 7, 100, !0, !6, <$ty>::MIN, <$ty>::MAX, <$ty>::MAX / 2 + 1]) -> $ty, equal, [
            $a.wrapping_add($b), $a.wrapping_sub($b), $a.wrapping_mul($b), $a.wrapping_neg(), !$a, $a & $b | $a ^ 5,
            $a < $b, $a >= $b, $a.min($b), $a.max($b), $a.clamp(2, 50), $a.abs_diff($b), $a.midpoint($b),
            $a.checked_add($b).unwrap_or(9), $a.checked_sub($b).unwrap_or(9), $a.checked_mul($b).unwrap_or(9),
            $a.checked_div($b).unwrap_or(9), $a.checked_rem($b).unwrap_or(9), $a.checked_neg().is_some(),
            $a.checked_shl($b as u32).unwrap_or(9), $a.overflowing_add($b).1,
            $a.saturating_add($b), $a.saturating_sub($b), $a.saturating_mul($b),
            $a.wrapping_div($b | 1), $a.wrapping_rem($b | 1), $a.div_euclid($b & 63 | 2), $a.rem_euclid($b & !1 | 2),
            $a.wrapping_shl($b as u32), $a.wrapping_shr($b as u32), $a.rotate_left($b as u32), $a.rotate_right($b as u32),
            $a.count_ones(), $a.count_zeros(), $a.leading_zeros(), $a.trailing_zeros(), $a.leading_ones(),
            $a.trailing_ones(), $a.reverse_bits(), $a.swap_bytes(), $a.wrapping_pow($b as u32 & 7), $a.wrapping_pow(5),
            $a.max(0).isqrt(), $a.max(1).ilog2(), $a as u8, $a as i8, $a as u16, $a as i32, ($a >> 2) as f32 > 5.0,
            <$ty>::BITS, std::cmp::min($a, $b) $(, $own)*
        ]);
    };
}

macro_rules! families {
    ($($signed:ident $i:ty, $unsigned:ident $u:ty;)*) => {$(
        integers! {
            $signed: $i, [a, b: a.wrapping_abs(), a.unsigned_abs(), a.signum(), a.is_negative(), a.cast_unsigned() / 3];
            $unsigned: $u, [a, b: a.div_ceil(b | 1), (a / 4).next_multiple_of(b & 15 | 1), a.is_multiple_of(b),
                a.is_power_of_two(), (a / 2).next_power_of_two(), a.saturating_add_signed(b.cast_signed())];
        }
    )*};
}

families! {
    signed_bytes i8, unsigned_bytes u8;
    signed_shorts i16, unsigned_shorts u16;
    signed_words i32, unsigned_words u32;
    signed_longs i64, unsigned_longs u64;
}

// Drivers take these for a multiplication that reports overflow, which NVIDIA's cannot compile.
agrees!(tests_for_overflow(a, b: u32 = [0, 1, 3, 65_536, 70_000, u32::MAX]) -> u32, equal, [
    (a | 1).wrapping_mul(b) / (a | 1) == b, u32::MAX / (a | 1) < b, a as u64 * b as u64 > u32::MAX as u64,
    b.wrapping_mul(3) / 3 != b, a.saturating_mul(i32::MAX as u32),
]);

const EDGES: [f32; 14] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -2.5,
    3.0,
    0.1,
    8388609.0,
    -3e9,
    1e30,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

agrees!(exact_floats(a, b: f32 = EDGES) -> f32, |a: f32, b: f32| a == b || identical(a, b), [
    a + b, a - b, a * b, -a, a % b, a % 4.0, a.rem_euclid(b), a.abs(), a.floor(), a.ceil(), a.trunc(), a.round(),
    a.round_ties_even(), a.fract(), a.signum(), a.copysign(b), a.min(b), a.max(b), a.max(0.0), a.min(1.0),
    a.clamp(-1.0, 2.0), a.saturate(), a.step(b), u8::from(a < b), u8::from(a <= b), u8::from(a == b), u8::from(a != b),
    u8::from(a.is_nan()), u8::from(a.is_finite()), u8::from(a.is_infinite()), u8::from(a.is_normal()),
    u8::from(a.is_sign_negative()), a as i32, a as u32, a as u8, a as i16, f32::from_bits(a.to_bits() ^ 1 << 31),
]);

// Drivers take these for `min` and `max`, which treat NaN otherwise.
agrees!(choices_keep_nan(a, b: f32 = EDGES) -> f32, |a: f32, b: f32| a == b || identical(a, b), [
    if a < b { a } else { b }, if a < b { b } else { a }, if a >= b { a } else { b }, if a <= b { a } else { b },
    if a < 1.0 { 1.0 } else { a }, if a < 1.0 { a } else { 1.0 }, if a > 0.0 { 0.0 } else { a },
    if a >= 0.0 { a } else { 0.0 }, if a < 0.0 { -a } else { a }, u8::from(!(a < b)), u8::from(!(a <= 1.0)),
    if a < 0.0 { 0.0 } else if a > 1.0 { 1.0 } else { a }, a.min(1.0).max(0.0), a.max(0.0).min(1.0),
    { let mut bound = 5.0f32; bound -= 2.0; bound.max(a) }, a.min(b).max(0.0), a.max(b).min(b * 2.0), Vec2::splat(a).max(Vec2::ZERO).x, Vec2::ONE.min(Vec2::splat(a)).x,
    Vec2::splat(a).clamp(Vec2::ZERO, Vec2::ONE).x,
]);

agrees!(functions_at_the_edges(a, b: f32 = EDGES) -> f32, close, [
    a.sqrt(), a.cbrt(), a.exp(), a.exp2(), a.exp_m1(), a.ln(), a.log2(), a.log10(), a.ln_1p(), a.powf(b), a.powf(2.0),
    a.powf(0.5), a.powi(-2), a.hypot(b), a.sin(), a.cos(), a.asin(), a.acos(), a.atan(), a.atan2(b), a.sinh(), a.cosh(),
    a.tanh(), a.asinh(), a.acosh(), a.atanh(), a.recip(),
]);

agrees!(functions(a, b: f32 = [1e-4, 0.2, -0.3, 0.9, 1.7, -4.0, 11.0, 40.0]) -> f32, close, [
    a / b, a.tan(), a.sin_cos().0, a.sin_cos().1, (a * 1e3).sin(), (a * 1e12).cos(), a.abs().log(b.abs()), a.powi(b as i32 / 4),
    a.mul_add(b, 1.0), a.div_euclid(b + 0.013), a.to_degrees(), a.to_radians(), a.midpoint(b), a.lerp(b, 0.25),
    a.remap(0.0, 2.0, b, 7.0), a.smoothstep(-1.0, 2.0), a.fract_gl(), a.move_towards(b, 0.5), a.exp_m1() / a,
    a.abs().ln_1p() / a, a.tanh() / a, a.sinh() / a, (a * 1e-30).hypot(b * 1e-30) * 1e30, a * std::f32::consts::TAU,
]);

agrees!(doubles(a, b: f64 = [0.1, -2.5, 3.0, 1e15 + 0.5, -7e-9]) -> f64, |a: f64, b: f64| (a - b).abs() <= b.abs() * 1e-13, [
    a + b, a * b, a / b, a % b, a.abs().sqrt(), a.floor(), a.round(), a.max(b), a.powi(3), a as f32, a as i32, a as i64,
    a * std::f64::consts::PI, a * 2f64.ln(),
]);

agrees!(nan_after_rounding(a, b: f64 = [-0.5, 2.5, 1e300, f64::INFINITY, f64::NAN]) -> i32, equal, [
    a as i32, a.floor() as i32, a.round() as u8, a.ceil() as i64 >> 40, a.floor() != a.floor(),
    (a as f32).floor() == (a as f32).floor(), (a as f32).floor() as i32,
]);

agrees!(doubles_round(a, b: f64 = [0.5, 1.5, -2.5, 131.5, 8388607.5, -1073741824.0, 1e15, 1e300, f64::NEG_INFINITY]) -> f64, equal, [
    (a + 0.5).floor(), (a + 0.5).ceil(), (a + 0.5).trunc(), (a * 4096.5).floor(), (a * 4096.5).ceil(),
    a.round_ties_even(), (a * 0.25 + b).round_ties_even(), (((a as i32) << (b as i32 & 1)) as f64).round(),
]);

agrees!(halves(a, b: f16 = [0.5, -2.0, 3.0, 100.0].map(f16::from_f32)) -> f32, equal, [
    (a + b).to_f32(), f32::from(a * b), (-a).to_f32(), u8::from(a < b), a.max(b).to_f32(), a.to_bits(),
    (f16::from_f32(a.to_f32() * 0.25) + f16::ONE).to_f32(),
]);

rows! {
    bytes_of_a_word(word: u32 = 0x0102_0304) -> [u32; 2] {
        [word.to_le_bytes()[0] as u32, u32::from_be_bytes(word.to_le_bytes())]
    } == [4, 0x0403_0201];
}
