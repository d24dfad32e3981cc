//! Inlines the calls that hide something from the other passes, as far as a cap on growth allows.

use crate::ir::*;

/// A function that only computes is left as a call above this size: the driver inlines it just as well.
const SMALL: usize = 64;
/// The statements that inlining may add to a kernel.
const MAX_GROWTH: usize = 3000;
/// WGSL limits how deep blocks nest.
const MAX_DEPTH: usize = 16;

/// A function as it would be with all its calls inlined.
#[derive(Clone, Copy, Default)]
pub struct Expanded {
    pub size: usize,
    depth: usize,
    touches_memory: bool,
}

/// One for each callee, and last for the entry.
pub fn expanded(program: &Program) -> Vec<Expanded> {
    let mut all = Vec::new();
    for function in program.all_functions() {
        all.push(measure(&function.body, &all));
    }
    all
}

fn measure(block: &[Stmt], callees: &[Expanded]) -> Expanded {
    let mut total = Expanded::default();
    let mut add = |inner: Expanded, levels| {
        total.size = total.size.saturating_add(inner.size);
        total.depth = total.depth.max(inner.depth + levels);
        total.touches_memory |= inner.touches_memory;
    };
    for stmt in block {
        let texel = matches!(stmt, Stmt::ReadTexel { .. } | Stmt::WriteTexel { .. });
        add(Expanded { size: 1, depth: 0, touches_memory: texel || stmt.access().is_some() }, 0);
        stmt.blocks(&mut |inner| add(measure(inner, callees), 1));
        if let Stmt::Call { function, .. } = stmt {
            let callee = callees[function.0 as usize];
            add(callee, usize::from(callee.depth > 0));
        }
    }
    total
}

pub fn inline(program: &mut Program) {
    let (expanded, effects) = (expanded(program), Effects::of_callees(program));
    let written: usize = program.all_functions().map(|function| size(&function.body)).sum();
    let affordable = expanded[program.functions.len()].size <= written + MAX_GROWTH;
    let chosen: Vec<bool> = (expanded.iter().zip(effects).zip(&program.functions))
        .map(|((callee, effects), function)| {
            let hides = callee.touches_memory || effects.personal;
            !function.cold
                && callee.depth <= MAX_DEPTH
                && if affordable { callee.size <= SMALL || hides } else { callee.size <= SMALL / 4 }
        })
        .collect();

    // Callers first, so that a function which is inlined everywhere is never expanded itself.
    let mut called = vec![false; chosen.len()];
    let expand = |function: &mut Function, callees: &[Function], called: &mut [bool]| {
        let mut body = std::mem::take(&mut function.body);
        Inliner { callees, chosen: &chosen, called }.block(&mut body, function);
        function.body = body;
    };
    expand(&mut program.entry, &program.functions, &mut called);
    for at in (0..chosen.len()).rev() {
        let (callees, rest) = program.functions.split_at_mut(at);
        if called[at] { expand(&mut rest[0], callees, &mut called) } else { rest[0].body.clear() }
    }
}

struct Inliner<'a> {
    callees: &'a [Function],
    chosen: &'a [bool],
    called: &'a mut [bool],
}

impl Inliner<'_> {
    fn block(&mut self, block: &mut Block, caller: &mut Function) {
        rewrite(block, &mut |stmt, out| match stmt {
            Stmt::Call { function, arguments, results } if self.chosen[function.0 as usize] => {
                self.call(&self.callees[function.0 as usize], &arguments, &results, caller, out);
            }
            stmt => {
                if let Stmt::Call { function, .. } = stmt {
                    self.called[function.0 as usize] = true;
                }
                out.push(stmt);
            }
        });
    }

    fn call(
        &mut self,
        callee: &Function,
        arguments: &[Operand],
        results: &[Value],
        caller: &mut Function,
        out: &mut Block,
    ) {
        let mut renaming = Renaming::new(callee);
        callee
            .parameters
            .iter()
            .zip(arguments)
            .for_each(|(&parameter, &argument)| renaming.bind(parameter, argument));
        let mut body = renaming.block(&callee.body, caller);
        let label = caller.new_label();
        let slots: Vec<_> = callee.results.iter().map(|&scalar| caller.new_variable(None, scalar)).collect();
        rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Return(values) => {
                out.extend(slots.iter().zip(values).map(|(&slot, value)| Stmt::Set(slot, value)));
                out.push(Stmt::Break(label));
            }
            stmt => out.push(stmt),
        });
        self.block(&mut body, caller);
        out.push(Stmt::Scope { label, body });
        out.extend(results.iter().zip(slots).map(|(&result, slot)| Stmt::Let(result, Op::Get(slot))));
    }
}
