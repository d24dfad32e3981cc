//! The pairs of types that a linear texture converts between.

use glam::{
    DVec2, DVec4, I8Vec2, I8Vec4, I16Vec2, I16Vec4, I64Vec2, I64Vec4, IVec2, IVec4, U8Vec2, U8Vec4, U16Vec2,
    U16Vec4, U64Vec2, U64Vec4, UVec2, UVec4, Vec2, Vec4,
};
use half::f16;

use crate::Element;

/// The types that a [`LinearTexture`](super::LinearTexture) reads from elements of `In`.
///
/// Both are scalars, or arrays or glam vectors with the same two or four lanes. A lane reads as:
///
/// | Stored | Read as |
/// |---|---|
/// | any number | itself; `f16` and 64-bit numbers where the device has them |
/// | `u8`, `i8`, `u16`, `i16` | `f32`, normalised: `max(value / MAX, -1)` |
/// | `f16`, `f64` | `f32`, on any device |
/// | `f32`, `i16` (normalised) | `f64`, where the device has it |
#[diagnostic::on_unimplemented(
    message = "a `LinearTexture` cannot read `{In}` as `{Self}`",
    note = "both need the same 1, 2 or 4 lanes",
    note = "a lane reads as itself; `u8`, `i8`, `u16`, `i16`, `f16` and `f64` as `f32`; `f32` and `i16` as `f64`"
)]
pub trait ReadFrom<In>: Sized + Pair<In> {}

#[diagnostic::do_not_recommend]
impl<Out: Pair<In>, In> ReadFrom<In> for Out {}

/// Seals [`ReadFrom`], since the compiler knows the same pairs.
pub trait Pair<In> {
    fn read_from(stored: In) -> Self;
}

impl<Out: Lanes, In: Lanes<Count = Out::Count>> Pair<In> for Out
where
    Out::Lane: FromLane<In::Lane>,
{
    #[inline(always)]
    fn read_from(stored: In) -> Self {
        Self::from_fn(|lane| FromLane::from_lane(stored.lane(lane)))
    }
}

pub trait Lanes: Element {
    type Lane;
    /// `[(); N]` for `N` lanes.
    type Count;
    fn lane(self, index: usize) -> Self::Lane;
    fn from_fn(lane: impl Fn(usize) -> Self::Lane) -> Self;
}

macro_rules! vector_lanes {
    ($lane:ty, $count:literal: $($vector:ty),+) => {$(
        impl Lanes for $vector {
            type Lane = $lane;
            type Count = [(); $count];

            #[inline(always)]
            fn lane(self, index: usize) -> $lane {
                self[index]
            }

            #[inline(always)]
            fn from_fn(lane: impl Fn(usize) -> $lane) -> Self {
                std::array::from_fn::<_, $count, _>(lane).into()
            }
        }
    )+};
}

macro_rules! lanes {
    ($($lane:ty $(: $two:ty, $four:ty)?;)*) => {$(
        impl Lanes for $lane {
            type Lane = Self;
            type Count = [(); 1];

            #[inline(always)]
            fn lane(self, _: usize) -> Self {
                self
            }

            #[inline(always)]
            fn from_fn(lane: impl Fn(usize) -> Self) -> Self {
                lane(0)
            }
        }

        vector_lanes!($lane, 1: [$lane; 1]);
        vector_lanes!($lane, 2: [$lane; 2] $(, $two)?);
        vector_lanes!($lane, 4: [$lane; 4] $(, $four)?);
    )*};
}

lanes! {
    u8: U8Vec2, U8Vec4;
    i8: I8Vec2, I8Vec4;
    u16: U16Vec2, U16Vec4;
    i16: I16Vec2, I16Vec4;
    u32: UVec2, UVec4;
    i32: IVec2, IVec4;
    u64: U64Vec2, U64Vec4;
    i64: I64Vec2, I64Vec4;
    f16;
    f32: Vec2, Vec4;
    f64: DVec2, DVec4;
}

pub trait FromLane<In> {
    fn from_lane(stored: In) -> Self;
}

impl<T> FromLane<T> for T {
    #[inline(always)]
    fn from_lane(stored: T) -> T {
        stored
    }
}

macro_rules! conversions {
    ($($stored:ident: $from:ty => $to:ty = $value:expr;)*) => {$(
        impl FromLane<$from> for $to {
            #[inline(always)]
            fn from_lane($stored: $from) -> $to {
                $value
            }
        }
    )*};
}

conversions! {
    x: u8 => f32 = f32::from(x) / 255.0;
    x: i8 => f32 = f32::from(x.max(-127)) / 127.0;
    x: u16 => f32 = f32::from(x) / 65535.0;
    x: i16 => f32 = f32::from(x.max(-32767)) / 32767.0;
    x: f16 => f32 = x.to_f32();
    x: f64 => f32 = x as f32;
    x: f32 => f64 = x.into();
    x: i16 => f64 = f64::from(x.max(-32767)) / 32767.0;
}
