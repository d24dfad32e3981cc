//! Those who are timed: cajeta, the peer programs, and loops on rayon.

pub mod cajeta;
mod peer;
pub mod rayon;

pub use peer::Peer;

/// A time that a workload may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Column {
    #[value(skip)]
    Cajeta,
    #[value(skip)]
    Unoptimised,
    #[value(skip)]
    FirstLaunch,
    #[value(skip)]
    Rayon,
    Cuda,
    CudaLinear,
    Npp,
    Cubecl,
}

impl Column {
    pub fn title(self) -> &'static str {
        match self {
            Self::Cajeta => "cajeta",
            Self::Unoptimised => "optimiser off",
            Self::FirstLaunch => "first launch",
            Self::Rayon => "rayon",
            Self::Cuda => "CUDA",
            Self::CudaLinear => "CUDA, linear",
            Self::Npp => "NPP",
            Self::Cubecl => "CubeCL",
        }
    }
}

/// Microseconds.
pub type Times = std::collections::HashMap<Column, f64>;
