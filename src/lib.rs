//! GPU kernels as ordinary functions on stable Rust.

pub use cajeta_rt::*;
