//! The form that every shader starts from, optimised or not.

use super::{dead_code, nesting};
use crate::ir::*;

/// Gives how many axes of the grid the kernel tells apart.
pub fn normalise(program: &mut Program) -> usize {
    program.all_functions_mut().for_each(nesting::flatten_chains);
    dead_code::remove_everywhere(program);
    let axes = axes(program);
    program.all_functions_mut().for_each(spell_out);
    axes
}

fn axes(program: &Program) -> usize {
    let mut axes = 1;
    for function in program.all_functions() {
        walk(&function.body, &mut |stmt| {
            if let Stmt::Let(_, Op::Builtin(Builtin::ThreadId(axis))) = stmt {
                axes = axes.max(*axis as usize + 1);
            }
        });
    }
    axes
}

/// Makes each use of the thread's coordinates explicit: in its index, and at the head of a check's details.
fn spell_out(function: &mut Function) {
    let is_index = |stmt: &Stmt| matches!(stmt, Stmt::Let(_, Op::Builtin(Builtin::ThreadIndex)));
    if !contains(&function.body, &|stmt| is_index(stmt) || matches!(stmt, Stmt::Check { .. })) {
        return;
    }
    let mut body = std::mem::take(&mut function.body);
    let mut code = Code::new(function);
    let thread = [0, 1, 2].map(|axis| code.builtin(Builtin::ThreadId(axis)));
    let row_start = contains(&body, &is_index).then(|| {
        let [width, height] = [0, 1].map(|axis| code.builtin(Builtin::GridSize(axis)));
        let row = code.scale_add(thread[2], height, thread[1]);
        code.binary(Binary::Mul, row, width)
    });
    rewrite(&mut body, &mut |mut stmt, out| {
        match &mut stmt {
            Stmt::Check { details, .. } => drop(details.splice(..0, thread)),
            Stmt::Let(_, op @ Op::Builtin(Builtin::ThreadIndex)) if let Some(row_start) = row_start => {
                *op = Op::Binary(Binary::Add, row_start, thread[0])
            }
            _ => {}
        }
        out.push(stmt);
    });
    code.block.extend(body);
    function.body = code.block;
}
