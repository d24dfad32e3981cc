//! Reads of a texture around the thread's position, in many styles.

use cajeta::prelude::*;

use crate::levels::{COARSENED, GRIDS, agree, small_numbers};

/// Each kernel takes a texture, a radius and an image, and is tried with each of the radii listed.
macro_rules! stencils {
    ($($test:ident: $radii:expr, fn $kernel:ident $parameters:tt $body:tt)*) => {$(
        #[kernel]
        fn $kernel $parameters $body

        #[test]
        fn $test() {
            agree(COARSENED, |device| {
                let mut all = Vec::new();
                for ([w, h], radius) in GRIDS.into_iter().flat_map(|grid| $radii.map(|radius| (grid, radius))) {
                    let mut src: Texture2D = Texture2D::with_format(device, w, h, TextureFormat::Rgba32Float)?;
                    src.upload(&small_numbers(4 * w * h))?;
                    let mut dst = Image2D::new(device, w, h)?;
                    let mut stream = KernelStream::new(device);
                    $kernel::launch(&mut stream, [w, h], &src, radius, &mut dst)?;
                    stream.sync()?;
                    all.extend(dst.download()?);
                }
                Ok(all)
            });
        }
    )*};
}

#[device]
const WEIGHTS: [[f32; 3]; 3] = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];

#[device]
const KNIGHT: [(i32, i32); 4] = [(1, 2), (-2, 1), (-1, -2), (2, -1)];

#[device]
fn near(src: &Texture2D, dx: i32, dy: i32) -> Vec4 {
    let id = thread_id();
    src.fetch_clamped(id.x as i32 + dx, id.y as i32 + dy)
}

#[device]
fn mirror(x: i32, size: i32) -> u32 {
    if x < 0 {
        return (-x - 1).min(size - 1) as u32;
    }
    if x >= size {
        return (2 * size - 1 - x).max(0) as u32;
    }
    x as u32
}

stencils! {
    constant_weights_in_one_channel: [1],
    fn weighted(src: &Texture2D, gain: i32, dst: &mut Image2D<R32Float>) {
        let mut sum = Vec4::ZERO;
        for dy in -1..=1 {
            for dx in -1..=1 {
                sum += near(src, dx, dy) * WEIGHTS[(dy + 1) as usize][(dx + 1) as usize];
            }
        }
        dst.store(thread_id().x, thread_id().y, sum * gain as f32);
    }

    offsets_from_a_table_in_four_channels: [2],
    fn knight(src: &Texture2D, gain: i32, dst: &mut Image2D<Rgba32Float>) {
        let mut sum = near(src, 0, 0) + near(src, 0, 1);
        for (dx, dy) in KNIGHT {
            sum = sum * gain as f32 + near(src, dx, dy).wzyx();
        }
        dst.store(thread_id().x, thread_id().y, sum);
    }

    a_radius_along_rows_known_at_launch: [-1, 0, 3, 16, 17],
    fn across(src: &Texture2D, radius: i32, dst: &mut Image2D<R32Float>) {
        let mut sum = 0.0;
        for i in -radius..=radius {
            sum += near(src, i, 0).y * (i + 20) as f32;
        }
        dst.store(thread_id().x, thread_id().y, Vec4::splat(sum));
    }

    a_radius_along_columns_known_at_launch: [-1, 0, 5, 17],
    fn down(src: &Texture2D, radius: i32, dst: &mut Image2D<Rgba32Float>) {
        let mut sum = Vec4::ZERO;
        for i in -radius..radius {
            sum += near(src, 0, i) * (i + 20) as f32;
        }
        dst.store(thread_id().x, thread_id().y, sum);
    }

    loops_over_positions_with_clamped_bounds: [0, 2, 9],
    fn window(src: &Texture2D, radius: i32, dst: &mut Image2D<R32Float>) {
        let (at, last) = (thread_id().xy().as_ivec2(), src.size().as_ivec2() - 1);
        let (low, high) = ((at - radius).max(IVec2::ZERO), (at + radius).min(last));
        let mut sum = 0.0;
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                sum += src.fetch(x as u32, y as u32).x * (x - at.x + 2 * (y - at.y)) as f32;
            }
        }
        dst.store(at.x as u32, at.y as u32, Vec4::splat(sum));
    }

    while_loops_and_mirrored_edges: [1, 3],
    fn mirrored(src: &Texture2D, radius: i32, dst: &mut Image2D<R32Float>) {
        let (id, size) = (thread_id().as_ivec3(), src.size().as_ivec2());
        let (mut sum, mut dy) = (0.0, radius);
        while dy >= -radius {
            let mut dx = -2;
            while dx <= 2 {
                sum += src.fetch(mirror(id.x + dx, size.x), mirror(id.y + dy, size.y)).z * (dx + 7 * dy) as f32;
                dx += 2;
            }
            dy -= 1;
        }
        dst.store(id.x as u32, id.y as u32, Vec4::splat(sum));
    }

    early_returns_at_the_margin_and_on_data: [1, 40],
    fn margin(src: &Texture2D, margin: i32, dst: &mut Image2D<R32Float>) {
        let (x, y, margin) = (thread_id().x, thread_id().y, margin as u32);
        if x < margin || y < margin || x + margin >= src.width() || y + margin >= src.height() {
            return;
        }
        let cross = src.fetch(x - 1, y) + src.fetch(x + 1, y) * 2.0 + src.fetch(x, y - 1) * 3.0;
        if cross.x > 50.0 {
            return;
        }
        dst.store(x, y, cross + src.fetch(x, y + 1));
    }

    edges_that_wrap_round: [1, -70],
    fn torus(src: &Texture2D, shift: i32, dst: &mut Image2D<R32Float>) {
        let (id, size) = (thread_id(), src.size());
        let mut sum = 0.0;
        for dy in 0..3 {
            for dx in -1..=1 {
                let x = (id.x as i32 + dx + shift).rem_euclid(size.x as i32);
                sum = 2.0 * sum + src.fetch(x as u32, (id.y + size.y + dy - 1) % size.y).x;
            }
        }
        dst.store(id.x, id.y, Vec4::splat(sum));
    }

    a_shift_that_overflows: [5, i32::MAX - 40, i32::MIN],
    fn shifted(src: &Texture2D, shift: i32, dst: &mut Image2D<R32Float>) {
        let id = thread_id().as_ivec3();
        let mut sum = 0.0;
        for dy in 0..2 {
            for dx in 0..4 {
                let x = id.x.wrapping_add(shift).wrapping_add(dx);
                sum = 2.0 * sum + if x < id.x { 1.0 } else { src.fetch_clamped(x, id.y + dy).x };
            }
        }
        dst.store(id.x as u32, id.y as u32, Vec4::splat(sum));
    }

    a_median_in_a_local_array: [0],
    fn median(src: &Texture2D, bias: i32, dst: &mut Image2D<R32Float>) {
        let mut values = [0.0f32; 9];
        for i in 0..9 {
            values[i as usize] = near(src, i % 3 - 1, i / 3 - 1).x;
        }
        for i in 0..5 {
            for j in i + 1..9 {
                let (a, b) = (values[i], values[j]);
                values[i] = a.min(b);
                values[j] = a.max(b);
            }
        }
        dst.store(thread_id().x, thread_id().y, Vec4::splat(values[4] + bias as f32));
    }

    loops_that_each_thread_leaves_by_itself: [2, 6],
    fn search(src: &Texture2D, radius: i32, dst: &mut Image2D<R32Float>) {
        let mut found = -1.0;
        'rows: for dy in -radius..=radius {
            for dx in -2..=2 {
                let texel = near(src, dx, dy);
                if texel.x == 0.0 {
                    continue 'rows;
                }
                if texel.x == 15.0 {
                    break 'rows;
                }
                found += texel.x;
            }
        }
        dst.store(thread_id().x, thread_id().y, Vec4::splat(found));
    }

    an_enlargement: [0, 1],
    fn enlarged(src: &Texture2D, shrink: i32, dst: &mut Image2D<Rgba32Float>) {
        let id = thread_id();
        let corner = (id.xy().as_vec2() * (0.5 + 2.0 * shrink as f32) - 0.25).floor().as_ivec2() - 1;
        let mut sum = Vec4::ZERO;
        for j in 0..4 {
            for i in 0..4 {
                sum += src.fetch_clamped(corner.x + i, corner.y + j) * (i + 4 * j) as f32;
            }
        }
        dst.store(id.x, id.y, sum);
    }
}
