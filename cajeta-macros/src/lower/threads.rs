//! Thread positions, barriers, shared variables, subgroups and atomics.

use super::memory::{Storage, holds_reference};
use super::tree::Cell;
use super::{Flow, Lowerer, Tree};
use crate::check::Ty;
use crate::ir::{Access, AtomicOp, Binary, Builtin, Op, Operand, Scalar, Space, Stmt, SubgroupOp};
use crate::parse::ast::{LocalId, NodeId};

const SUBGROUP_OPERATIONS: [(&str, SubgroupOp); 8] = [
    ("subgroup_sum", SubgroupOp::Sum),
    ("subgroup_min", SubgroupOp::Min),
    ("subgroup_max", SubgroupOp::Max),
    ("subgroup_prefix_sum", SubgroupOp::PrefixSum),
    ("subgroup_ballot", SubgroupOp::Ballot),
    ("subgroup_any", SubgroupOp::Any),
    ("subgroup_all", SubgroupOp::All),
    ("read_lane", SubgroupOp::Shuffle),
];

impl Lowerer {
    fn builtin(&mut self, builtin: Builtin) -> Operand {
        self.op(Scalar::U32, Op::Builtin(builtin))
    }

    /// The number of threads in the declared workgroup, which `what` needs.
    fn require_workgroup(&mut self, id: NodeId, what: &str) -> Flow<u32> {
        let Some(sides) = self.program.workgroup else {
            let help = "declare one, as in `#[kernel(workgroup = 256)]` or `#[kernel(workgroup = [16, 16])]`";
            return Err(self.refuse(
                id,
                format!("{what} needs a workgroup, and this kernel declares none"),
                help,
            ));
        };
        Ok(sides.iter().product())
    }

    pub(super) fn thread_intrinsic(&mut self, id: NodeId, name: &str, arguments: &[Tree]) -> Flow {
        if let Some(operation) = name.strip_prefix("atomic_") {
            let operands = self.operands(id, &arguments[1..])?;
            return self.atomic(id, operation, &arguments[0].clone().peeled(), &operands);
        }
        if name == "require_relaxed" {
            if arguments[0] == Operand::from(0i32).into() {
                return Ok(Tree::UNIT);
            }
            let help =
                "write `Ordering::Relaxed`, and order threads with `barrier()` or with a second launch";
            return Err(self.refuse(id, "a GPU's atomics are relaxed, and give no other ordering", help));
        }
        if name == "workgroup_threads" {
            return Ok(Operand::from(
                self.program.workgroup.map_or(1, |sides| sides.iter().product::<u32>()),
            )
            .into());
        }
        if !matches!(name, "thread_id" | "grid_size" | "thread_index") {
            let what = format!("`{}()`", self.called_by_user(name));
            self.require_workgroup(id, &what)?;
        }
        let mut axes = |builtin: fn(u8) -> Builtin| {
            Tree::Parts((0..3).map(|axis| self.builtin(builtin(axis)).into()).collect())
        };
        let builtin = match name {
            "thread_id" => return Ok(axes(Builtin::ThreadId)),
            "grid_size" => return Ok(axes(Builtin::GridSize)),
            "local_id" => return Ok(axes(Builtin::LocalId)),
            "group_id" => return Ok(axes(Builtin::GroupId)),
            "thread_index" => Builtin::ThreadIndex,
            "local_index" => Builtin::LocalIndex,
            "subgroup_size" => Builtin::SubgroupSize,
            "subgroup_lane" => Builtin::SubgroupLane,
            "subgroup_id" => Builtin::SubgroupId,
            "reported_subgroups" => Builtin::SubgroupCount,
            "barrier" => {
                self.collective(id, Stmt::Barrier);
                return Ok(Tree::UNIT);
            }
            _ => return self.subgroup(id, name, arguments),
        };
        Ok(self.builtin(builtin).into())
    }

    fn subgroup(&mut self, id: NodeId, name: &str, arguments: &[Tree]) -> Flow {
        let (_, op) =
            *SUBGROUP_OPERATIONS.iter().find(|row| row.0 == name).ok_or_else(|| self.ill_formed(id))?;
        let operands = self.operands(id, arguments)?;
        let (scalar, count) =
            if op == SubgroupOp::Ballot { (Scalar::U32, 4) } else { (self.scalar_type(operands[0]), 1) };
        let votes = matches!(op, SubgroupOp::Ballot | SubgroupOp::Any | SubgroupOp::All);
        if !votes && scalar.bits() != 32 {
            return Err(self.refuse(
                id,
                "subgroup operations take `u32`, `i32` or `f32`",
                "give the value one of these types",
            ));
        }
        let results: Vec<_> = (0..count).map(|_| self.builder.function.new_value(scalar)).collect();
        self.collective(id, Stmt::Subgroup { op, operands, results: results.clone() });
        let mut lanes: Vec<Tree> = results.into_iter().map(|result| Operand::from(result).into()).collect();
        Ok(if count == 1 { lanes.remove(0) } else { Tree::Parts(lanes) })
    }

    fn atomic(&mut self, id: NodeId, operation: &str, place: &Tree, operands: &[Operand]) -> Flow {
        let cell = match place {
            Tree::Choice(condition, sides) => {
                let on = |side| move |this: &mut Self| this.atomic(id, operation, side, operands);
                return self.branch(id, *condition, on(&sides[0]), on(&sides[1]));
            }
            Tree::Cell(cell)
                if matches!(
                    self.program.space(cell.access.memory),
                    Space::Buffer { .. } | Space::Shared { .. }
                ) =>
            {
                cell
            }
            Tree::Absent => return Err(super::Stop),
            _ => {
                return Err(self.refuse(
                    id,
                    "no other thread can see this atomic",
                    "put `#[shared]` on its `let`, or use a plain number",
                ));
            }
        };
        let op = match (operation, operands) {
            ("store", &[value]) => AtomicOp::Store(value),
            ("swap", &[value]) => AtomicOp::Swap(value),
            ("add", &[value]) => AtomicOp::Add(value),
            ("sub", &[value]) => AtomicOp::Sub(value),
            ("min", &[value]) => AtomicOp::Min(value),
            ("max", &[value]) => AtomicOp::Max(value),
            ("and", &[value]) => AtomicOp::And(value),
            ("or", &[value]) => AtomicOp::Or(value),
            ("xor", &[value]) => AtomicOp::Xor(value),
            (_, &[expected, new]) => AtomicOp::CompareExchange { expected, new },
            _ => AtomicOp::Load,
        };
        let result = (operation != "store").then(|| self.builder.function.new_value(cell.scalar));
        self.push(Stmt::Atomic { op, access: cell.access, result });
        Ok(result.map_or(Tree::UNIT, |result| Operand::from(result).into()))
    }

    pub(super) fn shared_variable(&mut self, id: NodeId, local: LocalId, value: Tree) -> Flow {
        let threads = self.require_workgroup(id, "a shared variable")?;
        let (name, ty) = self.local(local);
        if holds_reference(&ty) {
            return Err(self.refuse(id, "a shared variable cannot hold a reference", "keep an index"));
        }
        let place = self.allocate(id, &name, &ty, Storage::Shared)?;
        if self.builder.loops > 0 {
            // Other threads may still be reading the last round's.
            self.collective(id, Stmt::Barrier);
        }
        self.initialise(id, &place, &value, &ty, threads)?;
        self.collective(id, Stmt::Barrier);
        Ok(place)
    }

    /// All threads fill what repeats a constant. Anything else is written by thread 0, as it has it.
    fn initialise(&mut self, id: NodeId, place: &Tree, value: &Tree, ty: &Ty, threads: u32) -> Flow<()> {
        let own = self.builtin(Builtin::LocalIndex);
        let mut fills = Vec::new();
        if !repeated_constants(place, value, &mut fills) || ty.scalars(1).is_some() {
            let is_first = self.binary(Binary::Eq, own, 0u32);
            return self
                .branch(
                    id,
                    is_first,
                    |this| this.store(id, place, value).map(|()| Tree::UNIT),
                    |_| Ok(Tree::UNIT),
                )
                .map(drop);
        }
        for (cell, constant) in fills {
            let Space::Shared { len, .. } = *self.program.space(cell.access.memory) else { continue };
            let fill = |this: &mut Self, start: Operand| {
                let index = this.binary(Binary::Add, own, start);
                this.store_cell(
                    &Cell { access: Access::element(cell.access.memory, index), ..cell.clone() },
                    constant,
                );
            };
            match len / threads {
                0 => {}
                1 => fill(self, 0u32.into()),
                rounds => self.repeat(rounds, |this, round| {
                    let start = this.binary(Binary::Mul, round, threads);
                    fill(this, start);
                }),
            }
            if len % threads != 0 {
                let condition = self.binary(Binary::Lt, own, len % threads);
                let (accept, ()) = self.nested(|this| fill(this, (len - len % threads).into()));
                self.push(Stmt::If { condition, accept, reject: Vec::new() });
            }
        }
        Ok(())
    }
}

/// Pairs each memory with the one constant that all of it is to hold, if there is such a constant.
fn repeated_constants(place: &Tree, value: &Tree, fills: &mut Vec<(Cell, Operand)>) -> bool {
    match (place, value) {
        (Tree::Cell(cell), Tree::Scalar(constant @ Operand::Constant(_))) => {
            fills.push((cell.clone(), *constant));
            true
        }
        (Tree::Array { first, .. }, Tree::Repeat(element, _)) => repeated_constants(first, element, fills),
        (Tree::Array { first, .. }, Tree::Parts(elements)) => {
            elements.iter().all(|element| *element == elements[0])
                && repeated_constants(first, &elements[0], fills)
        }
        (Tree::Parts(places), Tree::Parts(values)) => {
            places.iter().zip(values).all(|(place, value)| repeated_constants(place, value, fills))
        }
        _ => false,
    }
}
