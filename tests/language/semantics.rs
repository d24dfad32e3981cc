//! One test for each kind of mistake that kernel languages are known to make.

use cajeta::prelude::*;

#[device]
fn one_more(mut n: u32) -> u32 {
    n += 1;
    n
}

rows! {
    short_circuit(yes: u32 = 1) -> [u32; 2] {
        let mut n = 0;
        let or = yes == 1 || { n += 1; true };
        let and = yes == 0 && { n += 10; true };
        [n, or as u32 + and as u32]
    } == [0, 1];
    guard_before_index(i: u32 = 3, a: [i32; 3] = [1, 2, 3]) -> u32 {
        let (i, a) = (i as usize, &a[..]);
        (i < a.len() && a[i] > 0) as u32
    } == 0;
    order_of_evaluation(one: i32 = 1) -> [i32; 2] {
        let mut x = one;
        x += { x = 10; 2 };
        let mut y = one;
        [x, y + { y = 5; y } + y]
    } == [12, 11];
    load_before_a_write(seven: u32 = 7) -> [u32; 2] {
        let mut a = [seven; 40];
        let (t, whole) = (a[0], a);
        a[0] = 9;
        a[1] = t;
        [a[0], a[1] + whole[0] - seven]
    } == [9, 7];
    shadowing(x: i32 = 1) -> i32 { let x = x + 2; { let x = 100; } x } == 3;
    reserved_names(one: u32 = 1) -> u32 {
        let (mut filter, mut target, mut array, mut step, mut r#loop, mut größe, mut __x) = (0, 0, 0, 0, 0, 0, 0);
        for main in 0..one {
            (filter, target, array, step, r#loop, größe, __x) = (main + 1, 2, 3, 4, 5, 6, 7);
        }
        filter + target + array + step + r#loop + größe + __x
    } == 28;
    mutable_parameter(four: u32 = 4) -> [u32; 2] { [one_more(four), four] } == [5, 4];
    variable_inside_a_loop(rounds: u32 = 3) -> u32 {
        let mut total = 0;
        for round in 0..rounds {
            let (mut n, mut long) = (0, [0; 9]);
            n += 1;
            long[round as usize] += 1;
            total += n * (long[0] + long[1] + long[2]);
        }
        total
    } == 3;
    nested_loops(n: u32 = 3) -> u32 { let mut count = 0; for _ in 0..n { for _ in 0..n { count += 1; } } count } == 9;
    range_evaluated_once(start: u32 = 3) -> u32 { let mut n = start; for _ in 0..n { n += 1 } n - start } == 3;
    inclusive_range_at_the_top(top: u32 = u32::MAX) -> u32 { let mut n = 0; for _ in top - 1..=top { n += 1 } n } == 2;
    break_in_a_match(stop: u32 = 2) -> u32 {
        let mut sum = 0;
        for i in 0..5 { match i { n if n == stop => break, _ => sum += i } }
        sum
    } == 1;
    continue_in_a_match(end: u32 = 5) -> u32 {
        let mut sum = 0;
        for i in 0..end { match i { 2 => continue, _ => {} } sum += i; }
        sum
    } == 8;
    literal_typed_by_later_use(x: u32 = 3_000_000_000) -> f32 { let mut n = 0; n += x; n as f32 } == 3e9;
    unconstrained_float_literal(one: u32 = 1) -> u32 { let k = 0.5; (k * 4.0) as u32 * one } == 2;
    wrapping(max: u32 = u32::MAX, one: i32 = 1) -> [u32; 3] {
        [max.wrapping_add(2), (one << 31) as u32, max << 4]
    } == [1, 1 << 31, 0xFFFF_FFF0];
    long_shift(count: u32 = 33) -> [u32; 2] { [1u32.wrapping_shl(count), 1u8.wrapping_shl(count) as u32] } == [2, 2];
    remainders(n: i32 = -1, x: f32 = -5.5, y: f32 = 3.0) -> [f32; 5] {
        [(n % 768) as f32, x % 2.0, n.rem_euclid(768) as f32, x % y, 1e30 % y]
    } == [-1.0, -1.5, 767.0, -2.5, 1e30 % 3.0];
    float_to_integer(large: f32 = 3e9, negative: f32 = -1.0, nan: f32 = f32::NAN) -> [i32; 5] {
        [large as i32, negative as u32 as i32, nan as i32, large as u8 as i32, -large as i16 as i32]
    } == [i32::MAX, 0, 0, 255, -32768];
    rounding(tie: f32 = 2.5, below: f32 = 0.49999997, negative: f32 = -1.25) -> [f32; 3] {
        [tie.round(), below.round(), negative.fract()]
    } == [3.0, 0.0, -0.25];
    signs(zero: f32 = 0.0, minus_zero: f32 = -0.0) -> [f32; 3] {
        [zero.signum(), minus_zero.abs().to_bits() as f32, minus_zero.signum()]
    } == [1.0, 0.0, -1.0];
    not_a_number(n: f32 = f32::NAN) -> [f32; 6] {
        [f32::from(n != n), f32::from(n == n), f32::from(n.is_nan()), n.max(1.0), 1f32.min(n), f32::from(!(n < 1.0))]
    } == [1.0, 0.0, 1.0, 1.0, 1.0, 1.0];
    infinity(values: [f32; 2] = [-3.0, -7.0]) -> f32 {
        let mut best = f32::NEG_INFINITY;
        for value in values { best = best.max(value); }
        best
    } == -3.0;
    powers(base: f32 = -3.0, two: f32 = 2.0, zero: f32 = 0.0, three: i32 = 3) -> [f32; 3] {
        [(base.powf(two) * 1e3).round() / 1e3, zero.powf(zero), (-two).powi(three)]
    } == [9.0, 1.0, -8.0];
    large_arguments(hundred: f32 = 100.0, thousand: f32 = 1000.0) -> [f32; 2] {
        [hundred.tanh(), f32::from((thousand.sin() - 0.8269).abs() < 1e-3)]
    } == [1.0, 1.0];
    bits(one: u32 = 1, zero: u32 = 0) -> [u32; 2] { [one.rotate_right(one), one.rotate_right(zero)] } == [1 << 31, 1];
    wide_bits(one: u64 = 1) -> u32 { (one << 32).trailing_zeros() } == 32;
}
