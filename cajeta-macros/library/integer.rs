//! std's integer methods. Here all arithmetic wraps, and a shift takes its count modulo the width.

#[intrinsic]
fn word_ones(word: u32) -> u32 {}
#[intrinsic]
fn word_leading_zeros(word: u32) -> u32 {}
#[intrinsic]
fn word_trailing_zeros(word: u32) -> u32 {}
#[intrinsic]
fn word_reversed(word: u32) -> u32 {}

impl<T: Signed> T {
    const SIGNED: bool = true;

    #[intrinsic]
    pub fn abs(self) -> T {}

    pub fn wrapping_abs(self) -> T {
        self.abs()
    }

    pub fn unsigned_abs(self) -> T::Unsigned {
        self.abs() as T::Unsigned
    }

    pub fn signum(self) -> T {
        self.clamp(-1, 1)
    }

    pub fn is_negative(self) -> bool {
        self < 0
    }

    pub fn is_positive(self) -> bool {
        self > 0
    }

    pub fn cast_unsigned(self) -> T::Unsigned {
        self as T::Unsigned
    }

    pub fn wrapping_add_unsigned(self, other: T::Unsigned) -> T {
        self + other as T
    }

    pub fn overflowing_add(self, other: T) -> (T, bool) {
        let sum = self + other;
        (sum, (self ^ sum) & (other ^ sum) < 0)
    }

    pub fn overflowing_sub(self, other: T) -> (T, bool) {
        let difference = self - other;
        (difference, (self ^ other) & (self ^ difference) < 0)
    }

    pub fn rem_euclid(self, other: T) -> T {
        let rest = self % other;
        if rest < 0 { rest + other.abs() } else { rest }
    }

    pub fn div_euclid(self, other: T) -> T {
        let quotient = self / other;
        if self - quotient * other < 0 { quotient - other.signum() } else { quotient }
    }

    pub fn midpoint(self, other: T) -> T {
        let below = (self & other) + ((self ^ other) >> 1);
        below + ((below < 0) as T & (self ^ other))
    }
}

impl<T: Unsigned> T {
    const SIGNED: bool = false;

    pub fn cast_signed(self) -> T::Signed {
        self as T::Signed
    }

    pub fn wrapping_add_signed(self, other: T::Signed) -> T {
        self + other as T
    }

    pub fn checked_add_signed(self, other: T::Signed) -> Option<T> {
        let sum = self + other as T;
        ((sum < self) == (other < 0)).then_some(sum)
    }

    pub fn saturating_add_signed(self, other: T::Signed) -> T {
        self.checked_add_signed(other).unwrap_or(T::limit(other < 0))
    }

    pub fn overflowing_add(self, other: T) -> (T, bool) {
        (self + other, self + other < self)
    }

    pub fn overflowing_sub(self, other: T) -> (T, bool) {
        (self - other, self < other)
    }

    pub fn saturating_sub(self, other: T) -> T {
        self.max(other) - other
    }

    pub fn rem_euclid(self, other: T) -> T {
        self % other
    }

    pub fn div_euclid(self, other: T) -> T {
        self / other
    }

    pub fn div_ceil(self, other: T) -> T {
        let quotient = self / other;
        quotient + (quotient * other != self) as T
    }

    pub fn next_multiple_of(self, other: T) -> T {
        let rest = self % other;
        if rest == 0 { self } else { self + other - rest }
    }

    pub fn is_multiple_of(self, other: T) -> bool {
        if other == 0 { self == 0 } else { self % other == 0 }
    }

    pub fn is_power_of_two(self) -> bool {
        self.count_ones() == 1
    }

    pub fn next_power_of_two(self) -> T {
        if self <= 1 { 1 } else { (T::MAX >> (self - 1).leading_zeros()) + 1 }
    }

    pub fn midpoint(self, other: T) -> T {
        (self & other) + ((self ^ other) >> 1)
    }
}

impl<T: Wide> T {
    fn halves(self) -> (u32, u32) {
        (self as u32, (self >> 32) as u32)
    }

    pub fn count_ones(self) -> u32 {
        let (low, high) = self.halves();
        word_ones(low) + word_ones(high)
    }

    pub fn leading_zeros(self) -> u32 {
        let (low, high) = self.halves();
        if high == 0 { 32 + word_leading_zeros(low) } else { word_leading_zeros(high) }
    }

    pub fn trailing_zeros(self) -> u32 {
        let (low, high) = self.halves();
        if low == 0 { 32 + word_trailing_zeros(high) } else { word_trailing_zeros(low) }
    }

    pub fn reverse_bits(self) -> T {
        let (low, high) = self.halves();
        (word_reversed(low) as T) << 32 | word_reversed(high) as T
    }
}

impl<T: Integer> T {
    pub const BITS: u32 = bit_width::<T>();
    pub const MIN: T = (T::SIGNED as T) << (T::BITS - 1);
    pub const MAX: T = !T::MIN;

    /// Where a saturating operation ends up.
    fn limit(downwards: bool) -> T {
        if downwards { T::MIN } else { T::MAX }
    }

    pub fn min(self, other: T) -> T {
        raw_min(self, other)
    }

    pub fn max(self, other: T) -> T {
        raw_max(self, other)
    }

    pub fn clamp(self, min: T, max: T) -> T {
        assert!(min <= max, "min > max. min = {min:?}, max = {max:?}");
        self.max(min).min(max)
    }

    pub fn abs_diff(self, other: T) -> T::Unsigned {
        (self.max(other) - self.min(other)) as T::Unsigned
    }

    pub fn pow(self, exponent: u32) -> T {
        power(1, self, exponent)
    }

    pub fn wrapping_pow(self, exponent: u32) -> T {
        self.pow(exponent)
    }

    pub fn isqrt(self) -> T {
        assert!(self >= 0, "argument of integer square root cannot be negative");
        let mut root: T::Unsigned = 0;
        for bit in (0..T::BITS / 2).rev() {
            let larger = root | 1 << bit;
            root = if larger * larger <= self as T::Unsigned { larger } else { root };
        }
        root as T
    }

    pub fn ilog2(self) -> u32 {
        assert!(self > 0, "argument of integer logarithm must be positive");
        T::BITS - 1 - self.leading_zeros()
    }

    pub fn wrapping_add(self, other: T) -> T {
        self + other
    }

    pub fn wrapping_sub(self, other: T) -> T {
        self - other
    }

    pub fn wrapping_mul(self, other: T) -> T {
        self * other
    }

    pub fn wrapping_neg(self) -> T {
        0 - self
    }

    fn is_minus_one(self) -> bool {
        T::SIGNED && self == !0
    }

    pub fn wrapping_div(self, other: T) -> T {
        if other.is_minus_one() { 0 - self } else { self / other }
    }

    pub fn wrapping_rem(self, other: T) -> T {
        if other.is_minus_one() { 0 } else { self % other }
    }

    pub fn wrapping_shl(self, count: u32) -> T {
        self << count
    }

    pub fn wrapping_shr(self, count: u32) -> T {
        self >> count
    }

    pub fn overflowing_mul(self, other: T) -> (T, bool) {
        let product = self * other;
        let overflows =
            if self.is_minus_one() { other == T::MIN } else { self != 0 && product / self != other };
        (product, overflows)
    }

    pub fn checked_add(self, other: T) -> Option<T> {
        unless_overflowed(self.overflowing_add(other))
    }

    pub fn checked_sub(self, other: T) -> Option<T> {
        unless_overflowed(self.overflowing_sub(other))
    }

    pub fn checked_mul(self, other: T) -> Option<T> {
        unless_overflowed(self.overflowing_mul(other))
    }

    pub fn checked_neg(self) -> Option<T> {
        (0 as T).checked_sub(self)
    }

    fn divides_by(self, other: T) -> bool {
        other != 0 && !(other.is_minus_one() && self == T::MIN)
    }

    pub fn checked_div(self, other: T) -> Option<T> {
        if self.divides_by(other) { Some(self / other) } else { None }
    }

    pub fn checked_rem(self, other: T) -> Option<T> {
        if self.divides_by(other) { Some(self % other) } else { None }
    }

    pub fn checked_shl(self, count: u32) -> Option<T> {
        (count < T::BITS).then_some(self << count)
    }

    pub fn checked_shr(self, count: u32) -> Option<T> {
        (count < T::BITS).then_some(self >> count)
    }

    pub fn saturating_add(self, other: T) -> T {
        self.checked_add(other).unwrap_or(T::limit(T::SIGNED && other < 0))
    }

    pub fn saturating_sub(self, other: T) -> T {
        self.checked_sub(other).unwrap_or(T::limit(other > 0))
    }

    pub fn saturating_mul(self, other: T) -> T {
        self.checked_mul(other).unwrap_or(T::limit(T::SIGNED && self ^ other < 0))
    }

    fn as_word(self) -> u32 {
        self as T::Unsigned as u32
    }

    pub fn count_ones(self) -> u32 {
        word_ones(self.as_word())
    }

    pub fn count_zeros(self) -> u32 {
        (!self).count_ones()
    }

    pub fn leading_zeros(self) -> u32 {
        word_leading_zeros(self.as_word()) - (32 - T::BITS)
    }

    pub fn leading_ones(self) -> u32 {
        (!self).leading_zeros()
    }

    pub fn trailing_zeros(self) -> u32 {
        word_trailing_zeros(self.as_word()).min(T::BITS)
    }

    pub fn trailing_ones(self) -> u32 {
        (!self).trailing_zeros()
    }

    pub fn reverse_bits(self) -> T {
        (word_reversed(self.as_word()) >> (32 - T::BITS)) as T
    }

    pub fn rotate_left(self, count: u32) -> T {
        let bits = self as T::Unsigned;
        (bits << count | bits >> (0 - count)) as T
    }

    pub fn rotate_right(self, count: u32) -> T {
        self.rotate_left(0 - count)
    }

    pub fn swap_bytes(self) -> T {
        self.bytes_reversed(T::BITS / 8)
    }

    fn bytes_reversed(self, count: u32) -> T {
        let lowest = (self as u8 as T) << (8 * (count - 1));
        if count == 1 { lowest } else { lowest | (self >> 8).bytes_reversed(count - 1) }
    }
}

impl u32 {
    pub fn to_le_bytes(self) -> [u8; 4] {
        array::from_fn(|at| (self >> (8 * at)) as u8)
    }

    pub fn to_be_bytes(self) -> [u8; 4] {
        self.swap_bytes().to_le_bytes()
    }

    pub fn from_le_bytes([a, b, c, d]: [u8; 4]) -> u32 {
        a as u32 | (b as u32) << 8 | (c as u32) << 16 | (d as u32) << 24
    }

    pub fn from_be_bytes(bytes: [u8; 4]) -> u32 {
        u32::from_le_bytes(bytes).swap_bytes()
    }
}

fn unless_overflowed<T>((value, overflowed): (T, bool)) -> Option<T> {
    (!overflowed).then_some(value)
}

/// `product` times a power of `base`, by squaring.
fn power<T>(product: T, base: T, exponent: u32) -> T {
    if is_constant(exponent) {
        let product = if exponent % 2 == 1 { product * base } else { product };
        return if exponent <= 1 { product } else { power(product, base * base, exponent / 2) };
    }
    let (mut product, mut square) = (product, base);
    for bit in 0..32 - exponent.leading_zeros() {
        product = if exponent >> bit & 1 == 1 { product * square } else { product };
        square *= square;
    }
    product
}

impl bool {
    pub fn then_some<T>(self, value: T) -> Option<T> {
        Option { flag: self, value }
    }
}
