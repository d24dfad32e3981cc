//! The types that a buffer can hold.

use glam::{DMat2, DMat3, DMat4, DQuat, Mat2, Mat3, Mat4, Quat};
use half::f16;

/// A type that a [`KernelBuffer`](crate::KernelBuffer) can hold: a number, a glam vector, matrix or
/// quaternion, an array of those, or a `#[device]` struct of them with `#[repr(C)]`.
///
/// # Safety
/// Every bit pattern must be a value, and `scalars` must visit exactly the bytes that are not padding, as
/// pieces of 1, 2, 4 or 8 bytes that are aligned to their size. `#[device]` implements this for you.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the element of a `KernelBuffer`",
    note = "an element accepts every bit pattern, so it holds no `bool`, `usize`, enum or `Option`",
    note = "a struct needs `#[device]` and `#[repr(C)]`"
)]
pub unsafe trait Element: Copy + Send + Sync + 'static {
    /// Visits the byte offset (from `base`) and the size of each scalar.
    #[doc(hidden)]
    fn scalars(base: usize, visit: &mut impl FnMut(usize, usize));
}

/// An atomic that a kernel can see a buffer's elements as.
///
/// # Safety
/// It has the size and alignment of `Plain`, accepts every bit pattern, and is all inside an `UnsafeCell`.
pub unsafe trait Atomic: Sync {
    /// The buffer's element type.
    type Plain: Element;
}

macro_rules! elements {
    ($($scalar:ty $(: $($compound:ty),*)?;)*) => {$(
        // SAFETY: a number has no padding and no invalid value.
        unsafe impl Element for $scalar {
            #[inline]
            fn scalars(base: usize, visit: &mut impl FnMut(usize, usize)) {
                visit(base, size_of::<Self>());
            }
        }
        $($(
            // SAFETY: these glam types are `Pod`, and made of this scalar alone.
            unsafe impl Element for $compound {
                #[inline]
                fn scalars(base: usize, visit: &mut impl FnMut(usize, usize)) {
                    <[$scalar; size_of::<$compound>() / size_of::<$scalar>()]>::scalars(base, visit);
                }
            }
        )*)?
    )*};
}

elements! {
    u8: glam::U8Vec2, glam::U8Vec3, glam::U8Vec4;
    i8: glam::I8Vec2, glam::I8Vec3, glam::I8Vec4;
    u16: glam::U16Vec2, glam::U16Vec3, glam::U16Vec4;
    i16: glam::I16Vec2, glam::I16Vec3, glam::I16Vec4;
    u32: glam::UVec2, glam::UVec3, glam::UVec4;
    i32: glam::IVec2, glam::IVec3, glam::IVec4;
    u64: glam::U64Vec2, glam::U64Vec3, glam::U64Vec4;
    i64: glam::I64Vec2, glam::I64Vec3, glam::I64Vec4;
    f16;
    f32: glam::Vec2, glam::Vec3, glam::Vec4, Mat2, Mat3, Mat4, Quat;
    f64: glam::DVec2, glam::DVec3, glam::DVec4, DMat2, DMat3, DMat4, DQuat;
}

// SAFETY: an array adds nothing between its elements.
unsafe impl<T: Element, const N: usize> Element for [T; N] {
    #[inline]
    fn scalars(base: usize, visit: &mut impl FnMut(usize, usize)) {
        for index in 0..N {
            T::scalars(base + index * size_of::<T>(), visit);
        }
    }
}
