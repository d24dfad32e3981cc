//! What device code means, on every device.

#[path = "../common/mod.rs"]
mod common;

use cajeta::prelude::*;

#[kernel]
fn rotate(src: &Texture2D, s: &Sampler, angle: f32, dst: &mut Image2D<Rgba8Unorm>) {
    let id = thread_id();
    let p = (id.xy().as_vec2() + 0.5) / dst.size().as_vec2() - 0.5;
    let u = p.x * angle.cos() - p.y * angle.sin() + 0.5;
    let v = p.y * angle.cos() + p.x * angle.sin() + 0.5;
    dst.store(id.x, id.y, src.sample(s, u, v));
}

#[device]
const K: f32 = 2.0;

#[device]
fn twice(x: f32) -> f32 {
    K * x
}

#[kernel]
fn scale(x: &[f32], y: &mut [f32]) {
    let i = thread_index();
    y[i] += twice(x[i]);
}

#[kernel(workgroup = 4)]
fn flip(y: &mut [f32]) {
    #[shared]
    let mut tile = [0.0f32; 4];
    tile[local_index()] = y[thread_index()];
    barrier();
    y[thread_index()] = tile[3 - local_index()];
}

#[test]
fn smoke() {
    println!("{}{}", rotate::WGSL, scale::WGSL);
    common::on_every_device(|device| {
        let x = KernelBuffer::from_slice(device, &[1.0f32, 2.0, 3.0, 4.0])?;
        let mut y = KernelBuffer::<f32>::new(device, 4)?;
        let mut stream = KernelStream::new(device);
        scale::launch(&mut stream, 4, &x, &mut y)?;
        flip::launch(&mut stream, 4, &mut y)?;
        assert_eq!(y.download()?, [8.0, 6.0, 4.0, 2.0]);
        let mut src: Texture2D = Texture2D::with_format(device, 2, 1, TextureFormat::Rgba8Unorm)?;
        src.upload_bytes(&[1, 2, 3, 4, 5, 6, 7, 8])?;
        let mut dst = Image2D::<Rgba8Unorm>::new(device, 2, 1)?;
        rotate::launch(&mut stream, [2, 1], &src, &Sampler::linear(device)?, std::f32::consts::PI, &mut dst)?;
        assert_eq!(dst.download_bytes()?, [5, 6, 7, 8, 1, 2, 3, 4]);
        Ok(())
    });
}
