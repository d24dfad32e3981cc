//! The samples `simpleTexture` and `simpleTexture3D`.

use cajeta::prelude::*;

use crate::common::{is_software, on_every_device};
use crate::samples::{self, assert_within};

#[kernel]
fn rotate(src: &Texture2D, sampler: &Sampler, angle: f32, out: &mut [u8]) {
    let p = thread_id().xy().as_vec2() - 256.0;
    let u = (p.x * angle.cos() - p.y * angle.sin()) / 512.0 + 0.5;
    let v = (p.y * angle.cos() + p.x * angle.sin()) / 512.0 + 0.5;
    out[thread_index()] = (src.sample(sampler, u, v).x * 255.0) as u8;
}

#[kernel]
fn middle_slice(volume: &Texture3D, sampler: &Sampler, out: &mut [u8]) {
    let at = thread_id().xy().as_vec2() / 512.0;
    out[thread_index()] = (volume.sample(sampler, at.x, at.y, 0.5).x * 255.0) as u8;
}

fn wrapping(device: &Device) -> cajeta::Result<Sampler> {
    let desc =
        SamplerDesc { address: [AddressMode::Wrap; 3], filter: FilterMode::Linear, ..Default::default() };
    Sampler::new(device, &desc)
}

#[test]
#[ignore = "needs CUDA_SAMPLES_DATA"]
fn rotation_matches_cuda() {
    let teapot: Vec<f32> =
        samples::picture("teapot512.pgm").into_luma8().iter().map(|&v| v as f32 / 255.0).collect();
    let expected = samples::picture("ref_rotated.pgm").into_luma8();
    on_every_device(|device| {
        let mut src = Texture2D::new(device, 512, 512)?;
        src.upload(&teapot)?;
        let mut out = KernelBuffer::new(device, 512 * 512)?;
        rotate::launch(&mut KernelStream::new(device), [512, 512], &src, &wrapping(device)?, 0.5, &mut out)?;
        assert_within(1, &out.download()?, &expected);
        Ok(())
    });
}

#[test]
#[ignore = "needs CUDA_SAMPLES_DATA"]
fn volume_slice_matches_cuda() {
    let words = samples::bytes("ref_texture3D.bin");
    let expected: Vec<u8> =
        words.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).try_into().unwrap()).collect();
    let bucky: Vec<f32> = samples::bytes("Bucky.raw").iter().map(|&v| v as f32 / 255.0).collect();
    on_every_device(|device| {
        // Mesa's software driver filters bytes in 8-bit arithmetic, and may lose a level on each axis.
        let for_bytes = if is_software(device) { 3 } else { 1 };
        for (format, levels) in [(TextureFormat::R32Float, 1), (TextureFormat::R8Unorm, for_bytes)] {
            let mut volume: Texture3D = Texture3D::with_format(device, 32, 32, 32, format)?;
            volume.upload(&bucky)?;
            let (mut stream, mut out) = (KernelStream::new(device), KernelBuffer::new(device, 512 * 512)?);
            middle_slice::launch(&mut stream, [512, 512], &volume, &wrapping(device)?, &mut out)?;
            assert_within(levels, &out.download()?, &expected);
        }
        Ok(())
    });
}
