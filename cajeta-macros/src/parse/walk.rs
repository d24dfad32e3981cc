//! Visiting the parts of an expression.

use super::ast::{Expr, ExprKind, Statement};

impl Statement {
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Let(declaration) => declaration.value.iter().chain(&declaration.otherwise).collect(),
            Self::Expr(expr) => vec![expr],
        }
    }
}

impl Expr {
    /// The expressions directly inside this one, patterns apart.
    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind as E;
        match &self.kind {
            E::Bool(_)
            | E::Integer(..)
            | E::Float(..)
            | E::Local(_)
            | E::Path(_)
            | E::Continue(_)
            | E::Invalid => vec![],
            E::Negate(a) | E::Not(a) | E::Deref(a) | E::Cast(a, _) | E::Field(a, _) | E::Repeat(a, _) => {
                vec![a]
            }
            E::Labelled(a) | E::Let(_, a) | E::Loop(a) | E::Try(a) => vec![a],
            E::Borrow { place: a, .. } | E::Generate { element: a, .. } => vec![a],
            E::Binary(_, a, b) | E::And(a, b) | E::Or(a, b) | E::Index(a, b) => vec![a, b],
            E::Assign { place: a, value: b, .. } | E::For { items: a, body: b, .. } => vec![a, b],
            E::Call(_, list) | E::Method { arguments: list, .. } | E::Tuple(list) | E::Array(list) => {
                list.iter().collect()
            }
            E::Break(_, value) | E::Return(value) => value.as_deref().into_iter().collect(),
            E::Range { start, end, .. } => start.as_deref().into_iter().chain(end.as_deref()).collect(),
            E::Struct { fields, rest, .. } => {
                fields.iter().map(|(_, value)| value).chain(rest.as_deref()).collect()
            }
            E::Block { statements, tail } => {
                statements.iter().flat_map(Statement::exprs).chain(tail.as_deref()).collect()
            }
            E::If { condition, accept, reject } => {
                [&**condition, accept].into_iter().chain(reject.as_deref()).collect()
            }
            E::Assert { condition, arguments, .. } => {
                condition.as_deref().into_iter().chain(arguments).collect()
            }
            E::Match(value, arms) => std::iter::once(&**value)
                .chain(arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.body])))
                .collect(),
        }
    }
}
