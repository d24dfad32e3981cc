//! Structs, enums, patterns, loops, references and generics.

use cajeta::prelude::*;

#[device]
mod kit {
    use std::ops::{Add, AddAssign, Mul, Neg};

    use cajeta::prelude::*;

    pub const SIDE: usize = 2 + 1;
    pub const SQUARES: [u32; 40] = squares();
    pub const WEIGHTS: [[f32; SIDE]; SIDE] = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];
    pub type Pair = (u32, Complex);

    const fn squares<const N: usize>() -> [u32; N] {
        let (mut table, mut i) = ([0; N], 0);
        while i < N {
            table[i] = (i * i) as u32;
            i += 1;
        }
        table
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[repr(C)]
    pub struct Complex {
        pub re: f32,
        pub im: f32,
    }

    impl Complex {
        pub const I: Self = Self::new(0.0, 1.0);

        pub const fn new(re: f32, im: f32) -> Self {
            Self { re, im }
        }

        pub fn conjugate(&mut self) {
            self.im = -self.im;
        }
    }

    impl Add for Complex {
        type Output = Self;
        fn add(self, other: Self) -> Self {
            Self::new(self.re + other.re, self.im + other.im)
        }
    }

    impl AddAssign for Complex {
        fn add_assign(&mut self, other: Self) {
            *self = *self + other;
        }
    }

    impl Mul for Complex {
        type Output = Self;
        fn mul(self, other: Self) -> Self::Output {
            Self::new(self.re * other.re - self.im * other.im, self.re * other.im + self.im * other.re)
        }
    }

    impl Mul<Complex> for f32 {
        type Output = Complex;
        fn mul(self, other: Complex) -> Complex {
            Complex::from(self) * other
        }
    }

    impl Neg for Complex {
        type Output = Self;
        fn neg(self) -> Self {
            -1.0 * self
        }
    }

    impl From<f32> for Complex {
        fn from(re: f32) -> Self {
            Self { re, ..Default::default() }
        }
    }

    impl std::fmt::Display for Complex {
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(f, "{} + {}i", self.re, self.im)
        }
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub enum Light {
        Red = 4,
        #[default]
        Amber,
        Green = -1,
    }

    impl Light {
        pub fn next(self) -> Self {
            match self {
                Self::Red => Self::Green,
                Self::Green => Light::Amber,
                Self::Amber => Self::Red,
            }
        }
    }

    pub struct Stack<T, const N: usize> {
        items: [T; N],
        len: usize,
    }

    impl<T: Copy + Default, const N: usize> Stack<T, N> {
        pub fn new() -> Self {
            Self { items: [T::default(); N], len: 0 }
        }

        pub fn push(&mut self, item: T) {
            self.items[self.len] = item;
            self.len += 1;
        }

        pub fn pop(&mut self) -> Option<T> {
            self.len = self.len.checked_sub(1)?;
            Some(self.items[self.len])
        }
    }

    pub struct Metres(pub f32);

    pub struct Window<'a> {
        pub values: &'a [u32],
        pub start: usize,
    }

    impl Window<'_> {
        pub fn at(&self, offset: usize) -> u32 {
            self.values[self.start + offset]
        }
    }

    pub fn square_plus<T: Copy + Add<Output = T> + Mul<Output = T>>(a: T, b: T) -> T {
        a * a + b
    }

    pub fn total<const N: usize>(values: [u32; N]) -> u32 {
        sum(&values) + N as u32
    }

    pub fn sum(values: &[u32]) -> u32 {
        let mut sum = 0;
        for value in values {
            sum += value;
        }
        sum
    }

    pub fn sort(values: &mut [u32]) {
        for end in 1..values.len() {
            let mut at = end;
            while at > 0 && values[at - 1] > values[at] {
                values.swap(at - 1, at);
                at -= 1;
            }
        }
    }

    pub fn larger<'a>(a: &'a mut u32, b: &'a mut u32) -> &'a mut u32 {
        if *a > *b { a } else { b }
    }

    pub fn root(n: u32) -> Option<u32> {
        for (root, &square) in SQUARES.iter().enumerate() {
            if square == n {
                return Some(root as u32);
            }
        }
        None
    }

    #[expect(clippy::match_overlapping_arm, reason = "the first arm that fits must win")]
    pub fn grade(n: i32) -> u32 {
        match n {
            i32::MIN..0 => 0,
            0 | 2 | 4 => 1,
            small @ 1..=9 if small % 3 == 0 => small as u32 * 10,
            ..=9 => 2,
            _ => 3,
        }
    }

    pub fn stretch(v: &mut Vec3, (factor, Complex { re, .. }): Pair) {
        v.x *= factor as f32;
        *v += re;
    }
}

use kit::*;

rows! {
    a_guard_is_tried_for_each_alternative(odd: u32 = 31, even: u32 = 2) -> [u32; 4] {
        let second = match (odd, even) { (mut n, 0..=3) | (_, mut n) if n % 2 == 0 => { n += 5; n } _ => 0 };
        let mut order = 0;
        match ([1, 2], [3, even + 2]) {
            ([a, _] | [_, a], [b, _] | [_, b]) if { order = order * 100 + a * 10 + b; false } => order = 0,
            _ => {}
        }
        let mut tries = 0;
        match odd { 1..40 | 0 | 20..50 if { tries += 1; tries > 5 } => tries = 0, _ => {} }
        [second, order, tries, matches!([odd, even], [n, _] | [_, n] if n == 2) as u32]
    } == [7, 13_14_23_24, 2, 1];
    operators_of_a_struct(z: Complex = Complex::new(1.0, 2.0)) -> [Complex; 2] {
        let mut w = -(z * Complex::I) + 2.0 * z;
        w += 1.0.into();
        w.conjugate();
        [w, Complex::from(f32::from(z == z && z != w))]
    } == [Complex::new(5.0, -3.0), Complex::new(1.0, 0.0)];
    enums(n: u32 = 2) -> [i32; 3] {
        let mut light = Light::default();
        for _ in 0..n { light = light.next(); }
        [light as i32, (light == Light::Green) as i32, matches!(light.next(), Light::Amber | Light::Red) as i32]
    } == [-1, 1, 1];
    tables(i: u32 = 2) -> [f32; 3] {
        let i = i as usize;
        [SQUARES[i * 10] as f32, WEIGHTS[i][i - 1], [[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]][i / 2][i] as f32]
    } == [400.0, 8.0, 8.0];
    generics(n: u32 = 3) -> [f32; 5] {
        let x = n as f32;
        [square_plus(n, 1) as f32, square_plus(x, 0.5), square_plus(Vec2::splat(x), Vec2::Y).y,
         square_plus(Complex::I, x.into()).re, (total([n, n]) + total([n; 7])) as f32]
    } == [10.0, 9.5, 10.0, 2.0, 36.0];
    generic_struct(n: u32 = 4) -> u32 {
        let (mut stack, mut digits) = (Stack::<_, 8>::new(), 0);
        for i in 1..=n { stack.push(i); }
        while let Some(top) = stack.pop() { digits = digits * 10 + top; }
        digits
    } == 4321;
    slices_of_locals(values: [u32; 6] = [5, 3, 9, 1, 7, 2]) -> [u32; 6] {
        let mut copy = values;
        sort(&mut copy[1..5]);
        copy[0] = sum(&copy[4..]) + Window { values: &values, start: 1 }.at(1);
        copy
    } == [20, 1, 3, 7, 9, 2];
    slice_methods(values: [u32; 5] = [1, 2, 3, 4, 5]) -> [u32; 5] {
        let mut copy = [0; 5];
        copy.copy_from_slice(&values);
        copy.reverse();
        let (front, back) = copy.split_at_mut(2);
        front.fill(*back.last().unwrap() + values.get(9).copied().unwrap_or(10));
        if let Some(first) = back.get_mut(0) { *first += values.contains(&4) as u32; }
        copy
    } == [11, 11, 4, 2, 1];
    chosen_reference(x: u32 = 3) -> [u32; 2] {
        let (mut a, mut b) = (x, 5);
        *larger(&mut a, &mut b) += 10;
        std::mem::swap(&mut a, &mut b);
        [a, b]
    } == [15, 3];
    references_to_parts(x: f32 = 1.0) -> Vec3 {
        let mut both = (Vec3::ZERO, [Vec3::splat(x); 2]);
        stretch(&mut both.1[x as usize], (3, Complex::new(0.5, 0.0)));
        both.1[0] + both.1[1]
    } == vec3(4.5, 2.5, 2.5);
    options(n: u32 = 49) -> [u32; 4] {
        let mut kept = root(n);
        let Some(seven) = kept.take() else { unreachable!() };
        let chained = if let Some(a) = root(n - 13) && let Some(b) = root(a - 2) && b > 1 { b } else { 0 };
        [seven, root(n + 1).unwrap_or(99), chained, (kept.is_none() && root(n) == Some(7)) as u32]
    } == [7, 99, 2, 1];
    ranges_guards_and_alternatives(zero: i32 = 0) -> [u32; 6] {
        [grade(zero - 4), grade(zero + 2), grade(zero + 6), grade(zero + 7), grade(zero + 10), grade(zero)]
    } == [0, 1, 60, 2, 3, 1];
    long_match(n: u32 = 13) -> u32 {
        match n { 0 => 5, 1 => 6, 2 => 9, 3 => 1, 4 => 0, 5 => 2, 6 => 3, 7 => 8, 8 => 4, 9 => 7, 10 => 11, 11 => 12, 12 => 10, 13 => 77, _ => 0 }
    } == 77;
    destructuring(a: [u32; 4] = [1, 2, 3, 4]) -> [u32; 4] {
        let [mut first, .., mut last] = a;
        (first, last) = (last, first);
        let Metres(length) = Metres(a[1] as f32);
        let either = match (a[0], a[2]) { (7, n) | (1, n) => n, _ => 0 };
        [first, last, length as u32, either]
    } == [4, 1, 2, 3];
    labels(n: u32 = 4) -> [u32; 3] {
        let mut count = 0;
        'rows: for y in 0.. {
            for x in 0..n {
                if x > y { continue 'rows; }
                if y == n { break 'rows; }
                count += 1;
            }
        }
        let early = 'block: { if count > 5 { break 'block 1; } 2 };
        let mut power = 1;
        [count, early, loop { power *= 3; if power > count { break power; } }]
    } == [10, 1, 27];
    adapters(n: i32 = 10, a: [i32; 3] = [1, 2, 3]) -> [i32; 4] {
        let (mut results, mut copy) = ([0; 4], a);
        for i in (-2..n).step_by(4).rev() { results[0] = results[0] * 10 + i + 2; }
        for (at, i) in (0..=n).rev().skip(2).take(3).enumerate() { results[1] += at as i32 * i; }
        for (target, step) in copy.iter_mut().zip((5..).step_by(2)) { *target *= step; }
        for (x, &y) in copy.into_iter().zip(&a) { results[2] += x + y; }
        for _ in (n..3).rev() { results[3] += 1; }
        results
    } == [840, 19, 52, 0];
    chunks_and_windows(n: u32 = 2, a: [u32; 5] = [1, 2, 3, 4, 5]) -> [u32; 4] {
        let mut results = [0; 4];
        for chunk in a.chunks(n as usize) { results[0] = results[0] * 100 + chunk[0] * 10 + chunk.len() as u32; }
        for (at, pair) in a[1..].windows(n as usize).rev().enumerate() { results[1] += at as u32 * pair[0] * pair[1]; }
        for _ in a[..1].windows(n as usize) { results[2] += 1; }
        for _ in a[5..].chunks(n as usize) { results[3] += 1; }
        results
    } == [123_251, 24, 0, 0];
    generated_arrays(n: u32 = 3) -> [u32; 2] {
        let short: [u32; 3] = std::array::from_fn(|i| i as u32 * n);
        let long: [u32; 100] = std::array::from_fn(|i| i as u32 + n);
        [short[2], long[n as usize * 30]]
    } == [6, 93];
    late_initialisation(n: u32 = 3) -> u32 {
        const LOCAL: u32 = 20;
        let chosen;
        if (2..5).contains(&n) { chosen = LOCAL } else { chosen = 0 }
        chosen
    } == 20;
}

#[test]
fn device_items_are_ordinary_rust_on_the_host() {
    assert_eq!((Complex::I * Complex::I).to_string(), "-1 + 0i");
    assert_eq!(root(81), Some(9));
}

#[device]
fn inside_a_reference(option: Option<&u32>, pair: Option<&(Option<u32>, u32)>) -> [u32; 4] {
    let guarded = if let Some(value) = option
        && *value > 1
    {
        1
    } else {
        7
    };
    [
        match option {
            Some(1..=5) => 1,
            _ => 7,
        },
        match pair {
            Some((Some(value), 0..9)) => *value,
            _ => 7,
        },
        match option {
            Some(value) if *value > 1 => 1,
            _ => 7,
        },
        guarded,
    ]
}

#[device]
const WIDE_ROWS: [(u32, u32, u32, u32, u32); 5] =
    [(0, 0, 0, 0, 0), (1, 1, 1, 1, 1), (1, 2, 3, 4, 5), (3, 3, 3, 3, 3), (4, 4, 4, 4, 4)];

rows! {
    patterns_inside_an_absent_reference(a: u32 = 3) -> [[u32; 4]; 2] {
        [inside_a_reference(None, None), inside_a_reference(Some(&a), Some(&(Some(a), a)))]
    } == [[7; 4], [1, 3, 1, 1]];
    a_row_of_a_table_joins_a_tuple(a: u32 = 2, b: u32 = 5) -> [u32; 2] {
        std::array::from_fn(|at| {
            let row = [a, b][at] as usize;
            'found: { if row < 5 { break 'found WIDE_ROWS[row]; } (9, 9, 9, 9, 9) }.1
        })
    } == [2, 9];
    generated_arrays_take_written_types(a: u32 = 1) -> [u32; 2] {
        let mut sum = 0;
        for value in std::array::from_fn::<_, 4, _>(|at| at as u32 + a) { sum += value; }
        let bytes: [_; 2] = std::array::from_fn(|_| -> u8 { 200 });
        [sum, (bytes[0] << a) as u32]
    } == [10, 144];
    the_least_isize(a: i32 = 1) -> i32 { (-2_147_483_648isize + a as isize) as i32 } == i32::MIN + 1;
}
