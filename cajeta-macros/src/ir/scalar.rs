//! The types and constants of the IR.

/// The type of a value. Integers narrower than a word are computed as `I32` or `U32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

/// Any value of a scalar type, infinities and NaN included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub scalar: Scalar,
    /// The bit pattern, extended with zeros.
    pub bits: u64,
}
