//! Textures on the CPU device: their memory, and the reads and writes of device code.

mod cube;
mod filter;
mod memory;
mod methods;
mod view;

pub(super) use memory::{Memory, Reader};
pub(super) use view::{ImageView, View};
