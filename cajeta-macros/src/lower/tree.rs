//! Values and places, and the ways into their parts.

use super::{Lowerer, scalar_of};
use crate::check::Ty;
use crate::ir::{Access, Binary, Constant, Operand, Scalar, VariableId};

/// Arrays up to this long are held like structs, and not in memory.
pub const MAX_SHORT_ARRAY: u32 = 4;

/// A value has no `Variable`, and cells only inside a frozen array; a reference may lead to anything.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Tree {
    Scalar(Operand),
    Variable(VariableId),
    Cell(Cell),
    /// Of a struct, a tuple, a vector or an array.
    Parts(Vec<Tree>),
    /// In memory. `first` is element 0. Nothing changes a frozen one, so it can stand for its value.
    Array {
        first: Box<Tree>,
        ty: Ty,
        frozen: bool,
    },
    Repeat(Box<Tree>, u32),
    Slice {
        whole: Box<Tree>,
        start: Operand,
        len: Operand,
    },
    /// A reference to a reference is the same tree, since no reference is ever reassigned.
    Ref(Box<Tree>),
    /// The texture, image or sampler that is this argument of the kernel.
    Resource(u32),
    /// The first if the condition holds, else the second.
    Choice(Operand, Box<[Tree; 2]>),
    /// What nothing will read, such as the reference inside a `None`.
    Absent,
}

/// One scalar in memory.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cell {
    pub access: Access,
    pub scalar: Scalar,
    /// How each enclosing array that is still to be indexed moves the access, outermost first.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Elements(u32),
    Bytes(u32),
}

impl From<Operand> for Tree {
    fn from(operand: Operand) -> Self {
        Self::Scalar(operand)
    }
}

impl Tree {
    pub const UNIT: Self = Self::Parts(Vec::new());

    pub fn reference(self) -> Self {
        if matches!(self, Self::Ref(_)) { self } else { Self::Ref(Box::new(self)) }
    }

    pub fn peeled(self) -> Self {
        if let Self::Ref(target) = self { *target } else { self }
    }

    /// What a reference to a `target` leads to.
    pub fn dereferenced(self, target: &Ty) -> Self {
        if target.target().is_some() { self } else { self.peeled() }
    }

    pub fn repeated(self, len: u32) -> Self {
        if len <= MAX_SHORT_ARRAY {
            Self::Parts(vec![self; len as usize])
        } else {
            Self::Repeat(Box::new(self), len)
        }
    }

    pub fn zero(ty: &Ty) -> Self {
        match (ty.scalar(), ty.array()) {
            (Some(primitive), _) => Self::Scalar(Constant::zero(scalar_of(primitive)).into()),
            (_, Some((element, len))) => Self::zero(element).repeated(len),
            _ if ty.target().is_some() => Self::Absent,
            _ => Self::Parts(ty.parts().iter().map(Self::zero).collect()),
        }
    }

    /// The value of type `ty` whose scalars `next` gives in order.
    pub fn of_scalars(ty: &Ty, next: &mut impl FnMut(Scalar) -> Operand) -> Self {
        match (ty.scalar(), ty.array()) {
            (Some(primitive), _) => Self::Scalar(next(scalar_of(primitive))),
            (_, Some((element, len))) => {
                Self::Parts((0..len).map(|_| Self::of_scalars(element, next)).collect())
            }
            _ => Self::Parts(ty.parts().iter().map(|part| Self::of_scalars(part, next)).collect()),
        }
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Scalar(operand) => operand.constant().is_some(),
            Self::Parts(parts) => parts.iter().all(Self::is_constant),
            Self::Repeat(inner, _) | Self::Ref(inner) => inner.is_constant(),
            Self::Absent => true,
            _ => false,
        }
    }

    /// Visits this tree and all inside it.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut Tree)) {
        visit(self);
        match self {
            Self::Parts(parts) => parts.iter_mut().for_each(|part| part.visit(visit)),
            Self::Choice(_, sides) => sides.iter_mut().for_each(|side| side.visit(visit)),
            Self::Array { first: inner, .. }
            | Self::Repeat(inner, _)
            | Self::Slice { whole: inner, .. }
            | Self::Ref(inner) => {
                inner.visit(visit);
            }
            _ => {}
        }
    }

    pub fn replace_operands(&mut self, replace: &mut impl FnMut(Operand) -> Operand) {
        self.visit(&mut |tree| {
            let operands = match tree {
                Self::Scalar(operand) | Self::Choice(operand, _) => [Some(operand), None],
                Self::Cell(Cell { access, .. }) => [Some(&mut access.index), access.dynamic_offset.as_mut()],
                Self::Slice { start, len, .. } => [Some(start), Some(len)],
                _ => return,
            };
            operands.into_iter().flatten().for_each(|operand| *operand = replace(*operand));
        });
    }
}

impl Lowerer {
    /// Takes the operands out of a tree and leaves zeros, so that trees of one shape become equal.
    pub(super) fn hollow(&self, tree: &mut Tree) -> Vec<Operand> {
        let mut operands = Vec::new();
        tree.replace_operands(&mut |operand| {
            operands.push(operand);
            Constant::zero(self.scalar_type(operand)).into()
        });
        operands
    }

    pub(super) fn choose(&mut self, condition: Operand, accept: Tree, reject: Tree) -> Tree {
        if let Some(known) = condition.constant() {
            return if known.bits == 0 { reject } else { accept };
        }
        match (accept, reject) {
            (Tree::Absent, other) | (other, Tree::Absent) => other,
            (a, b) if a == b => a,
            (Tree::Scalar(a), Tree::Scalar(b)) => self.select(condition, a, b).into(),
            (Tree::Ref(a), Tree::Ref(b)) => self.choose(condition, *a, *b).reference(),
            (Tree::Parts(a), Tree::Parts(b)) if a.len() == b.len() => {
                Tree::Parts(a.into_iter().zip(b).map(|(a, b)| self.choose(condition, a, b)).collect())
            }
            (a, b) => Tree::Choice(condition, Box::new([a, b])),
        }
    }

    fn on_both_sides(
        &mut self,
        condition: Operand,
        sides: &[Tree; 2],
        project: impl Fn(&mut Self, &Tree) -> Tree,
    ) -> Tree {
        let (accept, reject) = (project(self, &sides[0]), project(self, &sides[1]));
        self.choose(condition, accept, reject)
    }

    /// A field, or the element at a known position.
    pub(super) fn part(&mut self, tree: &Tree, position: usize) -> Tree {
        self.element(tree, (position as u32).into())
    }

    /// The index has been checked.
    pub(super) fn element(&mut self, tree: &Tree, index: Operand) -> Tree {
        match tree {
            Tree::Parts(parts) => match index.constant() {
                Some(position) => parts.get(position.bits as usize).cloned().unwrap_or(Tree::Absent),
                None => match self.table(parts) {
                    Some(first) => self.advanced(first, index),
                    None => self.pick(parts, 0, index),
                },
            },
            Tree::Array { first, ty, .. } => match index.constant().zip(ty.array()) {
                Some((position, (_, len))) if position.bits >= u64::from(len) => Tree::Absent,
                _ => self.advanced((**first).clone(), index),
            },
            Tree::Repeat(element, _) => (**element).clone(),
            Tree::Slice { whole, start, .. } => {
                let index = self.binary(Binary::Add, *start, index);
                self.element(whole, index)
            }
            Tree::Choice(condition, sides) => {
                self.on_both_sides(*condition, sides, |this, side| this.element(side, index))
            }
            Tree::Ref(target) => self.element(target, index),
            _ => Tree::Absent,
        }
    }

    fn pick(&mut self, parts: &[Tree], offset: u32, index: Operand) -> Tree {
        if parts.len() <= 1 {
            return parts.first().cloned().unwrap_or(Tree::Absent);
        }
        let (low, high) = parts.split_at(parts.len() / 2);
        let middle = offset + low.len() as u32;
        let is_low = self.binary(Binary::Lt, index, middle);
        let (low, high) = (self.pick(low, offset, index), self.pick(high, middle, index));
        self.choose(is_low, low, high)
    }

    fn advanced(&mut self, mut first: Tree, index: Operand) -> Tree {
        first.visit(&mut |tree| {
            let Tree::Cell(Cell { access, steps, .. }) = tree else { return };
            match (steps.remove(0), index.constant()) {
                (Step::Elements(step), _) => {
                    let distance = self.binary(Binary::Mul, index, step);
                    access.index = self.binary(Binary::Add, access.index, distance);
                }
                (Step::Bytes(step), Some(position)) => access.offset += position.bits as u32 * step,
                (Step::Bytes(step), None) => {
                    let distance = self.binary(Binary::Mul, index, step);
                    access.dynamic_offset = Some(self.binary(
                        Binary::Add,
                        access.dynamic_offset.unwrap_or(0u32.into()),
                        distance,
                    ));
                }
            }
        });
        first
    }

    /// Of an array or a slice.
    pub(super) fn len(&mut self, tree: &Tree) -> Operand {
        match tree {
            Tree::Parts(parts) => (parts.len() as u32).into(),
            Tree::Array { ty, .. } => ty.array().map_or(0, |(_, len)| len).into(),
            Tree::Repeat(_, len) => (*len).into(),
            Tree::Slice { len, .. } => *len,
            Tree::Ref(target) => self.len(target),
            Tree::Choice(condition, sides) => {
                let (accept, reject) = (self.len(&sides[0]), self.len(&sides[1]));
                self.select(*condition, accept, reject)
            }
            _ => 0u32.into(),
        }
    }
}
