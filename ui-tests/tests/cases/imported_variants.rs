use cajeta::prelude::*;

#[device]
#[derive(Clone, Copy)]
enum Site {
    Red,
    Green,
}

#[device]
fn weight(site: Site) -> u32 {
    use Site::*;
    match site {
        Red => 1,
        Green => 2,
    }
}

#[kernel]
fn by_glob(site: Site, out: &mut [u32]) {
    out[0] = weight(site);
}

use Site::Red;

#[kernel]
fn by_name(out: &mut [u32]) {
    out[0] = Red as u32;
}

fn main() {}
