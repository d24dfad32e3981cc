//! The files of NVIDIA's CUDA samples, and the comparison of pictures.

use image::DynamicImage;

pub fn bytes(name: &str) -> Vec<u8> {
    let folder = std::env::var_os("CUDA_SAMPLES_DATA").expect("CUDA_SAMPLES_DATA should name a folder");
    let path = std::path::Path::new(&folder).join(name);
    std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn picture(name: &str) -> DynamicImage {
    image::load_from_memory(&bytes(name)).unwrap()
}

#[track_caller]
pub fn assert_within(levels: u8, got: &[u8], expected: &[u8]) {
    assert_eq!(got.len(), expected.len());
    for (i, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert!(got.abs_diff(*expected) <= levels, "byte {i} is {got}, not {expected}");
    }
}
