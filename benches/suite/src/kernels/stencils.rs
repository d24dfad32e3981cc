use cajeta::prelude::*;

#[device]
const WEIGHTS3: [[f32; 3]; 3] = [[0.05, 0.12, 0.05], [0.12, 0.32, 0.12], [0.05, 0.12, 0.05]];

#[device]
const WEIGHTS5: [[f32; 5]; 5] = [
    [0.003, 0.013, 0.022, 0.013, 0.003],
    [0.013, 0.060, 0.098, 0.060, 0.013],
    [0.022, 0.098, 0.164, 0.098, 0.022],
    [0.013, 0.060, 0.098, 0.060, 0.013],
    [0.003, 0.013, 0.022, 0.013, 0.003],
];

#[device]
const GAUSSIAN: [f32; 9] = [0.1032, 0.1000, 0.0910, 0.0779, 0.0626, 0.0472, 0.0335, 0.0223, 0.0139];

/// The texel at an offset from this thread's own.
#[device]
fn near(src: &Texture2D, dx: i32, dy: i32) -> Vec4 {
    let id = thread_id();
    src.fetch_clamped(id.x as i32 + dx, id.y as i32 + dy)
}

#[device]
fn weighted3(src: &Texture2D) -> Vec4 {
    let mut sum = Vec4::ZERO;
    for dy in -1..=1 {
        for dx in -1..=1 {
            sum += near(src, dx, dy) * WEIGHTS3[(dy + 1) as usize][(dx + 1) as usize];
        }
    }
    sum
}

#[device]
fn weighted5(src: &Texture2D) -> Vec4 {
    let mut sum = Vec4::ZERO;
    for dy in -2..=2 {
        for dx in -2..=2 {
            sum += near(src, dx, dy) * WEIGHTS5[(dy + 2) as usize][(dx + 2) as usize];
        }
    }
    sum
}

#[device]
fn sobel(src: &Texture2D) -> Vec4 {
    let (nw, n, ne) = (near(src, -1, -1), near(src, 0, -1), near(src, 1, -1));
    let (w, e) = (near(src, -1, 0), near(src, 1, 0));
    let (sw, s, se) = (near(src, -1, 1), near(src, 0, 1), near(src, 1, 1));
    let gx = (ne + e * 2.0 + se) - (nw + w * 2.0 + sw);
    let gy = (sw + s * 2.0 + se) - (nw + n * 2.0 + ne);
    (gx.abs() + gy.abs()) * 0.125
}

#[device]
fn gaussian(src: &Texture2D, step: IVec2) -> Vec4 {
    let mut sum = Vec4::ZERO;
    for i in -8..=8i32 {
        sum += near(src, i * step.x, i * step.y) * GAUSSIAN[i.unsigned_abs() as usize];
    }
    sum
}

#[device]
fn blur(src: &Texture2D, step: IVec2, radius: i32, weights: &[f32]) -> Vec4 {
    let mut sum = Vec4::ZERO;
    for i in -radius..=radius {
        sum += near(src, i * step.x, i * step.y) * weights[(i + radius) as usize];
    }
    sum
}

#[device]
fn bilateral_weight(dx: i32, dy: i32, contrast_squared: f32) -> f32 {
    (-((dx * dx + dy * dy) as f32) / 18.0 - contrast_squared * 2.0).exp()
}

twice! {
    #[kernel]
    fn weighted3_f32(src: &Texture2D, dst: &mut Image2D<R32Float>) {
        dst.store(thread_id().x, thread_id().y, weighted3(src));
    }

    #[kernel]
    fn weighted3_rgba8(src: &Texture2D, dst: &mut Image2D<Rgba8Unorm>) {
        dst.store(thread_id().x, thread_id().y, weighted3(src));
    }

    #[kernel]
    fn weighted5_f32(src: &Texture2D, dst: &mut Image2D<R32Float>) {
        dst.store(thread_id().x, thread_id().y, weighted5(src));
    }

    #[kernel]
    fn weighted5_rgba8(src: &Texture2D, dst: &mut Image2D<Rgba8Unorm>) {
        dst.store(thread_id().x, thread_id().y, weighted5(src));
    }

    #[kernel]
    fn sobel_f32(src: &Texture2D, dst: &mut Image2D<R32Float>) {
        dst.store(thread_id().x, thread_id().y, sobel(src));
    }

    #[kernel]
    fn sobel_rgba8(src: &Texture2D, dst: &mut Image2D<Rgba8Unorm>) {
        dst.store(thread_id().x, thread_id().y, sobel(src));
    }

    #[kernel]
    fn gaussian_across_f32(src: &Texture2D, dst: &mut Image2D<R32Float>) {
        dst.store(thread_id().x, thread_id().y, gaussian(src, IVec2::X));
    }

    #[kernel]
    fn gaussian_down_f32(src: &Texture2D, dst: &mut Image2D<R32Float>) {
        dst.store(thread_id().x, thread_id().y, gaussian(src, IVec2::Y));
    }

    #[kernel]
    fn gaussian_across_rgba8(src: &Texture2D, dst: &mut Image2D<Rgba8Unorm>) {
        dst.store(thread_id().x, thread_id().y, gaussian(src, IVec2::X));
    }

    #[kernel]
    fn gaussian_down_rgba8(src: &Texture2D, dst: &mut Image2D<Rgba8Unorm>) {
        dst.store(thread_id().x, thread_id().y, gaussian(src, IVec2::Y));
    }

    #[kernel]
    fn blur_across_f32(src: &Texture2D, radius: i32, weights: &[f32], dst: &mut Image2D<R32Float>) {
        dst.store(thread_id().x, thread_id().y, blur(src, IVec2::X, radius, weights));
    }

    #[kernel]
    fn blur_down_f32(src: &Texture2D, radius: i32, weights: &[f32], dst: &mut Image2D<R32Float>) {
        dst.store(thread_id().x, thread_id().y, blur(src, IVec2::Y, radius, weights));
    }

    #[kernel]
    fn blur_across_rgba8(src: &Texture2D, radius: i32, weights: &[f32], dst: &mut Image2D<Rgba8Unorm>) {
        dst.store(thread_id().x, thread_id().y, blur(src, IVec2::X, radius, weights));
    }

    #[kernel]
    fn blur_down_rgba8(src: &Texture2D, radius: i32, weights: &[f32], dst: &mut Image2D<Rgba8Unorm>) {
        dst.store(thread_id().x, thread_id().y, blur(src, IVec2::Y, radius, weights));
    }

    #[kernel]
    fn bilateral_f32(src: &Texture2D, dst: &mut Image2D<R32Float>) {
        let centre = near(src, 0, 0).x;
        let (mut sum, mut total) = (0.0, 0.0);
        for dy in -3..=3 {
            for dx in -3..=3 {
                let texel = near(src, dx, dy).x;
                let weight = bilateral_weight(dx, dy, (texel - centre) * (texel - centre));
                sum += texel * weight;
                total += weight;
            }
        }
        dst.store(thread_id().x, thread_id().y, Vec4::splat(sum / total));
    }

    #[kernel]
    fn bilateral_rgba8(src: &Texture2D, dst: &mut Image2D<Rgba8Unorm>) {
        let centre = near(src, 0, 0);
        let (mut sum, mut total) = (Vec4::ZERO, 0.0);
        for dy in -3..=3 {
            for dx in -3..=3 {
                let texel = near(src, dx, dy);
                let weight = bilateral_weight(dx, dy, (texel - centre).xyz().length_squared());
                sum += texel * weight;
                total += weight;
            }
        }
        dst.store(thread_id().x, thread_id().y, sum / total);
    }

    #[kernel]
    fn heat(src: &Texture2D, dst: &mut Image2D<R32Float>) {
        let centre = near(src, 0, 0);
        let around = near(src, -1, 0) + near(src, 1, 0) + near(src, 0, -1) + near(src, 0, 1);
        dst.store(thread_id().x, thread_id().y, centre + (around - centre * 4.0) * 0.2);
    }
}
