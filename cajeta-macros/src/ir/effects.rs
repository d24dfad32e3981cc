//! What running a function may do, its callees included.

use super::*;

#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    pub faults: bool,
    /// It writes memory or an image.
    pub writes: bool,
    /// It reads something that can differ between the threads of a workgroup, or over time.
    pub varies: bool,
    /// It has a loop that is not known to end.
    pub spins: bool,
    /// It reads atomics, through which another thread may steer it.
    pub polls: bool,
    /// It uses its thread's coordinates or private memory, so it cannot stand for another thread.
    pub personal: bool,
}

impl Program {
    /// Whether a launch can reach a loop that is not known to end.
    pub fn spins(&self) -> bool {
        Effects::of_block(&self.entry.body, self, &Effects::of_callees(self)).spins
    }
}

impl Effects {
    /// One for each of [`Program::functions`].
    pub fn of_callees(program: &Program) -> Vec<Self> {
        let mut all = Vec::with_capacity(program.functions.len());
        for function in &program.functions {
            let mut effects = Self::of_block(&function.body, program, &all);
            effects.varies &= !effects.faults || varies_but_for_reports(&function.body, program, &all);
            all.push(effects);
        }
        all
    }

    pub fn of_block(block: &[Stmt], program: &Program, callees: &[Self]) -> Self {
        let mut all = Self::default();
        walk(block, &mut |stmt| {
            let own = Self::of(stmt, program, callees);
            all.faults |= own.faults;
            all.writes |= own.writes;
            all.varies |= own.varies;
            all.spins |= own.spins;
            all.polls |= own.polls;
            all.personal |= own.personal;
        });
        all
    }

    /// Of one statement, without those inside it.
    pub fn of(stmt: &Stmt, program: &Program, callees: &[Self]) -> Self {
        let none = Self::default();
        let private = |access: &Access| program.is_private(access.memory);
        match stmt {
            Stmt::Let(_, Op::Builtin(Builtin::GridSize(_) | Builtin::GroupId(_))) => none,
            Stmt::Let(_, Op::Builtin(Builtin::SubgroupSize | Builtin::SubgroupCount)) => none,
            Stmt::Let(_, Op::Builtin(_)) => Self { varies: true, personal: true, ..none },
            Stmt::Let(_, Op::Load(access)) => {
                Self { varies: !program.is_read_only(access.memory), personal: private(access), ..none }
            }
            Stmt::ReadTexel { argument, .. } => Self { varies: program.is_image(*argument), ..none },
            Stmt::Store(access, _) => Self { writes: true, personal: private(access), ..none },
            Stmt::WriteTexel { .. } => Self { writes: true, ..none },
            Stmt::Atomic { result, .. } => {
                Self { writes: true, varies: true, polls: result.is_some(), ..none }
            }
            Stmt::Subgroup { .. } => Self { writes: true, varies: true, ..none },
            Stmt::Check { .. } | Stmt::Fault { .. } => Self { faults: true, ..none },
            Stmt::Loop { label, body } => Self { spins: !termination::ends(*label, body, program), ..none },
            Stmt::Call { function, .. } => callees[function.0 as usize],
            _ => none,
        }
    }
}

/// A thread's coordinates do not make a function vary if they only say who has faulted.
fn varies_but_for_reports(body: &[Stmt], program: &Program, callees: &[Effects]) -> bool {
    let (mut coordinates, mut varies) = (Set::default(), false);
    walk(body, &mut |stmt| match stmt {
        Stmt::Let(value, Op::Builtin(Builtin::ThreadId(_))) => _ = coordinates.insert(Operand::from(*value)),
        Stmt::Check { holds, .. } => varies |= coordinates.contains(holds),
        _ => {
            varies |= Effects::of(stmt, program, callees).varies;
            stmt.operands(&mut |operand| varies |= coordinates.contains(operand));
        }
    });
    varies
}
