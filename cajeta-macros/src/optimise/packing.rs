//! Joins stores of 8- and 16-bit scalars that fill a word. Alone, each would need two atomic steps.

use super::polynomial::{Polynomial, is_word};
use crate::ir::*;

pub fn pack(function: &mut Function, program: &Program) {
    if !contains(&function.body, &|stmt| function.is_narrow_store(stmt)) {
        return;
    }
    let mut sums = Map::<Value, Polynomial>::default();
    walk(&function.body, &mut |stmt| {
        if let Stmt::Let(value, op) = stmt
            && is_word(function.scalar_of((*value).into()))
            && let Some(sum) = Polynomial::of(op, function, &|value| Some(sum_of(value, &sums)))
        {
            sums.insert(*value, sum);
        }
    });
    let mut body = std::mem::take(&mut function.body);
    rewrite(&mut body, &mut |stmt, out| {
        out.push(stmt);
        let Some(mut fields) = last_word(out, function, program, &sums) else { return };
        let stores = fields.iter().map(|&(at, _)| out.remove(at)).collect();
        fields.sort_by_key(|(_, field)| field.byte.constant);
        let mut code = Code::new(function);
        store_word(fields.into_iter().map(|(_, field)| field).collect(), stores, &mut code);
        out.extend(code.block);
    });
    function.body = body;
}

/// A store of less than a word.
struct Field {
    access: Access,
    stride: u32,
    /// Where it starts in its buffer.
    byte: Polynomial,
    bytes: u32,
    value: Operand,
}

fn sum_of(value: Value, sums: &Map<Value, Polynomial>) -> Polynomial {
    sums.get(&value).cloned().unwrap_or_else(|| value.into())
}

fn field(
    stmt: &Stmt,
    function: &Function,
    program: &Program,
    sums: &Map<Value, Polynomial>,
) -> Option<Field> {
    let Stmt::Store(access @ Access { dynamic_offset: None, .. }, value) = *stmt else { return None };
    let Space::Buffer { stride, .. } = *program.space(access.memory) else { return None };
    let bytes = access.narrow_bytes(function.scalar_of(value))?;
    let byte = Polynomial::from(i64::from(access.offset))
        .plus(&sum_of(access.index.value()?, sums), stride.into())?;
    Some(Field { access, stride, byte, bytes, value })
}

/// The block's last stores and their places there, last first, if they fill four bytes in a row and nothing
/// between them could see that.
fn last_word(
    block: &[Stmt],
    function: &Function,
    program: &Program,
    sums: &Map<Value, Polynomial>,
) -> Option<Vec<(usize, Field)>> {
    let last = field(block.last()?, function, program, sums)?;
    let (mut fields, mut filled) = (Vec::new(), 0u32);
    for (at, stmt) in block.iter().enumerate().rev() {
        if matches!(stmt, Stmt::Let(..))
            && stmt.access().is_none_or(|access| program.is_read_only(access.memory))
        {
            continue;
        }
        let field =
            field(stmt, function, program, sums).filter(|field| field.access.memory == last.access.memory)?;
        let distance =
            field.byte.clone().plus(&last.byte, -1)?.as_constant().filter(|distance| distance.abs() < 4)?;
        let mask = ((1 << field.bytes) - 1) << (distance + 3);
        (filled & mask == 0).then_some(())?;
        filled |= mask;
        fields.push((at, field));
        if filled >> filled.trailing_zeros() == 0b1111 {
            return Some(fields);
        }
    }
    None
}

/// One store if the fields, which come in order, start on a word; and else `stores`, which come last first.
fn store_word(fields: Vec<Field>, mut stores: Block, code: &mut Code) {
    let Field { access, stride, .. } = fields[0];
    let whole = code.nested(|code| {
        let (mut packed, mut shift) = (Operand::from(0u32), 0);
        for Field { bytes, value, .. } in fields {
            let bits = code.op(Scalar::U32, Op::Bitcast(value));
            let bits = code.binary(Binary::And, bits, (1u32 << (8 * bytes)) - 1);
            let bits = code.binary(Binary::Shl, bits, shift);
            (packed, shift) = (code.binary(Binary::Or, packed, bits), shift + 8 * bytes);
        }
        code.push(Stmt::Store(Access { narrow: None, ..access }, packed));
    });
    stores.reverse();
    let byte = if stride % 4 == 0 {
        access.offset.into()
    } else {
        code.scale_add(access.index, stride, access.offset)
    };
    let within = code.binary(Binary::And, byte, 3u32);
    match code.binary(Binary::Eq, within, 0u32) {
        Operand::Constant(aligned) => code.block.extend(if aligned.bits != 0 { whole } else { stores }),
        condition => code.push(Stmt::If { condition, accept: whole, reject: stores }),
    }
}
