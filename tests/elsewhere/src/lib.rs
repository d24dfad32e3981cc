//! Device code for the tests of linking. Generated code must pass these lints.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unreachable_pub, unused_qualifications, clippy::pedantic)]

use gpu::prelude::*;

#[device]
const STEP: u32 = 3;

#[device]
fn private(values: &[u32], index: usize) -> u32 {
    values[index] * STEP
}

/// Where `private` indexes.
pub const FAULT_LINE: u32 = line!() - 4;

/// Types with methods.
#[device]
pub mod counting {
    /// Counts in steps.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    pub struct Counter {
        /// The count so far.
        pub count: u32,
    }

    impl Counter {
        /// Adds one of `values`.
        pub fn add(&mut self, values: &[u32], index: usize) {
            self.count += super::private(values, index);
        }
    }
}

/// Writes each group's first value to all of the group.
#[kernel(workgroup = 4)]
pub fn spread(values: &mut [u32]) {
    #[shared]
    let first = values[thread_index()] + STEP;
    values[thread_index()] = first;
}

/// `with_own_scale!` names this, and its caller may have one too.
#[device]
pub const SCALE: u32 = 2;

/// Defines a device function that gives this crate's `SCALE` and the caller's number.
#[macro_export]
macro_rules! with_own_scale {
    ($name:ident, $other:expr) => {
        #[device]
        fn $name() -> [u32; 2] {
            [$crate::SCALE, $other]
        }
    };
}
