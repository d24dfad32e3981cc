//! The suite's kernels, plainly written: one output for each thread, ordinary loops, no tuning.

/// Defines each kernel in `optimised`, as written, and in `unoptimised`, with the optimiser off.
macro_rules! twice {
    ($(#[kernel $(($($option:tt)*))?] fn $name:ident $parameters:tt $body:tt)*) => {
        pub mod optimised {
            use super::*;
            $(#[kernel $(($($option)*))?] pub fn $name $parameters $body)*
        }
        pub mod unoptimised {
            use super::*;
            $(#[kernel(optimize = false $(, $($option)*)?)] pub fn $name $parameters $body)*
        }
    };
}

/// Launches one of the two kernels that `twice!` defined.
macro_rules! launch {
    ($optimise:expr, $module:ident::$kernel:ident $arguments:tt) => {
        if $optimise {
            $crate::kernels::$module::optimised::$kernel::launch $arguments
        } else {
            $crate::kernels::$module::unoptimised::$kernel::launch $arguments
        }
    };
}
pub(crate) use launch;

pub mod buffers;
pub mod sampling;
pub mod stencils;
pub mod varied;
