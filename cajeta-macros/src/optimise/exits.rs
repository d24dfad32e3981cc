//! Turns early exits into branches: `if c { leave }; rest` becomes `if c {} else { rest }`.

use crate::ir::*;

/// Each step nests the rest one level deeper, and WGSL limits that.
const MAX_DEPTH: usize = 12;

pub fn into_branches(block: &mut Block) {
    visit(block, 0);
}

fn visit(block: &mut Block, depth: usize) {
    for stmt in block {
        match stmt {
            Stmt::Scope { label, body } => {
                remove(body, &|exit| matches!(exit, Stmt::Break(target) if target == label), depth);
            }
            Stmt::Loop { label, body } | Stmt::For { label, body, .. } => {
                remove(body, &|exit| matches!(exit, Stmt::Continue(target) if target == label), depth);
            }
            _ => {}
        }
        stmt.blocks_mut(&mut |inner| visit(inner, depth + 1));
    }
}

/// `is_end` names the exits that do what reaching the end of `block` does.
fn remove(block: &mut Block, is_end: &impl Fn(&Stmt) -> bool, depth: usize) {
    block.pop_if(|last| is_end(last));
    let ends = |arm: &Block| arm.last().is_some_and(is_end);
    let early = block
        .iter()
        .position(|stmt| matches!(stmt, Stmt::If { accept, reject, .. } if ends(accept) || ends(reject)));
    let rest = early.filter(|_| depth < MAX_DEPTH).map(|at| block.split_off(at + 1)).unwrap_or_default();
    if let Some(Stmt::If { accept, reject, .. }) = block.last_mut() {
        let staying = if ends(accept) { &mut *reject } else { &mut *accept };
        if !staying.last().is_some_and(Stmt::is_exit) {
            staying.extend(rest);
        }
        remove(accept, is_end, depth + 1);
        remove(reject, is_end, depth + 1);
    }
}
