//! Schedules a kernel that declares its workgroup: a fast path, and fewer GPU threads for each group.
//!
//! A group keeps its shared memory and its barriers. Each GPU thread does the work of a few of its threads,
//! so that more reads are under way at once, and what they all read from shared memory is read once.

use super::coarsen::{self, Arrangement};
use super::cost::times_run;
use super::fast_path::FastPath;
use super::{MIN_GPU_THREADS, Schedule, clean_entry};
use crate::ir::*;

const MAX_COPIES: u32 = 4;
/// Devices run a limited number of groups at once, so smaller ones would leave them partly idle.
const MIN_LANES: u32 = 64;
/// A group this small is one subgroup on most devices, whose barriers cost nothing.
const SUBGROUP: u32 = 32;
/// More shared memory than this for each GPU thread leaves a device partly idle.
const MAX_SHARED_BYTES_PER_LANE: u32 = 256;
/// Of all copies together, as a stand-in for registers.
const MAX_VARIABLES: usize = 48;
const MAX_CODE: usize = 3000;

/// The schedule and a description of it, or the reason why there is none.
pub fn schedule(plain: &Program, group: [u32; 3]) -> Result<(Schedule, String), String> {
    let mut program = plain.clone();
    in_lanes(&mut program.entry, group);
    clean_entry(&mut program);
    let as_written = program.entry.body.clone();
    let fast = FastPath::of(program, false);
    let arrangement = arrange(&fast.program, &as_written, group);
    if arrangement.is_none() && !fast.settles_anything() {
        return Err("it declares a workgroup whose threads cannot be joined".into());
    }
    let mut lines = vec![match arrangement {
        Some(Arrangement { block: [across, down], .. }) => {
            format!("On large grids: {across}x{down} threads of its workgroup in each GPU thread.")
        }
        None => "Its workgroup stays as it is.".to_owned(),
    }];
    lines.push(fast.describe());

    let FastPath { mut program, symbols, guard, .. } = fast;
    let accept = std::mem::take(&mut program.entry.body);
    let mut code = Code::new(&mut program.entry);
    code.block = symbols.prelude;
    let condition = guard.write(&mut code);
    code.push(Stmt::If { condition, accept, reject: as_written });
    program.entry.body = code.block;
    clean_entry(&mut program);

    let mut min_groups = 0;
    if let Some(arrangement) = arrangement {
        let mut entry = Function { body: Vec::new(), ..program.entry.clone() };
        let mut code = Code::new(&mut entry);
        coarsen::interleave(&program.entry, &program, &arrangement, [0u32.into(); 3], &mut code);
        entry.body = code.block;
        program.entry = entry;
        program.workgroup = Some([arrangement.group[0], arrangement.group[1], group[2]]);
        clean_entry(&mut program);
        min_groups = MIN_GPU_THREADS / (arrangement.lanes() * group[2]);
    }
    Ok((Schedule { program, level: 2, covers: Some(group), helpers: 0, min_groups }, lines.join("\n")))
}

/// Says each of a thread's coordinates in terms of its group and its place there.
fn in_lanes(entry: &mut Function, group: [u32; 3]) {
    let mut body = std::mem::take(&mut entry.body);
    let mut code = Code::new(entry);
    let lane = [0, 1, 2].map(|axis| code.builtin(Builtin::LocalId(axis)));
    let thread = [0, 1, 2].map(|axis| {
        let id = code.builtin(Builtin::GroupId(axis as u8));
        code.scale_add(id, group[axis], lane[axis])
    });
    let row = code.scale_add(lane[2], group[1], lane[1]);
    let index = code.scale_add(row, group[0], lane[0]);
    rewrite(&mut body, &mut |stmt, out| {
        out.push(match stmt {
            Stmt::Let(value, Op::Builtin(Builtin::ThreadId(axis))) => {
                Stmt::Let(value, Op::Cast(thread[axis as usize]))
            }
            Stmt::Let(value, Op::Builtin(Builtin::LocalIndex)) => Stmt::Let(value, Op::Cast(index)),
            stmt => stmt,
        })
    });
    code.block.extend(body);
    entry.body = code.block;
}

/// Rows go first, and all copies lie a group apart: then the GPU's threads touch memory as the user's would.
fn arrange(fast: &Program, as_written: &[Stmt], group: [u32; 3]) -> Option<Arrangement> {
    let shared_bytes =
        fast.memories.iter().map(|memory| memory.space.shared_bytes()).fold(0, u32::saturating_add);
    let bodies = [&fast.entry.body, as_written];
    let joins = |body: &&[Stmt]| {
        let thread = Function { body: body.to_vec(), ..fast.entry.clone() };
        coarsen::obstacle(&thread, fast).is_none() && !coarsen::has_arrays(body, fast)
    };
    bodies.iter().all(joins).then_some(())?;

    let variables = assigned(&fast.entry.body).into_iter().collect::<Set<_>>().len();
    let code: usize = bodies.into_iter().map(size).sum();
    let reads_buffer = |stmt: &Stmt| matches!(stmt, Stmt::Let(_, Op::Load(access)) if matches!(fast.space(access.memory), Space::Buffer { .. }));
    let reads = |stmt: &Stmt| reads_buffer(stmt) || matches!(stmt, Stmt::ReadTexel { .. });
    let mostly_waits =
        times_run(as_written, &|stmt| matches!(stmt, Stmt::Barrier)) >= times_run(as_written, &reads);
    let (min_lanes, max_copies) =
        if mostly_waits { (SUBGROUP, 2 * MAX_COPIES) } else { (MIN_LANES, MAX_COPIES) };
    let min_lanes = min_lanes.max(shared_bytes / MAX_SHARED_BYTES_PER_LANE);
    let mut arrangement = Arrangement { group: [group[0], group[1]], block: [1, 1], spread: true };
    for axis in [1, 0] {
        while arrangement.group[axis].is_multiple_of(2)
            && arrangement.lanes() * group[2] >= 2 * min_lanes
            && let copies = 2 * arrangement.copies()
            && copies <= max_copies
            && variables * copies as usize <= MAX_VARIABLES
            && code * copies as usize <= MAX_CODE
        {
            arrangement.group[axis] /= 2;
            arrangement.block[axis] *= 2;
        }
    }
    (arrangement.copies() > 1).then_some(arrangement)
}
