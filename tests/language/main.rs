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
mod names;
mod numbers;
mod semantics;
mod vectors;

/// A namesake of `elsewhere::SCALE`.
#[cajeta::device]
const SCALE: u32 = 5;
