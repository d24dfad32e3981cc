//! One workload at one size, with the means to make its inputs and to check and time its kernels.

use bench_common::data::{self, FIRST};
use bench_common::timing;
use cajeta::prelude::*;
use rayon::prelude::*;

use crate::Result;
use crate::contestants::{Column, Times};
use crate::reference::Reference;
use crate::workloads::Size;

pub struct Bench<'a> {
    pub device: &'a Device,
    pub size: Size,
    pub reference: &'a Reference,
    /// Whether to time the kernels with the optimiser off as well.
    pub both_ways: bool,
}

/// What a workload writes.
pub trait Target {
    type Scalar: Copy + Into<f64> + Sync;

    fn scalars(&self) -> cajeta::Result<Vec<Self::Scalar>>;
}

/// An image in one of the suite's two formats.
pub trait Picture: Target + Sized {
    fn blank(device: &Device, size: Size) -> cajeta::Result<Self>;

    /// A random texture of the same format.
    fn source(device: &Device, size: Size) -> cajeta::Result<Texture2D>;
}

pub type Grey = Image2D<R32Float>;
pub type Colour = Image2D<Rgba8Unorm>;

impl<T: cajeta::Element + Into<f64>> Target for KernelBuffer<T> {
    type Scalar = T;

    fn scalars(&self) -> cajeta::Result<Vec<T>> {
        self.download()
    }
}

impl Target for Grey {
    type Scalar = f32;

    fn scalars(&self) -> cajeta::Result<Vec<f32>> {
        self.download()
    }
}

impl Target for Colour {
    type Scalar = u8;

    fn scalars(&self) -> cajeta::Result<Vec<u8>> {
        self.download_bytes()
    }
}

impl Picture for Grey {
    fn blank(device: &Device, size: Size) -> cajeta::Result<Self> {
        Self::new(device, size.width, size.height)
    }

    fn source(device: &Device, size: Size) -> cajeta::Result<Texture2D> {
        let mut texture = Texture2D::new(device, size.width, size.height)?;
        texture.upload(&data::floats(FIRST, size.len()))?;
        Ok(texture)
    }
}

impl Picture for Colour {
    fn blank(device: &Device, size: Size) -> cajeta::Result<Self> {
        Self::new(device, size.width, size.height)
    }

    fn source(device: &Device, size: Size) -> cajeta::Result<Texture2D> {
        let mut texture = Texture2D::with_format(device, size.width, size.height, TextureFormat::Rgba8Unorm)?;
        texture.upload_bytes(bytemuck::cast_slice(&data::words(FIRST, size.len())))?;
        Ok(texture)
    }
}

impl Bench<'_> {
    pub fn check<T: Copy + Into<f64>>(&self, scalars: &[T]) -> Result<()> {
        let probed = self.reference.probes.iter().map(|&index| scalars.get(index).map(|&value| value.into()));
        let values: Vec<_> = probed.filter(Option::is_some).collect();
        Ok(self.reference.check(&values)?)
    }

    /// Checks the first launch into a `fresh` target, then times more. `launch` is told whether to optimise.
    pub fn measure<T: Target>(
        &self,
        fresh: impl Fn() -> cajeta::Result<T>,
        mut launch: impl FnMut(&mut KernelStream, bool, &mut T) -> cajeta::Result<()>,
    ) -> Result<Times> {
        let mut stream = KernelStream::new(self.device);
        let mut target = fresh()?;
        stream.sync()?;
        let mut round = |optimise, launches, target: &mut T| {
            (0..launches).try_for_each(|_| launch(&mut stream, optimise, target))?;
            stream.sync()
        };
        let first_launch = timing::once(|| round(true, 1, &mut target))?;
        let optimised = target.scalars()?;
        self.check(&optimised)?;
        if self.both_ways {
            target = fresh()?;
            round(false, 1, &mut target)?;
            self.check_alike(&optimised, &target.scalars()?)?;
        }
        let ways = 1 + usize::from(self.both_ways);
        let times = timing::medians(ways, timing::KERNEL_BATCH, |way, n| round(way == 0, n, &mut target))?;
        let first_launch = self.both_ways.then_some((Column::FirstLaunch, first_launch));
        Ok([Column::Cajeta, Column::Unoptimised].into_iter().zip(times).chain(first_launch).collect())
    }

    /// Times a kernel from a random picture to one of the same size and format.
    pub fn filter<P: Picture>(
        &self,
        mut launch: impl FnMut(&mut KernelStream, bool, &Texture2D, &mut P) -> cajeta::Result<()>,
    ) -> Result<Times> {
        let src = P::source(self.device, self.size)?;
        self.measure(|| P::blank(self.device, self.size), |stream, on, dst| launch(stream, on, &src, dst))
    }

    /// The reference only probes, so this is what would catch a wrong seam between two tiles.
    fn check_alike<T: Copy + Into<f64> + Sync>(&self, optimised: &[T], unoptimised: &[T]) -> Result<()> {
        let reference = self.reference;
        let pairs = optimised.par_iter().zip(unoptimised);
        match pairs.position_first(|(&a, &b)| !reference.agree(a.into(), b.into())) {
            None => Ok(()),
            Some(i) => {
                let (on, off) = (optimised[i].into(), unoptimised[i].into());
                Err(format!("output {i} is {on} with the optimiser on and {off} with it off").into())
            }
        }
    }
}
