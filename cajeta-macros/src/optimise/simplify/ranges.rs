//! The least and greatest value of an integer or `Bool`.

use crate::ir::*;

pub type Range = (i128, i128);

/// Textures are at least one texel along each axis, and no device's come near this.
const TEXTURE_SIDES: Range = (1, 1 << 24);

/// The range of an op's result, from those of its operands.
pub fn of(op: &Op, result: Scalar, program: &Program, range: &impl Fn(Operand) -> Option<Range>) -> Range {
    let (min, max) = result.limits();
    let exact = match *op {
        Op::Binary(op, a, b) => range(a).zip(range(b)).and_then(|(a, b)| binary(op, a, b, result.bits())),
        Op::Unary(op, a) => range(a).and_then(|a| unary(op, a, result)),
        Op::Select(_, a, b) => range(a).zip(range(b)).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))),
        Op::Cast(a) | Op::Bitcast(a) => range(a),
        Op::Load(access) => load(access, result, program),
        Op::Builtin(builtin) => program.workgroup.and_then(|group| match builtin {
            Builtin::LocalId(axis) => Some((0, i128::from(group[axis as usize]) - 1)),
            Builtin::LocalIndex => Some((0, group.into_iter().map(i128::from).product::<i128>() - 1)),
            _ => None,
        }),
        _ => None,
    };
    // A result that may wrap can be anything.
    exact.filter(|&(low, high)| min <= low && low <= high && high <= max).unwrap_or((min, max))
}

fn load(access: Access, result: Scalar, program: &Program) -> Option<Range> {
    match *program.space(access.memory) {
        Space::Buffer { .. } => {
            let bits = 8 * access.narrow?;
            Some(if result.is_signed() {
                (-(1 << (bits - 1)), (1 << (bits - 1)) - 1)
            } else {
                (0, (1 << bits) - 1)
            })
        }
        Space::Words { argument } => {
            let kind = &program.arguments[argument as usize].kind;
            let has_sides = matches!(kind, ArgumentKind::Texture { .. } | ArgumentKind::Image { .. });
            (has_sides && access.index.constant()?.bits < 2).then_some(TEXTURE_SIDES)
        }
        _ => None,
    }
}

fn unary(op: Unary, (low, high): Range, result: Scalar) -> Option<Range> {
    match op {
        Unary::Neg => Some((-high, -low)),
        Unary::Not if result == Scalar::Bool => Some((1 - high, 1 - low)),
        Unary::Abs => Some((low.max(-high).max(0), high.max(-low))),
        Unary::CountOnes | Unary::LeadingZeros | Unary::TrailingZeros => Some((0, 32)),
        _ => None,
    }
}

fn binary(op: Binary, a: Range, b: Range, bits: u32) -> Option<Range> {
    let corners = |apply: fn(i128, i128) -> Option<i128>| {
        let [p, q, r, s] = [apply(a.0, b.0)?, apply(a.0, b.1)?, apply(a.1, b.0)?, apply(a.1, b.1)?];
        Some((p.min(q).min(r).min(s), p.max(q).max(r).max(s)))
    };
    let verdict = |always: bool, never: bool| Some((always.into(), (!never).into()));
    let (same, apart) = (a.0 == a.1 && a == b, a.1 < b.0 || b.1 < a.0);
    let is_count = b.0 >= 0 && b.1 < bits.into();
    match op {
        Binary::Add => Some((a.0 + b.0, a.1 + b.1)),
        Binary::Sub => Some((a.0 - b.1, a.1 - b.0)),
        Binary::Mul => corners(i128::checked_mul),
        Binary::Div if b.0 > 0 => corners(i128::checked_div),
        Binary::Rem if b.0 > 0 => Some((a.0.clamp(1 - b.1, 0), a.1.clamp(0, b.1 - 1))),
        Binary::And if a.0 >= 0 && b.0 >= 0 => Some((0, a.1.min(b.1))),
        Binary::And if a.0 >= 0 || b.0 >= 0 => Some((0, if a.0 >= 0 { a.1 } else { b.1 })),
        Binary::Or | Binary::Xor if a.0 >= 0 && b.0 >= 0 => {
            Some((0, (a.1.max(b.1) as u128 + 1).next_power_of_two() as i128 - 1))
        }
        Binary::Shl if is_count => corners(|a, count| a.checked_mul(1 << count)),
        Binary::Shr if is_count => corners(|a, count| Some(a >> count)),
        Binary::Shr => Some((a.0.min(0), a.1.max(0))),
        Binary::Min => Some((a.0.min(b.0), a.1.min(b.1))),
        Binary::Max => Some((a.0.max(b.0), a.1.max(b.1))),
        Binary::Eq => verdict(same, apart),
        Binary::Ne => verdict(apart, same),
        Binary::Lt => verdict(a.1 < b.0, a.0 >= b.1),
        Binary::Le => verdict(a.1 <= b.0, a.0 > b.1),
        _ => None,
    }
}
