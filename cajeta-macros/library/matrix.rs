//! glam's square matrices. Only the library can index one, which gives a column.

struct Matrix<T, const N: usize>;
pub type Mat2 = Matrix<f32, 2>;
pub type Mat3 = Matrix<f32, 3>;
pub type Mat4 = Matrix<f32, 4>;
pub type DMat2 = Matrix<f64, 2>;
pub type DMat3 = Matrix<f64, 3>;
pub type DMat4 = Matrix<f64, 4>;

pub fn mat2(x: Vec2, y: Vec2) -> Mat2 {
    reshape([x, y])
}

pub fn mat3(x: Vec3, y: Vec3, z: Vec3) -> Mat3 {
    reshape([x, y, z])
}

pub fn mat4(x: Vec4, y: Vec4, z: Vec4, w: Vec4) -> Mat4 {
    reshape([x, y, z, w])
}

impl<T: Float, const N: usize> Matrix<T, N> {
    pub const ZERO: Self = zeroed();
    pub const IDENTITY: Self = Self::of(Vector::<T, N>::AXES);

    fn of(columns: [Vector<T, N>; N]) -> Self {
        reshape(columns)
    }

    pub fn from_cols_array_2d(columns: &[[T; N]; N]) -> Self {
        reshape(*columns)
    }

    pub fn to_cols_array_2d(self) -> [[T; N]; N] {
        reshape(self)
    }

    pub fn from_cols_array<const LEN: usize>(numbers: &[T; LEN]) -> Self {
        reshape(*numbers)
    }

    pub fn from_diagonal(diagonal: Vector<T, N>) -> Self {
        Self::of(array::from_fn(|at| Vector::<T, N>::ZERO.with_lane(at, diagonal[at])))
    }

    pub fn diagonal(self) -> Vector<T, N> {
        lanes(|at| self[at][at])
    }

    pub fn col(self, at: usize) -> Vector<T, N> {
        self[at]
    }

    pub fn col_mut(&mut self, at: usize) -> &mut Vector<T, N> {
        &mut self[at]
    }

    pub fn row(self, at: usize) -> Vector<T, N> {
        lanes(|column| self[column][at])
    }

    pub fn transpose(self) -> Self {
        Self::of(array::from_fn(|at| self.row(at)))
    }

    pub fn abs(self) -> Self {
        Self::of(array::from_fn(|at| self[at].abs()))
    }

    pub fn mul_scalar(self, factor: T) -> Self {
        self * factor
    }

    /// Keeps the upper left corner, and fills up from the identity.
    fn resized<const M: usize>(self) -> Matrix<T, M> {
        Matrix::<T, M>::of(array::from_fn(|at| {
            if at < N { self[at].resized::<M>() } else { Vector::<T, M>::AXES[at] }
        }))
    }

    pub fn from_mat2(matrix: Matrix<T, 2>) -> Self {
        matrix.resized::<N>()
    }

    pub fn from_mat3(matrix: Matrix<T, 3>) -> Self {
        matrix.resized::<N>()
    }

    pub fn from_mat4(matrix: Matrix<T, 4>) -> Self {
        matrix.resized::<N>()
    }

    pub fn from_angle(angle: T) -> Self {
        let x = Vector::<T, 2>::from_angle(angle);
        Self::from_mat2(Matrix::<T, 2>::of([x, x.perp()]))
    }

    pub fn from_rotation_x(angle: T) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self::from_mat3(Matrix::<T, 3>::from_cols_array(&[1.0, 0.0, 0.0, 0.0, cos, sin, 0.0, -sin, cos]))
    }

    pub fn from_rotation_y(angle: T) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self::from_mat3(Matrix::<T, 3>::from_cols_array(&[cos, 0.0, -sin, 0.0, 1.0, 0.0, sin, 0.0, cos]))
    }

    pub fn from_rotation_z(angle: T) -> Self {
        Self::from_angle(angle)
    }

    pub fn from_quat(rotation: Quaternion<T>) -> Self {
        Self::from_mat3(Matrix::<T, 3>::of(array::from_fn(|at| rotation * Vector::<T, 3>::AXES[at])))
    }

    pub fn from_axis_angle(axis: Vector<T, 3>, angle: T) -> Self {
        Self::from_quat(Quaternion::<T>::from_axis_angle(axis, angle))
    }

    pub fn determinant(self) -> T {
        self[0].dot(self.cofactors()[0])
    }

    pub fn inverse(self) -> Self {
        self.cofactors().transpose() * self.determinant().recip()
    }

    pub fn try_inverse(self) -> Option<Self> {
        (self.determinant() != 0.0).then_some(self.inverse())
    }

    pub fn inverse_or_zero(self) -> Self {
        self.try_inverse().unwrap_or(Self::ZERO)
    }

    /// The sum of the columns up to `last`, each times its lane of `weights`.
    fn weighted<const M: usize>(self, weights: Vector<T, M>, last: usize) -> Vector<T, N> {
        let term = self[last] * weights[last];
        if last == 0 { term } else { self.weighted(weights, last - 1) + term }
    }
}

impl<T: Float> Matrix<T, 2> {
    pub fn from_cols(x: Vector<T, 2>, y: Vector<T, 2>) -> Self {
        Self::of([x, y])
    }

    pub fn to_cols_array(self) -> [T; 4] {
        reshape(self)
    }

    pub fn from_scale_angle(scale: Vector<T, 2>, angle: T) -> Self {
        let rotation = Self::from_angle(angle);
        Self::of([rotation[0] * scale.x, rotation[1] * scale.y])
    }

    pub fn mul_vec2(self, vector: Vector<T, 2>) -> Vector<T, 2> {
        self * vector
    }

    pub fn mul_mat2(self, other: &Self) -> Self {
        self * *other
    }

    fn cofactors(self) -> Self {
        Self::of([-self[1].perp(), self[0].perp()])
    }
}

impl<T: Float> Matrix<T, 3> {
    pub fn from_cols(x: Vector<T, 3>, y: Vector<T, 3>, z: Vector<T, 3>) -> Self {
        Self::of([x, y, z])
    }

    pub fn to_cols_array(self) -> [T; 9] {
        reshape(self)
    }

    pub fn from_translation(offset: Vector<T, 2>) -> Self {
        Self::from_scale_angle_translation(Vector::<T, 2>::ONE, 0.0, offset)
    }

    pub fn from_scale(scale: Vector<T, 2>) -> Self {
        Self::from_diagonal(scale.extend(1.0))
    }

    pub fn from_scale_angle_translation(scale: Vector<T, 2>, angle: T, offset: Vector<T, 2>) -> Self {
        let linear = Matrix::<T, 2>::from_scale_angle(scale, angle);
        Self::of([linear[0].extend(0.0), linear[1].extend(0.0), offset.extend(1.0)])
    }

    pub fn transform_vector2(self, vector: Vector<T, 2>) -> Vector<T, 2> {
        self.weighted(vector, 1).xy()
    }

    pub fn transform_point2(self, point: Vector<T, 2>) -> Vector<T, 2> {
        self.transform_vector2(point) + self[2].xy()
    }

    pub fn mul_vec3(self, vector: Vector<T, 3>) -> Vector<T, 3> {
        self * vector
    }

    pub fn mul_mat3(self, other: &Self) -> Self {
        self * *other
    }

    fn cofactors(self) -> Self {
        Self::of(array::from_fn(|at| self[(at + 1) % 3].cross(self[(at + 2) % 3])))
    }
}

impl<T: Float> Matrix<T, 4> {
    pub fn from_cols(x: Vector<T, 4>, y: Vector<T, 4>, z: Vector<T, 4>, w: Vector<T, 4>) -> Self {
        Self::of([x, y, z, w])
    }

    pub fn to_cols_array(self) -> [T; 16] {
        reshape(self)
    }

    pub fn from_mat3_translation(linear: Matrix<T, 3>, offset: Vector<T, 3>) -> Self {
        Self::of(array::from_fn(|at| if at < 3 { linear[at].extend(0.0) } else { offset.extend(1.0) }))
    }

    pub fn from_translation(offset: Vector<T, 3>) -> Self {
        Self::from_mat3_translation(Matrix::<T, 3>::IDENTITY, offset)
    }

    pub fn from_scale(scale: Vector<T, 3>) -> Self {
        Self::from_diagonal(scale.extend(1.0))
    }

    pub fn from_rotation_translation(rotation: Quaternion<T>, offset: Vector<T, 3>) -> Self {
        Self::from_mat3_translation(Matrix::<T, 3>::from_quat(rotation), offset)
    }

    pub fn from_scale_rotation_translation(
        scale: Vector<T, 3>,
        rotation: Quaternion<T>,
        offset: Vector<T, 3>,
    ) -> Self {
        let turned = Matrix::<T, 3>::from_quat(rotation);
        Self::from_mat3_translation(Matrix::<T, 3>::of(array::from_fn(|at| turned[at] * scale[at])), offset)
    }

    pub fn transform_vector3(self, vector: Vector<T, 3>) -> Vector<T, 3> {
        self.weighted(vector, 2).xyz()
    }

    pub fn transform_point3(self, point: Vector<T, 3>) -> Vector<T, 3> {
        self.transform_vector3(point) + self[3].xyz()
    }

    pub fn project_point3(self, point: Vector<T, 3>) -> Vector<T, 3> {
        Vector::<T, 3>::from_homogeneous(self.weighted(point, 2) + self[3])
    }

    pub fn mul_vec4(self, vector: Vector<T, 4>) -> Vector<T, 4> {
        self * vector
    }

    pub fn mul_mat4(self, other: &Self) -> Self {
        self * *other
    }

    fn cofactors(self) -> Self {
        Self::of(array::from_fn(|column| lanes(|row| self.cofactor(column, row))))
    }

    fn cofactor(self, column: usize, row: usize) -> T {
        let others: [Vector<T, 3>; 3] =
            array::from_fn(|i| lanes(|j| self[i + (i >= column) as usize][j + (j >= row) as usize]));
        let minor = others[0].dot(others[1].cross(others[2]));
        if (column + row) % 2 == 0 { minor } else { -minor }
    }
}

impl<T, const N: usize> Default for Matrix<T, N> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T, const N: usize> Mul<Vector<T, N>> for Matrix<T, N> {
    fn mul(self, vector: Vector<T, N>) -> Vector<T, N> {
        self.weighted(vector, N - 1)
    }
}

impl<T, const N: usize> Mul for Matrix<T, N> {
    fn mul(self, other: Self) -> Self {
        Self::of(array::from_fn(|at| self * other[at]))
    }
}

impl<T, const N: usize> Mul<T> for Matrix<T, N> {
    fn mul(self, factor: T) -> Self {
        Self::of(array::from_fn(|at| self[at] * factor))
    }
}

impl<T: Float, const N: usize> Mul<Matrix<T, N>> for T {
    fn mul(self, matrix: Matrix<T, N>) -> Matrix<T, N> {
        matrix * self
    }
}

impl<T, const N: usize> Div<T> for Matrix<T, N> {
    fn div(self, divisor: T) -> Self {
        Self::of(array::from_fn(|at| self[at] / divisor))
    }
}

impl<T, const N: usize> Add for Matrix<T, N> {
    fn add(self, other: Self) -> Self {
        Self::of(array::from_fn(|at| self[at] + other[at]))
    }
}

impl<T, const N: usize> Sub for Matrix<T, N> {
    fn sub(self, other: Self) -> Self {
        Self::of(array::from_fn(|at| self[at] - other[at]))
    }
}

impl<T, const N: usize> Neg for Matrix<T, N> {
    fn neg(self) -> Self {
        Self::of(array::from_fn(|at| -self[at]))
    }
}
