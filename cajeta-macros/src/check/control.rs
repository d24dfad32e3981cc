//! Blocks, branches and loops.

use super::{BOOL, Checker, Kind, Ty};
use crate::diagnostic::with_help;
use crate::parse::ast::{Arm, Declaration, Expr, ExprKind, NodeId, Statement};

/// A loop or a labelled block.
pub struct Target {
    node: NodeId,
    join: Join,
}

/// The one type of several branches.
#[derive(Clone)]
struct Join {
    ty: Ty,
    reached: bool,
}

impl Join {
    fn finish(self) -> Ty {
        if self.reached { self.ty } else { Ty::never() }
    }
}

impl Checker<'_> {
    fn new_join(&mut self, hint: Option<&Ty>) -> Join {
        let reference = hint.filter(|hint| self.resolver.inference.shallow(hint).target().is_some());
        Join { ty: reference.cloned().unwrap_or_else(|| self.fresh()), reached: false }
    }

    fn branch(&mut self, join: &mut Join, branch: &Expr) {
        let ty = self.hinted(branch, Some(&join.ty));
        join.reached |= !self.diverges(&ty);
        self.coerce(branch.id, &ty, &join.ty);
    }

    pub(super) fn control_flow(&mut self, expr: &Expr, hint: Option<&Ty>) -> Ty {
        match &expr.kind {
            ExprKind::Block { statements, tail } => self.block(statements, tail.as_deref(), hint),
            ExprKind::If { condition, accept, reject } => {
                self.expect(condition, &BOOL);
                let Some(reject) = reject else {
                    self.expect(accept, &Ty::unit());
                    return Ty::unit();
                };
                let mut join = self.new_join(hint);
                self.branch(&mut join, accept);
                self.branch(&mut join, reject);
                join.finish()
            }
            ExprKind::Let(pattern, value) => {
                let ty = self.value(value);
                self.pattern(pattern, &ty);
                BOOL
            }
            ExprKind::Match(value, arms) => self.choice(value, arms, hint),
            ExprKind::Labelled(body) | ExprKind::Loop(body) => {
                let mut join = self.new_join(hint);
                self.targets.push(Target { node: expr.id, join: join.clone() });
                if matches!(expr.kind, ExprKind::Loop(_)) {
                    self.expect(body, &Ty::unit())
                } else {
                    self.branch(&mut join, body)
                }
                join.reached |= self.targets.pop().is_some_and(|target| target.join.reached);
                join.finish()
            }
            ExprKind::For { pattern, items, body } => {
                let ty = self.value(items);
                let item = self.item_type(items.id, &ty);
                self.pattern(pattern, &item);
                self.targets.push(Target { node: expr.id, join: Join { ty: Ty::unit(), reached: true } });
                self.expect(body, &Ty::unit());
                self.targets.pop();
                Ty::unit()
            }
            ExprKind::Break(node, value) => {
                let target = self.targets.iter_mut().find(|target| target.node == *node);
                let ty = target.map_or(Ty::Unknown, |target| {
                    target.join.reached = true;
                    target.join.ty.clone()
                });
                self.leave_with(expr.id, value.as_deref(), &ty)
            }
            ExprKind::Return(_) | ExprKind::Try(_) if self.in_closure => self
                .error(expr.id, with_help("device code cannot leave a closure early", "use `if` and `else`")),
            ExprKind::Return(value) => self.leave_with(expr.id, value.as_deref(), &self.typed.result.clone()),
            ExprKind::Try(option) => {
                let (inner, outer) = (self.fresh(), self.fresh());
                self.expect(option, &Ty::of_library("Option", [inner.clone()]));
                self.unify(expr.id, &Ty::of_library("Option", [outer]), &self.typed.result.clone());
                inner
            }
            ExprKind::Assert { condition, arguments, .. } => {
                condition.iter().for_each(|condition| self.expect(condition, &BOOL));
                arguments.iter().for_each(|argument| drop(self.value(argument)));
                if condition.is_some() { Ty::unit() } else { Ty::never() }
            }
            _ => Ty::never(),
        }
    }

    fn leave_with(&mut self, id: NodeId, value: Option<&Expr>, expected: &Ty) -> Ty {
        match value {
            Some(value) => self.expect(value, expected),
            None => self.unify(id, &Ty::unit(), expected),
        }
        Ty::never()
    }

    fn choice(&mut self, value: &Expr, arms: &[Arm], hint: Option<&Ty>) -> Ty {
        let ty = self.value(value);
        let mut join = self.new_join(hint);
        for arm in arms {
            self.pattern(&arm.pattern, &ty);
            arm.guard.iter().for_each(|guard| self.expect(guard, &BOOL));
            self.branch(&mut join, &arm.body);
        }
        join.finish()
    }

    fn block(&mut self, statements: &[Statement], tail: Option<&Expr>, hint: Option<&Ty>) -> Ty {
        let mut diverges = false;
        for statement in statements {
            let ty = match statement {
                Statement::Expr(expr) => self.infer(expr),
                Statement::Let(declaration) => self.declaration(declaration),
            };
            diverges |= self.diverges(&ty);
        }
        match tail {
            Some(tail) => self.hinted(tail, hint),
            None if diverges => Ty::never(),
            None => Ty::unit(),
        }
    }

    /// Gives the type of the value, which says whether the statement diverges.
    fn declaration(&mut self, declaration: &Declaration) -> Ty {
        let ty = match &declaration.ty {
            Some(written) => self.written(written),
            None => self.fresh(),
        };
        let found = declaration.value.as_ref().map_or(Ty::unit(), |value| {
            let found = self.hinted(value, Some(&ty));
            self.coerce(value.id, &found, &ty);
            found
        });
        declaration.otherwise.iter().for_each(|otherwise| self.expect(otherwise, &Ty::never()));
        self.pattern(&declaration.pattern, &ty);
        found
    }

    /// What a `for` loop over a value of this type yields.
    pub(super) fn item_type(&mut self, node: NodeId, ty: &Ty) -> Ty {
        let ty = self.known(node, ty);
        match (ty.target(), ty.peeled().element(), ty.builtin()) {
            (Some((_, mutable)), Some(element), _) => Ty::reference(mutable, element.clone()),
            (None, Some(element), _) if ty.is(&Kind::Array) => element.clone(),
            (_, _, Some(("Range" | "RangeInclusive" | "RangeFrom" | "Iterator", [item]))) => item.clone(),
            _ if *ty.peeled() == Ty::Unknown => Ty::Unknown,
            _ => self.error(
                node,
                with_help(
                    format!("device code cannot loop over a `{ty}`"),
                    "loop over a range, an array or a slice",
                ),
            ),
        }
    }
}
