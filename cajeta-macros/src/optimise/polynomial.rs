//! Sums of products of 32-bit integers.
//!
//! Wrapping arithmetic is a ring, so two values with one polynomial are equal whether or not they overflow.
//! The arithmetic here is exact, and gives up (`None`) where a polynomial would grow large.

use crate::ir::*;

const MAX_DEGREE: usize = 3;
const MAX_TERMS: usize = 16;
const NO_ATOM: u32 = u32::MAX;

/// A product of values, sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial([u32; MAX_DEGREE]);

impl Monomial {
    pub fn atoms(self) -> impl Iterator<Item = Value> {
        self.0.into_iter().take_while(|&atom| atom != NO_ATOM).map(Value)
    }

    fn of(atoms: impl Iterator<Item = Value>) -> Option<Self> {
        let mut all = [NO_ATOM; MAX_DEGREE];
        for (at, atom) in atoms.enumerate() {
            *all.get_mut(at)? = atom.0;
        }
        all.sort_unstable();
        Some(Self(all))
    }

    /// The value that it is, if it is not a product.
    pub fn single(self) -> Option<Value> {
        (self.0[1] == NO_ATOM).then_some(Value(self.0[0]))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Polynomial {
    /// Sorted, with no zero factor.
    pub terms: Vec<(Monomial, i64)>,
    pub constant: i64,
}

impl From<i64> for Polynomial {
    fn from(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }
}

impl From<Value> for Polynomial {
    fn from(atom: Value) -> Self {
        Self { terms: vec![(Monomial([atom.0, NO_ATOM, NO_ATOM]), 1)], constant: 0 }
    }
}

/// Whether polynomials describe values of this type.
pub fn is_word(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::I32 | Scalar::U32)
}

impl Polynomial {
    /// The polynomial of an op on words, from those of its operands. Constants count as signed.
    pub fn of(op: &Op, function: &Function, value: &impl Fn(Value) -> Option<Self>) -> Option<Self> {
        let of = |operand| match operand {
            _ if !is_word(function.scalar_of(operand)) => None,
            Operand::Constant(constant) => Some(i64::from(constant.bits as i32).into()),
            Operand::Value(operand) => value(operand),
        };
        match *op {
            Op::Binary(Binary::Add, a, b) => of(a)?.plus(&of(b)?, 1),
            Op::Binary(Binary::Sub, a, b) => of(a)?.plus(&of(b)?, -1),
            Op::Binary(Binary::Mul, a, b) => of(a)?.times(&of(b)?),
            Op::Binary(Binary::Shl, a, Operand::Constant(count)) => of(a)?.scaled(1 << (count.bits % 32)),
            Op::Unary(Unary::Neg, a) => of(a)?.scaled(-1),
            Op::Cast(a) | Op::Bitcast(a) => of(a),
            _ => None,
        }
    }

    fn add_term(&mut self, monomial: Monomial, factor: i64) {
        match self.terms.binary_search_by(|(known, _)| known.cmp(&monomial)) {
            _ if factor == 0 => {}
            Ok(at) if self.terms[at].1 == -factor => drop(self.terms.remove(at)),
            Ok(at) => self.terms[at].1 = self.terms[at].1.saturating_add(factor),
            Err(at) => self.terms.insert(at, (monomial, factor)),
        }
    }

    fn if_small(self) -> Option<Self> {
        let small = |factor: i64| factor.unsigned_abs() <= 1 << 30;
        let fits = self.terms.len() <= MAX_TERMS && self.terms.iter().all(|&(_, factor)| small(factor));
        (fits && small(self.constant)).then_some(self)
    }

    /// `self + other * factor`.
    pub fn plus(mut self, other: &Self, factor: i64) -> Option<Self> {
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        for &(monomial, own) in &other.terms {
            self.add_term(monomial, own.checked_mul(factor)?);
        }
        self.if_small()
    }

    pub fn scaled(&self, factor: i64) -> Option<Self> {
        Self::default().plus(self, factor)
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        let mut product = self.scaled(other.constant)?;
        for &(theirs, factor) in &other.terms {
            product.add_term(theirs, factor.checked_mul(self.constant)?);
            for &(ours, own) in &self.terms {
                product.add_term(Monomial::of(ours.atoms().chain(theirs.atoms()))?, own.checked_mul(factor)?);
            }
        }
        product.if_small()
    }

    pub fn with_constant(&self, constant: i64) -> Self {
        Self { terms: self.terms.clone(), constant }
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn as_atom(&self) -> Option<Value> {
        match self.terms[..] {
            [(monomial, 1)] if self.constant == 0 => monomial.single(),
            _ => None,
        }
    }

    pub fn atoms(&self) -> impl Iterator<Item = Value> {
        self.terms.iter().flat_map(|(monomial, _)| monomial.atoms())
    }

    /// `(slope, rest)` such that this is `slope * atom + rest`, unless it holds a power of `atom`.
    pub fn split(&self, atom: Value) -> Option<(Self, Self)> {
        let (mut slope, mut rest) = (Self::default(), Self::from(self.constant));
        for &(monomial, factor) in &self.terms {
            match monomial.atoms().filter(|&own| own == atom).count() {
                0 => rest.terms.push((monomial, factor)),
                1 if monomial.single().is_some() => slope.constant = factor,
                1 => slope.add_term(Monomial::of(monomial.atoms().filter(|&own| own != atom))?, factor),
                _ => return None,
            }
        }
        Some((slope, rest))
    }

    pub fn evaluate(&self, value: impl Fn(Value) -> f64) -> f64 {
        let term = |&(monomial, factor): &(Monomial, i64)| {
            monomial.atoms().map(&value).product::<f64>() * factor as f64
        };
        self.terms.iter().map(term).sum::<f64>() + self.constant as f64
    }

    /// Computes it, as a `scalar`. Its atoms must be in scope.
    pub fn write(&self, scalar: Scalar, code: &mut Code) -> Operand {
        let integer = |value: i64| Operand::from(Constant::integer(scalar, value.into()));
        let mut sum = integer(0);
        for &(monomial, factor) in &self.terms {
            let term = monomial.atoms().fold(integer(factor), |product, atom| {
                let atom = code.cast(scalar, atom.into());
                code.binary(Binary::Mul, atom, product)
            });
            sum = code.binary(Binary::Add, sum, term);
        }
        code.binary(Binary::Add, sum, integer(self.constant))
    }
}
