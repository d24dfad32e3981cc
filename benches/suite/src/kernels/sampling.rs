use cajeta::prelude::*;

/// Where this thread's pixel of a picture of `size` comes from, in normalised coordinates.
#[device]
fn rotated(size: UVec2, angle: f32) -> Vec2 {
    let p = (thread_id().xy().as_vec2() + 0.5) / size.as_vec2() - 0.5;
    Vec2::new(p.x * angle.cos() - p.y * angle.sin(), p.y * angle.cos() + p.x * angle.sin()) + 0.5
}

#[device]
fn catmull_rom(t: f32) -> [f32; 4] {
    [
        t * (-0.5 + t * (1.0 - 0.5 * t)),
        1.0 + t * t * (1.5 * t - 2.5),
        t * (0.5 + t * (2.0 - 1.5 * t)),
        t * t * (0.5 * t - 0.5),
    ]
}

twice! {
    #[kernel]
    fn rotate_f32(src: &Texture2D, sampler: &Sampler, angle: f32, dst: &mut Image2D<R32Float>) {
        let at = rotated(dst.size(), angle);
        dst.store(thread_id().x, thread_id().y, src.sample(sampler, at.x, at.y));
    }

    #[kernel]
    fn rotate_rgba8(src: &Texture2D, sampler: &Sampler, angle: f32, dst: &mut Image2D<Rgba8Unorm>) {
        let at = rotated(dst.size(), angle);
        dst.store(thread_id().x, thread_id().y, src.sample(sampler, at.x, at.y));
    }

    #[kernel]
    fn rotate_texels(src: &Texture2D, sampler: &Sampler, angle: f32, dst: &mut Image2D<R32Float>) {
        let at = rotated(dst.size(), angle) * dst.size().as_vec2();
        dst.store(thread_id().x, thread_id().y, src.sample(sampler, at.x, at.y));
    }

    #[kernel]
    fn bicubic(src: &Texture2D, dst: &mut Image2D<Rgba8Unorm>) {
        let id = thread_id();
        let at = (id.xy().as_vec2() + 0.5) * 0.5 - 0.5;
        let across = catmull_rom(at.x - at.x.floor());
        let down = catmull_rom(at.y - at.y.floor());
        let corner = at.floor().as_ivec2() - 1;
        let mut sum = Vec4::ZERO;
        for j in 0..4 {
            for i in 0..4 {
                sum += src.fetch_clamped(corner.x + i, corner.y + j) * (across[i as usize] * down[j as usize]);
            }
        }
        dst.store(id.x, id.y, sum);
    }

    #[kernel]
    fn ray_march(volume: &Texture3D, sampler: &Sampler, dst: &mut Image2D<R32Float>) {
        let id = thread_id();
        let entry = (id.xy().as_vec2() + 0.5) / dst.size().as_vec2() * Vec2::new(0.8, 0.9);
        let mut opacity = 0.0;
        for step in 0..256 {
            let t = (step as f32 + 0.25) / 256.0;
            let density = volume.sample(sampler, entry.x + 0.2 * t, entry.y + 0.1 * t, t).x;
            opacity += (1.0 - opacity) * 0.01 * density;
        }
        dst.store(id.x, id.y, Vec4::splat(opacity));
    }
}
