//! Devices, resources and streams for cajeta kernels. Programs use them through the `cajeta` crate.

mod kernel;

pub use kernel::{Binding, BindingKind, FaultSite, Layout, Word};
pub use {glam, half, wgpu};

/// What generated code and tests need. Not a stable interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::kernel::{Kernel, Plan, Variant, with_level};
}
