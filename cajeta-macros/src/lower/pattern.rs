//! Matches values against patterns, without branching.

use super::operator::Equality;
use super::{Flow, Lowerer, Tree};
use crate::check::Meaning;
use crate::ir::{Binary, Operand, Unary};
use crate::parse::ast::{LocalId, NodeId, Pattern, PatternKind};

/// The most times that one guard is written out.
pub const MAX_WAYS: usize = 256;

/// The ways in which one value might match, in Rust's order. Each names a case of each `|` that it meets,
/// unless the cases are single values, which exclude each other. The list stops just past [`MAX_WAYS`].
pub fn ways(pattern: &Pattern) -> Vec<Vec<NodeId>> {
    let joined = |first: &[NodeId], rest: &[NodeId]| [first, rest].concat();
    match &pattern.kind {
        PatternKind::Or(cases) if !cases.iter().all(|case| matches!(case.kind, PatternKind::Value(_))) => {
            let all =
                cases.iter().flat_map(|case| ways(case).into_iter().map(|way| joined(&[case.id], &way)));
            all.take(MAX_WAYS + 1).collect()
        }
        PatternKind::Parts { parts, .. } => parts.iter().fold(vec![Vec::new()], |earlier, (_, part)| {
            let own = ways(part);
            let all = earlier.iter().flat_map(|first| own.iter().map(|rest| joined(first, rest)));
            all.take(MAX_WAYS + 1).collect()
        }),
        PatternKind::Bind { inner: Some(inner), .. } | PatternKind::Deref(inner) => ways(inner),
        _ => vec![Vec::new()],
    }
}

impl Lowerer {
    /// Gives the pattern's variables their values, and says whether it matches.
    pub(super) fn bind(&mut self, pattern: &Pattern, place: Tree) -> Flow<Operand> {
        self.bind_one_way(pattern, &[], place)
    }

    /// The same for one of its [`ways`].
    pub(super) fn bind_one_way(&mut self, pattern: &Pattern, way: &[NodeId], place: Tree) -> Flow<Operand> {
        let mut bound = Vec::new();
        let matches = self.test(pattern, way, place, &mut bound)?;
        for (local, mut value) in bound {
            if self.frame().instance.function.locals[local.0].mutable {
                let (name, ty) = self.local(local);
                value = self.spill(pattern.id, &name, value, &ty)?;
            }
            self.frame_mut().locals[local.0] = value;
        }
        Ok(matches)
    }

    fn test(
        &mut self,
        pattern: &Pattern,
        way: &[NodeId],
        place: Tree,
        bound: &mut Vec<(LocalId, Tree)>,
    ) -> Flow<Operand> {
        let (id, typed) = (pattern.id, self.typed());
        let mut matches = Operand::from(true);
        match &pattern.kind {
            PatternKind::Wild | PatternKind::Invalid => {}
            PatternKind::Bind { local, inner, .. } => {
                if let Some(inner) = inner {
                    matches = self.test(inner, way, place.clone(), bound)?;
                }
                let by_reference = matches!(typed.meaning(id), Meaning::ByReference);
                bound.push((*local, if by_reference { place.reference() } else { self.load(id, &place)? }));
            }
            // Inside a `None`, whose flag has decided already.
            _ if place == Tree::Absent && !matches!(pattern.kind, PatternKind::Or(_)) => {
                matches = false.into()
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
                matches = self.test(inner, way, place.dereferenced(target), bound)?;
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
                    let also = self.test(part, way, inner, bound)?;
                    matches = self.binary(Binary::And, matches, also);
                }
            }
            PatternKind::Or(cases) => {
                let mut chosen: Vec<(LocalId, Tree)> = Vec::new();
                matches = false.into();
                let only = cases.iter().find(|case| way.contains(&case.id));
                for case in only.map_or(&cases[..], std::slice::from_ref).iter().rev() {
                    let mut own = Vec::new();
                    let this_one = self.test(case, way, place.clone(), &mut own)?;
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
