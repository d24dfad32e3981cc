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
    pub planar: bool,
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

/// Adds `body` once for each thread of a block. In it `LocalId` is the user's thread within the workgroup,
/// whose first thread is `origin`.
pub fn interleave(
    body: &Function,
    program: &Program,
    callees: &[Effects],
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
    let varying = Varying::analyse(body, &|stmt| {
        let effects = Effects::of(stmt, program, callees);
        effects.varies || effects.writes
    });
    let mut this = Interleaver { program, callees, varying, copies };

    // From where the threads may end one by one, they run one after another.
    let together = body.body.iter().take_while(|stmt| this.keeps_together(stmt)).count();
    this.block(&body.body[..together], code);
    for copy in &mut this.copies {
        let mut rest = copy.of(&body.body[together..], code.function);
        let label = code.function.new_label();
        replace_returns(&mut rest, Stmt::Break(label));
        code.push(Stmt::Scope { label, body: rest });
    }
}

/// Adds a loop that runs `body`, as written, for each thread of the workgroup that the grid has.
pub fn one_by_one(mut body: Block, arrangement: &Arrangement, origin: [Operand; 3], code: &mut Code) {
    let lane = code.builtin(Builtin::LocalIndex);
    code.repeat(arrangement.copies(), |code, round, label| {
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
            Stmt::Let(value, Op::Builtin(Builtin::LocalId(axis))) => {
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
    callees: &'a [Effects],
    varying: Varying,
    copies: Vec<Copy<'a>>,
}

impl Interleaver<'_> {
    /// Whether all copies are sure to go on to the same statement after this one.
    fn keeps_together(&self, stmt: &Stmt) -> bool {
        !stmt.escapes() || self.is_shared(stmt)
    }

    /// Whether it is control flow that one copy can steer for all.
    fn is_shared(&self, stmt: &Stmt) -> bool {
        let steers = stmt.is_exit() || stmt.label().is_some() || matches!(stmt, Stmt::If { .. });
        let mut shared = steers && self.varying.is_uniform(stmt);
        stmt.blocks(&mut |inner| shared = shared && inner.iter().all(|stmt| self.keeps_together(stmt)));
        shared
    }

    fn only_computes(&self, stmt: &Stmt) -> bool {
        let effects = Effects::of(stmt, self.program, self.callees);
        matches!(stmt, Stmt::Let(..) | Stmt::Set(..) | Stmt::ReadTexel { .. } | Stmt::Call { .. })
            && !effects.writes
    }

    fn block(&mut self, mut block: &[Stmt], code: &mut Code) {
        while let Some(first) = block.first() {
            let length = block.iter().take_while(|stmt| self.only_computes(stmt)).count().max(1);
            if self.is_shared(first) {
                let mut shared = first.map_blocks(&mut |inner| code.nested(|code| self.block(inner, code)));
                shared.operands_mut(&mut |operand| *operand = self.copies[0].renaming.operand(*operand));
                code.push(shared);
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
