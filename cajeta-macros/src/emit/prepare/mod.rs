//! IR-to-IR steps that every shader needs, optimised or not.

mod faults;
mod nesting;
mod segments;
mod threads;

pub use threads::default_workgroup;

use crate::ir::Program;
use crate::optimise::dead_code;

/// The form that the optimiser starts from. Also gives how many axes of the grid the kernel tells apart.
pub fn normalise(program: &mut Program) -> usize {
    program.all_functions_mut().for_each(nesting::flatten_chains);
    dead_code::remove_everywhere(program);
    let axes = threads::axes(program);
    program.all_functions_mut().for_each(threads::spell_out);
    axes
}

/// Leaves only what WGSL can say: the program has a workgroup, and no `Check`.
pub fn finish(program: &mut Program, workgroup: [u32; 3]) {
    if program.workgroup.is_none() {
        program.workgroup = Some(workgroup);
        threads::keep_to_grid(&mut program.entry);
    }
    if faults::lower(program) {
        dead_code::remove_everywhere(program);
    }
}
