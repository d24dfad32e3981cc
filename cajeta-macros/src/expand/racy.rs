//! Finds out whether a kernel can write its slices from many cores at once.
//!
//! Threads cannot share a `&mut [T]`. They can share a `Racy`, which serves as long as the kernel only reads
//! and writes elements and takes no reference to them.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use crate::check::{Passing, Ty, Typed};
use crate::memo::Map;
use crate::parse::ast::{Expr, ExprKind, Function, LocalId, NodeId, TypeKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Load,
    Store,
    /// Of a part, or by an operator such as `+=`.
    Update,
    Borrow,
}

pub struct Accesses {
    pub slices: Vec<LocalId>,
    /// What each index expression into one of them does.
    pub elements: Map<NodeId, Access>,
}

pub fn accesses(
    kernel: &Function,
    typed: &Typed,
    passing: &[Option<Passing>],
    body: &syn::Block,
) -> Option<Accesses> {
    let written =
        kernel.parameters.iter().zip(passing).filter(|(_, passing)| **passing == Some(Passing::MutableSlice));
    let slices = written.map(|(parameter, _)| parameter.pattern.variable()).collect::<Option<_>>()?;
    let mut accesses = Accesses { slices, elements: Map::default() };
    accesses.visit(&kernel.body, Access::Load, typed)?;
    (!binds_by_reference(body.to_token_stream())).then_some(accesses)
}

fn binds_by_reference(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => binds_by_reference(group.stream()),
        TokenTree::Ident(word) => word == "ref",
        _ => false,
    })
}

fn mentions_reference(ty: &Ty) -> bool {
    ty.target().is_some()
        || matches!(ty, Ty::Applied(_, arguments) if arguments.iter().any(mentions_reference))
}

impl Accesses {
    fn is_slice(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Local(local) if self.slices.contains(&local))
    }

    /// `access` is what is done with the place that `expr` names. Fails where a real reference is needed.
    fn visit(&mut self, expr: &Expr, access: Access, typed: &Typed) -> Option<()> {
        let of_whole = if access == Access::Store { Access::Update } else { access };
        let first = match &expr.kind {
            _ if self.is_slice(expr) => return None,
            ExprKind::Index(base, index) if self.is_slice(base) => {
                let is_element = access != Access::Borrow && !matches!(index.kind, ExprKind::Range { .. });
                self.elements.insert(expr.id, is_element.then_some(access)?);
                return self.visit(index, Access::Load, typed);
            }
            ExprKind::Method { name, arguments, .. } if self.is_slice(&arguments[0]) => {
                return matches!(name.as_str(), "len" | "is_empty").then_some(());
            }
            ExprKind::Method { .. } => {
                let receiver = typed.callee(expr.id).and_then(|callee| callee.function.parameters.first());
                let writes = receiver.is_some_and(|receiver| {
                    matches!(receiver.ty.kind, TypeKind::Reference { mutable: true, .. })
                });
                if writes || mentions_reference(typed.ty(expr.id)) { Access::Borrow } else { Access::Load }
            }
            ExprKind::Index(..) | ExprKind::Field(..) => of_whole,
            ExprKind::Borrow { .. } => Access::Borrow,
            ExprKind::Assign { operator: None, .. } => Access::Store,
            ExprKind::Assign { .. } => Access::Update,
            _ => Access::Load,
        };
        let accesses = std::iter::once(first).chain(std::iter::repeat(Access::Load));
        expr.children()
            .into_iter()
            .zip(accesses)
            .try_for_each(|(child, access)| self.visit(child, access, typed))
    }
}
