//! Keeps long `else if` chains within WGSL's limit on nesting.

use crate::ir::*;

/// Chains of this many links stay as they are.
const SHORT_CHAIN: usize = 12;

/// Turns each long chain into a scope whose arms follow one another and break out of it.
pub fn flatten_chains(function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    flatten(&mut body, function);
    function.body = body;
}

fn flatten(block: &mut Block, function: &mut Function) {
    for stmt in block {
        if links(stmt).nth(SHORT_CHAIN).is_some() {
            let label = function.new_label();
            let mut body = vec![std::mem::replace(stmt, Stmt::Barrier)];
            while let Some(Stmt::If { accept, reject, .. }) = body.last_mut().filter(|last| !ends_chain(last))
            {
                accept.push(Stmt::Break(label));
                let rest = std::mem::take(reject);
                body.extend(rest);
            }
            *stmt = Stmt::Scope { label, body };
        }
        stmt.blocks_mut(&mut |inner| flatten(inner, function));
    }
}

fn ends_chain(stmt: &Stmt) -> bool {
    links(stmt).nth(1).is_none()
}

fn links(first: &Stmt) -> impl Iterator<Item = &Stmt> {
    std::iter::successors(Some(first), |stmt| match stmt {
        Stmt::If { reject, .. } => reject.last(),
        _ => None,
    })
}
