//! Keeps drivers from patterns that they compile wrongly, by mixing in a zero from the parameter block.

use super::builder::{Builder, Term};
use super::interface::Word;
use crate::ir::*;

impl Builder<'_, '_> {
    /// One of the kernel's own operations.
    pub fn disguised(&mut self, op: Binary, a: Term, b: Term) -> Term {
        let scalar = a.scalar();
        let is_shift = b.constant().is_some_and(|b| b.bits.is_power_of_two());
        match (op, a.constant(), b.constant()) {
            (_, Some(_), Some(_)) => self.binary(op, a, b),
            // A choice on `a < b` would become `min` or `max`, which drop NaN.
            (Binary::Lt | Binary::Le, ..) if scalar.is_float() => {
                let (holds, never) = (self.binary(op, a, b), self.never());
                self.binary(Binary::Xor, holds, never)
            }
            // `x == x` would become true.
            (Binary::Eq | Binary::Ne, None, None) if scalar.is_float() => self.with_unknown_float(op, a, b),
            // Inside a `max`, this would become a clamp, which takes NaN to the other end.
            (Binary::Min, None, Some(_)) if scalar.is_float() => self.with_unknown_float(op, a, b),
            (Binary::Min, Some(_), None) if scalar.is_float() => self.with_unknown_float(op, b, a),
            // `a * b / a == b`, `MAX / a < b` and a test of a widened product would become a multiplication
            // that reports overflow. NVIDIA's driver cannot compile that, and wgpu then gives up the device.
            (Binary::Div, ..) if scalar.is_integer() && !is_shift => self.unknown_integer(op, a, b),
            (Binary::Mul, ..) if scalar.is_integer() && scalar.bits() == 64 && !is_shift => {
                self.unknown_integer(op, a, b)
            }
            _ => self.binary(op, a, b),
        }
    }

    fn never(&mut self) -> Term {
        let zero = self.parameter(Word::Zero);
        self.binary(Binary::Ne, zero, 0u32)
    }

    fn with_unknown_float(&mut self, op: Binary, a: Term, b: Term) -> Term {
        let (never, other) = (self.never(), self.unary(Unary::Neg, b));
        let unknown = self.select(never, other, b);
        self.binary(op, a, unknown)
    }

    fn unknown_integer(&mut self, op: Binary, a: Term, b: Term) -> Term {
        let (result, zero) = (self.binary(op, a, b), self.parameter(Word::Zero));
        // By way of a signed word, so that the upper half of a wide zero is unknown too.
        let zero = self.bitcast(zero, Scalar::I32);
        let zero = self.cast(zero, result.scalar());
        self.binary(Binary::Xor, result, zero)
    }
}
