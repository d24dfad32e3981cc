//! Maps the user's threads to the GPU's, one to one.

use crate::ir::*;

/// How many leading axes of the grid the kernel tells apart.
pub fn axes(program: &Program) -> usize {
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

/// Rows of a warp suit buffers and images; sampling, which runs in any direction, prefers squares.
pub fn default_workgroup(program: &Program, axes: usize) -> [u32; 3] {
    let samples = |stmt: &Stmt| matches!(stmt, Stmt::ReadTexel { read: TexelRead::Sample { .. }, .. });
    match axes {
        1 => [256, 1, 1],
        _ if program.all_functions().any(|function| contains(&function.body, &samples)) => [16, 16, 1],
        _ => [32, 8, 1],
    }
}

/// Makes each use of the thread's coordinates explicit: in its index, and at the head of a check's details.
pub fn spell_out(function: &mut Function) {
    let uses =
        |stmt: &Stmt| matches!(stmt, Stmt::Check { .. } | Stmt::Let(_, Op::Builtin(Builtin::ThreadIndex)));
    if !contains(&function.body, &uses) {
        return;
    }
    let mut body = std::mem::take(&mut function.body);
    let mut code = Code::new(function);
    let thread = [0, 1, 2].map(|axis| code.builtin(Builtin::ThreadId(axis)));
    let [width, height] = [0, 1].map(|axis| code.builtin(Builtin::GridSize(axis)));
    let row = code.scale_add(thread[2], height, thread[1]);
    let row_start = code.binary(Binary::Mul, row, width);
    rewrite(&mut body, &mut |mut stmt, out| {
        match &mut stmt {
            Stmt::Check { details, .. } => drop(details.splice(..0, thread)),
            Stmt::Let(_, op @ Op::Builtin(Builtin::ThreadIndex)) => {
                *op = Op::Binary(Binary::Add, row_start, thread[0])
            }
            _ => {}
        }
        out.push(stmt);
    });
    code.block.extend(body);
    function.body = code.block;
}

/// Ends the threads that fill up the workgroups at the grid's edge.
pub fn keep_to_grid(entry: &mut Function) {
    let body = std::mem::take(&mut entry.body);
    let mut code = Code::new(entry);
    let thread = [0, 1, 2].map(|axis| code.builtin(Builtin::ThreadId(axis)));
    let inside = code.in_grid(thread);
    code.unless(inside, vec![Stmt::Return(Vec::new())]);
    code.block.extend(body);
    entry.body = code.block;
}
