use cajeta::prelude::*;

mod library {
    #[cajeta::device]
    pub fn gain() -> f32 {
        1.0
    }
}

use library::*;

fn gain() -> f32 {
    2.0
}

#[kernel]
fn scale(out: &mut [f32]) {
    out[0] = gain();
}

fn main() {}
