//! Builds the coarsened form of a kernel: a guard, a fast path for the interior, and the kernel as written.

use super::coarsen::{self, Arrangement};
use super::cost::{Choice, Model};
use super::fast_path::FastPath;
use super::symbols::Symbols;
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
    let model = Model::new(program, symbols, &tiles, &used);
    let before = model.plain().ok_or("its cost is unknown")?;
    let choice =
        model.best(axes).ok_or("no arrangement is estimated to be faster within the cap on code size")?;
    let description = describe(&choice, &before, &tiles, &fast);
    let program = assemble(fast, plain, &choice, &tiles, axes);
    let (covers, lanes) = (Some(choice.arrangement.covers()), choice.arrangement.lanes());
    Ok((Schedule { program, level: 2, covers, min_groups: MIN_GPU_THREADS / lanes }, description))
}

fn assemble(fast: FastPath, plain: &Program, choice: &Choice, tiles: &[Tile], axes: usize) -> Program {
    let FastPath { mut program, ref symbols, mut guard, .. } = fast;
    let mut interior = std::mem::take(&mut program.entry);
    let arrangement = &choice.arrangement;
    let mut body = std::mem::take(&mut interior.body);
    let mut code = Code::new(&mut interior);
    let origin = write_edges(arrangement, symbols, is_repeatable(plain), &mut code);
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
    let condition = code.all([inside, holds, near_x, near_y]);

    let one_thread = Function { body, ..code.function.clone() };
    let accept = code.nested(|code| {
        code.block = fill;
        coarsen::interleave(&one_thread, &program, arrangement, origin, code);
    });
    let reject = code.nested(|code| coarsen::one_by_one(plain.entry.body.clone(), arrangement, origin, code));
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

/// Whether a thread that runs twice leaves what it leaves when it runs once: it reads nothing that is written.
fn is_repeatable(program: &Program) -> bool {
    let feeds_back = |stmt: &Stmt, function: &Function| match stmt {
        Stmt::Let(_, Op::Load(access)) => {
            matches!(program.space(access.memory), Space::Buffer { .. })
                && !program.is_read_only(access.memory)
        }
        Stmt::ReadTexel { argument, .. } => program.is_image(*argument),
        // Two runs may round differently, and their narrow stores would then mix bits.
        _ => matches!(stmt, Stmt::Atomic { .. }) || function.is_narrow_store(stmt),
    };
    !program.reached().any(|function| contains(&function.body, &|stmt| feeds_back(stmt, function)))
}

/// Defines the first and last of the workgroup's threads along each axis, and gives the first.
///
/// Where threads are `repeatable`, a group that would reach past the grid moves back, over its neighbour.
fn write_edges(
    arrangement: &Arrangement,
    symbols: &Symbols,
    repeatable: bool,
    code: &mut Code,
) -> [Operand; 3] {
    [0, 1, 2].map(|axis| {
        let ([first, last], covers) = (symbols.edges[axis], arrangement.covers()[axis]);
        let step = symbols.threads_in_step(axis).min(1 << covers.trailing_zeros());
        let group = code.builtin(Builtin::GroupId(axis as u8));
        let mut steps = code.binary(Binary::Mul, group, covers / step);
        if repeatable && covers > 1 {
            let size = code.builtin(Builtin::GridSize(axis as u8));
            let size = code.binary(Binary::Max, size, covers);
            let room = code.binary(Binary::Sub, size, covers - (step - 1));
            let room = code.binary(Binary::Shr, room, step.ilog2());
            steps = code.binary(Binary::Min, steps, room);
        }
        code.push(Stmt::Let(first, Op::Binary(Binary::Mul, steps, step.into())));
        code.push(Stmt::Let(last, Op::Binary(Binary::Add, first.into(), (covers - 1).into())));
        first.into()
    })
}

fn describe(choice: &Choice, before: &Choice, tiles: &[Tile], fast: &FastPath) -> String {
    let arrangement @ Arrangement { group: [width, height], block: [across, down], spread, .. } =
        choice.arrangement;
    let placed = if spread { "a group's width apart" } else { "side by side" };
    let mut lines = vec![
        format!(
            "From {} threads on: {across}x{down} threads, {placed}, in each GPU thread of a {width}x{height} group.",
            MIN_GPU_THREADS * arrangement.copies()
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
