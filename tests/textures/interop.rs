//! `raw()`, and wrapping the application's own wgpu textures.

use cajeta::prelude::*;
use cajeta::wgpu::{self, TextureUsages};

use crate::common::row_descriptor;
use crate::{assert_refused, each_device};

fn descriptor(usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    row_descriptor(2, wgpu::TextureFormat::R32Uint, usage)
}

#[kernel]
fn double(src: &Texture2D<u32>, dst: &mut Image2D<R32Uint>) {
    let x = thread_id().x;
    dst.store(x, 0, src.fetch(x, 0) * 2);
}

#[test]
fn only_wgpu_devices_have_raw_objects() {
    each_device(|device| {
        let cube = <TextureCube>::with_levels(device, 4, TextureFormat::Rg8Unorm, 2).unwrap();
        let shown = cube.raw().map(|raw| (raw.depth_or_array_layers(), raw.mip_level_count(), raw.format()));
        assert_eq!(shown, device.raw().map(|_| (6, 2, wgpu::TextureFormat::Rg8Unorm)));
        assert_eq!(Sampler::linear(device).unwrap().raw().is_none(), device.is_cpu());
    });
}

#[test]
fn kernels_read_and_write_wrapped_textures() {
    each_device(|device| {
        let Some(raw) = device.raw() else { return };
        let theirs =
            raw.create_texture(&descriptor(TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST));
        let layout = wgpu::TexelCopyBufferLayout::default();
        raw.queue().write_texture(
            theirs.as_image_copy(),
            bytemuck::cast_slice(&[3u32, 4]),
            layout,
            theirs.size(),
        );
        let src = Texture2D::<u32>::from_raw(device, &theirs).unwrap();
        assert_eq!(src.raw(), Some(&theirs));

        let ours = Image2D::<R32Uint>::new(device, 2, 1).unwrap();
        let mut dst = Image2D::<R32Uint>::from_raw(device, ours.raw().unwrap()).unwrap();
        let mut stream = KernelStream::new(device);
        double::launch(&mut stream, 2, &src, &mut dst).unwrap();
        let aliased = double::launch(&mut stream, 2, &ours, &mut dst);
        assert!(
            matches!(aliased, Err(cajeta::Error::Aliased { written: "dst", other: "src", .. })),
            "{aliased:?}"
        );
        assert_refused(dst.copy_from(&ours), &["the same texture"]);
        assert_refused(src.download(), &["COPY_SRC"]);
        assert_eq!(ours.download().unwrap(), [6, 8]);
    });
}

#[test]
fn wrapping_is_checked() {
    each_device(|device| {
        let Some(raw) = device.raw() else { return };
        let readable = descriptor(TextureUsages::TEXTURE_BINDING);
        let texture = raw.create_texture(&readable);
        assert_refused(Texture2D::<u32>::from_raw(&Device::cpu(), &texture), &["CPU device"]);
        assert_refused(Texture2D::<f32>::from_raw(device, &texture), &["R32Uint", "`Texture2D<u32>`"]);
        assert_refused(Texture3D::<u32>::from_raw(device, &texture), &["D2 of 2x1x1", "`Texture3D`"]);
        assert_refused(TextureCube::<u32>::from_raw(device, &texture), &["`TextureCube`"]);
        assert_refused(Image2D::<R32Uint>::from_raw(device, &texture), &["STORAGE_BINDING"]);
        assert_refused(Texture1D::from_raw(device, &texture).unwrap().upload(&[1u32, 2]), &["COPY_DST"]);

        let unbindable = raw.create_texture(&descriptor(TextureUsages::COPY_DST));
        assert_refused(Texture2D::<u32>::from_raw(device, &unbindable), &["TEXTURE_BINDING"]);
        let depth = wgpu::TextureDescriptor { format: wgpu::TextureFormat::Depth32Float, ..readable };
        assert_refused(<Texture2D>::from_raw(device, &raw.create_texture(&depth)), &["Depth32Float"]);
        let image = Image2D::<R32Uint>::new(device, 1, 1).unwrap();
        assert_refused(Image2D::<R32Sint>::from_raw(device, image.raw().unwrap()), &["R32Uint", "R32Sint"]);

        let foreign = crate::common::open_gpu(|_| {}).unwrap().raw().unwrap().create_texture(&readable);
        assert_refused(Texture2D::<u32>::from_raw(device, &foreign), &["another device"]);
        texture.destroy();
        assert_refused(Texture2D::<u32>::from_raw(device, &texture), &["destroyed"]);
        assert_eq!(image.download().unwrap(), [0]);
    });
}
