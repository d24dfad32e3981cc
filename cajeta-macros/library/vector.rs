//! glam's vectors: their constants, conversions, and what combines their lanes.

struct Vector<T, const N: usize>;
pub type BVec4A = Vector<bool, 4>;

impl<T, const N: usize> Vector<T, N> {
    pub fn splat(value: T) -> Self {
        lanes(|_| value)
    }

    pub fn from_array(array: [T; N]) -> Self {
        reshape(array)
    }

    pub fn to_array(self) -> [T; N] {
        reshape(self)
    }

    pub fn from_slice(slice: &[T]) -> Self {
        assert!(slice.len() >= N, "assertion failed: slice.len() >= {}", N);
        lanes(|lane| slice[lane])
    }

    pub fn write_to_slice(self, slice: &mut [T]) {
        slice[..N].copy_from_slice(&self.to_array());
    }

    pub fn select(mask: Vector<bool, N>, accept: Self, reject: Self) -> Self {
        lanes(|lane| if mask[lane] { accept[lane] } else { reject[lane] })
    }

    fn with_lane(self, changed: usize, value: T) -> Self {
        lanes(|lane| if lane == changed { value } else { self[lane] })
    }

    pub fn with_x(self, x: T) -> Self {
        self.with_lane(0, x)
    }

    pub fn with_y(self, y: T) -> Self {
        self.with_lane(1, y)
    }

    pub fn with_z(self, z: T) -> Self {
        self.with_lane(2, z)
    }

    pub fn with_w(self, w: T) -> Self {
        self.with_lane(3, w)
    }

    /// Drops lanes from the end, or adds zeros.
    fn resized<const M: usize>(self) -> Vector<T, M> {
        lanes(|lane| if lane < N { self[lane] } else { zeroed() })
    }
}

impl<T> Vector<T, 2> {
    pub fn new(x: T, y: T) -> Self {
        reshape([x, y])
    }

    pub fn extend(self, z: T) -> Vector<T, 3> {
        reshape((self, z))
    }
}

impl<T> Vector<T, 3> {
    pub fn new(x: T, y: T, z: T) -> Self {
        reshape([x, y, z])
    }

    pub fn extend(self, w: T) -> Vector<T, 4> {
        reshape((self, w))
    }

    pub fn truncate(self) -> Vector<T, 2> {
        self.xy()
    }

    pub fn cross(self, other: Self) -> Self {
        self.yzx() * other.zxy() - other.yzx() * self.zxy()
    }
}

impl<T> Vector<T, 4> {
    pub fn new(x: T, y: T, z: T, w: T) -> Self {
        reshape([x, y, z, w])
    }

    pub fn truncate(self) -> Vector<T, 3> {
        self.xyz()
    }
}

impl<const N: usize> Vector<bool, N> {
    pub const FALSE: Self = Self::splat(false);
    pub const TRUE: Self = Self::splat(true);

    pub fn all(self) -> bool {
        self == Self::TRUE
    }

    pub fn any(self) -> bool {
        self != Self::FALSE
    }

    pub fn bitmask(self) -> u32 {
        let bits: Vector<u32, N> = lanes(|lane| (self[lane] as u32) << lane);
        bits.element_sum()
    }

    pub fn test(self, lane: usize) -> bool {
        self[lane]
    }

    pub fn set(&mut self, lane: usize, value: bool) {
        self[lane] = value;
    }
}

/// glam adds the lanes of a SIMD register in pairs.
impl Vector<f32, 4> {
    pub fn dot(self, other: Self) -> f32 {
        (self * other).xzyw().element_sum()
    }

    pub fn element_sum(self) -> f32 {
        (self.x + self.y) + (self.z + self.w)
    }
}

impl<T: Number, const N: usize> Vector<T, N> {
    pub const ZERO: Self = zeroed();
    pub const ONE: Self = Self::splat(1 as T);
    pub const NEG_ONE: Self = -Self::ONE;
    pub const MIN: Self = Self::splat(T::MIN);
    pub const MAX: Self = Self::splat(T::MAX);
    pub const X: Self = Self::axis(0, 1);
    pub const Y: Self = Self::axis(1, 1);
    pub const Z: Self = Self::axis(2, 1);
    pub const W: Self = Self::axis(3, 1);
    pub const NEG_X: Self = Self::axis(0, -1);
    pub const NEG_Y: Self = Self::axis(1, -1);
    pub const NEG_Z: Self = Self::axis(2, -1);
    pub const NEG_W: Self = Self::axis(3, -1);
    pub const AXES: [Self; N] = array::from_fn(|lane| Self::axis(lane, 1));

    fn axis(lane: usize, length: i32) -> Self {
        Self::ZERO.with_lane(lane, length as T)
    }

    pub fn clamp(self, min: Self, max: Self) -> Self {
        self.max(min).min(max)
    }

    pub fn element_sum(self) -> T {
        self.folded(Fold::Sum, N - 1)
    }

    pub fn element_product(self) -> T {
        self.folded(Fold::Product, N - 1)
    }

    pub fn min_element(self) -> T {
        self.folded(Fold::Min, N - 1)
    }

    pub fn max_element(self) -> T {
        self.folded(Fold::Max, N - 1)
    }

    fn folded(self, how: Fold, last: usize) -> T {
        if last == 0 {
            return self[0];
        }
        let (before, lane) = (self.folded(how, last - 1), self[last]);
        match how {
            Fold::Sum => before + lane,
            Fold::Product => before * lane,
            Fold::Min => lesser(before, lane),
            Fold::Max => greater(before, lane),
        }
    }

    pub fn min_position(self) -> usize {
        self.extreme(Fold::Min, N - 1).0
    }

    pub fn max_position(self) -> usize {
        self.extreme(Fold::Max, N - 1).0
    }

    fn extreme(self, how: Fold, last: usize) -> (usize, T) {
        if last == 0 {
            return (0, self[0]);
        }
        let (before, lane) = (self.extreme(how, last - 1), self[last]);
        let beats = if matches!(how, Fold::Min) { lane < before.1 } else { lane > before.1 };
        if beats { (last, lane) } else { before }
    }

    pub fn dot(self, other: Self) -> T {
        (self * other).element_sum()
    }

    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    pub fn distance_squared(self, other: Self) -> T {
        (self - other).length_squared()
    }
}

enum Fold {
    Sum,
    Product,
    Min,
    Max,
}

impl<T: Integer, const N: usize> Vector<T, N> {
    fn distances(self, other: Self) -> Vector<T::Unsigned, N> {
        lanes(|lane| self[lane].abs_diff(other[lane]))
    }

    pub fn manhattan_distance(self, other: Self) -> T::Unsigned {
        self.distances(other).element_sum()
    }

    pub fn chebyshev_distance(self, other: Self) -> T::Unsigned {
        self.distances(other).max_element()
    }
}

impl<T: SignedNumber> Vector<T, 2> {
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub fn perp_dot(self, other: Self) -> T {
        self.x * other.y - self.y * other.x
    }

    pub fn rotate(self, other: Self) -> Self {
        self * other.x + self.perp() * other.y
    }
}

impl<T, const N: usize> From<[T; N]> for Vector<T, N> {
    fn from(array: [T; N]) -> Self {
        reshape(array)
    }
}

impl<T, const N: usize> From<Vector<T, N>> for [T; N] {
    fn from(vector: Vector<T, N>) -> Self {
        reshape(vector)
    }
}

impl<T, U, const N: usize> From<Vector<U, N>> for Vector<T, N> {
    fn from(vector: Vector<U, N>) -> Self {
        lanes(|lane| vector[lane] as T)
    }
}

impl<T> From<(T, T)> for Vector<T, 2> {
    fn from(parts: (T, T)) -> Self {
        reshape(parts)
    }
}

impl<T> From<Vector<T, 2>> for (T, T) {
    fn from(vector: Vector<T, 2>) -> Self {
        reshape(vector)
    }
}

impl<T> From<(T, T, T)> for Vector<T, 3> {
    fn from(parts: (T, T, T)) -> Self {
        reshape(parts)
    }
}

impl<T> From<Vector<T, 3>> for (T, T, T) {
    fn from(vector: Vector<T, 3>) -> Self {
        reshape(vector)
    }
}

impl<T> From<(T, T, T, T)> for Vector<T, 4> {
    fn from(parts: (T, T, T, T)) -> Self {
        reshape(parts)
    }
}

impl<T> From<Vector<T, 4>> for (T, T, T, T) {
    fn from(vector: Vector<T, 4>) -> Self {
        reshape(vector)
    }
}

impl<T> From<(Vector<T, 2>, T)> for Vector<T, 3> {
    fn from(parts: (Vector<T, 2>, T)) -> Self {
        reshape(parts)
    }
}

impl<T> From<(Vector<T, 3>, T)> for Vector<T, 4> {
    fn from(parts: (Vector<T, 3>, T)) -> Self {
        reshape(parts)
    }
}

impl<T> From<(Vector<T, 2>, T, T)> for Vector<T, 4> {
    fn from(parts: (Vector<T, 2>, T, T)) -> Self {
        reshape(parts)
    }
}

impl<T> From<(Vector<T, 2>, Vector<T, 2>)> for Vector<T, 4> {
    fn from(parts: (Vector<T, 2>, Vector<T, 2>)) -> Self {
        reshape(parts)
    }
}
