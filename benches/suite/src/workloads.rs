//! What is timed, and at which sizes. Every contestant knows a workload by its name.

use std::{fmt, str::FromStr};

use crate::reference::{Format, Reference, buffers, sampling, stencils, varied};

#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    pub fn len(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn grid(self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// Rounded up.
    pub fn halved(self) -> Self {
        Self::new(self.width.div_ceil(2), self.height.div_ceil(2))
    }

    /// The picture of the ray march, which would take too long at the largest size.
    pub fn of_ray_march(self) -> Self {
        Self::new(self.width.min(2048), self.height.min(2048))
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |text: &str| text.parse().ok().filter(|side| (1..=16384).contains(side));
        let (width, height) = text.split_once('x').unwrap_or((text, text));
        let size = side(width).zip(side(height)).map(|(width, height)| Self::new(width, height));
        size.ok_or("a size is SIDE or WIDTHxHEIGHT, each from 1 to 16384")
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Class {
    Stencil,
    Sampling,
    Buffers,
    /// Kernels in other styles, with a mean of their own
    Varied,
    /// Sampler options beside the plain rotation, and the device's own copy; in no mean
    Extra,
    /// Launches and transfers
    Runtime,
    /// The CPU device beside rayon
    Cpu,
}

pub struct Workload {
    pub name: &'static str,
    pub class: Class,
    /// Its own size, where it does not run at each of the suite's.
    pub size: Option<Size>,
    pub reference: fn(Size) -> Reference,
}

const THREADS: Size = Size::new(64, 1);
const LARGE_TRANSFER: Size = Size::new(8192, 8192);
const SMALL_TRANSFER: Size = Size::new(32, 32);
const CPU_PICTURE: Size = Size::new(1920, 1080);

pub fn all() -> Vec<Workload> {
    use {Class::*, Format::*};
    let row = |class, name, reference| Workload { name, class, size: None, reference };
    let sized = |class, name, size, reference| Workload { name, class, size: Some(size), reference };
    let mut workloads = vec![
        row(Stencil, "weighted3-f32", |size| stencils::weighted3(size, Float)),
        row(Stencil, "weighted3-rgba8", |size| stencils::weighted3(size, Rgba8)),
        row(Stencil, "weighted5-f32", |size| stencils::weighted5(size, Float)),
        row(Stencil, "weighted5-rgba8", |size| stencils::weighted5(size, Rgba8)),
        row(Stencil, "sobel-f32", |size| stencils::sobel(size, Float)),
        row(Stencil, "sobel-rgba8", |size| stencils::sobel(size, Rgba8)),
        row(Stencil, "gaussian-f32", |size| stencils::gaussian(size, Float)),
        row(Stencil, "gaussian-rgba8", |size| stencils::gaussian(size, Rgba8)),
        row(Stencil, "gaussian-runtime-f32", |size| stencils::gaussian(size, Float)),
        row(Stencil, "gaussian-runtime-rgba8", |size| stencils::gaussian(size, Rgba8)),
        row(Stencil, "bilateral-f32", |size| stencils::bilateral(size, Float)),
        row(Stencil, "bilateral-rgba8", |size| stencils::bilateral(size, Rgba8)),
        row(Stencil, "heat-f32", stencils::heat),
        row(Sampling, "rotate-f32", |size| sampling::rotate(size, Float)),
        row(Sampling, "rotate-rgba8", |size| sampling::rotate(size, Rgba8)),
        row(Sampling, "bicubic", sampling::bicubic),
        row(Sampling, "ray-march", sampling::ray_march),
        row(Buffers, "double", buffers::double),
        row(Buffers, "axpy-i16", buffers::axpy),
        row(Buffers, "histogram", buffers::histogram),
        row(Buffers, "sum", buffers::sum),
        row(Buffers, "scan", buffers::scan),
        row(Buffers, "matmul", buffers::matmul),
        row(Varied, "life", varied::life),
        row(Varied, "box-mean", varied::box_mean),
        row(Varied, "jacobi", varied::jacobi),
        row(Varied, "median", varied::median),
        row(Varied, "dilate", varied::dilate),
        row(Varied, "unsharp", varied::unsharp),
        row(Varied, "halve", varied::halve),
        row(Varied, "kepler", varied::kepler),
        row(Varied, "fir", varied::fir),
        row(Varied, "bounce", varied::bounce),
        row(Extra, "copy", buffers::copy),
        row(Extra, "rotate-texels", |size| sampling::rotate(size, Float)),
        row(Extra, "rotate-border", sampling::rotate_with_border),
        row(Extra, "rotate-software", |size| sampling::rotate(size, Float)),
        sized(Runtime, "launch", THREADS, buffers::count),
        sized(Runtime, "launch-sync", THREADS, buffers::count),
        sized(Runtime, "first-launch", THREADS, buffers::count),
        sized(Cpu, "rotate-f32", CPU_PICTURE, |size| sampling::rotate(size, Float)),
        sized(Cpu, "weighted5-f32", CPU_PICTURE, |size| stencils::weighted5(size, Float)),
    ];
    for size in [LARGE_TRANSFER, SMALL_TRANSFER] {
        for name in ["upload", "download", "upload-texture", "download-texture"] {
            workloads.push(sized(Runtime, name, size, buffers::copy));
        }
    }
    workloads
}
