//! Maps the user's threads to the GPU's, one to one.

use crate::ir::*;

/// Rows of a warp suit buffers and images; sampling, which runs in any direction, prefers squares.
pub fn default_workgroup(program: &Program, axes: usize) -> [u32; 3] {
    let samples = |stmt: &Stmt| matches!(stmt, Stmt::ReadTexel { read: TexelRead::Sample { .. }, .. });
    match axes {
        1 => [256, 1, 1],
        _ if program.all_functions().any(|function| contains(&function.body, &samples)) => [16, 16, 1],
        _ => [32, 8, 1],
    }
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
