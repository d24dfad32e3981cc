//! Matches values against patterns, without branching.

use super::operator::Equality;
use super::{Flow, Lowerer, Tree};
use crate::check::Meaning;
use crate::ir::{Binary, Operand, Unary};
use crate::parse::ast::{LocalId, Pattern, PatternKind};

impl Lowerer {
    /// Gives the pattern's variables their values, and says whether it matches.
    pub(super) fn bind(&mut self, pattern: &Pattern, place: Tree) -> Flow<Operand> {
        let mut bound = Vec::new();
        let matches = self.test(pattern, place, &mut bound)?;
        for (local, mut value) in bound {
            if self.frame().instance.function.locals[local.0].mutable {
                let (name, ty) = self.local(local);
                value = self.spill(pattern.id, &name, value, &ty)?;
            }
            self.frame_mut().locals[local.0] = value;
        }
        Ok(matches)
    }

    fn test(&mut self, pattern: &Pattern, place: Tree, bound: &mut Vec<(LocalId, Tree)>) -> Flow<Operand> {
        let (id, typed) = (pattern.id, self.typed());
        let mut matches = Operand::from(true);
        match &pattern.kind {
            PatternKind::Wild | PatternKind::Invalid => {}
            PatternKind::Bind { local, inner, .. } => {
                if let Some(inner) = inner {
                    matches = self.test(inner, place.clone(), bound)?;
                }
                let by_reference = matches!(typed.meaning(id), Meaning::ByReference);
                bound.push((*local, if by_reference { place.reference() } else { self.load(id, &place)? }));
            }
            PatternKind::Value(value) => {
                let value = self.expr(value)?;
                matches = self.equal(id, place, value, typed.ty(id), Equality::Structural)?;
            }
            PatternKind::Range { start, end, inclusive } => {
                let value = self.scalar(id, &place)?;
                if let Some(start) = start {
                    let start = self.operand(start)?;
                    matches = self.binary(Binary::Le, start, value);
                }
                if let Some(end) = end {
                    let end = self.operand(end)?;
                    let below = self.binary(if *inclusive { Binary::Le } else { Binary::Lt }, value, end);
                    matches = self.binary(Binary::And, matches, below);
                }
            }
            PatternKind::Deref(inner) => {
                let target =
                    typed.ty(id).target().map(|(target, _)| target).ok_or_else(|| self.ill_formed(id))?;
                matches = self.test(inner, place.dereferenced(target), bound)?;
            }
            PatternKind::Parts { parts, .. } => {
                let positions = match typed.meaning(id) {
                    Meaning::Fields(positions) => positions.as_slice(),
                    meaning => {
                        let (flag, wanted) =
                            (self.part(&place, 0), matches!(meaning, Meaning::Flagged(true)));
                        let flag = self.scalar(id, &flag)?;
                        matches = if wanted { flag } else { self.unary(Unary::Not, flag) };
                        if wanted { &[1] } else { &[2] }
                    }
                };
                // Nothing is known to be inside a constant `None`.
                let parts = if matches == false.into() { &[] } else { &parts[..] };
                for ((_, part), position) in parts.iter().zip(positions) {
                    let inner = self.part(&place, *position);
                    let also = self.test(part, inner, bound)?;
                    matches = self.binary(Binary::And, matches, also);
                }
            }
            PatternKind::Or(cases) => {
                let mut chosen: Vec<(LocalId, Tree)> = Vec::new();
                matches = false.into();
                for case in cases.iter().rev() {
                    let mut own = Vec::new();
                    let this_one = self.test(case, place.clone(), &mut own)?;
                    for (local, value) in own {
                        let later = chosen
                            .iter()
                            .position(|(known, _)| *known == local)
                            .map(|at| chosen.remove(at).1);
                        chosen.push((local, self.choose(this_one, value, later.unwrap_or(Tree::Absent))));
                    }
                    matches = self.binary(Binary::Or, this_one, matches);
                }
                bound.extend(chosen);
            }
        }
        Ok(matches)
    }
}
