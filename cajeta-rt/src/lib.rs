//! Devices, resources and streams for cajeta kernels. Programs use them through the `cajeta` crate.

mod kernel;

pub use kernel::{Binding, BindingKind, FaultSite, Layout, Word};
pub use {glam, half, wgpu};
