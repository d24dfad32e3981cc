//! Everything that can go wrong.

use std::fmt;

use glam::UVec3;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused, or what went wrong on the device.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A thread did what would be a panic in Rust. What that launch wrote is unspecified, and the stream
    /// and its resources stay usable.
    #[error("kernel `{kernel}` faulted at {location} in thread ({}, {}, {}): {message}", thread.x, thread.y, thread.z)]
    Fault {
        /// The kernel's name.
        kernel: &'static str,
        /// Where in the source it happened.
        location: SourceLocation,
        /// What the panic would have said.
        message: String,
        /// The `thread_id()` of one thread that did it.
        thread: UVec3,
    },

    /// wgpu found no adapter that runs compute shaders, or could not open it.
    #[error("no usable GPU: {reason}")]
    NoAdapter {
        /// What was tried, or what the driver said.
        reason: String,
    },

    /// The device was destroyed or has failed. Every later call on it gives this error too.
    #[error("the device `{device}` is lost: {reason}")]
    DeviceLost {
        /// The device's name.
        device: String,
        /// What is known of the cause.
        reason: String,
    },

    /// The device has no room for an allocation. It stays usable.
    #[error("the device `{device}` has no memory for another {bytes} bytes")]
    OutOfMemory {
        /// The device's name, or `host` where a download does not fit the program's memory.
        device: String,
        /// The size of the allocation.
        bytes: u64,
    },

    /// A size is past one of the device's limits.
    #[error("{what} is {requested}, but the limit `{limit}` is {allowed}")]
    LimitExceeded {
        /// What is too large.
        what: String,
        /// Its size.
        requested: u64,
        /// The limit's name, as in [`wgpu::Limits`] where it is one of those.
        limit: &'static str,
        /// The limit's value.
        allowed: u64,
    },

    /// The device lacks a feature.
    #[error("{what} needs the device feature {}", feature_names(*features))]
    MissingFeature {
        /// The kernel or resource that needs it.
        what: String,
        /// The features that are missing.
        features: wgpu::Features,
    },

    /// A resource was used with a stream or a resource of another device.
    #[error("{what} belongs to another device: it was made on `{owner}` and is used on `{user}`")]
    WrongDevice {
        /// The argument.
        what: String,
        /// The name of the device that it was made on.
        owner: String,
        /// The name of the device that was to use it.
        user: String,
    },

    /// The two sides of a transfer or copy differ in length.
    #[error("{what} has length {actual}, but {expected} is needed")]
    LengthMismatch {
        /// The side that the caller gave.
        what: String,
        /// The length that fits.
        expected: usize,
        /// The length given.
        actual: usize,
    },

    /// A range is reversed, or reaches past the end of its buffer.
    #[error("the range {start}..{end} does not fit a buffer of length {len}")]
    InvalidRange {
        /// The range's start.
        start: usize,
        /// The range's end, exclusive.
        end: usize,
        /// The buffer's length.
        len: usize,
    },

    /// A launch would write a resource that another of its arguments also reaches.
    #[error("kernel `{kernel}` writes `{written}`, and `{other}` is the same resource")]
    Aliased {
        /// The kernel's name.
        kernel: &'static str,
        /// The parameter that is written.
        written: &'static str,
        /// The other parameter.
        other: &'static str,
    },

    /// A launch refused one of its arguments.
    #[error("argument `{argument}` of kernel `{kernel}`: {reason}")]
    InvalidArgument {
        /// The kernel's name.
        kernel: &'static str,
        /// The parameter's name.
        argument: &'static str,
        /// What is wrong with it.
        reason: Box<Error>,
    },

    /// A value makes no sense where it was given.
    #[error("{0}")]
    Invalid(String),

    /// wgpu or the driver refused something that cajeta had accepted.
    #[error("wgpu refused the call: {0}")]
    Backend(String),
}

impl Error {
    /// The host cannot hold a download of `len` values.
    pub(crate) fn host_has_no_room<T>(len: usize) -> Self {
        Self::OutOfMemory { device: "host".into(), bytes: (len as u64).saturating_mul(size_of::<T>() as u64) }
    }

    /// Refuses a `requested` size above `allowed`.
    pub(crate) fn check_limit(
        what: impl fmt::Display,
        requested: impl Into<u64>,
        limit: &'static str,
        allowed: impl Into<u64>,
    ) -> Result<()> {
        let (requested, allowed) = (requested.into(), allowed.into());
        if requested > allowed {
            return Err(Self::LimitExceeded { what: what.to_string(), requested, limit, allowed });
        }
        Ok(())
    }

    /// Refuses an `actual` length other than `expected`.
    pub(crate) fn check_length(what: impl fmt::Display, expected: usize, actual: usize) -> Result<()> {
        if expected != actual {
            return Err(Self::LengthMismatch { what: what.to_string(), expected, actual });
        }
        Ok(())
    }
}

fn feature_names(features: wgpu::Features) -> String {
    features.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(" and ")
}

/// A place in a source file. It prints as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLocation {
    /// The path, as `file!()` gives it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
