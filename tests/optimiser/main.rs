//! Every shader that the compiler makes of a kernel gives the values and faults of the kernel as written.

#[path = "../common/mod.rs"]
mod common;

mod buffers;
mod faults;
mod levels;
mod operations;
mod shaders;
mod stencils;
mod vectors;
