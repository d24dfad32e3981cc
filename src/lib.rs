//! GPU kernels as ordinary functions on stable Rust.
//!
//! [`kernel`] turns a function into validated WGSL at compile time. Its `launch` runs that through wgpu, or the
//! function itself on the CPU device.
//!
//! ```
//! use cajeta::prelude::*;
//!
//! #[kernel]
//! fn square(values: &mut [f32]) {
//!     values[thread_index()] *= values[thread_index()];
//! }
//!
//! let device = Device::new()?;
//! let mut values = KernelBuffer::from_slice(&device, &[1.0, 2.0, 3.0])?;
//! square::launch(&mut KernelStream::new(&device), 3, &mut values)?;
//! assert_eq!(values.download()?, [1.0, 4.0, 9.0]);
//! # Ok::<_, cajeta::Error>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | device code | [`kernel`], [`device`], [`thread_id`], [`barrier`], and [`OnDevice`] for what textures do there |
//! | running it | [`Device`], [`KernelStream`], [`Error`] |
//! | data | [`KernelBuffer`], [`Texture2D`], [`Image2D`], [`Sampler`], [`LinearTexture`] |
//! | ports from CUDA | [`TextureObject`] |
//!
//! The manual is in the `docs` folder of the source.

#![warn(missing_docs)]

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

/// Makes a `fn`, `const`, `type`, `struct`, `enum` or inline `mod` available to kernels.
///
/// Kernels reach the item by its ordinary path, from any module or crate, and the host can still use it. A type
/// with methods goes in a `#[device] mod` together with its `impl`s. Write the attribute above any `#[derive]`.
///
/// ```
/// use cajeta::prelude::*;
///
/// #[device]
/// fn luminance(colour: Vec3) -> f32 {
///     colour.dot(vec3(0.25, 0.5, 0.25))
/// }
///
/// #[kernel]
/// fn grey(colours: &[Vec3], out: &mut [f32]) {
///     out[thread_index()] = luminance(colours[thread_index()]);
/// }
///
/// assert_eq!(luminance(Vec3::ONE), 1.0);
/// ```
#[doc(alias = "__device__")]
pub use cajeta_macros::device;
/// Turns a function into a kernel: a type of that name with `launch`, `WGSL` and `LAYOUT`.
///
/// `name::launch(&mut stream, grid, arguments..)` runs the body once for each thread of the [`Grid`].
///
/// | Parameter | Argument |
/// |---|---|
/// | a [`Value`] | the same |
/// | `&[T]`, `&mut [T]` | `&` or `&mut` of a [`KernelBuffer`], or a range of one |
/// | `&[AtomicU32]`, `&[AtomicI32]`, `&[AtomicF32]` | `&mut` of a buffer of those numbers |
/// | `&` of a [`Texture`], [`Sampler`] or [`LinearTexture`]; `&mut` of an [`Image`] | the same |
///
/// | Option | Effect |
/// |---|---|
/// | `workgroup = [x, y, z]` | whole groups of that size run, and may use [`barrier`], `#[shared] let` and subgroups |
/// | `optimize = false` | runs the kernel as written |
/// | `explain` | prints what the optimiser chose, as a warning |
///
/// What a GPU cannot do is a compile error. Where Rust would panic, the launch gives an [`Error::Fault`].
#[doc(alias = "__global__")]
pub use cajeta_macros::kernel;
pub use cajeta_rt::*;

/// All that kernels and the code around them need, but `Error` and `Result`.
pub mod prelude {
    pub use core::sync::atomic::{AtomicI32, AtomicU32, Ordering};

    pub use cajeta_rt::prelude::*;

    pub use crate::glam::{
        BVec2, BVec3, BVec4, BVec4A, DMat2, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, FloatExt, I8Vec2,
        I8Vec3, I8Vec4, I16Vec2, I16Vec3, I16Vec4, I64Vec2, I64Vec3, I64Vec4, IVec2, IVec3, IVec4, Mat2,
        Mat3, Mat4, Quat, U8Vec2, U8Vec3, U8Vec4, U16Vec2, U16Vec3, U16Vec4, U64Vec2, U64Vec3, U64Vec4,
        UVec2, UVec3, UVec4, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, bvec2, bvec3, bvec4,
        dvec2, dvec3, dvec4, i8vec2, i8vec3, i8vec4, i16vec2, i16vec3, i16vec4, i64vec2, i64vec3, i64vec4,
        ivec2, ivec3, ivec4, mat2, mat3, mat4, quat, u8vec2, u8vec3, u8vec4, u16vec2, u16vec3, u16vec4,
        u64vec2, u64vec3, u64vec4, uvec2, uvec3, uvec4, vec2, vec3, vec4,
    };
    pub use crate::half::f16;
    pub use crate::{device, kernel};
}

/// Compiles and runs the code in the manual.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal,)*) => {$(
            #[doc = include_str!($path)]
            mod $name {}
        )*};
    }

    pages! {
        readme: "../README.md",
        tutorial: "../docs/tutorial.md",
        textures: "../docs/textures.md",
        porting: "../docs/porting-from-cuda.md",
        optimiser: "../docs/optimiser.md",
        runtime: "../docs/runtime.md",
        debugging: "../docs/debugging.md",
        interop: "../docs/wgpu-interop.md",
    }
}
