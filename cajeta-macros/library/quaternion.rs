//! glam's quaternions.

struct Quaternion<T> {
    x: T,
    y: T,
    z: T,
    w: T,
}
pub type Quat = Quaternion<f32>;
pub type DQuat = Quaternion<f64>;

pub fn quat(x: f32, y: f32, z: f32, w: f32) -> Quat {
    Quat::from_xyzw(x, y, z, w)
}

impl<T: Float> Quaternion<T> {
    pub const IDENTITY: Self = Self::from_xyzw(0.0, 0.0, 0.0, 1.0);

    pub fn from_xyzw(x: T, y: T, z: T, w: T) -> Self {
        Self { x, y, z, w }
    }

    pub fn from_array(array: [T; 4]) -> Self {
        reshape(array)
    }

    pub fn to_array(self) -> [T; 4] {
        reshape(self)
    }

    pub fn from_vec4(vector: Vector<T, 4>) -> Self {
        reshape(vector)
    }

    fn vector(self) -> Vector<T, 4> {
        reshape(self)
    }

    pub fn xyz(self) -> Vector<T, 3> {
        self.vector().xyz()
    }

    pub fn from_axis_angle(axis: Vector<T, 3>, angle: T) -> Self {
        let (sin, cos) = (angle * 0.5).sin_cos();
        reshape((axis * sin, cos))
    }

    pub fn from_scaled_axis(axis: Vector<T, 3>) -> Self {
        let angle = axis.length();
        if angle == 0.0 { Self::IDENTITY } else { Self::from_axis_angle(axis / angle, angle) }
    }

    pub fn from_rotation_x(angle: T) -> Self {
        Self::from_axis_angle(Vector::<T, 3>::X, angle)
    }

    pub fn from_rotation_y(angle: T) -> Self {
        Self::from_axis_angle(Vector::<T, 3>::Y, angle)
    }

    pub fn from_rotation_z(angle: T) -> Self {
        Self::from_axis_angle(Vector::<T, 3>::Z, angle)
    }

    pub fn from_rotation_arc(from: Vector<T, 3>, to: Vector<T, 3>) -> Self {
        let cosine = from.dot(to);
        if cosine.abs() <= 1.0 - 2.0 * T::EPSILON {
            Self::from_vec4(from.cross(to).extend(1.0 + cosine)).normalize()
        } else if cosine > 0.0 {
            Self::IDENTITY
        } else {
            Self::from_axis_angle(from.any_orthonormal_vector(), PI::<T>)
        }
    }

    pub fn to_axis_angle(self) -> (Vector<T, 3>, T) {
        let sine = self.xyz().length();
        if sine >= 1e-8 { (self.xyz() / sine, 2.0 * sine.atan2(self.w)) } else { (Vector::<T, 3>::X, 0.0) }
    }

    pub fn to_scaled_axis(self) -> Vector<T, 3> {
        let (axis, angle) = self.to_axis_angle();
        axis * angle
    }

    pub fn conjugate(self) -> Self {
        reshape((-self.xyz(), self.w))
    }

    pub fn inverse(self) -> Self {
        self.conjugate()
    }

    pub fn dot(self, other: Self) -> T {
        self.vector().dot(other.vector())
    }

    pub fn length(self) -> T {
        self.vector().length()
    }

    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    pub fn normalize(self) -> Self {
        Self::from_vec4(self.vector().normalize())
    }

    pub fn angle_between(self, other: Self) -> T {
        2.0 * self.dot(other).abs().min(1.0).acos()
    }

    /// Of the two quaternions for `other`'s rotation, the one nearer to this.
    fn nearer(self, other: Self) -> Self {
        if self.dot(other) < 0.0 { -other } else { other }
    }

    pub fn lerp(self, end: Self, share: T) -> Self {
        (self * (1.0 - share) + self.nearer(end) * share).normalize()
    }

    pub fn slerp(self, end: Self, share: T) -> Self {
        // The sines of small angles are too coarse on a GPU, and there the chord is as good as the arc.
        if self.dot(end).abs() > 0.9999 {
            return self.lerp(end, share);
        }
        let angle = self.dot(end).abs().acos();
        (self * (angle * (1.0 - share)).sin() + self.nearer(end) * (angle * share).sin()).normalize()
    }

    pub fn mul_vec3(self, vector: Vector<T, 3>) -> Vector<T, 3> {
        let (axis, w) = (self.xyz(), self.w);
        vector * (w * w - axis.dot(axis)) + axis * (2.0 * axis.dot(vector)) + axis.cross(vector) * (2.0 * w)
    }

    pub fn mul_quat(self, other: Self) -> Self {
        let (a, b) = (self.xyz(), other.xyz());
        reshape((b * self.w + a * other.w + a.cross(b), self.w * other.w - a.dot(b)))
    }
}

impl<T> Default for Quaternion<T> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T> From<Quaternion<T>> for Vector<T, 4> {
    fn from(quaternion: Quaternion<T>) -> Self {
        quaternion.vector()
    }
}

impl<T> Mul for Quaternion<T> {
    fn mul(self, other: Self) -> Self {
        self.mul_quat(other)
    }
}

impl<T> Mul<Vector<T, 3>> for Quaternion<T> {
    fn mul(self, vector: Vector<T, 3>) -> Vector<T, 3> {
        self.mul_vec3(vector)
    }
}

impl<T> Mul<T> for Quaternion<T> {
    fn mul(self, factor: T) -> Self {
        Self::from_vec4(self.vector() * factor)
    }
}

impl<T> Div<T> for Quaternion<T> {
    fn div(self, divisor: T) -> Self {
        Self::from_vec4(self.vector() / divisor)
    }
}

impl<T> Add for Quaternion<T> {
    fn add(self, other: Self) -> Self {
        Self::from_vec4(self.vector() + other.vector())
    }
}

impl<T> Sub for Quaternion<T> {
    fn sub(self, other: Self) -> Self {
        Self::from_vec4(self.vector() - other.vector())
    }
}

impl<T> Neg for Quaternion<T> {
    fn neg(self) -> Self {
        Self::from_vec4(-self.vector())
    }
}
