//! Type variables and unification.

use std::cell::Cell;

use super::Ty;
use crate::parse::Primitive;

/// The most parts of one type. Each `let x = (x, x)` doubles them.
pub const MAX_PARTS: u32 = 1024;

/// What a variable may still become.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Any,
    Integer,
    Float,
}

#[derive(Default)]
pub struct Inference {
    variables: Vec<(Class, Option<Ty>)>,
    /// The variables that have been bound, in order, so that an attempt can be undone.
    trail: Vec<usize>,
    /// Whether a type had too many parts, and has lost some.
    pub overflowed: Cell<bool>,
}

impl Inference {
    pub fn fresh(&mut self, class: Class) -> Ty {
        self.variables.push((class, None));
        Ty::Variable(self.variables.len() - 1)
    }

    /// The type with its outermost variable replaced.
    pub fn shallow(&self, ty: &Ty) -> Ty {
        let mut ty = ty;
        while let Ty::Variable(variable) = ty
            && let Some((_, Some(bound))) = self.variables.get(*variable)
        {
            ty = bound;
        }
        ty.clone()
    }

    /// The type with every bound variable replaced.
    pub fn deep(&self, ty: &Ty) -> Ty {
        self.deep_within(ty, &mut { MAX_PARTS })
    }

    fn deep_within(&self, ty: &Ty, parts: &mut u32) -> Ty {
        match self.shallow(ty) {
            _ if !self.spend(parts) => Ty::Unknown,
            Ty::Applied(kind, arguments) if !arguments.is_empty() => {
                Ty::Applied(kind, arguments.iter().map(|ty| self.deep_within(ty, parts)).collect())
            }
            other => other,
        }
    }

    /// Takes one of `parts`, if any is left.
    fn spend(&self, parts: &mut u32) -> bool {
        match parts {
            0 => self.overflowed.set(true),
            _ => *parts -= 1,
        }
        !self.overflowed.get()
    }

    pub fn all_deep(&self, types: &[Ty]) -> std::rc::Rc<[Ty]> {
        types.iter().map(|ty| self.deep(ty)).collect()
    }

    /// The type behind any number of references.
    pub fn peeled(&self, ty: &Ty) -> Ty {
        let ty = self.shallow(ty);
        match ty.target() {
            Some((target, _)) => self.peeled(target),
            None => ty,
        }
    }

    /// The class of a type that is still a variable.
    pub fn class(&self, ty: &Ty) -> Option<Class> {
        if let Ty::Variable(variable) = self.shallow(ty) {
            Some(self.variables.get(variable)?.0)
        } else {
            None
        }
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for variable in self.trail.drain(mark..) {
            self.variables[variable].1 = None;
        }
    }

    pub fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        match (self.shallow(a), self.shallow(b)) {
            (Ty::Variable(a), Ty::Variable(b)) if a == b => true,
            (Ty::Variable(a), b @ Ty::Variable(_)) if self.variables[a].0 == Class::Any => self.bind(a, b),
            (other, Ty::Variable(variable)) | (Ty::Variable(variable), other) => self.bind(variable, other),
            (Ty::Unknown, Ty::Applied(_, arguments)) | (Ty::Applied(_, arguments), Ty::Unknown) => {
                arguments.iter().all(|argument| self.unify(argument, &Ty::Unknown))
            }
            (Ty::Unknown, _) | (_, Ty::Unknown) => true,
            (Ty::Applied(a, left), Ty::Applied(b, right)) => {
                a == b
                    && left.len() == right.len()
                    && left.iter().zip(right.iter()).all(|(a, b)| self.unify(a, b))
            }
            (a, b) => a == b,
        }
    }

    fn bind(&mut self, variable: usize, ty: Ty) -> bool {
        let fits = match (self.variables[variable].0, &ty) {
            (Class::Any, _) => !self.occurs(variable, &ty, &mut { MAX_PARTS }),
            (_, Ty::Unknown) => true,
            (class, Ty::Variable(other)) => self.variables[*other].0 == class,
            (Class::Integer, Ty::Primitive(primitive)) => primitive.is_integer(),
            (Class::Float, Ty::Primitive(primitive)) => matches!(primitive, Primitive::F32 | Primitive::F64),
            _ => false,
        };
        if fits {
            self.variables[variable].1 = Some(if self.overflowed.get() { Ty::Unknown } else { ty });
            self.trail.push(variable);
        }
        fits
    }

    fn occurs(&self, variable: usize, ty: &Ty, parts: &mut u32) -> bool {
        match self.shallow(ty) {
            _ if !self.spend(parts) => false,
            Ty::Variable(other) => other == variable,
            Ty::Applied(_, arguments) => {
                arguments.iter().any(|argument| self.occurs(variable, argument, parts))
            }
            _ => false,
        }
    }

    /// Gives every variable of `class` that is still free the type `ty`.
    pub fn default_to(&mut self, class: Class, ty: &Ty) {
        for (_, bound) in self.variables.iter_mut().filter(|(own, bound)| *own == class && bound.is_none()) {
            *bound = Some(ty.clone());
        }
    }
}
