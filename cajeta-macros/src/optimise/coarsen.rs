//! Runs several of the user's threads in one of the GPU's.
//!
//! Their statements are interleaved, which is an order in which separate threads could have run too. So all
//! loads come before the first store, and what they have in common is left for value numbering to find.

use crate::ir::*;

/// How a workgroup's GPU threads share out the user's, along x and y.
#[derive(Clone, Copy, Debug)]
pub struct Arrangement {
    pub group: [u32; 2],
    /// The user's threads in each of the GPU's.
    pub block: [u32; 2],
    /// Whether those lie a group's width apart, and not side by side.
    pub spread: bool,
}

impl Arrangement {
    pub fn covers(&self) -> [u32; 3] {
        [self.group[0] * self.block[0], self.group[1] * self.block[1], 1]
    }

    pub fn lanes(&self) -> u32 {
        self.group[0] * self.group[1]
    }

    pub fn copies(&self) -> u32 {
        self.block[0] * self.block[1]
    }
}

/// Why the copies of `thread` cannot be interleaved, if there is a reason.
pub fn obstacle(thread: &Function, program: &Program) -> Option<&'static str> {
    let interleaver = Interleaver::new(thread, program, Vec::new());
    let has = |test: &dyn Fn(&Stmt) -> bool| contains(&thread.body, &test);
    let hides_its_thread =
        |stmt: &Stmt| matches!(stmt, Stmt::Call { .. }) && interleaver.effects(stmt).personal;
    let waits_on_atomics = |stmt: &Stmt| {
        matches!(stmt, Stmt::Loop { .. } | Stmt::Call { .. })
            && Effects::of_block(std::slice::from_ref(stmt), program, &interleaver.callees).polls
            && (matches!(stmt, Stmt::Loop { .. }) || interleaver.effects(stmt).spins)
    };
    let uses_subgroups = |stmt: &Stmt| {
        use Builtin::*;
        matches!(stmt, Stmt::Subgroup { .. })
            || matches!(
                stmt,
                Stmt::Let(_, Op::Builtin(SubgroupSize | SubgroupLane | SubgroupId | SubgroupCount))
            )
    };
    if has(&hides_its_thread) {
        Some("it is too large to inline")
    } else if has(&waits_on_atomics) {
        Some("it has an open loop on atomics")
    } else if program.reached().chain([thread]).any(|function| contains(&function.body, &uses_subgroups)) {
        Some("it uses subgroups")
    } else {
        (!interleaver.waits_together(&thread.body)).then_some("its threads part ways between barriers")
    }
}

/// Each copy would need arrays of its own.
pub fn has_arrays(block: &[Stmt], program: &Program) -> bool {
    let is_private = |access: &Access| program.is_private(access.memory);
    contains(block, &|stmt| stmt.access().is_some_and(is_private))
}

/// Adds `body` once for each thread of a block. In it `LocalId` is the user's thread within the workgroup,
/// whose first thread is `origin`.
pub fn interleave(
    body: &Function,
    program: &Program,
    arrangement: &Arrangement,
    origin: [Operand; 3],
    code: &mut Code,
) {
    let lane = [0, 1].map(|axis| code.builtin(Builtin::LocalId(axis)));
    let copies = (0..arrangement.copies()).map(|copy| {
        let step = [copy % arrangement.block[0], copy / arrangement.block[0]];
        let local = [0, 1].map(|axis| match arrangement.spread {
            true => code.binary(Binary::Add, lane[axis], step[axis] * arrangement.group[axis]),
            false => code.scale_add(lane[axis], arrangement.block[axis], step[axis]),
        });
        let [x, y] = [0, 1].map(|axis| code.binary(Binary::Add, origin[axis], local[axis]));
        Copy { renaming: Renaming::new(body), local, thread: [x, y, origin[2]] }
    });
    let copies = copies.collect();
    Interleaver::new(body, program, copies).tail(&body.body, code);
}

/// Adds a loop that runs `body`, as written, for the workgroup's threads that the grid has: in each of the
/// `rounds`, one for each GPU thread.
pub fn one_by_one(
    mut body: Block,
    arrangement: &Arrangement,
    origin: [Operand; 3],
    rounds: [Operand; 2],
    code: &mut Code,
) {
    let lane = code.builtin(Builtin::LocalIndex);
    code.repeat(rounds, |code, round, label| {
        let (index, width) = (code.scale_add(round, arrangement.lanes(), lane), arrangement.covers()[0]);
        let local = [code.binary(Binary::Rem, index, width), code.binary(Binary::Div, index, width)];
        let [x, y] = [0, 1].map(|axis| code.binary(Binary::Add, origin[axis], local[axis]));
        let thread = [x, y, origin[2]];
        place(&mut body, local, thread);
        replace_returns(&mut body, Stmt::Continue(label));
        let inside = code.in_grid(thread);
        code.when(inside, body);
    });
}

fn replace_returns(block: &mut Block, exit: Stmt) {
    rewrite(block, &mut |stmt, out| {
        out.push(if matches!(stmt, Stmt::Return(_)) { exit.clone() } else { stmt })
    });
}

fn place(block: &mut Block, local: [Operand; 2], thread: [Operand; 3]) {
    for stmt in block {
        match stmt {
            Stmt::Let(value, Op::Builtin(Builtin::ThreadId(axis))) => {
                *stmt = Stmt::Let(*value, Op::Cast(thread[*axis as usize]))
            }
            Stmt::Let(value, Op::Builtin(Builtin::LocalId(axis @ (0 | 1)))) => {
                *stmt = Stmt::Let(*value, Op::Cast(local[*axis as usize]))
            }
            _ => stmt.blocks_mut(&mut |inner| place(inner, local, thread)),
        }
    }
}

struct Copy<'a> {
    renaming: Renaming<'a>,
    local: [Operand; 2],
    thread: [Operand; 3],
}

impl Copy<'_> {
    fn of(&mut self, run: &[Stmt], target: &mut Function) -> Block {
        let mut block = self.renaming.block(run, target);
        place(&mut block, self.local, self.thread);
        block
    }
}

struct Interleaver<'a> {
    program: &'a Program,
    callees: Vec<Effects>,
    varying: Varying,
    copies: Vec<Copy<'a>>,
}

impl<'a> Interleaver<'a> {
    fn new(thread: &Function, program: &'a Program, copies: Vec<Copy<'a>>) -> Self {
        let callees = Effects::of_callees(program);
        let varying = Varying::between_threads(thread, program, &callees);
        Self { program, callees, varying, copies }
    }

    fn effects(&self, stmt: &Stmt) -> Effects {
        Effects::of(stmt, self.program, &self.callees)
    }

    /// How a block that ends the thread divides: what the copies run together, and then either a branch
    /// that they all take alike, or what they run one after another.
    fn divide<'b>(&self, block: &'b [Stmt]) -> (&'b [Stmt], &'b [Stmt], bool) {
        let (together, rest) =
            block.split_at(block.iter().take_while(|stmt| self.keeps_together(stmt)).count());
        (together, rest, matches!(rest, [branch @ Stmt::If { .. }] if self.varying.is_uniform(branch)))
    }

    /// Whether the copies would reach each barrier together, in a block that ends the thread.
    fn waits_together(&self, block: &[Stmt]) -> bool {
        let (together, rest, branches) = self.divide(block);
        let is_apart = |stmt: &Stmt| stmt.contains(&Stmt::is_collective) && !self.is_shared(stmt);
        !contains(together, &is_apart)
            && match rest {
                [Stmt::If { accept, reject, .. }] if branches => {
                    self.waits_together(accept) && self.waits_together(reject)
                }
                _ => !contains(rest, &Stmt::is_collective),
            }
    }

    /// Adds a block that ends the thread.
    fn tail(&mut self, block: &[Stmt], code: &mut Code) {
        let (together, rest, branches) = self.divide(block);
        self.block(together, code);
        if branches {
            let branch = rest[0].map_blocks(&mut |inner| code.nested(|code| self.tail(inner, code)));
            return self.steer(branch, code);
        }
        for copy in &mut self.copies {
            let (mut rest, label) = (copy.of(rest, code.function), code.function.new_label());
            replace_returns(&mut rest, Stmt::Break(label));
            code.push(Stmt::Scope { label, body: rest });
        }
    }

    /// Adds control flow, which the first copy steers for all.
    fn steer(&self, mut stmt: Stmt, code: &mut Code) {
        stmt.operands_mut(&mut |operand| *operand = self.copies[0].renaming.operand(*operand));
        code.push(stmt);
    }

    /// Whether all copies are sure to go on to the same statement after this one.
    fn keeps_together(&self, stmt: &Stmt) -> bool {
        !stmt.escapes() || self.is_shared(stmt)
    }

    /// Whether it is control flow that one copy can steer for all.
    fn is_shared(&self, stmt: &Stmt) -> bool {
        let steers = stmt.is_exit()
            || matches!(stmt, Stmt::Barrier)
            || stmt.label().is_some()
            || matches!(stmt, Stmt::If { .. });
        let mut shared = steers && self.varying.is_uniform(stmt);
        stmt.blocks(&mut |inner| shared = shared && inner.iter().all(|stmt| self.keeps_together(stmt)));
        shared
    }

    fn only_computes(&self, stmt: &Stmt) -> bool {
        matches!(stmt, Stmt::Let(..) | Stmt::Set(..) | Stmt::ReadTexel { .. } | Stmt::Call { .. })
            && !self.effects(stmt).writes
    }

    fn block(&mut self, mut block: &[Stmt], code: &mut Code) {
        while let Some(first) = block.first() {
            // A thread's stores stay together, so that neighbouring ones can be joined.
            let is_store = |stmt: &Stmt| matches!(stmt, Stmt::Store(..));
            let joins = |stmt: &&Stmt| match is_store(first) {
                true => is_store(stmt) || (matches!(stmt, Stmt::Let(..)) && stmt.access().is_none()),
                false => self.only_computes(stmt),
            };
            let length = block.iter().take_while(joins).count().max(1);
            if self.is_shared(first) {
                let shared = first.map_blocks(&mut |inner| code.nested(|code| self.block(inner, code)));
                self.steer(shared, code);
            } else {
                for copy in &mut self.copies {
                    let run = copy.of(&block[..length], code.function);
                    code.block.extend(run);
                }
            }
            block = &block[length..];
        }
    }
}
