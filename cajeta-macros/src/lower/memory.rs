//! Makes places, and reads and writes them.

use super::tree::{Cell, MAX_SHORT_ARRAY, Step};
use super::{Flow, Lowerer, Tree, scalar_of};
use crate::check::{Kind, MAX_SCALARS, Ty};
use crate::diagnostic::Diagnostic;
use crate::ir::{Access, Binary, Constant, Op, Operand, Scalar, Space, Stmt};
use crate::parse::ast::NodeId;

/// An array with more scalars is copied by a loop, and not a value at a time.
const MAX_UNROLLED_COPY: u64 = 32;
/// The most scalars in one array of a thread's own.
const MAX_PRIVATE: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Mutable,
    /// Written once, to hold a value.
    Frozen,
    Shared,
}

pub fn holds_reference(ty: &Ty) -> bool {
    ty.holds(&|part| part.target().is_some())
}

impl Lowerer {
    /// Each scalar of an array's element gets an array of its own.
    pub(super) fn allocate(&mut self, node: NodeId, name: &str, ty: &Ty, storage: Storage) -> Flow {
        if ty.scalar().is_none()
            && storage != Storage::Shared
            && !self.evaluating
            && ty.scalars(MAX_PRIVATE).is_none()
        {
            let problem = format!(
                "a thread can hold at most {MAX_PRIVATE} numbers in one variable, and `{ty}` has more"
            );
            return Err(self.refuse(node, problem, "keep large data in a `KernelBuffer`"));
        }
        Ok(self.allocate_within(name, ty, storage, &[]))
    }

    fn allocate_within(&mut self, name: &str, ty: &Ty, storage: Storage, lengths: &[u32]) -> Tree {
        let in_registers = lengths.is_empty() && storage == Storage::Mutable;
        if let Some(scalar) = ty.scalar().map(scalar_of) {
            if in_registers {
                return Tree::Variable(self.builder.function.new_variable(Some(name), scalar));
            }
            let len = lengths.iter().product::<u32>().max(1);
            let space = match storage {
                Storage::Shared => Space::Shared { scalar, len, atomic: ty.is_atomic() },
                _ => Space::Private { scalar, len },
            };
            let access = Access::element(self.program.new_memory(name, space), 0u32.into());
            let steps =
                (1..=lengths.len()).map(|inner| Step::Elements(lengths[inner..].iter().product())).collect();
            return Tree::Cell(Cell { access, scalar, steps });
        }
        match ty.array() {
            _ if ty.target().is_some() => Tree::Absent,
            Some((element, len))
                if len == 0 || (in_registers && len <= MAX_SHORT_ARRAY && element.array().is_none()) =>
            {
                Tree::Parts((0..len).map(|_| self.allocate_within(name, element, storage, lengths)).collect())
            }
            Some((element, len)) => {
                let first = self.allocate_within(name, element, storage, &[lengths, &[len]].concat());
                Tree::Array { first: Box::new(first), ty: ty.clone(), frozen: storage == Storage::Frozen }
            }
            None => {
                let fields = ty.fields().into_iter();
                Tree::Parts(
                    fields
                        .map(|(field, ty)| {
                            self.allocate_within(&format!("{name}_{field}"), &ty, storage, lengths)
                        })
                        .collect(),
                )
            }
        }
    }

    /// Puts a value in a new place that can be written. The references in it stay as they are.
    pub(super) fn spill(&mut self, node: NodeId, name: &str, value: Tree, ty: &Ty) -> Flow {
        if ty.scalar().is_some() || !holds_reference(ty) {
            let place = self.allocate(node, name, ty, Storage::Mutable)?;
            self.store(node, &place, &value)?;
            return Ok(place);
        }
        if ty.target().is_some() || ty.is(&Kind::Array) {
            return Ok(value);
        }
        let parts = ty.parts().into_iter().enumerate().map(|(position, ty)| {
            let part = self.part(&value, position);
            self.spill(node, name, part, &ty)
        });
        parts.collect::<Flow<_>>().map(Tree::Parts)
    }

    /// Element 0 of a read-only array that holds these values, if they are constants and worth one.
    pub(super) fn table(&mut self, elements: &[Tree]) -> Option<Tree> {
        if elements.len() <= MAX_SHORT_ARRAY as usize || !elements.iter().all(Tree::is_constant) {
            return None;
        }
        if !self.tables.contains_key(elements) {
            let first = self.columns(elements)?;
            self.tables.insert(elements.to_vec(), first);
        }
        self.tables.get(elements).cloned()
    }

    fn columns(&mut self, rows: &[Tree]) -> Option<Tree> {
        if let Tree::Scalar(first) = &rows[0] {
            let constants = rows
                .iter()
                .map(|row| if let Tree::Scalar(operand) = row { operand.constant() } else { None });
            let memory = self.program.new_memory("table", Space::Constant(constants.collect::<Option<_>>()?));
            let (access, scalar) = (Access::element(memory, 0u32.into()), self.scalar_type(*first));
            return Some(Tree::Cell(Cell { access, scalar, steps: vec![Step::Elements(1)] }));
        }
        let width = self
            .len(&rows[0])
            .constant()
            .filter(|_| matches!(rows[0], Tree::Parts(_) | Tree::Repeat(..)))?
            .bits as usize;
        if width <= MAX_SHORT_ARRAY as usize || !self.is_homogeneous(&rows[0], width) {
            let columns = (0..width).map(|position| {
                let column: Vec<_> = rows.iter().map(|row| self.part(row, position)).collect();
                self.columns(&column)
            });
            return columns.collect::<Option<_>>().map(Tree::Parts);
        }
        let all: Vec<_> = rows
            .iter()
            .flat_map(|row| (0..width).map(move |position| (row, position)))
            .map(|(row, at)| self.part(row, at))
            .collect();
        let mut first = self.columns(&all)?;
        first.visit(&mut |tree| {
            if let Tree::Cell(Cell { steps, .. }) = tree
                && let Some(&Step::Elements(step)) = steps.first()
            {
                steps.insert(0, Step::Elements(step * width as u32));
            }
        });
        let ty = Ty::new(Kind::Array, [Ty::unit(), Ty::Number(width as i128)]);
        Some(Tree::Array { first: Box::new(first), ty, frozen: true })
    }

    /// Whether all parts have one shape, so that they can be laid out as an array.
    fn is_homogeneous(&mut self, row: &Tree, width: usize) -> bool {
        let mut shapes = (0..width).map(|position| {
            let mut part = self.part(row, position);
            self.hollow(&mut part);
            part
        });
        let first = shapes.next();
        shapes.all(|shape| Some(shape) == first)
    }

    pub(super) fn load(&mut self, node: NodeId, place: &Tree) -> Flow {
        Ok(match place {
            Tree::Variable(variable) => self.get(*variable).into(),
            Tree::Cell(cell) => self.load_cell(cell).into(),
            Tree::Parts(parts) => {
                Tree::Parts(parts.iter().map(|part| self.load(node, part)).collect::<Flow<_>>()?)
            }
            Tree::Array { ty, frozen: false, .. } => {
                match ty.array().filter(|_| ty.scalars(MAX_UNROLLED_COPY).is_some()) {
                    Some((_, len)) => Tree::Parts(self.loaded_parts(node, place, len as usize)?),
                    None => {
                        let copy = self.allocate(node, "copy", ty, Storage::Frozen)?;
                        self.store(node, &copy, place)?;
                        copy
                    }
                }
            }
            Tree::Choice(condition, sides) => self.branch(
                node,
                *condition,
                |this| this.load(node, &sides[0]),
                |this| this.load(node, &sides[1]),
            )?,
            _ => place.clone(),
        })
    }

    pub(super) fn loaded_parts(&mut self, node: NodeId, place: &Tree, count: usize) -> Flow<Vec<Tree>> {
        let parts = (0..count).map(|position| {
            let part = self.part(place, position);
            self.load(node, &part)
        });
        parts.collect()
    }

    fn load_cell(&mut self, cell: &Cell) -> Operand {
        let load = Op::Load(cell.access);
        match (self.program.space(cell.access.memory), cell.scalar) {
            (Space::Words { .. }, Scalar::Bool) => {
                let word = self.op(Scalar::U32, load);
                self.binary(Binary::Ne, word, 0u32)
            }
            (Space::Words { .. }, Scalar::F16) => {
                let word = self.op(Scalar::U32, load);
                self.bitcast(Scalar::F16, word)
            }
            (_, scalar) => self.op(scalar, load),
        }
    }

    /// The scalar that a value or a place holds, behind any reference.
    pub(super) fn scalar(&mut self, node: NodeId, tree: &Tree) -> Flow<Operand> {
        match tree {
            Tree::Scalar(operand) => Ok(*operand),
            Tree::Ref(target) => self.scalar(node, target),
            Tree::Variable(_) | Tree::Cell(_) | Tree::Choice(..) => {
                let value = self.load(node, tree)?;
                if let Tree::Scalar(operand) = value { Ok(operand) } else { Err(self.ill_formed(node)) }
            }
            // Only a thread that has faulted, or a branch that is never taken, has nothing to read.
            Tree::Absent => Err(super::Stop),
            _ => Err(self.ill_formed(node)),
        }
    }

    /// All the scalars of a value or a place of type `ty`, in order.
    pub(super) fn scalars(
        &mut self,
        node: NodeId,
        tree: &Tree,
        ty: &Ty,
        found: &mut Vec<Operand>,
    ) -> Flow<()> {
        if let Some(primitive) = ty.scalar() {
            let absent = Constant::zero(scalar_of(primitive)).into();
            found.push(if *tree == Tree::Absent { absent } else { self.scalar(node, tree)? });
            return Ok(());
        }
        let parts = match ty.array() {
            Some((element, len)) => vec![element.clone(); len.min(MAX_SCALARS as u32) as usize],
            None => ty.parts(),
        };
        parts.iter().enumerate().try_for_each(|(position, ty)| {
            let part = self.part(tree, position);
            self.scalars(node, &part, ty, found)
        })
    }

    /// `value` may also be a place that does not overlap `place`.
    pub(super) fn store(&mut self, node: NodeId, place: &Tree, value: &Tree) -> Flow<()> {
        match place {
            _ if *value == Tree::Absent => {}
            Tree::Variable(variable) => {
                let value = self.scalar(node, value)?;
                self.push(Stmt::Set(*variable, value));
            }
            Tree::Cell(cell) if !self.program.is_read_only(cell.access.memory) => {
                let value = self.scalar(node, value)?;
                self.store_cell(cell, value);
            }
            Tree::Choice(condition, sides) => {
                let into = |side| move |this: &mut Self| this.store(node, side, value).map(|()| Tree::UNIT);
                self.branch(node, *condition, into(&sides[0]), into(&sides[1]))?;
            }
            Tree::Parts(_) | Tree::Array { .. } => {
                let len = self.len(place).constant().map_or(0, |len| len.bits as u32);
                let copy = |this: &mut Self, index| {
                    let (place, value) = (this.element(place, index), this.element(value, index));
                    this.store(node, &place, &value)
                };
                if matches!(place, Tree::Parts(_)) || matches!(value, Tree::Parts(_)) {
                    (0..len).try_for_each(|position| copy(self, position.into()))?;
                } else {
                    self.repeat(len, copy)?;
                }
            }
            Tree::Ref(_) | Tree::Absent if matches!(value, Tree::Ref(_)) => {
                let help = "bind it once, as in `let r = if c { &a } else { &b };`, or keep an index instead";
                return Err(self.refuse(
                    node,
                    "device code cannot assign to a variable that holds a reference",
                    help,
                ));
            }
            Tree::Absent => {}
            _ => {
                return Err(self.report(Diagnostic::for_rustc(
                    node,
                    "device code can write only to a `mut` variable or through `&mut`",
                )));
            }
        }
        Ok(())
    }

    pub(super) fn store_cell(&mut self, cell: &Cell, value: Operand) {
        self.push(match self.program.space(cell.access.memory) {
            Space::Shared { atomic: true, .. } => {
                Stmt::Atomic { op: crate::ir::AtomicOp::Store(value), access: cell.access, result: None }
            }
            _ => Stmt::Store(cell.access, value),
        });
    }
}
