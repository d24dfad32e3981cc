use cajeta::prelude::*;

macro_rules! kernel_with {
    ($statement:stmt) => {
        #[kernel]
        fn generated(out: &mut [u32]) {
            let n = 1;
            $statement;
            out[0] = n;
        }
    };
}

kernel_with!(let n = 2);

fn main() {}
