//! The compiler behind `#[kernel]` and `#[device]`. Programs use it through the `cajeta` crate.
#![allow(dead_code)]

mod emit;
mod ir;
mod optimise;
