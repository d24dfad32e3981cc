//! Devices, streams, buffers and launches, through the public API.

#[path = "../common/mod.rs"]
mod common;

mod buffers;
mod cpu;
mod devices;
mod faults;
mod futures;
mod interop;
mod kernels;
mod launches;
mod memory;
mod model;
mod plain_wgpu;
