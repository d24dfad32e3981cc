//! Unrolls loops with constant bounds, inner ones first.

use crate::ir::*;

/// Unrolls each loop that holds a statement that `gains`, if the copies come to at most `max_size`
/// statements. The copies share their names until they are simplified. Gives whether it changed anything.
pub fn unroll(function: &mut Function, max_size: usize, gains: &impl Fn(&Stmt) -> bool) -> bool {
    let mut body = std::mem::take(&mut function.body);
    // However many loops there are, the function grows by no more than this.
    let mut room = 2 * max_size;
    rewrite(&mut body, &mut |stmt, out| {
        let (Some(rounds), Stmt::For { label, counter, start: Operand::Constant(start), body, .. }) =
            (stmt.rounds(), &stmt)
        else {
            return out.push(stmt);
        };
        let total = rounds.saturating_mul(size(body) as i128);
        let breaks = body.iter().any(|stmt| stmt.breaks(*label));
        if breaks || total > max_size.min(room) as i128 || !contains(body, gains) {
            return out.push(stmt);
        }
        room -= total as usize - if rounds > 1 { size(body) } else { 0 };
        let mut round = body.clone();
        rewrite(&mut round, &mut |stmt, out| match stmt {
            Stmt::Continue(target) if target == *label => out.push(Stmt::Break(target)),
            stmt => out.push(stmt),
        });
        for at in 0..rounds {
            out.push(Stmt::Let(
                *counter,
                Op::Cast(Constant::integer(start.scalar, start.as_integer() + at).into()),
            ));
            out.push(Stmt::Scope { label: *label, body: round.clone() });
        }
    });
    function.body = body;
    room < 2 * max_size
}
