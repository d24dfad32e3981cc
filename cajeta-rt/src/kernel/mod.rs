//! What the compiler tells the runtime about a kernel.

mod layout;

pub use layout::{Binding, BindingKind, FaultSite, Layout, Word};
