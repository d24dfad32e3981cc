//! The inputs and the stopwatch that the suite shares with its Rust peers. `cuda/peer.cuh` mirrors both.

pub mod data;
pub mod timing;
pub mod varied;
