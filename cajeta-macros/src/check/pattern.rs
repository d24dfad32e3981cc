//! Patterns.

use super::resolve::Named;
use super::{Checker, Kind, Meaning, Ty};
use crate::diagnostic::with_help;
use crate::parse::ast::{NodeId, Pattern, PatternKind, Selector, Shape};

/// Rust's default binding mode: by value, or by a reference that is `&mut` or not.
type Mode = Option<bool>;

impl Checker<'_> {
    pub(super) fn pattern(&mut self, pattern: &Pattern, ty: &Ty) {
        self.subpattern(pattern, ty, None);
    }

    fn subpattern(&mut self, pattern: &Pattern, ty: &Ty, mut mode: Mode) {
        let (id, mut ty) = (pattern.id, ty.clone());
        if matches!(
            pattern.kind,
            PatternKind::Value(_) | PatternKind::Range { .. } | PatternKind::Parts { .. }
        ) {
            self.solve(false);
            while let Some((target, mutable)) = self.resolver.inference.shallow(&ty).target() {
                mode = Some(mutable && mode != Some(false));
                ty = target.clone();
            }
        }
        self.record(id, &ty);
        match &pattern.kind {
            PatternKind::Wild | PatternKind::Invalid => {}
            PatternKind::Bind { local, by_reference, inner } => {
                let resets = self.instance.function.locals[local.0].mutable;
                let bound = match by_reference.or(mode.filter(|_| !resets)) {
                    Some(mutable) => {
                        self.mean(id, Meaning::ByReference);
                        Ty::reference(mutable, ty.clone())
                    }
                    None => ty.clone(),
                };
                self.unify(id, &bound, &self.typed.locals[local.0].clone());
                inner.iter().for_each(|inner| self.subpattern(inner, &ty, mode));
            }
            PatternKind::Value(value) => self.expect(value, &ty),
            PatternKind::Range { start, end, .. } => {
                start.iter().chain(end).for_each(|bound| self.expect(bound, &ty))
            }
            PatternKind::Or(cases) => cases.iter().for_each(|case| self.subpattern(case, &ty, mode)),
            PatternKind::Deref(inner) => {
                let target = match self.known(id, &ty) {
                    Ty::Unknown => Ty::Unknown,
                    ty => ty
                        .target()
                        .map(|(target, _)| target.clone())
                        .unwrap_or_else(|| self.ill_typed(id, "expected a reference")),
                };
                self.subpattern(inner, &target, None);
            }
            PatternKind::Parts { shape, parts, open } => {
                let fields = self.fields_to_match(id, shape, &ty, (!open).then_some(parts.len()));
                let mut positions = Vec::new();
                for (selector, part) in parts {
                    let found = fields.as_ref().and_then(|fields| {
                        let position = match selector {
                            Selector::Name(name) => fields.iter().position(|(known, _)| known == name),
                            Selector::FromStart(position) => Some(*position),
                            Selector::FromEnd(back) => fields.len().checked_sub(*back),
                        };
                        let found =
                            position.and_then(|position| Some((position, fields.get(position)?.1.clone())));
                        found.or_else(|| Some((0, self.ill_typed(part.id, "the value has no such part"))))
                    });
                    let (position, field) = found.unwrap_or((0, Ty::Unknown));
                    positions.push(position);
                    self.subpattern(part, &field, mode);
                }
                if !matches!(self.typed.meaning(id), Meaning::Flagged(_)) {
                    self.mean(id, Meaning::Fields(positions));
                }
            }
        }
    }

    fn fields_to_match(
        &mut self,
        id: NodeId,
        shape: &Shape,
        ty: &Ty,
        count: Option<usize>,
    ) -> Option<Vec<(String, Ty)>> {
        let shaped = match (shape, count) {
            (Shape::Named(path), _) => {
                if let Named::Function(function) = self.named(path)
                    && function.unit.is_library()
                    && matches!(function.name.as_str(), "Some" | "Ok" | "Err")
                {
                    let arguments: Vec<_> = function.generics.iter().map(|_| self.fresh()).collect();
                    let [inner, whole] = [&function.parameters[0].ty, &function.result]
                        .map(|ty| self.resolver.ty(&function.unit, &arguments, ty));
                    self.unify(id, &whole, ty);
                    self.mean(id, Meaning::Flagged(function.name != "Err"));
                    return Some(vec![(String::new(), inner)]);
                }
                self.path_type(path)
            }
            (Shape::Tuple, Some(count)) => {
                Ty::Applied(Kind::Tuple, (0..count).map(|_| self.fresh()).collect())
            }
            (Shape::Array, Some(count)) if self.resolver.inference.class(ty).is_some() => {
                Ty::new(Kind::Array, [self.fresh(), Ty::Number(count as i128)])
            }
            _ => ty.clone(),
        };
        self.unify(id, &shaped, ty);
        let ty = self.known(id, &shaped);
        match (&ty, shape) {
            (Ty::Unknown, _) => None,
            (Ty::Applied(Kind::Slice, _), _) => {
                self.error(id, with_help("device code cannot match on a slice", "test `len()` and index it"));
                None
            }
            (Ty::Applied(Kind::Array, arguments), Shape::Array) => {
                if let Some(count) = count {
                    self.unify(id, &Ty::Number(count as i128), &arguments[1]);
                }
                let len = self
                    .resolver
                    .inference
                    .shallow(&arguments[1])
                    .number()?
                    .clamp(0, super::MAX_SCALARS.into());
                Some(vec![(String::new(), arguments[0].clone()); len as usize])
            }
            _ => Some(ty.fields()),
        }
    }
}
