//! The types and constants of the IR.

use half::f16;

use super::{Operand, Value};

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

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::F16 => 16,
            Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::I32 | Self::U32 | Self::I64 | Self::U64)
    }

    /// Whether it is a signed integer.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::I32 | Self::I64)
    }

    /// The least and greatest value of an integer or `Bool`.
    pub fn limits(self) -> (i128, i128) {
        let bits = self.bits();
        if self.is_signed() { (-(1 << (bits - 1)), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) }
    }
}

/// Any value of a scalar type, infinities and NaN included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub scalar: Scalar,
    /// The bit pattern, extended with zeros.
    pub bits: u64,
}

impl Constant {
    pub fn zero(scalar: Scalar) -> Self {
        Self { scalar, bits: 0 }
    }

    /// The low bits of `value`, as a `scalar`.
    pub fn integer(scalar: Scalar, value: i128) -> Self {
        Self { scalar, bits: value as u64 & (u64::MAX >> (64 - scalar.bits())) }
    }

    /// `value`, rounded to the float type `scalar`.
    pub fn float(scalar: Scalar, value: f64) -> Self {
        let bits = match scalar {
            Scalar::F16 => f16::from_f64(value).to_bits().into(),
            Scalar::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        Self { scalar, bits }
    }

    /// The value of an integer or `Bool`.
    pub fn as_integer(self) -> i128 {
        match self.scalar {
            Scalar::I32 => (self.bits as i32).into(),
            Scalar::I64 => (self.bits as i64).into(),
            _ => self.bits.into(),
        }
    }

    /// The value of a float.
    pub fn as_float(self) -> f64 {
        match self.scalar {
            Scalar::F16 => f16::from_bits(self.bits as u16).to_f64(),
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    pub fn is_finite(self) -> bool {
        !self.scalar.is_float() || self.as_float().is_finite()
    }
}

macro_rules! constants_from {
    ($($type:ty => $make:ident($scalar:ident)),*) => {$(
        impl From<$type> for Constant {
            fn from(value: $type) -> Self {
                Self::$make(Scalar::$scalar, value.into())
            }
        }

        impl From<$type> for Operand {
            fn from(value: $type) -> Self {
                Self::Constant(value.into())
            }
        }
    )*};
}

constants_from!(bool => integer(Bool), i32 => integer(I32), u32 => integer(U32), f32 => float(F32));

impl From<Constant> for Operand {
    fn from(constant: Constant) -> Self {
        Self::Constant(constant)
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl Operand {
    pub fn constant(self) -> Option<Constant> {
        match self {
            Self::Constant(constant) => Some(constant),
            Self::Value(_) => None,
        }
    }

    pub fn value(self) -> Option<Value> {
        match self {
            Self::Value(value) => Some(value),
            Self::Constant(_) => None,
        }
    }
}
