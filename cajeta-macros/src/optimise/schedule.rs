//! Builds the coarsened form of a kernel: a guard, a fast path for the interior, and the kernel as written.

use super::coarsen::{self, Arrangement};
use super::cost::{Choice, Model};
use super::edges::{Edges, Placement};
use super::fast_path::FastPath;
use super::tile::{self, Tile};
use super::{MIN_GPU_THREADS, Schedule, clean_entry, fractions, packing, rolling, with_entry};
use crate::ir::*;

/// The coarsened schedule and a description of it, or the reason why there is none.
pub fn coarsened(plain: &Program, axes: usize) -> Result<(Schedule, String), String> {
    if let Some(obstacle) = coarsen::obstacle(&plain.entry, plain) {
        return Err(obstacle.into());
    }
    let mut program = plain.clone();
    if axes > 1 && fractions::make_whole(&mut program.entry) {
        clean_entry(&mut program);
    }
    let fast = FastPath::of(program, axes > 1);
    let FastPath { program: program @ Program { entry, .. }, symbols, guard, .. } = &fast;

    let mut used = Set::default();
    walk(&entry.body, &mut |stmt| stmt.operands(&mut |operand| used.extend(operand.value())));
    let tiles = tile::candidates(entry, program, symbols, guard, &used);
    let model = Model::new(&plain.entry, &fast, &tiles, &used);
    let before = model.plain().ok_or("its cost is unknown")?;
    let choice =
        model.best(axes).ok_or("no arrangement is estimated to be faster within the cap on code size")?;
    // The more that coarsening saves, the less of the device it has to fill.
    let min_gpu_threads = (MIN_GPU_THREADS as f32 * choice.cost / before.cost) as u32;
    let min_groups = min_gpu_threads.div_ceil(choice.arrangement.lanes());
    let description = describe(&choice, &before, min_groups, &tiles, &fast);
    let edges = Edges::new(choice.arrangement, plain, axes, guard.fails_at_edges(symbols));
    let program = assemble(fast, plain, &choice, &tiles, &edges, axes);
    let covers = Some(choice.arrangement.covers());
    Ok((Schedule { program, level: 2, covers, helpers: edges.helpers(), min_groups }, description))
}

fn assemble(
    fast: FastPath,
    plain: &Program,
    choice: &Choice,
    tiles: &[Tile],
    edges: &Edges,
    axes: usize,
) -> Program {
    let FastPath { mut program, ref symbols, mut guard, .. } = fast;
    let mut interior = std::mem::take(&mut program.entry);
    let arrangement = &choice.arrangement;
    let mut body = std::mem::take(&mut interior.body);
    let mut code = Code::new(&mut interior);
    let Placement { origin, leads, rounds: [start, end] } = edges.place(symbols, &mut code);
    code.block.extend_from_slice(&symbols.prelude);
    let fill = code.nested(|code| {
        for &tile in &choice.tiles {
            tiles[tile].apply(&mut body, arrangement, &mut program, symbols, &mut guard, code);
        }
        code.block.extend((!choice.tiles.is_empty()).then_some(Stmt::Barrier));
    });
    let inside = code.in_grid(symbols.edges.map(|[_, last]| last.into()));
    let holds = guard.write(&mut code);
    // Within this limit, ranges show that arithmetic on the coordinates does not wrap.
    let limit = if axes > 1 { fractions::MAX_COORDINATE } else { 1 << 30 };
    let [near_x, near_y] = [0, 1].map(|axis| code.binary(Binary::Le, origin[axis], limit));
    let passes = code.all([inside, holds, near_x, near_y]);
    let condition = code.all([passes, leads]);

    let one_thread = Function { body, ..code.function.clone() };
    let accept = code.nested(|code| {
        code.block = fill;
        coarsen::interleave(&one_thread, &program, arrangement, origin, code);
    });
    let reject = code.nested(|code| {
        let rounds = [start, code.select(passes, start, end)];
        coarsen::one_by_one(plain.entry.body.clone(), arrangement, origin, rounds, code);
    });
    code.push(Stmt::If { condition, accept, reject });
    interior.body = code.block;

    program.entry = interior;
    program.workgroup = Some([arrangement.group[0], arrangement.group[1], 1]);
    clean_entry(&mut program);
    with_entry(&mut program, packing::pack);
    if choice.rolls {
        with_entry(&mut program, rolling::roll);
        clean_entry(&mut program);
    }
    program
}

fn describe(choice: &Choice, before: &Choice, min_groups: u32, tiles: &[Tile], fast: &FastPath) -> String {
    let arrangement @ Arrangement { group: [width, height], block: [across, down], spread, .. } =
        choice.arrangement;
    let placed = if spread { "a group's width apart" } else { "side by side" };
    let mut lines = vec![
        format!(
            "From {} threads on: {across}x{down} threads, {placed}, in each GPU thread of a {width}x{height} group.",
            min_groups * arrangement.lanes() * arrangement.copies()
        ),
        fast.describe(),
    ];
    lines.extend(choice.tiles.iter().map(|&tile| &tiles[tile]).map(|tile| {
        let ([width, height], name) =
            (tile.size(&arrangement), &fast.program.arguments[tile.argument as usize].name);
        format!(
            "  `{name}` is read from a {width}x{height} tile in shared memory ({} bytes).",
            tile.bytes(&arrangement)
        )
    }));
    lines.extend(choice.rolls.then(|| "  Each round of a loop hands its reads on to the next.".to_owned()));
    lines.push(format!(
        "  Estimated for each thread: {:.1} reads in place of {:.1}, and {:.0}% of the time.",
        choice.reads,
        before.reads,
        100.0 * choice.cost / before.cost
    ));
    lines.join("\n")
}
