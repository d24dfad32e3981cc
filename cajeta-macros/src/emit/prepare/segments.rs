//! Faults in a kernel whose threads wait for one another.
//!
//! A faulted thread cannot return, since the others would wait for it at the next barrier. So the code
//! between barriers is cut into segments that it skips. What decides which barriers come next is the same
//! for the whole workgroup; every thread computes that a second time, outside the segments, in a *skeleton*.

use super::faults::end_on_fault;
use crate::ir::*;

/// A loop with a barrier looks for faults once in this many rounds, since only a fault may end it.
const ROUNDS_BETWEEN_VOTES: u32 = 1024;

/// The entry with its checks lowered, unless no thread can fault before a barrier. Also gives what the skeleton
/// reads at an index. That read may rest on a check that differs between threads, which the skeleton lacks.
pub fn split(program: &Program, callees: &[Effects]) -> Option<(Function, Set<Value>)> {
    let source = &program.entry;
    if !faults_before_waiting(&source.body, &|block| Effects::of_block(block, program, callees).faults) {
        return None;
    }
    let varying = Varying::between_threads(source, program, callees);
    let mut entry = Function { body: Vec::new(), ..source.clone() };
    let faulted = entry.new_variable(Some("faulted"), Scalar::Bool);
    let mut uses = vec![0; source.values.len()];
    count_uses(&source.body, &mut |value| uses[value.0 as usize] += 1);
    let spins_alone = |stmt: &Stmt| !waits(stmt) && Effects::of(stmt, program, callees).spins;
    let mut splitter = Splitter {
        program,
        callees,
        varying,
        skeleton: Renaming::new(source),
        uses,
        unchecked: Set::default(),
        faulted,
        votes_always: contains(&source.body, &spins_alone),
    };
    let mut code = Code::new(&mut entry);
    code.push(Stmt::Set(faulted, false.into()));
    splitter.unfaulted(&source.body, &mut code);
    entry.body = code.block;
    Some((entry, splitter.unchecked))
}

fn waits(stmt: &Stmt) -> bool {
    stmt.contains(&Stmt::is_collective)
}

fn faults_before_waiting(block: &[Stmt], faults: &impl Fn(&[Stmt]) -> bool) -> bool {
    let Some(last) = block.iter().rposition(waits) else { return false };
    faults(&block[..last])
        || match &block[last] {
            Stmt::If { accept, reject, .. } => {
                faults_before_waiting(accept, faults) || faults_before_waiting(reject, faults)
            }
            _ => faults(&block[last..=last]),
        }
}

fn count_uses(block: &[Stmt], count: &mut impl FnMut(Value)) {
    walk(block, &mut |stmt| stmt.operands(&mut |operand| operand.value().into_iter().for_each(&mut *count)));
}

struct Splitter<'a> {
    program: &'a Program,
    callees: &'a [Effects],
    varying: Varying,
    skeleton: Renaming<'a>,
    uses: Vec<u32>,
    unchecked: Set<Value>,
    faulted: VariableId,
    /// Whether a loop could spin on what a faulted thread failed to write, so none may pass a barrier.
    votes_always: bool,
}

impl Splitter<'_> {
    /// A block that ends the thread, and ahead of which nothing can have faulted.
    fn unfaulted(&mut self, block: &[Stmt], code: &mut Code) {
        let faults = |block: &[Stmt]| Effects::of_block(block, self.program, self.callees).faults;
        if !faults_before_waiting(block, &faults) {
            return self.last(block, code);
        }
        let safe = block.iter().take_while(|stmt| !faults(std::slice::from_ref(stmt)) && !stmt.escapes());
        let (safe, rest) = block.split_at(safe.count());
        code.block.extend_from_slice(safe);
        self.skeleton(safe, code);
        match rest {
            [branch @ Stmt::If { .. }] => {
                code.block.extend([branch.map_blocks(&mut |arm| {
                    let mut inner = Code::new(code.function);
                    self.unfaulted(arm, &mut inner);
                    inner.block
                })]);
            }
            _ => self.block(rest, false, code),
        }
    }

    /// Statements after which no thread waits for one that has faulted.
    fn last(&self, block: &[Stmt], code: &mut Code) {
        let mut tail = block.to_vec();
        end_on_fault(&mut tail, code.function, self.callees, &[Stmt::Return(Vec::new())]);
        code.block.extend(tail);
    }

    fn block(&mut self, mut block: &[Stmt], waits_later: bool, code: &mut Code) {
        while let Some(at) = block.iter().position(waits) {
            self.segment(&block[..at], code);
            let rest = &block[at + 1..];
            self.waiting(&block[at], waits_later || rest.iter().any(waits), code);
            block = rest;
        }
        if waits_later {
            return self.segment(block, code);
        }
        let faulted = code.get(self.faulted);
        code.when(faulted, vec![Stmt::Return(Vec::new())]);
        self.last(block, code);
    }

    /// A statement that is or holds a barrier. The skeleton steers it.
    fn waiting(&mut self, stmt: &Stmt, waits_later: bool, code: &mut Code) {
        if matches!(stmt, Stmt::Barrier) && self.votes_always {
            return self.vote(code);
        }
        let repeats = matches!(stmt, Stmt::Loop { .. } | Stmt::For { .. });
        let rounds =
            (repeats && !is_short(stmt)).then(|| code.function.new_variable(Some("rounds"), Scalar::U32));
        code.block.extend(rounds.map(|rounds| Stmt::Set(rounds, 0u32.into())));
        let mut copy = stmt.map_blocks(&mut |block| {
            code.nested(|code| {
                if let Some(rounds) = rounds {
                    self.vote_now_and_then(rounds, code);
                }
                self.block(block, waits_later || repeats, code);
            })
        });
        if !stmt.is_collective() {
            copy.operands_mut(&mut |operand| *operand = self.skeleton.operand(*operand));
        }
        code.push(copy);
    }

    fn vote(&self, code: &mut Code) {
        let (holds, result) = (code.get(self.faulted), code.function.new_value(Scalar::Bool));
        code.push(Stmt::Vote { holds, result });
        code.when(result.into(), vec![Stmt::Return(Vec::new())]);
    }

    fn vote_now_and_then(&self, rounds: VariableId, code: &mut Code) {
        let count = code.get(rounds);
        let count = code.binary(Binary::Add, count, 1u32);
        code.push(Stmt::Set(rounds, count));
        let phase = code.binary(Binary::And, count, ROUNDS_BETWEEN_VOTES - 1);
        let due = code.binary(Binary::Eq, phase, 0u32);
        let vote = code.nested(|code| self.vote(code));
        code.when(due, vote);
    }

    /// Statements with no barrier among them.
    fn segment(&mut self, run: &[Stmt], code: &mut Code) {
        if run.is_empty() {
            return;
        }
        let label = code.function.new_label();
        let mut uses_inside = Map::<Value, u32>::default();
        count_uses(run, &mut |value| *uses_inside.entry(value).or_default() += 1);

        // Values that later code needs leave the segment through variables.
        let mut exports = Vec::new();
        let mut exits = Exits { label, inner: Vec::new(), deferred: Vec::new() };
        let mut body = Vec::new();
        for stmt in run {
            self.confine(stmt, &mut exits, code, &mut body);
            for &result in stmt.results() {
                if self.uses[result.0 as usize] > uses_inside.get(&result).copied().unwrap_or(0) {
                    let variable = code.function.new_variable(None, code.function.scalar_of(result.into()));
                    body.push(Stmt::Set(variable, result.into()));
                    exports.push(Stmt::Let(result, Op::Get(variable)));
                }
            }
        }
        end_on_fault(
            &mut body,
            code.function,
            self.callees,
            &[Stmt::Set(self.faulted, true.into()), Stmt::Break(label)],
        );
        let faulted = code.get(self.faulted);
        code.unless(faulted, vec![Stmt::Scope { label, body }]);
        code.block.extend(exports);

        self.skeleton(run, code);
        for (taken, exit) in exits.deferred {
            let taken = code.get(taken);
            code.when(taken, vec![exit]);
        }
    }

    /// Copies `stmt` so that its exits only leave the segment. The skeleton then takes the uniform ones.
    fn confine(&self, stmt: &Stmt, exits: &mut Exits, code: &mut Code, out: &mut Block) {
        let stays = matches!(stmt, Stmt::Break(label) | Stmt::Continue(label) if exits.inner.contains(label));
        if stmt.is_exit() && !stays {
            if self.varying.is_divergent(stmt) {
                let taken = code.function.new_variable(Some("leaves"), Scalar::Bool);
                code.push(Stmt::Set(taken, false.into()));
                out.push(Stmt::Set(taken, true.into()));
                exits.deferred.push((taken, stmt.clone()));
            }
            return out.push(Stmt::Break(exits.label));
        }
        exits.inner.extend(stmt.label());
        out.push(stmt.map_blocks(&mut |block| {
            let mut copy = Vec::new();
            block.iter().for_each(|stmt| self.confine(stmt, exits, code, &mut copy));
            copy
        }));
    }

    /// Adds the uniform part of `run` under names of its own. A fault there is every thread's.
    fn skeleton(&mut self, run: &[Stmt], code: &mut Code) {
        let mut copy = self.skeleton.block(&self.uniform_part(run), code.function);
        end_on_fault(&mut copy, code.function, self.callees, &[Stmt::Return(Vec::new())]);
        walk(&copy, &mut |stmt| {
            if matches!(stmt, Stmt::ReadTexel { .. } | Stmt::Call { .. })
                || stmt.access().is_some_and(|access| !self.program.is_fixed_parameter(access))
            {
                self.unchecked.extend(stmt.results());
            }
        });
        // The segment has recorded it already.
        rewrite(&mut copy, &mut |stmt, out| {
            out.extend((!matches!(stmt, Stmt::Fault { .. })).then_some(stmt))
        });
        code.block.extend(copy);
    }

    fn uniform_part(&self, block: &[Stmt]) -> Block {
        let kept = block.iter().filter(|stmt| {
            self.varying.is_uniform(stmt)
                && !stmt.is_collective()
                && !Effects::of(stmt, self.program, self.callees).writes
        });
        kept.map(|stmt| stmt.map_blocks(&mut |inner| self.uniform_part(inner))).collect()
    }
}

struct Exits {
    label: Label,
    inner: Vec<Label>,
    /// Exits that only some threads take, each with the flag that says so.
    deferred: Vec<(VariableId, Stmt)>,
}

fn is_short(stmt: &Stmt) -> bool {
    stmt.rounds().is_some_and(|rounds| rounds <= ROUNDS_BETWEEN_VOTES.into())
}
