//! Textures, images, samplers and linear textures, through the public API on every kind of device.

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod cuda;
mod errors;
mod fetching;
mod formats;
mod images;
mod interop;
mod linear;
mod mips;
mod pictures;
mod probe;
mod sampling;
mod transfers;
mod usage;

use cajeta::prelude::*;
use common::{assert_refused, has, output};

/// Runs `test` on the CPU device, the wgpu device, and one without optional features.
fn each_device(mut test: impl FnMut(&Device)) {
    common::on_every_device(|device| {
        test(device);
        Ok(())
    });
}

/// `0.0, 1.0, 2.0, ..`
fn ramp(len: u32) -> Vec<f32> {
    (0..len).map(|index| index as f32).collect()
}

#[track_caller]
fn assert_near(got: &[f32], want: &[f32], tolerance: f32) {
    let near = |(got, want): (&f32, &f32)| got == want || (got - want).abs() <= tolerance;
    assert!(got.len() == want.len() && got.iter().zip(want).all(near), "got {got:?}, but want {want:?}");
}

/// The text of an error, or the message of a fault.
#[track_caller]
fn message<T>(result: cajeta::Result<T>) -> String {
    match common::expect_error(result) {
        cajeta::Error::Fault { message, .. } => message,
        error => error.to_string(),
    }
}
