//! Expressions that neither call nor branch.

use super::inference::Class;
use super::{BOOL, Checker, Kind, Meaning, Ty, USIZE};
use crate::diagnostic::with_help;
use crate::parse::Primitive;
use crate::parse::ast::{Expr, ExprKind, NodeId, Path, Pattern, Type};

impl Checker<'_> {
    /// Checks an expression whose value must coerce to `expected`.
    pub(super) fn expect(&mut self, expr: &Expr, expected: &Ty) {
        let found = self.hinted(expr, Some(expected));
        self.coerce(expr.id, &found, expected);
    }

    pub(super) fn infer(&mut self, expr: &Expr) -> Ty {
        self.hinted(expr, None)
    }

    /// `hint` lets the branches of an `if` coerce each on its own.
    pub(super) fn hinted(&mut self, expr: &Expr, hint: Option<&Ty>) -> Ty {
        let id = expr.id;
        let ty = match &expr.kind {
            ExprKind::Bool(_) => BOOL,
            ExprKind::Integer(_, Some(suffix)) | ExprKind::Float(_, Some(suffix)) => Ty::Primitive(*suffix),
            ExprKind::Integer(..) => self.resolver.inference.fresh(Class::Integer),
            ExprKind::Float(..) => self.resolver.inference.fresh(Class::Float),
            ExprKind::Local(local) => self.typed.locals[local.0].clone(),
            ExprKind::Path(path) => self.path_value(id, path),
            ExprKind::Negate(operand) => self.unary(id, "neg", operand),
            ExprKind::Not(operand) => self.unary(id, "not", operand),
            ExprKind::Deref(reference) => self.deref(id, reference),
            ExprKind::Borrow { mutable, place } => Ty::reference(*mutable, self.infer(place)),
            ExprKind::Binary(operator, left, right) => self.binary(id, *operator, false, left, right),
            ExprKind::Assign { operator: Some(operator), place, value } => {
                self.binary(id, *operator, true, place, value)
            }
            ExprKind::Assign { operator: None, place, value } => {
                let ty = self.infer(place);
                self.expect(value, &ty);
                Ty::unit()
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                self.expect(left, &BOOL);
                self.expect(right, &BOOL);
                BOOL
            }
            ExprKind::Cast(operand, target) => self.cast(operand, target),
            ExprKind::Call(path, arguments) => self.call(id, path, arguments),
            ExprKind::Method { name, generics, arguments } => self.method(id, name, generics, arguments),
            ExprKind::Field(base, name) => self.field(id, base, name),
            ExprKind::Index(base, index) => self.index(id, base, index),
            ExprKind::Invalid => Ty::Unknown,
            _ => self.aggregate(expr, hint),
        };
        self.record(id, &ty);
        ty
    }

    fn aggregate(&mut self, expr: &Expr, hint: Option<&Ty>) -> Ty {
        let element_hint = hint.and_then(|hint| self.resolver.inference.shallow(hint).element().cloned());
        match &expr.kind {
            ExprKind::Tuple(parts) => {
                Ty::Applied(Kind::Tuple, parts.iter().map(|part| self.value(part)).collect())
            }
            ExprKind::Array(elements) => {
                let ty = element_hint.unwrap_or_else(|| self.fresh());
                elements.iter().for_each(|element| self.expect(element, &ty));
                Ty::new(Kind::Array, [ty, Ty::Number(elements.len() as i128)])
            }
            ExprKind::Repeat(element, len) => Ty::new(Kind::Array, [self.value(element), self.written(len)]),
            ExprKind::Generate { vector, written, index, element } => {
                self.generate(*vector, written, index, element)
            }
            ExprKind::Struct { path, fields, rest } => {
                self.record_literal(expr.id, path, fields, rest.as_deref())
            }
            ExprKind::Range { start: Some(start), end: Some(end), inclusive } => {
                let ty = self.value(start);
                self.expect(end, &ty);
                Ty::of_library(if *inclusive { "RangeInclusive" } else { "Range" }, [ty])
            }
            ExprKind::Range { start: Some(start), end: None, .. } => {
                Ty::of_library("RangeFrom", [self.value(start)])
            }
            ExprKind::Range { .. } => {
                self.error(expr.id, with_help("this range has no start", "write one, as in `0..n`"))
            }
            _ => self.control_flow(expr, hint),
        }
    }

    /// The type of an expression whose value is kept: `!` may stand for anything.
    pub(super) fn value(&mut self, expr: &Expr) -> Ty {
        let ty = self.infer(expr);
        if self.diverges(&ty) { self.fresh() } else { ty }
    }

    pub(super) fn diverges(&self, ty: &Ty) -> bool {
        self.resolver.inference.shallow(ty).is(&Kind::Never)
    }

    pub(super) fn coerce(&mut self, node: NodeId, found: &Ty, expected: &Ty) {
        let inference = &self.resolver.inference;
        let (found, expected) = (inference.shallow(found), inference.shallow(expected));
        if found.is(&Kind::Never) {
            return;
        }
        if let Some(("Iterator", [item])) = expected.builtin() {
            let found = self.item_type(node, &found);
            return self.unify(node, &found, item);
        }
        let (Some((from, _)), Some((to, _))) = (found.target(), expected.target()) else {
            return self.unify(node, &found, &expected);
        };
        let to = inference.shallow(to);
        let exact = to.target().is_some() || inference.class(&to) == Some(Class::Any);
        let from = if exact { inference.shallow(from) } else { inference.peeled(from) };
        match (from.element(), to.element()) {
            (Some(from), Some(element)) if to.is(&Kind::Slice) => self.unify(node, from, element),
            _ => self.unify(node, &from, &to),
        }
    }

    fn deref(&mut self, id: NodeId, reference: &Expr) -> Ty {
        let ty = self.infer(reference);
        match self.known(id, &ty) {
            Ty::Unknown => Ty::Unknown,
            ty => match ty.target() {
                Some((target, _)) => target.clone(),
                None => self.ill_typed(id, format!("`{ty}` is not a reference")),
            },
        }
    }

    fn cast(&mut self, operand: &Expr, target: &Type) -> Ty {
        let (from, to) = (self.infer(operand), self.written(target));
        let mut literal = operand;
        while let ExprKind::Negate(inner) | ExprKind::Not(inner) | ExprKind::Block { tail: Some(inner), .. } =
            &literal.kind
        {
            literal = inner;
        }
        // A bare literal takes the type that it is cast to, if it can.
        if matches!(literal.kind, ExprKind::Integer(..) | ExprKind::Float(..))
            && self.resolver.inference.class(&to).is_none()
        {
            self.resolver.inference.unify(&from, &to);
        }
        to
    }

    fn generate(&mut self, vector: bool, written: &[[Type; 2]], index: &Pattern, element: &Expr) -> Ty {
        self.pattern(index, &USIZE);
        let outer = std::mem::replace(&mut self.in_closure, true);
        let arguments = [self.value(element), self.fresh()];
        self.in_closure = outer;
        for (written, argument) in written.iter().flat_map(|pair| pair.iter().zip(&arguments)) {
            let ty = self.written(written);
            self.coerce(element.id, argument, &ty);
        }
        if vector { Ty::of_library("Vector", arguments) } else { Ty::new(Kind::Array, arguments) }
    }

    fn field(&mut self, id: NodeId, base: &Expr, name: &str) -> Ty {
        let ty = self.infer(base);
        let ty = self.known_target(id, &ty);
        match self.find_field(id, &ty, name) {
            Some((position, ty)) => {
                self.mean(id, Meaning::Fields(vec![position]));
                ty
            }
            None => Ty::Unknown,
        }
    }

    fn find_field(&mut self, id: NodeId, ty: &Ty, name: &str) -> Option<(usize, Ty)> {
        let found = ty.fields().into_iter().enumerate().find(|(_, (known, _))| known == name);
        if found.is_none() && *ty != Ty::Unknown {
            self.ill_typed(id, format!("`{ty}` has no field `{name}`"));
        }
        found.map(|(position, (_, ty))| (position, ty))
    }

    fn index(&mut self, id: NodeId, base: &Expr, index: &Expr) -> Ty {
        let ty = self.infer(base);
        let ty = self.known_target(id, &ty);
        if let ExprKind::Range { start, end, .. } = &index.kind {
            start.iter().chain(end).for_each(|bound| self.expect(bound, &USIZE));
            return match ty.element() {
                Some(element) => Ty::new(Kind::Slice, [element.clone()]),
                None if ty == Ty::Unknown => Ty::Unknown,
                None => self.ill_typed(id, format!("`{ty}` cannot be sliced")),
            };
        }
        if matches!(ty.builtin(), Some(("LinearTexture", _))) {
            let Some(read) = self.resolver.member(&self.instance.function.unit, &ty, "at") else {
                return self.no_such_method(id, base, &ty, "fetch");
            };
            return self.apply(id, read, &[], 1, std::slice::from_ref(index));
        }
        self.expect(index, &USIZE);
        match (ty.element(), ty.builtin()) {
            (Some(element), _) => element.clone(),
            (_, Some(("Vector", [lane, _]))) => lane.clone(),
            (_, Some(("Matrix", arguments))) => Ty::of_library("Vector", arguments),
            _ if ty == Ty::Unknown => Ty::Unknown,
            _ => self.error(id, format!("device code cannot index a `{ty}`")),
        }
    }

    fn record_literal(
        &mut self,
        id: NodeId,
        path: &Path,
        fields: &[(String, Expr)],
        rest: Option<&Expr>,
    ) -> Ty {
        let ty = self.path_type(path);
        let mut positions = Vec::new();
        for (name, value) in fields {
            let (position, field) = self.find_field(value.id, &ty, name).unwrap_or((0, Ty::Unknown));
            positions.push(position);
            self.expect(value, &field);
        }
        match rest {
            Some(rest) => self.expect(rest, &ty),
            None if (0..ty.fields().len()).all(|position| positions.contains(&position)) => {}
            None => drop(self.ill_typed(id, format!("a field of `{ty}` is missing"))),
        }
        if ty != Ty::Unknown && (ty.as_struct().is_none() || ty.scalar().is_some() || ty.is_resource()) {
            return self.ill_typed(id, format!("`{ty}` is not a struct"));
        }
        self.mean(id, Meaning::Fields(positions));
        ty
    }

    pub(super) fn const_parameter(&mut self, id: NodeId, index: usize) -> Ty {
        let generic = &self.instance.function.generics[index];
        if !generic.is_const {
            return self.ill_typed(id, "a type is not a value");
        }
        if let Some(number) = self.instance.arguments[index].number() {
            self.mean(id, Meaning::Number(number));
        }
        Ty::Primitive(generic.ty.unwrap_or(Primitive::Usize))
    }
}
