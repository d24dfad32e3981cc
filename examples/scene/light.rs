//! Path tracing: the light that arrives at a pixel along one random path.

use cajeta::prelude::*;
use example_noise::random::Random;

use crate::ray::march::{HORIZON, Ray, normal};
use crate::world::{sky, surface};

#[device]
const EYE: Vec3 = Vec3::new(0.0, 2.0, 6.5);
#[device]
const TOWARDS_SUN: Vec3 = Vec3::new(-0.6, 0.64, 0.48);
#[device]
const SUNLIGHT: Vec3 = Vec3::new(1.5, 1.3, 1.0);

/// The light of path number `sample` through `pixel` of a picture of `size`.
#[device]
pub fn trace(pixel: UVec2, size: UVec2, sample: u32) -> Vec3 {
    let mut random = Random::new(pixel.y * size.x + pixel.x, sample);
    let within = Vec2::new(random.float(), random.float());
    let film = (pixel.as_vec2() + within - size.as_vec2() / 2.0) / size.x as f32;
    let direction = Mat3::from_rotation_x(-0.2) * Vec3::new(film.x, -film.y, -1.0).normalize();
    follow(Ray { origin: EYE, direction }, &mut random)
}

#[device]
fn follow(mut ray: Ray, random: &mut Random) -> Vec3 {
    let (mut light, mut filter) = (Vec3::ZERO, Vec3::ONE);
    for _ in 0..4 {
        let Some((distance, material)) = ray.cast() else {
            return light + filter * sky(ray.direction);
        };
        let haze = (distance / HORIZON).powi(2);
        light += filter * haze * sky(Vec3::X);
        filter *= 1.0 - haze;

        let point = ray.at(distance);
        let (normal, surface) = (normal(point), surface(material, point));
        ray.origin = point + normal * 0.01;
        let grazing = (1.0 - ray.direction.dot(normal).abs()).powi(5);
        if random.float() < surface.gloss + (1.0 - surface.gloss) * grazing {
            ray.direction = ray.direction.reflect(normal);
        } else {
            filter *= surface.colour;
            light += filter * sunlight(ray.origin, normal, random);
            ray.direction = (normal + 0.999 * random.direction()).normalize();
        }
    }
    light
}

/// The sun has a width, which softens its shadows.
#[device]
fn sunlight(origin: Vec3, normal: Vec3, random: &mut Random) -> Vec3 {
    let direction = (TOWARDS_SUN + 0.06 * random.direction()).normalize();
    let facing = direction.dot(normal);
    if facing > 0.0 && (Ray { origin, direction }).cast().is_none() { SUNLIGHT * facing } else { Vec3::ZERO }
}
