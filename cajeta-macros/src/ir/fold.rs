//! Operations on constants.

use half::f16;

use super::{Binary, Constant, Op, Scalar, Unary};

/// What Rust gives for an op on constants. `None` if an operand is not constant, or if it would fault.
pub fn fold(op: &Op, result: Scalar) -> Option<Constant> {
    match *op {
        Op::Unary(op, a) => Some(unary(op, a.constant()?)),
        Op::Binary(op, a, b) => binary(op, a.constant()?, b.constant()?),
        Op::MulAdd(a, b, c) => {
            let [a, b, c] = [a.constant()?, b.constant()?, c.constant()?];
            if result == Scalar::F32 {
                let [a, b, c] = [a, b, c].map(|x| x.as_float() as f32);
                Some(a.mul_add(b, c).into())
            } else {
                Some(Constant::float(result, a.as_float().mul_add(b.as_float(), c.as_float())))
            }
        }
        Op::Select(condition, a, b) => if condition.constant()?.bits != 0 { a } else { b }.constant(),
        Op::Cast(a) => Some(cast(a.constant()?, result)),
        Op::Bitcast(a) => Some(Constant::integer(result, a.constant()?.bits.into())),
        Op::UnpackHalf(a) => Some(f16::from_bits(a.constant()?.bits as u16).to_f32().into()),
        Op::Get(_) | Op::Load(_) | Op::Builtin(_) | Op::Specialised { .. } => None,
    }
}

fn cast(a: Constant, to: Scalar) -> Constant {
    match (a.scalar.is_float(), to.is_float()) {
        _ if a.scalar == to => a,
        (true, true) => Constant::float(to, a.as_float()),
        (true, false) => {
            let (min, max) = to.limits();
            Constant::integer(to, (a.as_float() as i128).clamp(min, max))
        }
        // By way of `f64`, a 64-bit integer would be rounded twice.
        (false, true) if to == Scalar::F32 => (a.as_integer() as f32).into(),
        (false, true) => Constant::float(to, a.as_integer() as f64),
        (false, false) => Constant::integer(to, a.as_integer()),
    }
}

fn unary(op: Unary, a: Constant) -> Constant {
    let scalar = a.scalar;
    let integer = |value: i128| Constant::integer(scalar, value);
    let sign = 1 << (scalar.bits() - 1);
    macro_rules! float {
        ($method:ident) => {
            match scalar {
                Scalar::F64 => Constant::float(scalar, a.as_float().$method()),
                _ => Constant::float(scalar, (a.as_float() as f32).$method().into()),
            }
        };
    }
    match op {
        Unary::Neg if scalar.is_float() => Constant { scalar, bits: a.bits ^ sign },
        Unary::Abs if scalar.is_float() => Constant { scalar, bits: a.bits & !sign },
        Unary::Neg => integer(-a.as_integer()),
        Unary::Abs => integer(a.as_integer().abs()),
        Unary::Not => integer(!a.as_integer()),
        Unary::CountOnes => integer(a.bits.count_ones().into()),
        Unary::LeadingZeros => integer((a.bits as u32).leading_zeros().into()),
        Unary::TrailingZeros => integer((a.bits as u32).trailing_zeros().into()),
        Unary::ReverseBits => integer((a.bits as u32).reverse_bits().into()),
        Unary::Floor => float!(floor),
        Unary::Ceil => float!(ceil),
        Unary::Trunc => float!(trunc),
        Unary::RoundTiesEven => float!(round_ties_even),
        Unary::Sqrt => float!(sqrt),
        Unary::Exp => float!(exp),
        Unary::Exp2 => float!(exp2),
        Unary::Ln => float!(ln),
        Unary::Log2 => float!(log2),
        Unary::Sin => float!(sin),
        Unary::Cos => float!(cos),
        Unary::Tan => float!(tan),
        Unary::Asin => float!(asin),
        Unary::Acos => float!(acos),
        Unary::Atan => float!(atan),
    }
}

fn binary(op: Binary, a: Constant, b: Constant) -> Option<Constant> {
    if a.scalar.is_float() {
        return float_binary(op, a.scalar, a.as_float(), b.as_float());
    }
    let (scalar, a, b) = (a.scalar, a.as_integer(), b.as_integer());
    let value = match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a.wrapping_mul(b),
        Binary::Div | Binary::Rem if b == 0 || (b == -1 && a == scalar.limits().0) => return None,
        Binary::Div => a / b,
        Binary::Rem => a % b,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Shl => a << (b as u32 % scalar.bits()),
        Binary::Shr => a >> (b as u32 % scalar.bits()),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        _ => return compare(op, a, b),
    };
    Some(Constant::integer(scalar, value))
}

/// An `f64` is wide enough that rounding its sum, product or quotient again gives the narrow type's own.
fn float_binary(op: Binary, scalar: Scalar, a: f64, b: f64) -> Option<Constant> {
    let value = match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div => a / b,
        Binary::Rem => a % b,
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Pow => a.powf(b),
        Binary::Atan2 => a.atan2(b),
        _ => return compare(op, a, b),
    };
    Some(Constant::float(scalar, value))
}

fn compare<T: PartialOrd>(op: Binary, a: T, b: T) -> Option<Constant> {
    let holds = match op {
        Binary::Eq => a == b,
        Binary::Ne => a != b,
        Binary::Lt => a < b,
        Binary::Le => a <= b,
        _ => return None,
    };
    Some(holds.into())
}
