//! What device code means, on every device.

#![forbid(unsafe_code)]

#[path = "../common/mod.rs"]
mod common;
#[macro_use]
mod harness;

mod arguments;
mod constructs;
mod cooperation;
mod faults;
mod linking;
mod numbers;
mod semantics;
mod vectors;
