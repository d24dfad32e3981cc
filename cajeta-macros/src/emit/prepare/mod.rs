//! IR-to-IR steps that every shader needs, optimised or not.

mod faults;
mod segments;
mod threads;

pub use threads::default_workgroup;

use crate::ir::Program;

/// Leaves only what WGSL can say: the program has a workgroup, and no `Check`. Gives whether every read is checked.
pub fn finish(program: &mut Program, workgroup: [u32; 3]) -> bool {
    if program.workgroup.is_none() {
        program.workgroup = Some(workgroup);
        threads::keep_to_grid(&mut program.entry);
    }
    faults::lower(program)
}
