//! How kernels find device items.

use cajeta::prelude::*;

use crate::common::{expect_fault, on_every_device, output};

mod far {
    pub use self::inner::{renamed as exported, *};

    mod inner {
        use cajeta::prelude::*;

        #[device]
        pub fn renamed(n: u32) -> u32 {
            private(n) + super::super::LATE
        }

        #[device]
        fn private(n: u32) -> u32 {
            n * 10
        }

        #[device]
        pub(crate) fn through_a_glob(n: u32) -> u32 {
            private(n) + 1
        }

        #[device]
        pub type Picture = Texture2D<u32>;

        #[device]
        pub fn corner(picture: &Picture) -> u32 {
            picture.fetch(picture.width() - 1, 0).x
        }
    }
}

mod other {
    #[cajeta::device]
    pub fn private(n: u32) -> u32 {
        n + 7
    }
}

#[device]
mod outer {
    pub fn first(n: u32) -> u32 {
        nested::second(n) + chosen()
    }

    #[cfg(test)]
    fn chosen() -> u32 {
        100
    }

    #[cfg(not(test))]
    fn chosen() -> u32 {
        200
    }

    mod nested {
        pub fn second(n: u32) -> u32 {
            n + 1
        }
    }
}

#[device]
fn line(n: u32) -> u32 {
    n + 2
}

#[device]
fn min(a: u32, b: u32) -> u32 {
    a + b
}

macro_rules! scaled_by {
    ($name:ident, $factor:expr) => {
        #[device]
        fn $name(n: u32) -> u32 {
            n * $factor
        }
    };
}
scaled_by!(tripled, 1 + 2);
scaled_by!(doubled, 2);

use far::{exported as imported, *};

rows! {
    paths_renames_globs_and_private_helpers(n: u32 = 2) -> [u32; 5] {
        use crate::linking::other::private as unrelated;
        [imported(n), far::exported(n), through_a_glob(n), unrelated(n), outer::first(n)]
    } == [25, 25, 21, 9, 103];
    names_that_std_also_uses(n: u32 = 2) -> [u32; 2] { [line(n), min(n, 5)] } == [4, 7];
    items_made_by_a_macro(n: u32 = 2) -> [u32; 2] { [tripled(n), doubled(n)] } == [6, 4];
}

#[device]
const LATE: u32 = 5;

#[test]
fn items_inside_a_function_and_functions_that_take_textures() {
    #[device]
    fn both_corners(a: &Texture2D<u32>, b: &Picture) -> u32 {
        corner(a) * 10 + corner(b)
    }
    #[kernel]
    fn corners(a: &Picture, b: &Texture2D<u32>, out: &mut [u32]) {
        out[0] = both_corners(a, b);
    }
    on_every_device(|device| {
        let (mut a, mut b) = (Picture::new(device, 2, 1)?, Picture::new(device, 3, 1)?);
        a.upload(&[1, 2])?;
        b.upload(&[3, 4, 5])?;
        assert_eq!(output(device, 1, |stream, out| corners::launch(stream, 1, &a, &b, out))?, [25]);
        Ok(())
    });
}

/// Each layer calls both functions of the one before, so there are 2^n paths through n layers.
macro_rules! diamonds {
    ($left:ident $right:ident) => {};
    ($left:ident $right:ident $next_left:ident $next_right:ident $($rest:ident)*) => {
        #[device]
        fn $next_left(n: u32) -> u32 {
            if n & 1 == 0 { $left(n) } else { $right(n) }
        }
        #[device]
        fn $next_right(n: u32) -> u32 {
            if n & 1 == 0 { $right(n) } else { $left(n + 2) }
        }
        diamonds!($next_left $next_right $($rest)*);
    };
}
diamonds!(doubled tripled a1 b1 a2 b2 a3 b3 a4 b4 a5 b5 a6 b6 a7 b7 a8 b8);

macro_rules! many_callees {
    ($($name:ident)*) => {
        $(scaled_by!($name, 1);)*
        #[device]
        fn all_callees(n: u32) -> u32 {
            0 $(+ $name(n))*
        }
    };
}
many_callees!(c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 d0 d1 d2 d3 d4 d5 d6 d7 d8 d9 e0 e1 e2 e3 e4 e5 e6 e7 e8 e9 f0 f1 f2 f3 f4);

rows! {
    layers_of_diamonds(n: u32 = 1) -> [u32; 2] { [a8(n), b8(n)] } == [a8(1), b8(1)];
    more_callees_than_one_chain_holds(n: u32 = 2) -> u32 { all_callees(n) } == 70;
}

#[test]
fn items_and_kernels_of_another_crate() {
    use elsewhere::counting::Counter;

    #[kernel]
    fn count(values: &[u32], counters: &mut [Counter]) {
        counters[thread_index()].add(values, thread_index());
    }
    on_every_device(|device| {
        let mut values = KernelBuffer::from_slice(device, &[1, 2, 3, 4, 5, 6, 7, 8])?;
        elsewhere::spread::launch(&mut KernelStream::new(device), 8, &mut values)?;
        let counters = output(device, 8, |stream, out| count::launch(stream, 8, &values, out))?;
        assert_eq!(counters[3..5], [Counter { count: 12 }, Counter { count: 24 }]);

        let fault = expect_fault(output(device, 9, |stream, out| count::launch(stream, 9, &values, out)));
        assert_eq!(fault.line, elsewhere::FAULT_LINE);
        Ok(())
    });
}

elsewhere::with_own_scale!(both_scales, crate::SCALE);

macro_rules! from_a_second_macro {
    () => {
        elsewhere::with_own_scale!(scales_of_macros, $crate::SCALE);
    };
}
from_a_second_macro!();

rows! {
    a_macro_and_its_caller_have_their_own_crates(a: u32 = 1) -> [u32; 2] { [both_scales()[0] * a, both_scales()[1]] } == [2, 5];
    two_macros_have_their_own_crates(a: u32 = 1) -> [u32; 2] { [scales_of_macros()[0] * a, scales_of_macros()[1]] } == [2, 5];
}
