//! Turns each check into a branch that records the fault and ends the thread.

use super::segments;
use crate::ir::*;
use crate::optimise::dead_code;

const MAX_NESTED_RETURNS: usize = 40;

/// Gives whether every read still has its checks.
pub fn lower(program: &mut Program) -> bool {
    let effects = Effects::of_callees(program);
    for (function, _) in program.functions.iter_mut().zip(&effects).filter(|(_, effects)| effects.faults) {
        // A callee tells its caller through one more result.
        let mut failed: Vec<Operand> =
            function.results.iter().map(|&scalar| Constant::zero(scalar).into()).collect();
        failed.push(true.into());
        function.results.push(Scalar::Bool);
        let mut body = std::mem::take(&mut function.body);
        rewrite(&mut body, &mut |mut stmt, out| {
            if let Stmt::Return(results) = &mut stmt {
                results.push(false.into());
            }
            out.push(stmt);
        });
        let leave = Stmt::Return(failed);
        end_on_fault(&mut body, function, &effects, std::slice::from_ref(&leave));
        flatten_returns(&mut body, function, leave);
        function.body = body;
    }
    if let Some((entry, unchecked)) = segments::split(program, &effects) {
        program.entry = entry;
        dead_code::remove_everywhere(program);
        return !contains(&program.entry.body, &|stmt| {
            stmt.results().iter().any(|read| unchecked.contains(read))
        });
    }
    let mut body = std::mem::take(&mut program.entry.body);
    end_on_fault(&mut body, &mut program.entry, &effects, &[Stmt::Return(Vec::new())]);
    flatten_returns(&mut body, &mut program.entry, Stmt::Return(Vec::new()));
    program.entry.body = body;
    true
}

/// Mesa turns each early return outside a loop into one more level of `if` around all that follows, and
/// lavapipe ignores conditions from 80 levels on. Inside a loop a return becomes a `break`.
fn flatten_returns(body: &mut Block, function: &mut Function, unreached: Stmt) {
    let mut returns = 0;
    walk(body, &mut |stmt| returns += usize::from(matches!(stmt, Stmt::Return(_))));
    if returns > MAX_NESTED_RETURNS {
        let label = function.new_label();
        body.push(Stmt::Break(label));
        *body = vec![Stmt::Loop { label, body: std::mem::take(body) }, unreached];
    }
}

/// Runs `leave` after a fault in `block` or in a function that it calls.
pub fn end_on_fault(block: &mut Block, function: &mut Function, callees: &[Effects], leave: &[Stmt]) {
    rewrite(block, &mut |stmt, out| match stmt {
        Stmt::Check { holds, site, details } => {
            let mut reject = vec![Stmt::Fault { site, details }];
            reject.extend_from_slice(leave);
            out.push(Stmt::If { condition: holds, accept: Vec::new(), reject });
        }
        Stmt::Call { function: callee, arguments, mut results } if callees[callee.0 as usize].faults => {
            let failed = function.new_value(Scalar::Bool);
            results.push(failed);
            out.push(Stmt::Call { function: callee, arguments, results });
            out.push(Stmt::If { condition: failed.into(), accept: leave.to_vec(), reject: Vec::new() });
        }
        stmt => out.push(stmt),
    });
}
