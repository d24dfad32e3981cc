//! Whole programs, written with the public API alone, against results that came from elsewhere.
//!
//! The pictures of NVIDIA's CUDA samples are not part of this repository, so the tests that need them are
//! ignored. Collect the files that they name from <https://github.com/NVIDIA/cuda-samples> in a folder, and run
//! `CUDA_SAMPLES_DATA=folder cargo test --test references -- --include-ignored`.

#[path = "../common/mod.rs"]
mod common;
mod filters;
mod repeats;
mod samples;
mod sampling;
#[path = "../../examples/common/scan.rs"]
mod scan;
