//! Constants, which are lowered like any other body and then run.

use super::memory::holds_reference;
use super::{Flow, Lowerer, Tree, interpret};
use crate::check::{self, Instance};
use crate::diagnostic::Diagnostic;
use crate::ir::Operand;
use crate::memo::Memo;
use crate::parse::ast::NodeId;

/// About where rustc, too, gives up on a constant.
const FUEL: u32 = 1 << 23;

thread_local! {
    static VALUES: Memo<Instance, Result<Tree, Diagnostic>> = Memo::new();
}

fn evaluate(constant: &Instance) -> Result<Tree, Diagnostic> {
    let value = VALUES.with(|values| values.get_or_compute(constant, || compute(constant)));
    value.unwrap_or_else(|| {
        Err(Diagnostic::for_rustc(constant.function.id, "this constant depends on itself"))
    })
}

fn compute(constant: &Instance) -> Result<Tree, Diagnostic> {
    let (id, ty) = (constant.function.id, check::instance(constant).result.clone());
    let mut lowerer = Lowerer { evaluating: true, ..Lowerer::default() };
    let value = lowerer.in_frame(id, constant, |this| {
        let value = this.body(Vec::new())?;
        let target = ty.peeled();
        if value.is_constant() || holds_reference(target) || target.is(&check::Kind::Slice) {
            return Ok(value);
        }
        let mut scalars = Vec::new();
        this.scalars(id, &value, target, &mut scalars)?;
        let mut scalars = scalars.into_iter();
        let value = Tree::of_scalars(target, &mut |_| scalars.next().unwrap_or(0u32.into()));
        Ok(if ty.target().is_some() { value.reference() } else { value })
    });
    if let Some(error) = lowerer.errors.into_iter().next() {
        return Err(error);
    }
    let Lowerer { program, builder, .. } = lowerer;
    let mut value = value.map_err(|_| Diagnostic::for_rustc(id, "this constant panics"))?;
    if !interpret::run(&program, &builder.function, &builder.block, &mut value, FUEL) {
        return Err(Diagnostic::for_rustc(
            id,
            format!("device code cannot compute the constant `{}`", constant.function.name),
        ));
    }
    Ok(value)
}

pub fn evaluate_integer(constant: &Instance) -> Option<i128> {
    match evaluate(constant).ok()? {
        Tree::Scalar(Operand::Constant(value)) if !value.scalar.is_float() => Some(value.as_integer()),
        _ => None,
    }
}

impl Lowerer {
    pub(super) fn constant(&mut self, id: NodeId, constant: &Instance) -> Flow {
        evaluate(constant).map_err(|error| self.report(Diagnostic { node: id, ..error }))
    }
}
