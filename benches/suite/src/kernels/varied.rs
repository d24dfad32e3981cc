//! Kernels in other styles than the rest: slices as pictures, clamps by hand, `while` loops, early returns.

use cajeta::prelude::*;

#[device]
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
}

#[device]
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sharpening {
    pub amount: f32,
    pub threshold: f32,
}

#[device]
fn clamp_index(i: i32, len: i32) -> usize {
    if i < 0 {
        0
    } else if i >= len {
        (len - 1) as usize
    } else {
        i as usize
    }
}

#[device]
fn texel(src: &Texture2D, at: IVec2) -> Vec4 {
    let at = at.clamp(IVec2::ZERO, src.size().as_ivec2() - 1).as_uvec2();
    src.fetch(at.x, at.y)
}

#[device]
fn order(values: &mut [f32; 9], low: usize, high: usize) {
    let (a, b) = (values[low], values[high]);
    values[low] = a.min(b);
    values[high] = a.max(b);
}

twice! {
    #[kernel]
    fn life(cells: &[u8], width: usize, height: usize, next: &mut [u8]) {
        let (x, y) = (thread_id().x as usize, thread_id().y as usize);
        let mut neighbours = 0;
        for row in [(y + height - 1) % height, y, (y + 1) % height] {
            for column in [(x + width - 1) % width, x, (x + 1) % width] {
                neighbours += cells[row * width + column];
            }
        }
        let alive = cells[y * width + x];
        next[y * width + x] = match (alive, neighbours - alive) {
            (1, 2) | (_, 3) => 1,
            _ => 0,
        };
    }

    #[kernel]
    fn box_mean(src: &[f32], width: i32, height: i32, dst: &mut [f32]) {
        let (x, y) = (thread_id().x as i32, thread_id().y as i32);
        let mut sum = 0.0;
        let mut row = y - 2;
        while row <= y + 2 {
            let start = clamp_index(row, height) * width as usize;
            let mut column = x - 2;
            while column <= x + 2 {
                sum += src[start + clamp_index(column, width)];
                column += 1;
            }
            row += 1;
        }
        dst[(y * width + x) as usize] = sum / 25.0;
    }

    #[kernel]
    fn jacobi(u: &[f32], source: &[f32], width: usize, height: usize, next: &mut [f32]) {
        let i = thread_index();
        let (x, y) = (i % width, i / width);
        if x == 0 || y == 0 || x == width - 1 || y == height - 1 {
            next[i] = u[i];
            return;
        }
        next[i] = 0.25 * (u[i - 1] + u[i + 1] + u[i - width] + u[i + width] - source[i]);
    }

    #[kernel]
    fn median(src: &Texture2D, dst: &mut Image2D<R32Float>) {
        let at = thread_id().xy();
        let mut window = [0.0; 9];
        for i in 0..9 {
            window[i as usize] = texel(src, at.as_ivec2() + ivec2(i % 3 - 1, i / 3 - 1)).x;
        }
        for low in 0..5 {
            for high in low + 1..9 {
                order(&mut window, low, high);
            }
        }
        dst.store(at.x, at.y, Vec4::splat(window[4]));
    }

    #[kernel]
    fn dilate(src: &Texture2D, radius: i32, dst: &mut Image2D<Rgba8Unorm>) {
        let id = thread_id();
        let mut brightest = Vec4::ZERO;
        for dy in -radius..=radius {
            for dx in -radius..=radius {
                let (x, y) = (id.x as i32 + dx, id.y as i32 + dy);
                let outside = x < 0 || y < 0 || x >= src.width() as i32 || y >= src.height() as i32;
                if outside || dx * dx + dy * dy > radius * radius {
                    continue;
                }
                brightest = brightest.max(src.fetch(x as u32, y as u32));
            }
        }
        dst.store(id.x, id.y, brightest);
    }

    #[kernel]
    fn unsharp(src: &Texture2D, settings: Sharpening, dst: &mut Image2D<Rgba8Unorm>) {
        let at = thread_id().xy();
        if at.x >= dst.width() || at.y >= dst.height() {
            return;
        }
        let centre = texel(src, at.as_ivec2());
        let mut blurred = centre * 0.5;
        for offset in [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y] {
            blurred += texel(src, at.as_ivec2() + offset) * 0.125;
        }
        let detail = centre - blurred;
        let noise = detail.max(Vec4::splat(-settings.threshold)).min(Vec4::splat(settings.threshold));
        dst.store(at.x, at.y, centre + (detail - noise) * settings.amount);
    }

    #[kernel]
    fn halve(src: &Texture2D, dst: &mut Image2D<Rgba8Unorm>) {
        let id = thread_id();
        let (left, top) = (2 * id.x, 2 * id.y);
        let (right, bottom) = ((left + 1).min(src.width() - 1), (top + 1).min(src.height() - 1));
        let sum = src.fetch(left, top) + src.fetch(right, top) + src.fetch(left, bottom) + src.fetch(right, bottom);
        dst.store(id.x, id.y, sum * 0.25);
    }

    #[kernel]
    fn kepler(mean: &[f32], eccentricity: f32, eccentric: &mut [f32]) {
        let i = thread_index();
        let mut angle = mean[i];
        let mut rounds = 0;
        loop {
            let step = (angle - eccentricity * angle.sin() - mean[i]) / (1.0 - eccentricity * angle.cos());
            angle -= step;
            rounds += 1;
            if step.abs() < 1e-4 || rounds == 20 {
                break;
            }
        }
        eccentric[i] = angle;
    }

    #[kernel]
    fn fir(signal: &[f32], taps: &[f32], filtered: &mut [f32]) {
        let n = thread_index();
        let mut sum = 0.0;
        for (delay, tap) in taps.iter().enumerate() {
            if delay <= n {
                sum += tap * signal[n - delay];
            }
        }
        filtered[n] = sum;
    }

    #[kernel]
    fn bounce(gravity: Vec3, time_step: f32, particles: &mut [Particle]) {
        let mut particle = particles[thread_index()];
        particle.velocity += gravity * time_step;
        particle.position += particle.velocity * time_step;
        if particle.position.y < 0.0 {
            particle.position.y = -particle.position.y;
            particle.velocity.y *= -0.5;
        }
        particles[thread_index()] = particle;
    }
}
