//! What the compiler tells the runtime about a kernel.

mod layout;
mod plan;
pub(crate) mod workgroup;

pub use layout::{Binding, BindingKind, FaultSite, Layout, Word};
pub use plan::{Kernel, Plan, Variant, with_level};
