//! Textures in the company of the rest of the language.

use cajeta::prelude::*;

use crate::{assert_near, each_device, output, ramp};

#[test]
fn device_functions_take_images_and_linear_textures() {
    #[device]
    fn total(t: &LinearTexture<Vec2, [u8; 2]>) -> f32 {
        let mut sum = 0.0;
        for i in 0..t.len() {
            sum += t[i].x + 2.0 * t[i][1];
        }
        sum
    }

    #[device]
    fn paint(image: &mut Image2D<R32Float>, at: UVec2, value: f32) {
        image.store(at.x, at.y, Vec4::splat(value));
    }

    #[kernel]
    fn stamp(t: &LinearTexture<Vec2, [u8; 2]>, image: &mut Image2D<R32Float>) {
        paint(image, uvec2(0, 0), total(t));
        paint(image, uvec2(1, 0), if t.is_empty() { -1.0 } else { t[0].y });
    }

    each_device(|device| {
        let pairs = KernelBuffer::from_slice(device, &[[0, 255], [255, 255]]).unwrap();
        let mut image = Image2D::<R32Float>::new(device, 2, 1).unwrap();
        for (range, want) in [(0..2, [5.0, 1.0]), (1..1, [0.0, -1.0])] {
            let texture = LinearTexture::from(pairs.slice(range));
            stamp::launch(&mut KernelStream::new(device), 1, &texture, &mut image).unwrap();
            assert_eq!(image.download().unwrap(), want);
        }
    });
}

#[test]
fn threads_that_cooperate_sample_in_branches_and_loops() {
    #[kernel(workgroup = [4])]
    fn mirror(t: &Texture1D, s: &Sampler, rounds: u32, out: &mut [f32]) {
        #[shared]
        let mut tile = [0.0f32; 4];
        let i = local_index();
        for _ in 0..rounds {
            if i != 2 {
                tile[i] += t.sample(s, (i as f32 + 1.0) / 4.0).x;
            }
        }
        barrier();
        out[i] = tile[3 - i];
    }

    each_device(|device| {
        let (mut texture, sampler) = (Texture1D::new(device, 4).unwrap(), Sampler::linear(device).unwrap());
        texture.upload(&ramp(4)).unwrap();
        let got = output(device, 4, |stream, out| mirror::launch(stream, 4, &texture, &sampler, 2, out));
        assert_near(&got.unwrap(), &[6.0, 0.0, 3.0, 1.0], 0.01);
    });
}

#[test]
fn one_texture_is_fetched_sampled_and_passed_twice() {
    #[kernel]
    fn compare(a: &Texture2D, b: &Texture2D, s: &Sampler, dst: &mut Image2D<R32Float>) {
        let id = thread_id();
        let at = (id.xy().as_vec2() + 0.5) / a.size().as_vec2();
        dst.store(id.x, id.y, a.fetch(id.x, id.y) + a.sample(s, at.x, at.y) + b.fetch(id.x, id.y));
    }

    each_device(|device| {
        // Large enough for a thread to take several outputs.
        let (width, height) = (1031, 517);
        let mut texture = Texture2D::new(device, width, height).unwrap();
        texture.upload(&ramp(width * height)).unwrap();
        let mut sums = Image2D::<R32Float>::new(device, width, height).unwrap();
        let (mut stream, sampler) = (KernelStream::new(device), Sampler::nearest(device).unwrap());
        compare::launch(&mut stream, [width, height], &texture, &texture, &sampler, &mut sums).unwrap();
        assert!(sums.download().unwrap().into_iter().eq(ramp(width * height).iter().map(|x| 3.0 * x)));
    });
}
