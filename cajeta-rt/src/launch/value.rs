//! Arguments that are passed by value, as 32-bit words.

use glam::*;
use half::f16;
use smallvec::SmallVec;

/// The words of a launch's arguments, as [`Word::Argument`](crate::Word::Argument) describes them.
pub struct Words {
    pub(crate) words: SmallVec<u32, 64>,
    /// A `usize` or `isize` that does not fit a word.
    pub(crate) misfit: Option<i128>,
}

impl Words {
    /// Appends one word.
    #[inline]
    pub fn push(&mut self, word: u32) {
        self.words.push(word);
    }
}

/// A type that a kernel can take by value: a scalar, a glam type, a `#[device]` struct or enum, or an
/// array, tuple or `Option` of those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to a kernel by value",
    note = "a struct or enum needs `#[device]`"
)]
pub trait Value: Copy + Send + Sync {
    /// How many words `write` appends.
    #[doc(hidden)]
    const WORDS: usize;

    /// Appends the value's scalars.
    #[doc(hidden)]
    fn write(&self, words: &mut Words);
}

/// Implements `Value` for types that are written as some other value is.
macro_rules! written_as {
    ($($($ty:ty),+ => $other:ty: |$value:ident| $convert:expr;)*) => {$($(
        impl Value for $ty {
            const WORDS: usize = <$other>::WORDS;

            #[inline]
            fn write(&self, words: &mut Words) {
                let $value = *self;
                let other: $other = $convert;
                other.write(words);
            }
        }
    )+)*};
}

macro_rules! vectors {
    ($($scalar:ty: $two:ty, $three:ty, $four:ty;)*) => {$(
        written_as! {
            $two => [$scalar; 2]: |vector| vector.into();
            $three => [$scalar; 3]: |vector| vector.into();
            $four => [$scalar; 4]: |vector| vector.into();
        }
    )*};
}

impl Value for u32 {
    const WORDS: usize = 1;

    #[inline]
    fn write(&self, words: &mut Words) {
        words.push(*self);
    }
}

written_as! {
    bool, u8, u16 => u32: |value| value.into();
    i8, i16 => i32: |value| value.into();
    i32 => u32: |value| value.cast_unsigned();
    u64 => [u32; 2]: |value| [value as u32, (value >> 32) as u32];
    i64 => u64: |value| value.cast_unsigned();
    f16 => u16: |value| value.to_bits();
    f32 => u32: |value| value.to_bits();
    f64 => u64: |value| value.to_bits();
    Quat => [f32; 4]: |value| value.to_array();
    Mat2 => [f32; 4]: |value| value.to_cols_array();
    Mat3 => [f32; 9]: |value| value.to_cols_array();
    Mat4 => [f32; 16]: |value| value.to_cols_array();
    DQuat => [f64; 4]: |value| value.to_array();
    DMat2 => [f64; 4]: |value| value.to_cols_array();
    DMat3 => [f64; 9]: |value| value.to_cols_array();
    DMat4 => [f64; 16]: |value| value.to_cols_array();
}

vectors! {
    bool: BVec2, BVec3, BVec4;
    u8: U8Vec2, U8Vec3, U8Vec4;
    i8: I8Vec2, I8Vec3, I8Vec4;
    u16: U16Vec2, U16Vec3, U16Vec4;
    i16: I16Vec2, I16Vec3, I16Vec4;
    u32: UVec2, UVec3, UVec4;
    i32: IVec2, IVec3, IVec4;
    u64: U64Vec2, U64Vec3, U64Vec4;
    i64: I64Vec2, I64Vec3, I64Vec4;
    f32: Vec2, Vec3, Vec4;
    f64: DVec2, DVec3, DVec4;
}

macro_rules! pointer_sized {
    ($($ty:ty => $word:ty),*) => {$(
        impl Value for $ty {
            const WORDS: usize = 1;

            #[inline]
            fn write(&self, words: &mut Words) {
                if <$word>::try_from(*self).is_err() {
                    words.misfit = Some(*self as i128);
                }
                words.push(*self as u32);
            }
        }
    )*};
}
pointer_sized!(usize => u32, isize => i32);

impl<T: Value, const N: usize> Value for [T; N] {
    const WORDS: usize = N * T::WORDS;

    #[inline]
    fn write(&self, words: &mut Words) {
        self.iter().for_each(|element| element.write(words));
    }
}

impl<T: Value> Value for Option<T> {
    const WORDS: usize = 1 + T::WORDS;

    #[inline]
    fn write(&self, words: &mut Words) {
        self.is_some().write(words);
        match self {
            Some(value) => value.write(words),
            None => (0..T::WORDS).for_each(|_| words.push(0)),
        }
    }
}

impl Value for () {
    const WORDS: usize = 0;

    fn write(&self, _: &mut Words) {}
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Value, $($rest: Value),*> Value for ($first, $($rest),*) {
            const WORDS: usize = $first::WORDS $(+ $rest::WORDS)*;

            #[inline]
            #[allow(non_snake_case)]
            fn write(&self, words: &mut Words) {
                let ($first, $($rest),*) = self;
                $first.write(words);
                $($rest.write(words);)*
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L);
