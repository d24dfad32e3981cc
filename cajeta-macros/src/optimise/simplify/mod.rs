//! One walk that folds constants, forwards variables, numbers values and drops the checks that ranges prove.
//!
//! Every value gets a new name, so the input may define one more than once, as unrolled copies do.

mod ranges;
mod values;

use values::{Key, Known};

use crate::ir::*;

/// A branch whose arms are this short and do nothing but compute becomes a choice between values.
const MAX_SPECULATED: usize = 16;

pub fn simplify(function: &mut Function, program: &Program, callees: &[Effects]) {
    let body = std::mem::take(&mut function.body);
    let mut this = Simplifier {
        program,
        callees,
        waits: contains(&body, &Stmt::is_collective),
        renamed: vec![None; function.values.len()],
        known: Vec::new(),
        variables: vec![None; function.variables.len()],
        table: Map::default(),
        undo: Vec::new(),
        writes: [0; 3],
        code: Code::new(function),
    };
    let mut parameters = std::mem::take(&mut this.code.function.parameters);
    this.define(&mut parameters);
    this.block(&body);
    (function.body, function.parameters) = (this.code.block, parameters);
}

struct Simplifier<'a> {
    program: &'a Program,
    callees: &'a [Effects],
    code: Code<'a>,
    /// Whether the function has a barrier.
    waits: bool,
    renamed: Vec<Option<Operand>>,
    /// For each new value.
    known: Vec<Known>,
    /// What each variable is known to hold.
    variables: Vec<Option<Operand>>,
    table: Map<Key, Operand>,
    undo: Vec<Undo>,
    /// How many writes have passed, for each `Region`.
    writes: [u32; 3],
}

/// Knowledge ends with the block that gained it.
enum Undo {
    Key(Key, Option<Operand>),
    Range(Value, Option<ranges::Range>),
    Variable(VariableId, Option<Operand>),
}

#[derive(Clone, Copy)]
enum Region {
    Device,
    Shared,
    Private,
}

impl Simplifier<'_> {
    fn operand(&self, operand: Operand) -> Operand {
        let Operand::Value(value) = operand else { return operand };
        self.settled(self.renamed[value.0 as usize].expect("a value is defined before its uses"))
    }

    fn define(&mut self, values: &mut [Value]) {
        for value in values {
            let fresh = self.fresh(self.code.function.scalar_of((*value).into()));
            self.renamed[value.0 as usize] = Some(fresh.into());
            *value = fresh;
        }
    }

    fn hold(&mut self, variable: VariableId, value: Option<Operand>) {
        let old = std::mem::replace(&mut self.variables[variable.0 as usize], value);
        self.undo.push(Undo::Variable(variable, old));
    }

    fn get(&mut self, variable: VariableId) -> Operand {
        self.variables[variable.0 as usize].unwrap_or_else(|| {
            let value = self.fresh(self.code.function.variables[variable.0 as usize].scalar);
            self.code.push(Stmt::Let(value, Op::Get(variable)));
            self.hold(variable, Some(value.into()));
            value.into()
        })
    }

    fn set(&mut self, variable: VariableId, value: Operand) {
        if self.variables[variable.0 as usize] != Some(value) {
            self.hold(variable, Some(value));
            self.code.push(Stmt::Set(variable, value));
        }
    }

    fn forget_assigned(&mut self, block: &[Stmt]) {
        assigned(block).into_iter().for_each(|variable| self.hold(variable, None));
    }

    fn region(&self, memory: MemoryId) -> Region {
        match self.program.space(memory) {
            Space::Shared { .. } => Region::Shared,
            Space::Private { .. } => Region::Private,
            _ => Region::Device,
        }
    }

    fn writes_to(&self, memory: MemoryId) -> u32 {
        if self.program.is_read_only(memory) { 0 } else { self.writes[self.region(memory) as usize] }
    }

    fn note_writes(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Store(access, _) => self.writes[self.region(access.memory) as usize] += 1,
            Stmt::WriteTexel { .. } => self.writes[Region::Device as usize] += 1,
            Stmt::Let(..) | Stmt::Set(..) => {}
            _ if stmt.is_collective() || Effects::of(stmt, self.program, self.callees).writes => {
                self.writes.iter_mut().for_each(|count| *count += 1);
            }
            _ => {}
        }
    }

    /// A block of its own, and whether it always exits.
    fn scoped(&mut self, write: impl FnOnce(&mut Self) -> bool) -> (Block, bool) {
        let (outer, mark) = (std::mem::take(&mut self.code.block), self.undo.len());
        let exits = write(self);
        for step in self.undo.split_off(mark).into_iter().rev() {
            match step {
                Undo::Key(key, Some(old)) => drop(self.table.insert(key, old)),
                Undo::Key(key, None) => drop(self.table.remove(&key)),
                Undo::Range(value, old) => self.known_mut(value).range = old,
                Undo::Variable(variable, old) => self.variables[variable.0 as usize] = old,
            }
        }
        (std::mem::replace(&mut self.code.block, outer), exits)
    }

    /// Gives whether the block always exits. What follows an exit is dropped.
    fn block(&mut self, block: &[Stmt]) -> bool {
        block.iter().any(|stmt| self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &Stmt) -> bool {
        match *stmt {
            Stmt::Let(value, Op::Get(variable)) => self.renamed[value.0 as usize] = Some(self.get(variable)),
            Stmt::Let(value, ref op) => {
                let mut op = op.clone();
                op.operands_mut(&mut |operand| *operand = self.operand(*operand));
                self.renamed[value.0 as usize] =
                    Some(self.op(self.code.function.scalar_of(value.into()), op));
            }
            Stmt::Set(variable, value) => self.set(variable, self.operand(value)),
            Stmt::If { condition, ref accept, ref reject } => {
                return self.branch(self.operand(condition), accept, reject);
            }
            Stmt::Scope { label, ref body } => {
                if !body.iter().any(|stmt| stmt.breaks(label)) {
                    return self.block(body);
                }
                let (body, _) = self.scoped(|this| this.block(body));
                self.forget_assigned(&body);
                self.code.push(Stmt::Scope { label, body });
            }
            Stmt::Loop { ref body, .. } | Stmt::For { ref body, .. } => self.repeat(stmt, body),
            _ => {
                let mut stmt = stmt.clone();
                stmt.operands_mut(&mut |operand| *operand = self.operand(*operand));
                let exits = stmt.is_exit();
                self.simple(stmt);
                return exits;
            }
        }
        false
    }

    /// A statement with no blocks, whose operands are renamed.
    fn simple(&mut self, mut stmt: Stmt) {
        let key = match stmt {
            Stmt::Check { holds, .. } if holds == true.into() => return,
            // Where a faulted thread has to go on to the barriers, a check proves nothing but itself.
            Stmt::Check { holds, .. } if self.waits => {
                self.narrow(holds, (1, 1));
                None
            }
            Stmt::Check { holds, .. } => {
                self.assume(holds, true);
                None
            }
            Stmt::ReadTexel { argument, ref read, .. } => {
                let writes =
                    if self.program.is_image(argument) { self.writes[Region::Device as usize] } else { 0 };
                Some(Key::Texel(argument, read.clone(), writes))
            }
            Stmt::Call { function, ref arguments, ref results } => {
                let callee = self.callees[function.0 as usize];
                (!callee.writes && !callee.varies && !results.is_empty())
                    .then(|| Key::Call(function, arguments.clone()))
            }
            _ => None,
        };
        // The results of one statement are numbered in a row.
        if let Some(&Operand::Value(first)) = key.as_ref().and_then(|key| self.table.get(key)) {
            for (same, result) in (first.0..).zip(stmt.results()) {
                self.renamed[result.0 as usize] = Some(Value(same).into());
            }
            return;
        }
        self.define(stmt.results_mut());
        if let Some(key) = key {
            self.remember(key, stmt.results()[0].into());
        }
        self.note_writes(&stmt);
        self.code.push(stmt);
    }

    fn repeat(&mut self, stmt: &Stmt, body: &[Stmt]) {
        let mut new = stmt.map_blocks(&mut |_| Vec::new());
        new.operands_mut(&mut |operand| *operand = self.operand(*operand));
        if new.rounds() == Some(0) {
            return;
        }
        self.define(new.results_mut());
        self.forget_assigned(body);
        walk(body, &mut |stmt| self.note_writes(stmt));
        let (mut body, _) = self.scoped(|this| {
            if let Stmt::For { counter, start, end, inclusive, .. } = new {
                this.assume_comparison(Op::Binary(Binary::Le, start, counter.into()));
                this.assume_comparison(Op::Binary(
                    if inclusive { Binary::Le } else { Binary::Lt },
                    counter.into(),
                    end,
                ));
            }
            this.block(body)
        });
        new.blocks_mut(&mut |block| *block = std::mem::take(&mut body));
        self.code.push(new);
    }

    fn arm(&mut self, condition: Operand, holds: bool, block: &[Stmt]) -> (Block, bool) {
        self.scoped(|this| {
            this.assume(condition, holds);
            this.block(block)
        })
    }

    fn branch(&mut self, condition: Operand, accept: &[Stmt], reject: &[Stmt]) -> bool {
        if let Some(constant) = condition.constant() {
            return self.block(if constant.bits != 0 { accept } else { reject });
        }
        // Beside an arm that exits, the other is only what comes next.
        for (holds, leaving, staying) in [(true, accept, reject), (false, reject, accept)] {
            if leaving.last().is_some_and(Stmt::is_exit) {
                let (leaving, _) = self.arm(condition, holds, leaving);
                if holds {
                    self.code.when(condition, leaving)
                } else {
                    self.code.unless(condition, leaving)
                }
                self.assume(condition, !holds);
                return self.block(staying);
            }
        }
        let ((accept, accept_exits), (reject, reject_exits)) =
            (self.arm(condition, true, accept), self.arm(condition, false, reject));
        if self.is_speculable(&accept) && self.is_speculable(&reject) {
            self.choose(condition, [accept, reject]);
            return false;
        }
        self.forget_assigned(&accept);
        self.forget_assigned(&reject);
        self.code.push(Stmt::If { condition, accept, reject });
        accept_exits && reject_exits
    }

    fn is_speculable(&self, arm: &[Stmt]) -> bool {
        let harmless = |stmt: &Stmt| match stmt {
            Stmt::Let(_, Op::Load(access)) => {
                matches!(self.program.space(access.memory), Space::Words { .. })
                    && access.index.constant().is_some()
            }
            Stmt::Let(..) | Stmt::Set(..) => true,
            _ => false,
        };
        arm.len() <= MAX_SPECULATED && arm.iter().all(harmless)
    }

    /// Runs both arms, and sets each variable to the value from the one that was to be taken.
    fn choose(&mut self, condition: Operand, arms: [Block; 2]) {
        let mut outcomes = std::collections::BTreeMap::<VariableId, [Option<Operand>; 2]>::new();
        for (side, arm) in arms.into_iter().enumerate() {
            for stmt in arm {
                match stmt {
                    Stmt::Set(variable, value) => outcomes.entry(variable).or_default()[side] = Some(value),
                    stmt => self.code.push(stmt),
                }
            }
        }
        let chosen = outcomes.into_iter().map(|(variable, sides)| {
            let [a, b] = sides.map(|side| side.unwrap_or_else(|| self.get(variable)));
            let scalar = self.code.function.scalar_of(a);
            (variable, self.op(scalar, Op::Select(condition, a, b)))
        });
        for (variable, value) in chosen.collect::<Vec<_>>() {
            self.set(variable, value);
        }
    }
}
