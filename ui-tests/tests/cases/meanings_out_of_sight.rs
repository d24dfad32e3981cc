#[allow(unused_imports)]
use std::ops::{Add, AddAssign};

use cajeta::prelude::*;

#[device]
mod levels {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Level(pub u32);

    impl Level {
        pub fn max(&self, _: Self) -> Self {
            Self(0)
        }

        pub fn min(self, _: Self) -> Self {
            Self(0)
        }
    }

    impl std::ops::Add for Level {
        type Output = Self;
        fn add(self, other: Self) -> Self {
            Self(self.0 + other.0)
        }
    }
}
use levels::Level;

impl AddAssign for Level {
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.saturating_add(other.0);
    }
}

impl From<u32> for Level {
    fn from(level: u32) -> Self {
        Self(level)
    }
}

impl PartialEq<&Level> for Level {
    fn eq(&self, _: &&Self) -> bool {
        false
    }
}

impl From<&Level> for Level {
    fn from(_: &Self) -> Self {
        Self(0)
    }
}

trait Halved {
    fn abs(self) -> Self;
}

impl Halved for f32 {
    fn abs(self) -> f32 {
        self / 2.0
    }
}

#[device]
fn through_a_trait<T: Halved>(value: T) -> T {
    value.abs()
}

#[kernel]
fn outside_impls(out: &mut [u32]) {
    let mut level = Level::from(out[0]);
    level += Level(1);
    out[0] = level.0;
}

#[kernel]
fn by_reference(out: &mut [u32]) {
    let level = Level(out[0]);
    out[0] = (level == &level) as u32;
    out[1] = Level::from(&level).0;
    out[2] = (&level).add(level).0;
    out[3] = level.max(level).0;
}

#[kernel]
fn derived_order(out: &mut [u32]) {
    out[0] = std::cmp::min(Level(out[0]), Level(2)).0;
}

#[kernel]
fn own_trait(out: &mut [f32]) {
    out[0] = through_a_trait(out[0]);
}

#[kernel]
fn wide_isize(out: &mut [i64]) {
    out[0] = 3_000_000_000isize as i64;
}

#[device]
struct Guard<'a>(&'a mut u32);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        *self.0 += 1;
    }
}

#[device]
mod angles {
    pub struct Degrees(pub u32);

    impl PartialEq for Degrees {
        fn eq(&self, other: &Self) -> bool {
            self.0 % 360 == other.0 % 360
        }

        fn ne(&self, other: &Self) -> bool {
            self.0 != other.0
        }
    }
}

fn main() {}
