//! GPU kernels as ordinary functions on stable Rust.

mod private;

pub use cajeta_macros::{device, kernel};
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

#[doc(hidden)]
pub mod __private {
    pub use crate::private::*;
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
        textures: "../docs/textures.md",
        porting: "../docs/porting-from-cuda.md",
        optimiser: "../docs/optimiser.md",
        runtime: "../docs/runtime.md",
        debugging: "../docs/debugging.md",
        interop: "../docs/wgpu-interop.md",
    }
}
