use cajeta::prelude::*;

#[kernel]
fn count(rounds: u32, out: &mut [u32]) {
    let mut total = 0.0;
    for _ in 0..rounds {
        total += 0.5;
    }
    out[0] = total as u32;
}

fn main() {}
