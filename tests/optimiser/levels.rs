//! Runs a test body on each of a kernel's shaders, whatever the size of its grid.

use std::fmt::Debug;

use cajeta::__private::with_level;
use cajeta::{Device, Result};

use crate::common;

/// The kernel optimised for one thread at a time.
pub const PLAIN: u8 = 1;
/// Several of the user's threads in each of the GPU's.
pub const COARSENED: u8 = 2;

/// One thread, primes, and one past a whole number of any workgroup's threads.
pub const GRIDS: [[u32; 2]; 3] = [[1, 1], [131, 197], [129, 193]];

/// Checks that `run` gives what it gives on the CPU device at every level, and that `top` is the highest.
#[track_caller]
pub fn agree<T: PartialEq + Debug>(top: u8, run: impl Fn(&Device) -> Result<Vec<T>>) {
    agree_on([common::gpu(), common::basic_gpu()], top, run);
}

#[track_caller]
pub fn agree_on<'a, T: PartialEq + Debug>(
    devices: impl IntoIterator<Item = Option<&'a Device>>,
    top: u8,
    run: impl Fn(&Device) -> Result<Vec<T>>,
) {
    let expected = run(common::cpu()).unwrap();
    assert!(!expected.is_empty());
    common::on(devices, |device| {
        for level in 0..=COARSENED {
            let (found, taken) = with_level(level, || run(device));
            let found = found?;
            assert_eq!(taken, level.min(top), "the level that ran");
            assert_eq!(found.len(), expected.len());
            if let Some(at) = (0..found.len()).find(|&at| found[at] != expected[at]) {
                panic!("at level {level}, element {at} is {:?}, not {:?}", found[at], expected[at]);
            }
        }
        Ok(())
    });
}

/// Whole numbers below 16. Sums of their products are exact as floats, fused or not.
pub fn small_numbers<T: From<u8>>(count: u32) -> Vec<T> {
    let mut random = fastrand::Rng::with_seed(count.into());
    (0..count).map(|_| random.u8(..16).into()).collect()
}
