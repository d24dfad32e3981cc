//! Kernels that sample each shape in each way, behind one trait.

use cajeta::prelude::*;
use cajeta::shapes::{Cube, D1, D2, D2Array, D3};
use cajeta::{Shape, Texture};

use crate::output;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Read {
    Sample,
    Lod,
    Grad,
}

/// One read. An array's layer is `at.z`.
#[device]
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Probe {
    pub at: Vec3,
    pub lod: f32,
    pub dx: Vec3,
    pub dy: Vec3,
}

impl Probe {
    pub fn at(x: f32, y: f32, z: f32) -> Self {
        Self { at: vec3(x, y, z), ..Self::default() }
    }
}

pub trait Probed: Shape + Sized {
    fn read(texture: &Texture<Self>, sampler: &Sampler, read: Read, probes: &[Probe]) -> Vec<Vec4>;
}

macro_rules! probed {
    ($($shape:ident, $texture:ident, |$p:ident| ($($at:tt)*), ($($gradients:tt)*);)*) => {$(
        impl Probed for $shape {
            fn read(texture: &Texture<Self>, sampler: &Sampler, read: Read, probes: &[Probe]) -> Vec<Vec4> {
                #[kernel]
                fn plain(t: &$texture, s: &Sampler, probes: &[Probe], out: &mut [Vec4]) {
                    let $p = probes[thread_index()];
                    out[thread_index()] = t.sample(s, $($at)*);
                }

                #[kernel]
                fn lod(t: &$texture, s: &Sampler, probes: &[Probe], out: &mut [Vec4]) {
                    let $p = probes[thread_index()];
                    out[thread_index()] = t.sample_lod(s, $($at)*, $p.lod);
                }

                #[kernel]
                fn grad(t: &$texture, s: &Sampler, probes: &[Probe], out: &mut [Vec4]) {
                    let $p = probes[thread_index()];
                    out[thread_index()] = t.sample_grad(s, $($at)*, $($gradients)*);
                }

                let (device, len) = (texture.device(), probes.len());
                let probes = KernelBuffer::from_slice(device, probes).unwrap();
                let texels = output(device, len, |stream, out| match read {
                    Read::Sample => plain::launch(stream, len, texture, sampler, &probes, out),
                    Read::Lod => lod::launch(stream, len, texture, sampler, &probes, out),
                    Read::Grad => grad::launch(stream, len, texture, sampler, &probes, out),
                });
                texels.unwrap()
            }
        }
    )*};
}

probed! {
    D1, Texture1D, |p| (p.at.x), (p.dx.x, p.dy.x);
    D2, Texture2D, |p| (p.at.x, p.at.y), (p.dx.xy(), p.dy.xy());
    D3, Texture3D, |p| (p.at.x, p.at.y, p.at.z), (p.dx, p.dy);
    D2Array, Texture2DArray, |p| (p.at.x, p.at.y, p.at.z as u32), (p.dx.xy(), p.dy.xy());
    Cube, TextureCube, |p| (p.at.x, p.at.y, p.at.z), (p.dx, p.dy);
}

/// The first channel of each read.
pub fn reds<S: Probed>(texture: &Texture<S>, desc: SamplerDesc, read: Read, probes: &[Probe]) -> Vec<f32> {
    let sampler = Sampler::new(texture.device(), &desc).unwrap();
    S::read(texture, &sampler, read, probes).iter().map(|texel| texel.x).collect()
}
