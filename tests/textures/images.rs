//! Kernels that write and read images.

use cajeta::prelude::*;
use cajeta::{ImageFormat, Texel};

use crate::formats::{Fetched, assert_reads, cases, stored_bytes};
use crate::{assert_near, assert_refused, each_device, has, message, output, ramp};

/// The formats that WebGPU lets every adapter write.
fn always_writable(format: TextureFormat) -> bool {
    let (raw, none) = (cajeta::wgpu::TextureFormat::from(format), cajeta::wgpu::Features::empty());
    let usages = raw.guaranteed_format_features(none).allowed_usages;
    raw.required_features() == none && usages.contains(cajeta::wgpu::TextureUsages::STORAGE_BINDING)
}

type Lanes<F> = KernelBuffer<[<F as ImageFormat>::Texel; 4]>;

/// `launch` stores texel `i` of its buffer at `(i, 0)`.
fn stores<F: ImageFormat<Texel: Fetched + cajeta::Element>>(
    device: &Device,
    launch: impl Fn(&mut KernelStream, u32, &Lanes<F>, &mut Image2D<F>) -> cajeta::Result<()>,
) {
    let (format, channels) = (F::FORMAT, F::FORMAT.channels());
    let mut image = match Image2D::<F>::new(device, 8 / channels as u32, 1) {
        Ok(image) => image,
        refused => {
            assert!(!device.is_cpu() && !always_writable(format));
            return assert_refused(refused, &[&format.to_string()]);
        }
    };
    let texels: Vec<_> = cases(format)
        .chunks(channels)
        .map(|texel| {
            [0, 1, 2, 3].map(|lane| F::Texel::from_f64(texel.get(lane).map_or(9.0, |case| case.written)))
        })
        .collect();
    let texels = KernelBuffer::from_slice(device, &texels).unwrap();
    launch(&mut KernelStream::new(device), image.width(), &texels, &mut image).unwrap();
    assert_eq!(image.download_bytes().unwrap(), stored_bytes(format), "{format}");
    assert_reads(format, &Fetched::fetch_row(&image));
}

macro_rules! every_format_is_stored {
    ($($test:ident, $scalar:ident, $vector:ident: $($format:ident)*;)*) => {$(
        #[test]
        fn $test() {$({
            #[kernel]
            fn store(texels: &[[$scalar; 4]], image: &mut Image2D<$format>) {
                let [r, g, b, a] = texels[thread_index()];
                image.store(thread_id().x, 0, $vector::new(r, g, b, a));
            }
            each_device(|device| stores(device, |stream, len, texels, image| store::launch(stream, len, texels, image)));
        })*}
    )*};
}

every_format_is_stored! {
    norms_are_stored, f32, Vec4: R8Unorm Rg8Unorm Rgba8Unorm R16Unorm Rg16Unorm Rgba16Unorm
        R8Snorm Rg8Snorm Rgba8Snorm R16Snorm Rg16Snorm Rgba16Snorm;
    floats_are_stored, f32, Vec4: R16Float Rg16Float Rgba16Float R32Float Rg32Float Rgba32Float;
    unsigned_integers_are_stored, u32, UVec4: R8Uint Rg8Uint Rgba8Uint R16Uint Rg16Uint Rgba16Uint
        R32Uint Rg32Uint Rgba32Uint;
    signed_integers_are_stored, i32, IVec4: R8Sint Rg8Sint Rgba8Sint R16Sint Rg16Sint Rgba16Sint
        R32Sint Rg32Sint Rgba32Sint;
}

#[test]
fn srgb_is_stored_from_linear_light_and_read_as_it() {
    #[kernel]
    fn encode(light: &[f32], image: &mut Image2D<Rgba8UnormSrgb>) {
        let x = light[thread_index()];
        image.store(thread_id().x, 0, vec4(x, x - 2.0, x + 2.0, 0.2));
    }

    #[kernel]
    fn decode(image: &mut Image2D<Rgba8UnormSrgb>, out: &mut [Vec4]) {
        out[thread_index()] = image.load(thread_id().x, 0);
    }

    let light = |byte: u8| match f32::from(byte) / 255.0 {
        x @ ..=0.04045 => x / 12.92,
        x => ((x + 0.055) / 1.055).powf(2.4),
    };
    let bytes: Vec<u8> = (0..=255).flat_map(|byte| [byte, 0, 255, 51]).collect();
    let texels: Vec<f32> = (0..=255).flat_map(|byte| [light(byte), 0.0, 1.0, 0.2]).collect();
    each_device(|device| {
        let lights = KernelBuffer::from_slice(device, &(0..=255).map(light).collect::<Vec<_>>()).unwrap();
        let mut image = Image2D::<Rgba8UnormSrgb>::new(device, 256, 1).unwrap();
        encode::launch(&mut KernelStream::new(device), 256, &lights, &mut image).unwrap();
        assert_eq!(image.download_bytes().unwrap(), bytes);
        let loaded = output(device, 256, |stream, out| decode::launch(stream, 256, &mut image, out));
        assert_near(bytemuck::cast_slice(&loaded.unwrap()), &texels, 1e-5);
        assert_near(&f32::fetch_row(&image), &texels, 0.004);

        let mut copy = Texture2D::with_format(device, 256, 1, image.format()).unwrap();
        copy.copy_from(&image).unwrap();
        assert_near(&copy.download().unwrap(), &texels, 1e-6);
        image.fill(Vec4::splat(0.5)).unwrap();
        assert_eq!(image.download_bytes().unwrap(), [188, 188, 188, 128].repeat(256));
    });
}

#[test]
fn a_thread_sees_its_own_stores() {
    #[kernel]
    fn twice(image: &mut Image2D<R32Float>) {
        let id = thread_id();
        for _ in 0..2 {
            let texel = image.load(id.x, id.y);
            image.store(id.x, id.y, texel * 2.0 + texel.w + texel.y);
        }
    }

    each_device(|device| {
        let mut image = Image2D::<R32Float>::new(device, 37, 19).unwrap();
        image.upload(&ramp(37 * 19)).unwrap();
        twice::launch(&mut KernelStream::new(device), [37, 19], &mut image).unwrap();
        assert_eq!(
            image.download().unwrap(),
            ramp(37 * 19).iter().map(|x| 4.0 * x + 3.0).collect::<Vec<_>>()
        );
    });
}

#[test]
fn loading_a_packed_format_works_or_is_refused_by_name() {
    #[kernel]
    fn invert(image: &mut Image2D<Rgba8Unorm>) {
        let texel = image.load(0, 0);
        image.store(0, 0, 1.0 - texel);
    }

    each_device(|device| {
        let mut image = Image2D::<Rgba8Unorm>::new(device, 1, 1).unwrap();
        image.upload_bytes(&[0, 1, 100, 255]).unwrap();
        let launched = invert::launch(&mut KernelStream::new(device), 1, &mut image);
        let adapter_specific = cajeta::wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
        if has(device, adapter_specific) {
            assert_eq!(launched.and_then(|()| image.download_bytes()).unwrap(), [255, 254, 155, 0]);
        } else {
            assert_refused(launched, &["invert", "Rgba8Unorm"]);
            assert_eq!(image.download_bytes().unwrap(), [0, 1, 100, 255]);
        }
    });
}

#[test]
fn a_volume_is_written_and_then_read_as_a_texture() {
    #[kernel]
    fn number(image: &mut Image3D<R32Uint>) {
        let (id, size) = (thread_id(), image.size());
        let index = (id.z * image.height() + id.y) * image.width() + id.x;
        let before = image.load(id.x, id.y, id.z);
        image.store(id.x, id.y, id.z, before + index + (size.z - image.depth()));
    }

    #[kernel]
    fn last(t: &Texture3D<u32>, out: &mut [u32]) {
        out[0] = t.fetch_clamped(99, 99, 99).x;
    }

    each_device(|device| {
        let mut image = Image3D::<R32Uint>::new(device, 5, 3, 7).unwrap();
        number::launch(&mut KernelStream::new(device), [5, 3, 7], &mut image).unwrap();
        assert_eq!(output(device, 1, |stream, out| last::launch(stream, 1, &image, out)).unwrap(), [104]);
        assert_eq!(image.download().unwrap(), (0..105).collect::<Vec<_>>());
        assert_eq!(image.format(), u32::FORMAT);
    });
}

#[test]
fn images_take_turns_without_a_sync() {
    #[kernel]
    fn shift(src: &Texture2D, s: &Sampler, dst: &mut Image2D<R32Float>) {
        let at = (thread_id().xy().as_vec2() + vec2(-0.5, 0.5)) / dst.size().as_vec2();
        dst.store(thread_id().x, 0, src.sample(s, at.x, at.y));
    }

    each_device(|device| {
        let [mut a, mut b] = [(); 2].map(|()| Image2D::<R32Float>::new(device, 8, 1).unwrap());
        a.upload(&ramp(8)).unwrap();
        let (mut stream, sampler) = (KernelStream::new(device), Sampler::nearest(device).unwrap());
        for _ in 0..3 {
            shift::launch(&mut stream, 8, &a, &sampler, &mut b).unwrap();
            std::mem::swap(&mut a, &mut b);
        }
        drop((b, sampler));
        assert_eq!(a.download().unwrap(), [0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0]);
    });
}

#[test]
fn a_stray_access_faults_and_touches_nothing() {
    #[kernel]
    fn copy(from: UVec2, to: UVec2, image: &mut Image2D<R32Sint>) {
        let texel = image.load(from.x, from.y);
        image.store(to.x, to.y, texel + 1);
    }

    each_device(|device| {
        let mut image = Image2D::<R32Sint>::new(device, 4, 3).unwrap();
        let mut stream = KernelStream::new(device);
        copy::launch(&mut stream, 1, uvec2(0, 0), uvec2(4, 0), &mut image).unwrap();
        assert_eq!(message(image.download()), "texel out of bounds: the size is 4x3 but the texel is (4, 0)");
        assert_eq!(image.download().unwrap(), [0; 12]);
        copy::launch(&mut stream, 1, uvec2(1, 3), uvec2(0, 0), &mut image).unwrap();
        let fault = stream.sync().unwrap_err().to_string();
        assert!(fault.contains(file!()) && fault.ends_with("the texel is (1, 3)"), "{fault}");
    });
}
