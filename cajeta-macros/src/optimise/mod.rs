//! The optimiser: passes from IR to IR. `docs/optimiser.md` tells what each is for.

mod channels;
mod coarsen;
mod cooperative;
mod cost;
mod counting;
pub mod dead_code;
mod edges;
mod exits;
mod fast_path;
mod fractions;
mod guard;
mod inline;
mod interior;
mod nesting;
mod normalise;
mod packing;
mod polynomial;
mod promote;
mod rolling;
mod schedule;
mod simplify;
mod symbols;
mod tile;
mod unroll;

use crate::ir::*;

/// In the plain kernel a loop is unrolled if that gives at most this many statements.
const MAX_UNROLLED: usize = 400;
/// With fewer of the GPU's threads than this, a large device is better filled by the plain kernel.
const MIN_GPU_THREADS: u32 = 100_000;

/// One way to run a kernel.
pub struct Schedule {
    pub program: Program,
    /// As in `cajeta_rt::__private::Variant`.
    pub level: u8,
    /// The user's threads in one workgroup, where that is not one for each of the GPU's.
    pub covers: Option<[u32; 3]>,
    pub helpers: u32,
    pub min_groups: u32,
}

impl Schedule {
    fn plain(program: Program, level: u8) -> Self {
        Self { program, level, covers: None, helpers: 0, min_groups: 0 }
    }
}

/// All ways to run one program, best first.
pub struct Schedules {
    pub all: Vec<Schedule>,
    /// How many leading axes of the grid it tells apart.
    pub axes: usize,
    /// What was chosen, and why.
    pub report: String,
}

/// The last of them is the kernel as written.
pub fn kernel(mut program: Program, optimise: bool) -> Schedules {
    let axes = normalise::normalise(&mut program);
    let (mut all, report) = match optimise {
        true => optimised(&program, axes),
        false => (Vec::new(), "The optimiser is off.".to_owned()),
    };
    all.push(Schedule::plain(program, 0));
    Schedules { all, axes, report }
}

/// The one way to run the program that emulates sampling.
pub fn fallback(mut program: Program, optimise: bool) -> Schedules {
    let axes = normalise::normalise(&mut program);
    let only = if optimise { Schedule::plain(simplified(&program), 1) } else { Schedule::plain(program, 0) };
    Schedules { all: vec![only], axes, report: String::new() }
}

fn optimised(program: &Program, axes: usize) -> (Vec<Schedule>, String) {
    let plain = simplified(program);
    let checks = |program: &Program| {
        let mut count = 0;
        for function in program.reached() {
            walk(&function.body, &mut |stmt| count += usize::from(matches!(stmt, Stmt::Check { .. })));
        }
        count
    };
    let loops = match plain.spins() {
        true => "A loop is not proved to end, so wgpu's loop counters stay on.",
        false => "Every loop is proved to end, so wgpu's loop counters are off.",
    };
    let mut report =
        format!("{} checks remain, of {} as written. {loops}\n", checks(&plain), checks(program));
    let mut all = Vec::new();
    let coarsened = match plain.workgroup {
        Some(group) => cooperative::schedule(&plain, group),
        None => schedule::coarsened(&plain, axes),
    };
    match coarsened {
        Ok((schedule, description)) => {
            all.push(schedule);
            report += &description;
        }
        Err(reason) => report += &format!("Its threads are not coarsened: {reason}."),
    }
    all.push(Schedule::plain(plain, 1));
    (all, report)
}

/// The kernel optimised for one thread at a time.
fn simplified(program: &Program) -> Program {
    let mut program = program.clone();
    channels::drop_missing(&mut program);
    inline::inline(&mut program);
    let callees = Effects::of_callees(&program);
    each_function(&mut program, |function, program| {
        clean(function, program, &callees);
        if counting::count_loops(function, program, &callees) {
            clean(function, program, &callees);
        }
        // The driver unrolls other loops by itself. Here it lets ranges prove checks, and arrays dissolve.
        let gains = |stmt: &Stmt| {
            let is_array = |access: &Access| program.is_private(access.memory);
            stmt.is_collective() || stmt.access().is_some_and(is_array)
        };
        if unroll::unroll(function, MAX_UNROLLED, &gains) {
            clean(function, program, &callees);
        }
        packing::pack(function, program);
    });
    if promote::promote(&mut program) {
        each_function(&mut program, |function, program| clean(function, program, &callees));
    }
    program
}

/// Lends `pass` each function that has a body, together with the rest of the program.
fn each_function(program: &mut Program, mut pass: impl FnMut(&mut Function, &Program)) {
    for at in 0..program.functions.len() {
        if !program.functions[at].body.is_empty() {
            let mut function = std::mem::take(&mut program.functions[at]);
            pass(&mut function, program);
            program.functions[at] = function;
        }
    }
    with_entry(program, pass);
}

fn with_entry<R>(program: &mut Program, pass: impl FnOnce(&mut Function, &Program) -> R) -> R {
    let mut entry = std::mem::take(&mut program.entry);
    let result = pass(&mut entry, program);
    program.entry = entry;
    result
}

/// What follows a pass that leaves work behind.
fn clean(function: &mut Function, program: &Program, callees: &[Effects]) {
    exits::into_branches(&mut function.body);
    simplify::simplify(function, program, callees);
    dead_code::remove(function, callees);
}

fn clean_entry(program: &mut Program) {
    let callees = Effects::of_callees(program);
    with_entry(program, |entry, program| clean(entry, program, &callees));
}
