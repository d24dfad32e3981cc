//! Devices, streams, buffers and launches, through the public API.

#[path = "../common/mod.rs"]
mod common;

mod buffers;
