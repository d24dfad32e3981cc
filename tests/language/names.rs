//! A name, a method or an operator means the item that it means to rustc.

use cajeta::prelude::*;

#[device]
mod kit {
    use std::ops::{Add, Neg};

    #[derive(Clone, Copy, PartialEq)]
    pub struct Level(pub u32);

    impl Level {
        pub fn default() -> Self {
            Self(1)
        }

        pub fn add(self, _: Self) -> Self {
            Self(2)
        }
    }

    impl Default for Level {
        fn default() -> Self {
            Self(10)
        }
    }

    impl Add for Level {
        type Output = Self;
        fn add(self, _: Self) -> Self {
            Self(20)
        }
    }

    impl Neg for Level {
        type Output = u32;
        fn neg(self) -> u32 {
            3
        }
    }

    impl Neg for &Level {
        type Output = u32;
        fn neg(self) -> u32 {
            30
        }
    }

    impl From<Level> for u32 {
        fn from(_: Level) -> u32 {
            4
        }
    }

    impl From<&Level> for u32 {
        fn from(_: &Level) -> u32 {
            40
        }
    }

    impl Level {
        pub fn number(self) -> u32 {
            self.0
        }
    }

    pub fn of_a_known_type<T: Add<Level, Output = Level>>(value: T) -> u32 {
        (value + Level(0)).number()
    }

    pub struct Scaled(pub u32);

    impl Scaled {
        pub fn from(value: u32) -> Self {
            Self(100 * value)
        }
    }

    pub fn by_traits<T: Add<Output = T> + Default>(value: T) -> [T; 2] {
        [<T>::default(), value.add(T::default())]
    }
}
use kit::{Level, Scaled, by_traits, of_a_known_type};

#[device]
#[derive(Clone, Copy)]
#[repr(u8)]
enum Mask {
    Full = !0,
}

#[device]
const N: u32 = 8;

#[device]
fn given<const M: u32>() -> u32 {
    M
}

#[device]
#[allow(unused_braces)]
fn passed_on<const N: u32>() -> [u32; 2] {
    [given::<{ N }>(), self::N]
}

#[device]
fn hidden<const N: u32>() -> u32 {
    const N: u32 = 2;
    N
}

rows! {
    a_result_of_a_known_type_has_its_methods(a: u32 = 0) -> u32 { of_a_known_type(Level(a)) } == 20;
    a_constant_hides_a_const_parameter(a: u32 = 0) -> u32 { hidden::<3>() + a } == 2;
    a_type_parameter_has_only_the_methods_of_traits(a: u32 = 0) -> [u32; 4] {
        let [default, sum] = by_traits(Level(a));
        [Level::default().0, Level(a).add(Level(a)).0, default.0, sum.0]
    } == [1, 2, 10, 20];
    a_reference_has_impls_of_its_own(a: u32 = 0) -> [u32; 6] {
        let level = Level(a);
        [-level, -&level, u32::from(level), u32::from(&level), (&level).into(), (&level == &level) as u32]
    } == [3, 30, 4, 40, 40, 1];
    a_from_of_the_type_itself(a: u32 = 2) -> u32 { Scaled::from(a).0 } == 200;
    constants_in_types_have_the_type_of_their_place(a: u32 = 0) -> [u32; 3] {
        [Mask::Full as u32, given::<{ !0 >> 4 }>(), [a; !0 >> 62].len() as u32]
    } == [255, 0x0FFF_FFFF, 3];
    a_const_parameter_hides_a_constant(a: u32 = 0) -> [u32; 2] { [passed_on::<3>()[0] + a, passed_on::<3>()[1]] } == [3, 8];
    self_looks_past_the_body(a: u32 = 0) -> [u32; 2] { const N: u32 = 2; [N + a, self::N] } == [2, 8];
}
