//! Claims about all of a workgroup's threads, and the one test that settles them when the kernel runs.
//!
//! A polynomial is read over the whole numbers, with its atoms as `i32`s. It is then equal to the value
//! that it describes as long as it stays within an `i32`, and the test makes sure of that too.

use std::collections::{BTreeMap, BTreeSet};

use super::polynomial::{Monomial, Polynomial};
use super::symbols::{Atom, Symbols};
use crate::ir::*;

/// Below 2^31 by more than the rounding of the sum that is compared with it.
const MAX_MAGNITUDE: f32 = 2.14e9;

/// Guesses at a thread in the middle of a large launch. They decide what is worth claiming, never what is true.
const TYPICAL_THREAD: f64 = 100.0;
const TYPICAL_OFFSET: f64 = 3.0;
const TYPICAL_SIDE: f64 = 4096.0;
const TYPICAL_LENGTH: f64 = 1e15;

#[derive(Clone, Default)]
pub struct Claims {
    /// Each of these is at least zero.
    non_negative: Vec<Polynomial>,
    /// Each of these fits in an `i32`.
    bounded: Vec<Polynomial>,
}

impl Claims {
    pub fn join(&mut self, other: Self) {
        self.non_negative.extend(other.non_negative);
        self.bounded.extend(other.bounded);
    }
}

#[derive(Clone, Default)]
pub struct Guard {
    /// By the terms, the least constant.
    non_negative: BTreeMap<Polynomial, i64>,
    /// The largest factor of each monomial and the largest constant, which together bound every claim.
    factors: BTreeMap<Monomial, i64>,
    constant: i64,
    /// `Bool`s of the prelude.
    conditions: BTreeSet<Value>,
    typical: Map<Value, f64>,
}

impl Guard {
    /// Guesses from their uses which atoms are sizes and which are small offsets.
    pub fn guess(&mut self, symbols: &Symbols, divisors: &[Polynomial], program: &Program) {
        let mut sizes: Set<Value> = divisors.iter().flat_map(Polynomial::atoms).collect();
        let (mut offsets, mut reaches) = (Set::default(), Set::default());
        for polynomial in symbols.polynomials() {
            let is_thread = |atom| {
                matches!(
                    symbols.atoms[&atom],
                    Atom::Thread(_) | Atom::Lane { .. } | Atom::Uniform(Op::Builtin(Builtin::GroupId(_)))
                )
            };
            let moves =
                polynomial.terms.iter().any(|&(term, factor)| factor > 0 && term.atoms().any(is_thread));
            let has_minuend = polynomial.terms.iter().any(|&(_, factor)| factor > 0);
            for &(term, factor) in &polynomial.terms {
                match term.single().map(|atom| (atom, &symbols.atoms[&atom])) {
                    Some((_, Atom::Counter { start, end, .. })) if moves => {
                        reaches.extend(start.atoms().chain(end.atoms()))
                    }
                    Some((atom, _)) if moves || (factor < 0 && has_minuend) => drop(offsets.insert(atom)),
                    None if term.atoms().any(is_thread) => sizes.extend(term.atoms()),
                    _ => {}
                }
            }
        }
        for (&atom, kind) in &symbols.atoms {
            let word = symbols
                .word(atom, program)
                .map(|(argument, word)| (&program.arguments[argument as usize].kind, word));
            let is_among = |atoms: &Set<Value>| atoms.contains(&atom) && !sizes.contains(&atom);
            let typical = match (kind, word) {
                // Such as the taps of a filter.
                (_, Some((ArgumentKind::Buffer { .. }, 1))) if is_among(&reaches) => TYPICAL_OFFSET,
                (_, Some((ArgumentKind::Buffer { .. }, 1))) => TYPICAL_LENGTH,
                (_, Some((ArgumentKind::Texture { .. } | ArgumentKind::Image { .. }, _))) => TYPICAL_SIDE,
                (Atom::Uniform(Op::Builtin(Builtin::GroupId(_))), _) => TYPICAL_OFFSET,
                (Atom::Uniform(Op::Builtin(_)), _) => TYPICAL_SIDE,
                (Atom::Uniform(_), _) if is_among(&offsets) || is_among(&reaches) => TYPICAL_OFFSET,
                (Atom::Uniform(_), _) => TYPICAL_SIDE,
                _ => TYPICAL_THREAD,
            };
            self.typical.entry(atom).or_insert(typical);
        }
    }

    fn typically(&self, polynomial: &Polynomial) -> f64 {
        polynomial.evaluate(|atom| self.typical.get(&atom).copied().unwrap_or(TYPICAL_SIDE))
    }

    /// Whether a typical launch fails a claim in the groups at either end of an axis.
    pub fn fails_at_edges(&self, symbols: &Symbols) -> bool {
        let ends = symbols.edges.iter().flat_map(|&[first, last]| [(first, 0.0), (last, TYPICAL_SIDE - 1.0)]);
        let mut at_edge = self.clone();
        at_edge.typical.extend(ends);
        self.non_negative
            .iter()
            .any(|(terms, &constant)| at_edge.typically(&terms.with_constant(constant)) < 0.0)
    }

    /// The least or greatest value over all threads and rounds, given the claims that this adds.
    pub fn extreme(
        &self,
        of: &Polynomial,
        greatest: bool,
        symbols: &Symbols,
        claims: &mut Claims,
    ) -> Option<Polynomial> {
        // An inner counter is numbered after the atoms of its bounds.
        let moving = of.atoms().filter(|atom| !matches!(symbols.atoms[atom], Atom::Uniform(_) | Atom::Edge));
        let Some(atom) =
            moving.max_by_key(|atom| (matches!(symbols.atoms[atom], Atom::Counter { .. }), *atom))
        else {
            return Some(of.clone());
        };
        let (slope, rest) = of.split(atom)?;
        let rises = self.typically(&slope) >= 0.0;
        self.at_least_zero(&slope.scaled(if rises { 1 } else { -1 })?, symbols, claims)?;
        let at_top = rises == greatest;
        let bound = match &symbols.atoms[&atom] {
            Atom::Thread(Builtin::ThreadId(axis)) => {
                symbols.edges[*axis as usize][usize::from(at_top)].into()
            }
            Atom::Lane { threads } => i64::from(if at_top { threads - 1 } else { 0 }).into(),
            Atom::Counter { start, end, gap, signed } => {
                for bound in [start, end] {
                    self.exact(bound, *signed, symbols, claims)?;
                }
                if at_top { end.with_constant(end.constant - gap) } else { start.clone() }
            }
            _ => return None,
        };
        self.extreme(&rest.plus(&slope.times(&bound)?, 1)?, greatest, symbols, claims)
    }

    /// Fails where a typical launch would not bear the claim out.
    pub fn at_least_zero(&self, of: &Polynomial, symbols: &Symbols, claims: &mut Claims) -> Option<()> {
        let least = self.extreme(of, false, symbols, claims)?;
        (self.typically(&least) >= 0.0).then(|| claims.non_negative.push(least))
    }

    /// Claims that the polynomial is the value itself, in a signed or unsigned type.
    pub fn exact(&self, of: &Polynomial, signed: bool, symbols: &Symbols, claims: &mut Claims) -> Option<()> {
        for greatest in [false, true] {
            let extreme = self.extreme(of, greatest, symbols, claims)?;
            claims.bounded.push(extreme);
        }
        if signed { Some(()) } else { self.at_least_zero(of, symbols, claims) }
    }

    /// The claims under which `low + gap <= high` holds between the values themselves.
    pub fn ordered(
        &self,
        low: &Polynomial,
        gap: i64,
        high: &Polynomial,
        signed: bool,
        symbols: &Symbols,
    ) -> Option<Claims> {
        let mut claims = Claims::default();
        self.at_least_zero(&high.with_constant(high.constant - gap).plus(low, -1)?, symbols, &mut claims)?;
        let (least, greatest) = (
            self.extreme(low, false, symbols, &mut claims)?,
            self.extreme(high, true, symbols, &mut claims)?,
        );
        claims.bounded.push(greatest);
        if signed {
            claims.bounded.push(least)
        } else {
            self.at_least_zero(&least, symbols, &mut claims)?
        }
        Some(claims)
    }

    pub fn add(&mut self, claims: Claims) {
        for polynomial in claims.bounded.iter().chain(&claims.non_negative) {
            self.constant = self.constant.max(polynomial.constant.abs());
            for &(term, factor) in &polynomial.terms {
                let largest = self.factors.entry(term).or_default();
                *largest = factor.abs().max(*largest);
            }
        }
        for polynomial in claims.non_negative {
            let least = self.non_negative.entry(polynomial.with_constant(0)).or_insert(polynomial.constant);
            *least = polynomial.constant.min(*least);
        }
    }

    /// Adds a claim about uniform values, however unlikely it looks.
    pub fn require_at_least_zero(&mut self, polynomial: Polynomial) {
        self.add(Claims { non_negative: vec![polynomial], bounded: Vec::new() });
    }

    pub fn require(&mut self, condition: Value) {
        self.conditions.insert(condition);
    }

    /// Whether all claims hold. The prelude and the edges must be in scope.
    pub fn write(&self, code: &mut Code) -> Operand {
        let mut magnitude = Operand::from(self.constant as f32);
        for (term, &factor) in &self.factors {
            let product = term.atoms().fold((factor as f32).into(), |product, atom| {
                let atom = code.cast(Scalar::I32, atom.into());
                let atom = code.cast(Scalar::F32, atom);
                let atom = code.op(Scalar::F32, Op::Unary(Unary::Abs, atom));
                code.binary(Binary::Mul, atom, product)
            });
            magnitude = code.binary(Binary::Add, magnitude, product);
        }
        // None is negative if their sign bits are all clear.
        let mut signs = Operand::from(0i32);
        for (terms, &constant) in &self.non_negative {
            let value = terms.with_constant(constant).write(Scalar::I32, code);
            signs = code.binary(Binary::Or, signs, value);
        }
        let tests = [code.binary(Binary::Lt, magnitude, MAX_MAGNITUDE), code.binary(Binary::Le, 0i32, signs)];
        code.all(tests.into_iter().chain(self.conditions.iter().map(|&condition| condition.into())))
    }
}
