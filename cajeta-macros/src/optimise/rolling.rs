//! Where one round of a loop reads what another read of the round before has fetched, passes that on.

use super::polynomial::Polynomial;
use super::symbols::Symbols;
use crate::ir::*;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Texture(u32),
    /// With no index.
    Memory(Access, Scalar),
}

/// For a kernel that writes no shared memory inside its loops.
pub fn roll(entry: &mut Function, program: &Program) {
    let mut symbols = Symbols::new(entry);
    symbols.study(entry, program);
    let mut body = std::mem::take(&mut entry.body);
    rewrite(&mut body, &mut |mut stmt, out| {
        let mut code = Code::new(entry);
        roll_loop(&mut stmt, program, &symbols, &mut code);
        out.extend(code.block);
        out.push(stmt);
    });
    entry.body = body;
}

/// Whether every round runs to its end, so that the first one's reads may all be done ahead of it.
pub fn can_roll(body: &[Stmt]) -> bool {
    let simple = |stmt: &Stmt| {
        !matches!(
            stmt,
            Stmt::Check { .. }
                | Stmt::Atomic { .. }
                | Stmt::Call { .. }
                | Stmt::Loop { .. }
                | Stmt::For { .. }
        )
    };
    !contains(body, &|stmt| !simple(stmt)) && !body.iter().any(Stmt::escapes)
}

fn read(
    stmt: &Stmt,
    function: &Function,
    program: &Program,
    symbols: &Symbols,
) -> Option<(Source, Vec<Polynomial>)> {
    let Stmt::Let(value, Op::Load(access)) = *stmt else {
        return symbols.fetch(stmt, function, program).map(|(argument, at)| (Source::Texture(argument), at));
    };
    let is_steady =
        program.is_read_only(access.memory) || matches!(program.space(access.memory), Space::Shared { .. });
    let source = Source::Memory(Access { index: 0u32.into(), ..access }, function.scalar_of(value.into()));
    let at = symbols.polynomial(access.index)?;
    (is_steady && access.dynamic_offset.is_none()).then(|| (source, vec![at]))
}

fn roll_loop(stmt: &mut Stmt, program: &Program, symbols: &Symbols, code: &mut Code) -> Option<()> {
    let Stmt::For { counter, start, end, inclusive, body, .. } = stmt else { return None };
    can_roll(body).then_some(())?;
    let reads: Vec<_> = body
        .iter()
        .enumerate()
        .filter_map(|(at, stmt)| Some((read(stmt, code.function, program, symbols)?, at)))
        .collect();
    let places: Map<_, _> = reads.iter().cloned().collect();
    let next_round = |position: &Polynomial| position.clone().plus(&position.split(*counter)?.0, 1);
    // Each read that can be spared, and the one that fetches its value a round earlier.
    let spared = reads.iter().filter_map(|((source, coordinates), at)| {
        let next = coordinates.iter().map(next_round).collect::<Option<_>>()?;
        places.get(&(source.clone(), next)).filter(|&earlier| earlier != at).map(|&earlier| (*at, earlier))
    });
    let spared: Map<usize, usize> = spared.collect();
    if spared.is_empty() {
        return None;
    }

    // The first round's reads. The rest of this copy is dead code, and shares names until it is simplified.
    let mut first = vec![Stmt::Let(*counter, Op::Cast(*start))];
    first.extend(body.iter().filter(|stmt| matches!(stmt, Stmt::Let(..) | Stmt::ReadTexel { .. })).cloned());
    let (mut rolled, mut handed_on) = (Vec::new(), Vec::new());
    for (at, stmt) in body.iter().enumerate() {
        let Some(&earlier) = spared.get(&at) else {
            rolled.push(stmt.clone());
            continue;
        };
        for (&result, &next) in stmt.results().iter().zip(body[earlier].results()) {
            let window = code.function.new_variable(Some("window"), code.function.scalar_of(result.into()));
            first.push(Stmt::Set(window, result.into()));
            rolled.push(Stmt::Let(result, Op::Get(window)));
            handed_on.push(Stmt::Set(window, next.into()));
        }
    }
    *body = [rolled, handed_on].concat();
    let runs = code.binary(if *inclusive { Binary::Le } else { Binary::Lt }, *start, *end);
    code.when(runs, first);
    Some(())
}
