//! Keeps drivers from patterns that they compile wrongly, mostly by mixing in a zero that they cannot see.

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
            (Binary::Min | Binary::Max, ..) if scalar.is_float() => self.passing_over_nan(op, a, b),
            // `a * b / a == b`, `MAX / a < b` and a test of a widened product would become a multiplication
            // that reports overflow. NVIDIA's driver cannot compile that, and wgpu then gives up the device.
            (Binary::Div, ..) if scalar.is_integer() && !is_shift => self.unknown_integer(op, a, b),
            (Binary::Mul, ..) if scalar.is_integer() && scalar.bits() == 64 && !is_shift => {
                self.unknown_integer(op, a, b)
            }
            _ => self.binary(op, a, b),
        }
    }

    fn passing_over_nan(&mut self, op: Binary, a: Term, b: Term) -> Term {
        let own = match (op, a.constant(), b.constant()) {
            // Inside a `max`, this would become a clamp, which takes NaN to the other end.
            (Binary::Min, _, Some(_)) => self.with_unknown_float(op, a, b),
            (Binary::Min, Some(_), _) => self.with_unknown_float(op, b, a),
            _ => self.binary(op, a, b),
        };
        // Hardware passes over a NaN, as Rust does. A software driver may give it back.
        let (a_is_nan, b_is_nan) = (self.is_nan(a), self.is_nan(b));
        let careful = self.select(a_is_nan, b, own);
        let careful = self.select(b_is_nan, a, careful);
        let hardware = self.specialised(Word::Hardware);
        let is_hardware = self.binary(Binary::Ne, hardware, 0u32);
        self.select(is_hardware, own, careful)
    }

    /// A float that is narrowed and widened again would not be rounded.
    pub fn disguised_cast(&mut self, a: Term, to: Scalar) -> Term {
        let (from, cast) = (a.scalar(), self.cast(a, to));
        let narrows = from.is_float() && to.is_float() && to.bits() < from.bits();
        if narrows && a.constant().is_none() { self.unknown_float(cast) } else { cast }
    }

    /// False, but no driver can tell.
    pub fn never(&mut self) -> Term {
        let zero = self.parameter(Word::Zero);
        self.binary(Binary::Ne, zero, 0u32)
    }

    fn unknown_float(&mut self, a: Term) -> Term {
        let (never, other) = (self.never(), self.unary(Unary::Neg, a));
        self.select(never, other, a)
    }

    fn with_unknown_float(&mut self, op: Binary, a: Term, b: Term) -> Term {
        let unknown = self.unknown_float(b);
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
