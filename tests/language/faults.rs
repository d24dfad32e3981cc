//! Where Rust would panic, every device reports the same fault.

use cajeta::prelude::*;

use crate::common::{basic_gpu, expect_fault, gpu, on, on_every_device, output};

/// Each row faults in thread 3 alone, where `z` is 0. Elsewhere it is 1.
macro_rules! faults {
    ($($name:ident($z:ident, $out:ident) $body:block => $message:expr;)*) => {$(
        #[test]
        #[allow(unused_braces, clippy::all)]
        fn $name() {
            #[kernel]
            fn faulty($out: &mut [i32]) {
                let $z = (thread_index() != 3) as i32;
                $out[thread_index()] = $body;
            }
            on_every_device(|device| {
                let fault = expect_fault(output(device, 10, |stream, out| faulty::launch(stream, 5, out)));
                assert_eq!((fault.kernel, fault.message.as_str(), fault.thread), ("faulty", $message, uvec3(3, 0, 0)));
                Ok(())
            });
        }
    )*};
}

faults! {
    index(z, out) { out[12 - 3 * z as usize] } => "index out of bounds: the len is 10 but the index is 12";
    array_index(z, out) { [1, 2][2 - z as usize] } => "index out of bounds: the len is 2 but the index is 2";
    range(z, out) { out[..11 - z as usize].len() as i32 } => "range end index 11 out of range for slice of length 10";
    empty_chunks(z, out) { for _ in [1, 2].chunks(z as usize) {} 0 } => "chunk size must be non-zero";
    empty_windows(z, out) { for _ in [1, 2].windows(z as usize) {} 0 } => "window size must be non-zero";
    division_by_zero(z, out) { 7 / z } => "attempt to divide by zero";
    remainder_by_zero(z, out) { 7 % z } => "attempt to calculate the remainder with a divisor of zero";
    division_overflow(z, out) { (i32::MIN + z) / (z + z - 1) } => "attempt to divide with overflow";
    reversed_clamp(z, out) { 5.clamp(1, z) } => "min > max. min = 1, max = 0";
    reversed_float_clamp(z, out) { 5f32.clamp(0.5, z as f32) as i32 } => "min > max, or either was NaN. min = 0.5, max = 0.0";
    assertion(z, out) { assert!(z > 0); 0 } => "assertion failed: z > 0";
    equality(z, out) { assert_eq!(z, 1, "in {:?}", thread_id().xy()); 0 } => "assertion `left == right` failed: in UVec2(3, 0)\n  left: 0\n right: 1";
    formatted_panic(z, out) { if z == 0 { panic!("{z} and {:.2}", 0.125f32 + z as f32) } 0 } => "0 and 0.12";
    unreachable(z, out) { match z { 1 => 0, _ => unreachable!() } } => "internal error: entered unreachable code";
    unwrapped_none(z, out) { 1i32.checked_div(z).unwrap() } => "called `Option::unwrap()` on a `None` value";
    loop_that_would_spin(z, out) {
        let mut at = 10 - z as usize;
        while z == 0 && out[at] == 0 { at += 1; }
        0
    } => "index out of bounds: the len is 10 but the index is 10";
}

#[device]
fn element(values: &[u32], index: usize) -> u32 {
    values[index]
}
const LINE_OF_THE_INDEX: u32 = line!() - 2;

#[test]
fn a_fault_in_a_callee_is_placed_there() {
    #[kernel]
    fn shifted(input: &[u32], out: &mut [u32]) {
        out[thread_index()] = element(input, thread_index() + 1);
    }
    on_every_device(|device| {
        let input = KernelBuffer::new(device, 4)?;
        let fault = expect_fault(output(device, 4, |stream, out| shifted::launch(stream, 4, &input, out)));
        assert_eq!((fault.line, fault.thread.x), (LINE_OF_THE_INDEX, 3));
        Ok(())
    });
}

#[test]
#[expect(clippy::for_unbounded_range, reason = "only the fault ends the loop")]
fn a_fault_leaves_no_thread_waiting_at_a_barrier() {
    #[kernel(workgroup = 8)]
    fn spin(out: &mut [u32]) {
        #[shared]
        let mut tile = [0u32; 8];
        for round in 0.. {
            tile[local_index() + round] += 1;
            barrier();
        }
        out[0] = tile[0];
    }
    on_every_device(|device| {
        let fault = expect_fault(output(device, 1, |stream, out| spin::launch(stream, 8, out)));
        assert!(fault.message.starts_with("index out of bounds: the len is 8"), "{fault:?}");
        Ok(())
    });
}

#[test]
fn every_kind_of_access_is_placed_on_its_own_line() {
    const FIRST: u32 = line!() + 6;
    #[kernel(workgroup = 1)]
    fn stray(which: u32, far: usize, out: &mut [Vec2]) {
        #[shared]
        let mut tile = [Vec2::ZERO; 2];
        match which {
            0 => out[far] = Vec2::ONE,
            1 => out[far].x += 1.0,
            2 => tile[0] = out[far],
            3 => tile[far] = Vec2::ONE,
            _ => out[0] = tile[far],
        }
    }
    on_every_device(|device| {
        for which in 0..5 {
            let fault =
                expect_fault(output(device, 1, |stream, out| stray::launch(stream, 1, which, 9, out)));
            assert_eq!(fault.line, FIRST + which);
        }
        Ok(())
    });
}

#[test]
fn a_branch_after_a_hundred_checks_is_taken_by_its_own_threads() {
    macro_rules! kernel_with_checks {
        ($($ten:literal)*) => {
            #[kernel(optimize = false)]
            fn checked(xs: &[u32], out: &mut [u32]) {
                let (i, mut sum) = (thread_index(), 0);
                $(
                    let at = i + $ten;
                    sum += xs[at] + xs[at + 1] + xs[at + 2] + xs[at + 3] + xs[at + 4];
                    sum += xs[at + 5] + xs[at + 6] + xs[at + 7] + xs[at + 8] + xs[at + 9];
                )*
                if i == 2 {
                    out[i] = sum;
                }
            }
        };
    }
    kernel_with_checks!(0 10 20 30 40 50 60 70 80 90);
    on_every_device(|device| {
        let xs = KernelBuffer::from_slice(device, &[1; 103])?;
        assert_eq!(output(device, 4, |stream, out| checked::launch(stream, 4, &xs, out))?, [0, 0, 100, 0]);
        Ok(())
    });
}

#[device]
fn quotient(a: u32, b: u32) -> u32 {
    a / b
}

#[test]
fn a_callee_that_can_fault_steers_the_barriers_of_faulted_threads() {
    #[kernel(workgroup = 64, optimize = false)]
    fn rounds(count: u32, out: &mut [u32]) {
        out[local_index()] = 0;
        for _ in 0..quotient(count, count / 3) {
            barrier();
        }
    }
    // The loop must not end by a value that only the threads without a fault have.
    assert_eq!(rounds::WGSL.matches("= quotient").count(), 2, "{}", rounds::WGSL);
    on_every_device(|device| {
        let fault = expect_fault(output(device, 63, |stream, out| rounds::launch(stream, 64, 9, out)));
        assert_eq!(fault.thread.x, 63);
        Ok(())
    });
}

#[test]
fn a_read_that_steers_barriers_stays_inside_its_buffer() {
    #[kernel(workgroup = 64)]
    fn rounds(at: usize, counts: &[u32], out: &mut [u32]) {
        let count = counts[..local_index() + 1][at];
        for _ in 0..count {
            barrier();
        }
        out[local_index()] = count;
    }
    on_every_device(|device| {
        let counts = KernelBuffer::from_slice(device, &[2; 64])?;
        let run = |at| output(device, 64, |stream, out| rounds::launch(stream, 64, at, &counts, out));
        assert_eq!(run(0)?, [2; 64]);
        assert!(expect_fault(run(1 << 28)).message.ends_with("but the index is 268435456"));
        Ok(())
    });
}

/// In a debug build the CPU device would report each of these, so only wgpu runs them.
#[test]
fn a_gpu_does_what_a_release_build_does() {
    #[kernel]
    fn wrap(out: &mut [u32]) {
        debug_assert!(out.is_empty());
        for (byte, slot) in (254u8..).zip(&mut out[..3]) {
            *slot = byte.into();
        }
        for number in (u32::MAX - 1..).take(4) {
            out[3] = number;
        }
        for (hash, slot) in (0u32..).step_by(0xC000_0000).skip(2).zip(&mut out[4..]) {
            *slot = hash >> 30;
        }
    }
    on([gpu(), basic_gpu()], |device| {
        assert_eq!(output(device, 6, |stream, out| wrap::launch(stream, 1, out))?, [254, 255, 0, 1, 2, 1]);
        Ok(())
    });
}
