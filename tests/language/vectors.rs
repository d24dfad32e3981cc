//! glam's types, against glam itself.

use cajeta::prelude::*;

use crate::harness::{close, equal};

const POINTS: [Vec4; 4] = [
    vec4(1.0, 2.0, 3.0, 4.0),
    vec4(-0.5, 0.25, 1.5, -2.0),
    vec4(0.3, -0.9, -0.2, 0.7),
    vec4(2.0, 2.5, -1.0, 0.1),
];

fn all_close(a: Vec4, b: Vec4) -> bool {
    (0..4).all(|lane| close(a[lane], b[lane]))
}

agrees!(lanes(a, b: Vec4 = POINTS) -> Vec4, all_close, [
    a + b, 2.0 * a - b / 4.0, a % 0.7, (a.xyz() % 0.7).xyzz(), -a.wzyx(), a.min(b), a.max(b), a.clamp(Vec4::ZERO, Vec4::ONE), a.abs().sqrt(),
    a.signum(), a.floor(), a.ceil(), a.round(), a.trunc(), a.fract(), a.fract_gl(), a.exp(), a.abs().ln(), a.abs().powf(b.x),
    a.recip(), a.sin() + a.cos(), a.copysign(b), a.mul_add(b, a), a.lerp(b, 0.3), a.step(b), a.saturate(), a.midpoint(b),
    a.smoothstep(Vec4::NEG_ONE, Vec4::splat(2.0)), a.rem_euclid(b + 0.01), Vec4::select(a.cmplt(b), a, Vec4::W),
    a.with_y(b.x), Vec4::from_array(a.to_array()), Vec4::from((a.xyz(), 1.0)), Vec4::from_slice(&b.to_array()),
    a.as_ivec4().as_vec4(), a.truncate().extend(b[2]), { let mut c = a; c[(b.x > 0.0) as usize] = 9.0; c.w += 1.0; c *= 2.0; c },
    { let [x, y, z, w] = a.into(); vec4(w, x, z, y) },
]);

agrees!(measures(a, b: Vec4 = POINTS) -> f32, close, [
    a.dot(b), a.length(), a.length_recip(), a.distance(b), a.distance_squared(b), a.element_sum(), a.xyz().element_product(),
    a.min_element(), a.max_element(), a.min_position(), a.max_position(), a.cmpge(b).bitmask(), u8::from(a.cmpgt(b).any()),
    u8::from(a.cmpeq(b).all()), u8::from(a == b), u8::from(a.is_finite()), u8::from(a.abs_diff_eq(b, 2.0)),
    a.xy().perp_dot(b.xy()), a.xy().to_angle(), a.xy().angle_to(b.zw()), a.xyz().angle_between(b.wzy()),
    a.normalize_and_length().1, u8::from(a.normalize().is_normalized()),
]);

agrees!(directions(a, b: Vec3 = POINTS.map(Vec4::truncate)) -> Vec3, |a: Vec3, b: Vec3| all_close(a.xyzz(), b.xyzz()), [
    a.cross(b), a.normalize(), (a - b).normalize_or_zero(), (a - b).try_normalize().unwrap_or(Vec3::Y), a.reflect(b.normalize()),
    a.normalize().refract(b.normalize(), 1.3), a.project_onto(b), a.reject_from(b), a.clamp_length(1.2, 2.0),
    a.move_towards(b, 2.0), a.rotate_x(b.x), a.rotate_y(b.x), a.rotate_z(b.x), a.rotate_axis(b.normalize(), 1.0),
    a.any_orthogonal_vector(), a.normalize().any_orthonormal_pair().0, a.normalize().any_orthonormal_vector(),
    a.xy().rotate(b.xy()).extend(0.0), Vec2::from_angle(a.x).perp().xyx(),
]);

#[device]
fn skewed(a: Vec4, b: Vec4) -> Mat4 {
    Mat4::from_cols(a, b.yzwx(), a.wxyz() * b, vec4(1.0, -2.0, 0.5, 3.0)) + Mat4::IDENTITY * 4.0
}

#[device]
fn turn(v: Vec4) -> Quat {
    Quat::from_axis_angle(v.xyz().normalize(), v.w)
}

agrees!(matrices(a, b: Vec4 = POINTS) -> Vec4, all_close, [
    skewed(a, b) * b, (skewed(a, b) * skewed(b, a)).y_axis, skewed(a, b).transpose().col(2), skewed(a, b).row(1),
    skewed(a, b).inverse() * a, Vec4::splat(skewed(a, b).determinant()), (0.5 * -skewed(a, b) - Mat4::default()).w_axis,
    skewed(a, b).transform_point3(b.xyz()).xyzz(), skewed(a, b).transform_vector3(b.xyz()).xyzz(),
    skewed(a, b).project_point3(b.xyz()).xyzz(), (Mat3::from_mat4(skewed(a, b)).inverse() * a.xyz()).xyzz(),
    Vec4::from_array(mat2(a.xy(), b.zw()).inverse().to_cols_array()), (Mat2::from_angle(a.x) * b.xy()).xyxy(),
    Mat4::from_rotation_x(a.x) * Mat4::from_rotation_y(a.y) * Mat4::from_rotation_z(a.z) * b,
    Mat4::from_scale_rotation_translation(a.xyz(), turn(b), b.xyz()) * a, Mat4::from_translation(a.xyz()) * Mat4::from_scale(a.zyx()) * b,
    Mat3::from_scale_angle_translation(a.xy(), a.z, b.xy()).transform_point2(b.zw()).xyxy(),
    (Mat3::from_axis_angle(a.xyz().normalize(), a.w) * b.xyz()).xyzz(), Mat4::from_diagonal(a) * b,
]);

agrees!(quaternions(a, b: Vec4 = POINTS) -> Vec4, all_close, [
    Vec4::from(turn(a) * turn(b).inverse()), (turn(a) * b.xyz()).xyzz(), Vec4::from(turn(a).slerp(turn(b), 0.3)),
    Vec4::from(turn(a).lerp(turn(b), 0.3)), Vec4::from(Quat::from_rotation_y(a.x) * Quat::from_scaled_axis(b.xyz())),
    Vec4::from(Quat::from_rotation_arc(a.xyz().normalize(), b.wzy().normalize())), turn(a).to_scaled_axis().xyzz(),
]);

agrees!(integers(a, b: IVec2 = [ivec2(1, -7), ivec2(-20, 3), ivec2(300, 300)]) -> IVec2, equal, [
    a * b - 3, a / b, a % b, a << 2, a >> ivec2(1, 2), a & b ^ 5, !a, a.abs(), a.signum(), a.clamp(IVec2::ZERO, IVec2::splat(9)),
    a.rem_euclid(b), a.div_euclid(b), a.wrapping_mul(IVec2::MAX), a.saturating_add(IVec2::MAX), a.as_u8vec2().as_ivec2(),
    a.as_uvec2().min(UVec2::ONE).as_ivec2(), IVec2::from((a.dot(b), a.manhattan_distance(b) as i32)), a.perp(),
    IVec2::select(a.cmpgt(b) | !a.cmpne(b), a, IVec2::NEG_X),
]);
