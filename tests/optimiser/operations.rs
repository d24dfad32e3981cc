//! Range analysis, value numbering and loop counting at the limits of the integers.

use cajeta::prelude::*;

use crate::levels::{COARSENED, agree};

const EDGES: [i32; 12] = [0, 1, -1, 2, 7, -8, 255, 256, i32::MAX, i32::MAX - 1, i32::MIN, i32::MIN + 1];

/// Each function is tried on every pair of edge values.
macro_rules! on_pairs {
    ($($test:ident: fn $function:ident $parameters:tt -> i32 $body:block)*) => {$(
        #[test]
        fn $test() {
            #[device]
            fn $function $parameters -> i32 $body

            #[kernel]
            fn apply(pairs: &[IVec2], results: &mut [i32]) {
                let pair = pairs[thread_index()];
                results[thread_index()] = $function(pair.x, pair.y);
            }

            let pairs: Vec<_> = (0..1200).map(|at| IVec2::new(EDGES[at % 12], EDGES[at / 12 % 12])).collect();
            agree(COARSENED, |device| {
                let (pairs, mut results) = (KernelBuffer::from_slice(device, &pairs)?, KernelBuffer::new(device, 1200)?);
                let mut stream = KernelStream::new(device);
                apply::launch(&mut stream, 1200, &pairs, &mut results)?;
                stream.sync()?;
                results.download()
            });
        }
    )*};
}

on_pairs! {
    a_sum_that_wraps_is_not_greater:
    fn wraps(a: i32, b: i32) -> i32 {
        let next = a.wrapping_add(1);
        (next > a) as i32 + 2 * (a.wrapping_abs() >= 0) as i32 + 4 * (next.wrapping_sub(b) == a.wrapping_sub(b)) as i32
    }

    what_a_branch_shows_ends_with_it:
    fn branches(a: i32, b: i32) -> i32 {
        let low = if (0..256).contains(&a) { a & 255 } else { a.min(300) % 256 };
        let high = if a < b { a.max(b) } else { (a as u32 >> 24) as i32 };
        low ^ high ^ (a < 256) as i32 ^ (b <= a) as i32
    }

    equal_polynomials_are_equal_values:
    fn ring(a: i32, b: i32) -> i32 {
        let product = a.wrapping_add(1).wrapping_mul(b.wrapping_sub(3));
        let expanded = a.wrapping_mul(b).wrapping_add(b).wrapping_sub(a.wrapping_mul(3));
        product.wrapping_sub(expanded) ^ (a << 4).wrapping_add(a) ^ (product as u32 / 7) as i32 ^ (product / 7)
    }

    counted_loops_leave_their_counters_right:
    fn counts(a: i32, b: i32) -> i32 {
        let (mut up, mut down, mut sum) = (a % 5, b % 5, 0);
        while up < b % 4 {
            up += 1;
            if up == 2 {
                continue;
            }
            sum += up;
        }
        while down >= a % 3 {
            sum = 2 * sum + down;
            down -= 1;
        }
        let mut half = 40;
        while half > 0 && half != b {
            half /= 3;
        }
        sum + 1000 * up + 10_000 * down + 100_000 * half
    }

    a_range_that_ends_at_the_maximum:
    fn top(a: i32, b: i32) -> i32 {
        let mut rounds = 0;
        for i in a.max(i32::MAX - 2)..=b {
            rounds += 1 + (i & 1);
        }
        rounds
    }
}
