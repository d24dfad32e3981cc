//! Joins stores of 8- and 16-bit fields that fill a word. Alone, each would need two atomic steps.

use crate::ir::*;

pub fn pack(function: &mut Function, program: &Program) {
    let mut body = std::mem::take(&mut function.body);
    rewrite(&mut body, &mut |stmt, out| {
        out.push(stmt);
        let Some((word, fields)) = last_word(out, function, program) else { return };
        let mut code = Code::new(function);
        let mut packed = Operand::from(0u32);
        for &(at, bytes, value) in &fields {
            let bits = code.op(Scalar::U32, Op::Bitcast(value));
            let bits = code.binary(Binary::And, bits, (1u32 << (8 * bytes)) - 1);
            let bits = code.binary(Binary::Shl, bits, 8 * at);
            packed = code.binary(Binary::Or, packed, bits);
        }
        for _ in &fields {
            out.iter().rposition(|stmt| matches!(stmt, Stmt::Store(..))).map(|at| out.remove(at));
        }
        out.extend(code.block);
        out.push(Stmt::Store(word, packed));
    });
    function.body = body;
}

/// A field's offset in its word, its size and its value.
type Field = (u32, u32, Operand);

/// The word that the block's last stores fill, if nothing between them could see it.
fn last_word(block: &[Stmt], function: &Function, program: &Program) -> Option<(Access, Vec<Field>)> {
    let word_of = |access: Access| Access { offset: access.offset & !3, narrow: None, ..access };
    let Stmt::Store(last, _) = *block.last()? else { return None };
    let Space::Buffer { stride, .. } = *program.space(last.memory) else { return None };
    (stride % 4 == 0 && last.dynamic_offset.is_none()).then_some(())?;
    let (mut fields, mut filled) = (Vec::new(), 0);
    for stmt in block.iter().rev() {
        match *stmt {
            Stmt::Store(access, value) if word_of(access) == word_of(last) => {
                let bytes = access.narrow_bytes(function.scalar_of(value))?;
                let mask = ((1 << bytes) - 1) << (access.offset % 4);
                (filled & mask == 0).then_some(())?;
                filled |= mask;
                fields.push((access.offset % 4, bytes, value));
            }
            Stmt::Let(..) if stmt.access().is_none_or(|access| program.is_read_only(access.memory)) => {}
            _ => return None,
        }
        if filled == 0b1111 {
            return Some((word_of(last), fields));
        }
    }
    None
}
