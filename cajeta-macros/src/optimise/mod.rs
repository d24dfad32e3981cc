//! The optimiser: passes from IR to IR.

pub mod dead_code;

use crate::ir::Program;

/// One way to run a kernel.
pub struct Schedule {
    pub program: Program,
    /// As in `cajeta_rt::__private::Variant`.
    pub level: u8,
    /// The user's threads in one workgroup, where that is not one for each of the GPU's.
    pub covers: Option<[u32; 3]>,
    pub min_groups: u32,
}

impl Schedule {
    pub fn plain(program: Program, level: u8) -> Self {
        Self { program, level, covers: None, min_groups: 0 }
    }
}

pub fn simplified(program: &Program) -> Program {
    program.clone()
}

/// The optimised ways to run a kernel, best first, and a report of the choices.
pub fn schedules(program: &Program, _axes: usize) -> (Vec<Schedule>, String) {
    (vec![Schedule::plain(simplified(program), 1)], String::new())
}
