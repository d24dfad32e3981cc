//! Lengths, directions and angles of glam's float vectors.

impl<T: Float, const N: usize> Vector<T, N> {
    pub const NAN: Self = Self::splat(T::NAN);
    pub const INFINITY: Self = Self::splat(T::INFINITY);
    pub const NEG_INFINITY: Self = Self::splat(T::NEG_INFINITY);

    pub fn is_nan(self) -> bool {
        self.is_nan_mask().any()
    }

    pub fn is_finite(self) -> bool {
        self.is_finite_mask().all()
    }

    pub fn abs_diff_eq(self, other: Self, tolerance: T) -> bool {
        (self - other).abs().cmple(Self::splat(tolerance)).all()
    }

    pub fn sin_cos(self) -> (Self, Self) {
        (self.sin(), self.cos())
    }

    pub fn saturate(self) -> Self {
        self.clamp(Self::ZERO, Self::ONE)
    }

    pub fn smoothstep(self, start: Self, end: Self) -> Self {
        eased(((self - start) / (end - start)).saturate())
    }

    pub fn lerp(self, end: Self, share: T) -> Self {
        lanes(|lane| self[lane].lerp(end[lane], share))
    }

    pub fn lerp_monotonic(self, end: Self, share: T) -> Self {
        lanes(|lane| self[lane].lerp_monotonic(end[lane], share))
    }

    pub fn midpoint(self, other: Self) -> Self {
        (self + other) * 0.5
    }

    pub fn length(self) -> T {
        self.length_squared().sqrt()
    }

    pub fn length_recip(self) -> T {
        self.length().recip()
    }

    pub fn distance(self, other: Self) -> T {
        (self - other).length()
    }

    pub fn normalize(self) -> Self {
        self * self.length_recip()
    }

    pub fn try_normalize(self) -> Option<Self> {
        let length = self.length();
        ((length > 0.0) & length.is_finite()).then_some(self.normalize())
    }

    pub fn normalize_or(self, fallback: Self) -> Self {
        self.try_normalize().unwrap_or(fallback)
    }

    pub fn normalize_or_zero(self) -> Self {
        self.normalize_or(Self::ZERO)
    }

    pub fn normalize_and_length(self) -> (Self, T) {
        (self.normalize_or(Self::X), if self.try_normalize().is_some() { self.length() } else { 0.0 })
    }

    pub fn is_normalized(self) -> bool {
        (self.length_squared() - 1.0).abs() <= 2e-4
    }

    fn with_length(self, length: T) -> Self {
        self / self.length() * length
    }

    pub fn clamp_length_min(self, min: T) -> Self {
        if self.length_squared() < min * min { self.with_length(min) } else { self }
    }

    pub fn clamp_length_max(self, max: T) -> Self {
        if self.length_squared() > max * max { self.with_length(max) } else { self }
    }

    pub fn clamp_length(self, min: T, max: T) -> Self {
        if self.length_squared() < min * min { self.with_length(min) } else { self.clamp_length_max(max) }
    }

    pub fn move_towards(self, goal: Self, distance: T) -> Self {
        let way = goal - self;
        if way.length() <= distance.max(1e-4) { goal } else { self + way.with_length(distance) }
    }

    pub fn project_onto(self, other: Self) -> Self {
        other * (self.dot(other) / other.length_squared())
    }

    pub fn reject_from(self, other: Self) -> Self {
        self - self.project_onto(other)
    }

    pub fn project_onto_normalized(self, unit: Self) -> Self {
        unit * self.dot(unit)
    }

    pub fn reject_from_normalized(self, unit: Self) -> Self {
        self - self.project_onto_normalized(unit)
    }

    pub fn reflect(self, normal: Self) -> Self {
        self - normal * (2.0 * self.dot(normal))
    }

    pub fn refract(self, normal: Self, ratio: T) -> Self {
        let cosine = normal.dot(self);
        let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
        if square >= 0.0 { self * ratio - normal * (ratio * cosine + square.sqrt()) } else { Self::ZERO }
    }

    pub fn angle_between(self, other: Self) -> T {
        (self.dot(other) / (self.length() * other.length())).clamp(-1.0, 1.0).acos()
    }
}

impl<T: Float> Vector<T, 2> {
    pub fn from_angle(angle: T) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self::new(cos, sin)
    }

    pub fn to_angle(self) -> T {
        self.y.atan2(self.x)
    }

    pub fn angle_to(self, other: Self) -> T {
        self.angle_between(other) * self.perp_dot(other).signum()
    }

    pub fn rotate_angle(self, angle: T) -> Self {
        self.rotate(Self::from_angle(angle))
    }
}

impl<T: Float> Vector<T, 3> {
    pub fn from_homogeneous(point: Vector<T, 4>) -> Self {
        point.xyz() / point.w
    }

    pub fn to_homogeneous(self) -> Vector<T, 4> {
        self.extend(1.0)
    }

    pub fn rotate_x(self, angle: T) -> Self {
        self.yzx().rotate_z(angle).zxy()
    }

    pub fn rotate_y(self, angle: T) -> Self {
        self.zxy().rotate_z(angle).yzx()
    }

    pub fn rotate_z(self, angle: T) -> Self {
        self.xy().rotate_angle(angle).extend(self.z)
    }

    pub fn rotate_axis(self, axis: Self, angle: T) -> Self {
        Quaternion::<T>::from_axis_angle(axis, angle) * self
    }

    pub fn any_orthogonal_vector(self) -> Self {
        if self.x.abs() > self.y.abs() {
            Self::new(-self.z, 0.0, self.x)
        } else {
            Self::new(0.0, self.z, -self.y)
        }
    }

    pub fn any_orthonormal_vector(self) -> Self {
        self.any_orthonormal_pair().1
    }

    /// The basis of Duff and others, "Building an Orthonormal Basis, Revisited", which is the one glam gives.
    pub fn any_orthonormal_pair(self) -> (Self, Self) {
        let (x, y, side) = (self.x, self.y, self.z.signum());
        let scale = -1.0 / (side + self.z);
        let mixed = x * y * scale;
        (
            Self::new(1.0 + side * x * x * scale, side * mixed, -side * x),
            Self::new(mixed, side + y * y * scale, -y),
        )
    }
}
