//! The portable WGSL of the main constructs, and its translation for the other back ends.

use cajeta::prelude::*;

use crate::common::translation::translate;

/// Gives each kernel a snapshot test.
macro_rules! snapshots {
    ($(#[kernel $($options:tt)?] fn $kernel:ident $parameters:tt $body:tt)*) => {$(
        #[test]
        fn $kernel() {
            #[kernel $($options)?]
            fn kernel $parameters $body

            assert_eq!(translate(kernel::WGSL), ["SPIR-V", "MSL", "HLSL"]);
            insta::assert_snapshot!(stringify!($kernel), kernel::WGSL, stringify!($parameters $body));
        }
    )*};
}

#[device]
fn divide(a: u32, b: u32) -> (u32, u32) {
    (a / b, a & b)
}

snapshots! {
    #[kernel]
    fn slices(a: f32, xs: &[f32], ys: &mut [f32]) {
        ys[thread_index()] += a * xs[thread_index()];
    }

    #[kernel]
    fn sampling(src: &Texture2D, sampler: &Sampler, dst: &mut Image2D<Rgba8Unorm>) {
        let id = thread_id();
        dst.store(id.x, id.y, src.sample(sampler, 0.25, 0.5) + src.fetch_clamped(id.x as i32 - 1, 0));
    }

    #[kernel]
    fn loops(n: u32, ys: &mut [u32]) {
        let mut sum = 0;
        'outer: for i in 0..=n {
            while sum < 100 {
                if sum == i {
                    continue 'outer;
                }
                sum += divide(i, n).1;
            }
        }
        ys[0] = sum;
    }

    #[kernel]
    fn narrow_elements(xs: &[i16], scale: f32, ys: &mut [u8]) {
        ys[0] = (xs[1] as f32 * scale) as u8;
    }

    #[kernel(workgroup = [64])]
    fn cooperation(xs: &[f32], largest: &[AtomicF32]) {
        #[shared]
        let mut tile = [0.0f32; 64];
        tile[local_index()] = xs[local_index()];
        barrier();
        largest[0].fetch_max(tile[63 - local_index()], Ordering::Relaxed);
    }
}
