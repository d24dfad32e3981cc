//! The number of threads in a launch.

use glam::{UVec2, UVec3};

use crate::{Error, Result};

/// How many threads a launch runs: `n`, `[w, h]` or `[w, h, d]`, as `u32`, `usize` or bare literals, or the
/// same as a tuple, a `UVec2` or a `UVec3`.
///
/// An empty grid does nothing. A negative size, or more than `u32::MAX` threads in all, is an error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a grid",
    note = "a grid counts threads: `n`, `[w, h]` or `[w, h, d]`, as `u32` or `usize`"
)]
pub trait Grid {
    /// The size along each axis, not yet checked.
    #[doc(hidden)]
    fn axes(self) -> [i128; 3];
}

macro_rules! grids {
    ($($size:ty),*) => {$(
        impl Grid for $size {
            fn axes(self) -> [i128; 3] {
                [self, 1, 1].axes()
            }
        }

        impl Grid for [$size; 1] {
            fn axes(self) -> [i128; 3] {
                self[0].axes()
            }
        }

        impl Grid for [$size; 2] {
            fn axes(self) -> [i128; 3] {
                [self[0], self[1], 1].axes()
            }
        }

        impl Grid for [$size; 3] {
            fn axes(self) -> [i128; 3] {
                self.map(|size| size as i128)
            }
        }

        impl Grid for ($size, $size) {
            fn axes(self) -> [i128; 3] {
                [self.0, self.1].axes()
            }
        }

        impl Grid for ($size, $size, $size) {
            fn axes(self) -> [i128; 3] {
                [self.0, self.1, self.2].axes()
            }
        }
    )*};
}
// A bare literal is an `i32`.
grids!(u32, usize, i32);

impl Grid for UVec2 {
    fn axes(self) -> [i128; 3] {
        self.to_array().axes()
    }
}

impl Grid for UVec3 {
    fn axes(self) -> [i128; 3] {
        self.to_array().axes()
    }
}

/// Refuses a grid whose `thread_index()` would not fit the 32 bits of a GPU's `usize`.
pub(super) fn check(kernel: &str, axes: [i128; 3]) -> Result<[u32; 3]> {
    if axes.iter().any(|&size| size < 0) {
        return Err(Error::Invalid(format!("the grid {axes:?} of kernel `{kernel}` has a negative size")));
    }
    let threads = axes.iter().fold(1u64, |threads, &size| threads.saturating_mul(size as u64));
    let what = format_args!("the number of threads in the grid {axes:?} of kernel `{kernel}`");
    Error::check_limit(what, threads, "u32::MAX", u32::MAX)?;
    Ok(axes.map(|size| size as u32))
}
