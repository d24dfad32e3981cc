//! Builds the coarsened form of a kernel: a guard, a fast path for the interior, and the kernel as written.

use super::coarsen::{self, Arrangement};
use super::cost::{Choice, Model};
use super::guard::Guard;
use super::symbols::Symbols;
use super::tile::{self, Tile};
use super::{Schedule, clean_entry, fractions, inline, interior, promote, rolling, unroll, with_entry};
use crate::ir::*;

/// A loop is unrolled for the interior if that gives at most this many statements.
const MAX_UNROLLED: usize = 2000;
/// With fewer of the GPU's threads than this, a large device is better filled by the plain kernel.
const MIN_GPU_THREADS: u32 = 100_000;

/// The coarsened schedule and a description of it, or the reason why there is none.
pub fn coarsened(plain: &Program, axes: usize) -> Result<Vec<(Schedule, String)>, String> {
    let callees = Effects::of_callees(plain);
    if plain.workgroup.is_some() {
        return Err("it declares its own workgroup".into());
    }
    let body = &plain.entry.body;
    if contains(body, &|stmt| {
        matches!(stmt, Stmt::Call { .. }) && Effects::of(stmt, plain, &callees).personal
    }) {
        return Err("it is too large to inline".into());
    }
    let waits_on_atomics = |stmt: &Stmt| {
        matches!(stmt, Stmt::Loop { .. }) && stmt.contains(&|inner| matches!(inner, Stmt::Atomic { .. }))
    };
    if contains(body, &waits_on_atomics) {
        return Err("it has an open loop on atomics".into());
    }

    let mut program = plain.clone();
    if axes > 1 && fractions::make_whole(&mut program.entry) {
        clean_entry(&mut program);
    }

    let (mut symbols, mut guard) = (Symbols::new(&mut program.entry), Guard::default());
    let (mut checks, mut bounds) = (0, 0);
    for _ in 0..4 {
        let outcome = with_entry(&mut program, |entry, program| {
            interior::specialise(entry, program, &mut symbols, &mut guard, axes > 1)
        });
        if outcome.branches || outcome.checks + outcome.bounds > 0 {
            clean_entry(&mut program);
        }
        (checks, bounds) = (checks + outcome.checks, bounds + outcome.bounds);
        if !unroll_reads(&mut program) && !outcome.branches {
            break;
        }
    }

    let mut entry = std::mem::take(&mut program.entry);
    symbols.study(&mut entry, &program);
    let mut used = Set::default();
    walk(&entry.body, &mut |stmt| stmt.operands(&mut |operand| used.extend(operand.value())));
    let tiles = tile::candidates(&entry, &program, &symbols, &guard, &used);
    let expanded = inline::expanded(&program);
    let model = Model::new(&entry, &program, &symbols, &tiles, &expanded, &used);
    let before = model.plain().ok_or("its cost is unknown")?;
    let choice =
        model.best(axes).ok_or("no arrangement is estimated to be faster within the cap on code size")?;
    let description = describe(&choice, &before, &tiles, &program, checks, bounds);
    let as_written = plain.entry.body.clone();
    let program =
        assemble(program.clone(), entry.clone(), as_written, &choice, &tiles, &symbols, guard, axes);
    let (covers, lanes) = (Some(choice.arrangement.covers()), choice.arrangement.lanes());
    Ok(vec![(Schedule { program, level: 2, covers, min_groups: MIN_GPU_THREADS / lanes }, description)])
}

/// Lays open which reads are neighbours, and which entries of tables and arrays are meant.
fn unroll_reads(program: &mut Program) -> bool {
    let reads = |stmt: &Stmt| matches!(stmt, Stmt::ReadTexel { .. }) || stmt.access().is_some();
    if size(&program.entry.body) > MAX_UNROLLED || !unroll::unroll(&mut program.entry, MAX_UNROLLED, &reads) {
        return false;
    }
    clean_entry(program);
    if promote::promote(program) {
        clean_entry(program);
    }
    true
}

fn assemble(
    mut program: Program,
    mut interior: Function,
    as_written: Block,
    choice: &Choice,
    tiles: &[Tile],
    symbols: &Symbols,
    mut guard: Guard,
    axes: usize,
) -> Program {
    let arrangement = &choice.arrangement;
    let mut body = std::mem::take(&mut interior.body);
    let mut code = Code::new(&mut interior);
    let origin = write_edges(arrangement, symbols, &mut code);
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
    let callees = Effects::of_callees(&program);
    let accept = code.nested(|code| {
        code.block = fill;
        coarsen::interleave(&one_thread, &program, &callees, arrangement, origin, code);
    });
    let reject = code.nested(|code| coarsen::one_by_one(as_written, arrangement, origin, code));
    code.push(Stmt::If { condition, accept, reject });
    interior.body = code.block;

    program.entry = interior;
    program.workgroup = Some([arrangement.group[0], arrangement.group[1], 1]);
    clean_entry(&mut program);
    if choice.rolls {
        with_entry(&mut program, rolling::roll);
        clean_entry(&mut program);
    }
    program
}

/// Defines the first and last of the workgroup's threads along each axis, and gives the first.
fn write_edges(arrangement: &Arrangement, symbols: &Symbols, code: &mut Code) -> [Operand; 3] {
    [0, 1, 2].map(|axis| {
        let ([first, last], covers) = (symbols.edges[axis], arrangement.covers()[axis]);
        let group = code.builtin(Builtin::GroupId(axis as u8));
        code.push(Stmt::Let(first, Op::Binary(Binary::Mul, group, covers.into())));
        code.push(Stmt::Let(last, Op::Binary(Binary::Add, first.into(), (covers - 1).into())));
        first.into()
    })
}

fn describe(
    choice: &Choice,
    before: &Choice,
    tiles: &[Tile],
    program: &Program,
    checks: usize,
    bounds: usize,
) -> String {
    let arrangement @ Arrangement { group: [width, height], block: [across, down], spread, .. } =
        choice.arrangement;
    let placed = if spread { "a group's width apart" } else { "side by side" };
    let mut lines = vec![
        format!(
            "From {} threads on: {across}x{down} threads, {placed}, in each GPU thread of a {width}x{height} group.",
            MIN_GPU_THREADS * arrangement.copies()
        ),
        format!(
            "  One test for each group settles {checks} checks and {bounds} comparisons; a group that fails it runs the plain code."
        ),
    ];
    lines.extend(choice.tiles.iter().map(|&tile| &tiles[tile]).map(|tile| {
        let ([width, height], name) =
            (tile.size(&arrangement), &program.arguments[tile.argument as usize].name);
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
