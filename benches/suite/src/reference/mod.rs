//! What each workload must give, in `f64` on the host, one output at a time.

pub mod buffers;
mod picture;
pub mod sampling;
pub mod stencils;
pub mod varied;

use bench_common::data;
pub use picture::Format;

/// Outputs checked at random, besides the first and the last few.
const PROBES: usize = 2000;
const ENDS: usize = 32;

/// Some of a workload's outputs, by the index of each scalar, and the values they must have.
pub struct Reference {
    pub probes: Vec<usize>,
    pub tolerance: f64,
    expected: Vec<f64>,
}

impl Reference {
    fn new(len: usize, tolerance: f64, output: impl Fn(usize) -> f64) -> Self {
        let probes: Vec<usize> = if len <= PROBES {
            (0..len).collect()
        } else {
            let random = (0..PROBES).map(|probe| data::word(len as u32, probe) as usize % len);
            (0..ENDS).chain(len - ENDS..len).chain(random).collect()
        };
        Self { expected: probes.iter().map(|&index| output(index)).collect(), probes, tolerance }
    }

    /// Compares the probed `values`. `None` stands for an output that the operation leaves undefined.
    pub fn check(&self, values: &[Option<f64>]) -> Result<(), String> {
        if values.len() != self.probes.len() || values.iter().all(Option::is_none) {
            return Err(format!("{} values came back for {} probes", values.len(), self.probes.len()));
        }
        for ((index, value), expected) in self.probes.iter().zip(values).zip(&self.expected) {
            if let Some(value) = value.filter(|&value| !self.agree(value, *expected)) {
                return Err(format!("output {index} is {value}, not {expected}"));
            }
        }
        Ok(())
    }

    pub fn agree(&self, a: f64, b: f64) -> bool {
        (a - b).abs() <= self.tolerance
    }
}
