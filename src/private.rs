//! What generated code names. None of it is stable.

pub use cajeta_macros::resume;
pub use cajeta_rt::__private::*;

pub use crate::__unmarked as unmarked;
use crate::{Layout, wgpu};

/// Stands in for the macro that an item without `#[device]` lacks.
#[doc(hidden)]
#[macro_export]
macro_rules! __unmarked {
    ([$($next:tt)*] $($rest:tt)*) => { $($next)*! { $($rest)* () } };
}

/// For a kernel that has not compiled.
pub const NO_LAYOUT: Layout = Layout {
    entry_point: "",
    workgroup_size: [0; 3],
    bindings: &[],
    parameters: &[],
    constants: &[],
    features: wgpu::Features::empty(),
    fault_sites: &[],
};

pub trait Slice {
    type Element;
}

impl<T> Slice for [T] {
    type Element = T;
}

pub type ElementOf<S> = <S as Slice>::Element;

#[diagnostic::on_unimplemented(
    message = "device code takes this name for a built-in, but here it means `{Self}`",
    label = "rename it, or import the built-in"
)]
pub trait Builtin<T: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Builtin<T> for T {}

pub const fn same_type<Written: Builtin<Original>, Original>() {}

/// `original` comes first, so that it is not inferred from `written`.
pub const fn same_value<Original, Written: Builtin<Original>>(_original: &Original, _written: &Written) {}

/// What the compiler takes each built-in name for.
pub mod names {
    pub use core::cmp::{max, min};
    pub use core::f32::consts::*;
    pub use core::mem::{replace, swap};
    pub use core::prelude::v1::{Default, Err, None, Ok, Option, Some};
    pub use core::primitive::{bool, f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize};
    pub use core::sync::atomic::Ordering::*;

    pub use crate::prelude::*;
}

pub mod traits {
    pub use crate::glam::{FloatExt as _, Vec2Swizzles as _, Vec3Swizzles as _, Vec4Swizzles as _};
}
