//! Sampling a cube in software, across the seams between its faces.

use glam::{Vec2, Vec3, Vec4};

use super::filter::{blend, split};
use super::view::{Level, View};
use crate::texture::FilterMode;

/// For each face, the directions of its columns, of its rows and of its centre.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X],
    [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X],
    [Vec3::X, Vec3::Z, Vec3::Y],
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::X, Vec3::NEG_Y, Vec3::Z],
    [Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z],
];

fn face_of(direction: Vec3) -> usize {
    let Vec3 { x, y, z } = direction.abs();
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// `direction` along the three axes of `face`.
fn seen_from(face: usize, direction: Vec3) -> Vec3 {
    FACES[face].map(|axis| axis.dot(direction)).into()
}

/// The face that `direction` meets, and where in texels.
fn project(direction: Vec3, side: f32) -> (usize, Vec2) {
    let face = face_of(direction);
    let seen = seen_from(face, direction);
    (face, ((seen.truncate() / seen.z * 0.5 + 0.5) * side).max(Vec2::ZERO).min(Vec2::splat(side)))
}

/// How far a change of direction moves the sample, in faces.
pub(super) fn gradient(direction: Vec3, change: Vec3) -> Vec2 {
    let face = face_of(direction);
    let (seen, change) = (seen_from(face, direction), seen_from(face, change));
    (change.truncate() - seen.truncate() * (change.z / seen.z)) * (0.5 / seen.z)
}

fn read(view: &View, level: &Level, face: usize, at: Vec2) -> Vec4 {
    let [x, y] = at.to_array().map(|x| (x as u32).min(level.size[0] - 1));
    view.complete(view.floats(level.index([x, y, face as u32])))
}

/// The texel at most one step outside `face`. There is none past a corner.
fn neighbour(view: &View, level: &Level, face: usize, at: Vec2) -> Option<Vec4> {
    let side = level.size[0] as f32;
    // In half texels from the cube's centre, which keeps every number whole.
    let centre = at * 2.0 + 1.0 - side;
    match centre.abs().cmpgt(Vec2::splat(side)).bitmask() {
        0b00 => Some(read(view, level, face, at)),
        0b11 => None,
        _ => {
            let [across, down, out] = FACES[face];
            let folded = across * centre.x + down * centre.y + out * (side - 1.0);
            let face = face_of(folded);
            Some(read(view, level, face, (seen_from(face, folded).truncate() + side) * 0.5))
        }
    }
}

/// The four texels around `direction`, row by row, and the weights of the second column and row.
pub(super) fn quad(view: &View, level: &Level, direction: Vec3) -> ([Vec4; 4], Vec2) {
    let (face, at) = project(direction, level.size[0] as f32);
    let [(x, across), (y, down)] = (at - 0.5).to_array().map(split);
    let first = Vec2::new(x as f32, y as f32);
    let taps =
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| neighbour(view, level, face, first + step));
    let corner = || taps.iter().flatten().sum::<Vec4>() / 3.0;
    (taps.map(|tap| tap.unwrap_or_else(corner)), Vec2::new(across, down))
}

pub(super) fn sample(view: &View, level: &Level, direction: Vec3, filter: FilterMode) -> Vec4 {
    if filter == FilterMode::Nearest {
        let (face, at) = project(direction, level.size[0] as f32);
        return read(view, level, face, at);
    }
    let ([top_left, top_right, bottom_left, bottom_right], weight) = quad(view, level, direction);
    blend(blend(top_left, top_right, weight.x), blend(bottom_left, bottom_right, weight.x), weight.y)
}
