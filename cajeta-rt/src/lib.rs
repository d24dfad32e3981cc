//! Devices, resources and streams for cajeta kernels. Programs use them through the `cajeta` crate.

mod buffer;
mod builtins;
mod cores;
mod cpu;
mod device;
mod element;
mod error;
mod fault;
mod gpu;
mod kernel;
mod launch;
mod profile;
mod resource;
mod stream;
mod texture;

pub use buffer::{KernelBuffer, KernelSlice, KernelSliceMut};
pub use builtins::*;
pub use device::Device;
pub use element::Element;
pub use error::{Error, Result, SourceLocation};
pub use kernel::{Binding, BindingKind, FaultSite, Layout, Word};
pub use launch::{Grid, Input, OnDevice, Output, Value};
pub use profile::{KernelTime, Profile};
pub use stream::KernelStream;
pub use texture::*;
pub use {glam, half, wgpu};

/// The runtime's types and the built-ins of device code.
pub mod prelude {
    pub use crate::builtins::*;
    pub use crate::formats::*;
    pub use crate::{
        AddressMode, Channels, Device, FilterMode, Image2D, Image3D, KernelBuffer, KernelStream,
        LinearTexture, ReadMode, Sampler, SamplerDesc, Texture1D, Texture2D, Texture2DArray, Texture3D,
        TextureCube, TextureDesc, TextureFormat, TextureObject,
    };
}

/// What generated code calls. None of it is stable.
#[doc(hidden)]
pub mod __private {
    pub use crate::cpu::{Cores, Loan, Racy, RacyElement, Shared, Worker};
    pub use crate::kernel::{Kernel, Plan, Variant, with_level};
    pub use crate::launch::{Launch, Words};
}
