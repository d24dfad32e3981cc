//! Buffers of wide elements, which shaders read and write a vector at a time where they can.

use cajeta::prelude::*;

use crate::levels::{COARSENED, agree, small_numbers};

/// Each kernel has two elements of `ys` for each thread, and an element of `xs`.
macro_rules! over_vectors {
    ($($test:ident($i:ident, $xs:ident, $ys:ident) $body:block declares $array:literal;)*) => {$(
        #[test]
        fn $test() {
            #[kernel]
            fn kernel($xs: &[UVec4], $ys: &mut [UVec4]) {
                let $i = thread_index();
                $body
            }
            assert!(kernel::WGSL.contains(concat!("ys: ", $array)), "{}", kernel::WGSL);
            agree(COARSENED, |device| {
                let numbers: Vec<_> = small_numbers(4 * 6003).chunks(4).map(UVec4::from_slice).collect();
                let xs = KernelBuffer::from_slice(device, &numbers[7..])?;
                let mut ys = KernelBuffer::from_slice(device, &numbers)?;
                kernel::launch(&mut KernelStream::new(device), 3001, &xs, ys.slice_mut(1..))?;
                ys.download()
            });
        }
    )*};
}

over_vectors! {
    whole_elements(i, xs, ys) { ys[i] = ys[i].wzyx() + xs[i] } declares "array<vec4<u32>>";

    a_load_sees_the_store_before_it(i, xs, ys) {
        let old = ys[i].x;
        if xs[i].x > 7 {
            ys[i] = xs[i];
        }
        ys[i] = ys[i] * 2 + old;
    } declares "array<vec4<u32>>";

    stores_that_may_meet_keep_their_order(i, xs, ys) {
        let (first, second) = (xs[i], xs[i] + 20);
        let other = 2 * i + (first.x & 1) as usize;
        ys[2 * i] = first;
        ys[other] = second;
    } declares "array<vec4<u32>>";

    a_store_of_one_lane_keeps_the_others(i, xs, ys) { ys[i].z += xs[i].w } declares "array<u32>";

    lanes_stored_in_another_order(i, xs, ys) {
        let (own, other) = (2 * i, 2 * i + (xs[i].x & 1) as usize);
        ys[own].x = 21;
        ys[other].x = 22;
        ys[other].y = 23;
        ys[own].y = 24;
    } declares "array<u32>";
}
