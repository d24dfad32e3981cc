//! Expressions, as values and as places.

use super::memory::Storage;
use super::{Flow, Lowerer, Tree, scalar_of};
use crate::check::{Meaning, Ty};
use crate::ir::{Binary, Constant, Operand, Scalar};
use crate::parse::Primitive;
use crate::parse::ast::{Expr, ExprKind, NodeId, Pattern};

/// Bounds the time that a kernel takes to translate, whatever is inlined into it.
const MAX_WORK: u32 = 1 << 20;
/// Bounds the stack, through all calls.
const MAX_DEPTH: u32 = 700;
/// A longer `array::from_fn` is a loop.
const MAX_UNROLLED_ELEMENTS: u32 = 32;

impl Lowerer {
    pub(super) fn expr(&mut self, expr: &Expr) -> Flow {
        let place = self.place(expr)?;
        let value = if is_place(expr) { self.load(expr.id, &place)? } else { place };
        let typed = &self.frame().typed;
        if matches!(value, Tree::Scalar(Operand::Value(_)))
            && !self.evaluating
            && typed.defaulted_floats.contains(&expr.id)
        {
            let problem = "this is an `f64` only because nothing says otherwise, and many GPUs have none";
            return Err(self.refuse(
                expr.id,
                problem,
                "give it a type, as in `0.5f32` or `let k: f32`; or write `f64` to mean it",
            ));
        }
        Ok(value)
    }

    pub(super) fn operand(&mut self, expr: &Expr) -> Flow<Operand> {
        let value = self.expr(expr)?;
        self.scalar(expr.id, &value)
    }

    pub(super) fn exprs(&mut self, exprs: &[Expr]) -> Flow<Vec<Tree>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// The place that an expression names, or else its value.
    pub(super) fn place(&mut self, expr: &Expr) -> Flow {
        self.work += 1;
        if self.work > MAX_WORK || self.depth >= MAX_DEPTH {
            let root = &self.frames[0].instance.function;
            let spot = super::Spot { unit: root.unit.clone(), node: root.id, visible: root.id };
            let message = "this is too large, or its calls are nested too deeply, to translate";
            return Err(self.report_at(&spot, crate::diagnostic::Diagnostic::new(expr.id, message)));
        }
        self.depth += 1;
        let tree = match &expr.kind {
            ExprKind::Local(local) => Ok(self.frame().locals[local.0].clone()),
            ExprKind::Binary(operator, left, right) => self.binary_expr(expr.id, *operator, left, right),
            ExprKind::Call(_, arguments) => self.call_expr(expr.id, arguments),
            ExprKind::Method { arguments, .. } => self.method(expr.id, arguments),
            ExprKind::Block { .. } | ExprKind::If { .. } => self.control_flow(expr),
            _ => self.rarer_place(expr),
        };
        self.depth -= 1;
        tree
    }

    /// Kept apart so that deep expressions recurse through a small stack frame.
    fn rarer_place(&mut self, expr: &Expr) -> Flow {
        let (id, typed) = (expr.id, self.typed());
        match (&expr.kind, typed.meaning(id)) {
            (ExprKind::Bool(value), _) => Ok(Operand::from(*value).into()),
            (ExprKind::Integer(value, _), _) => self.number(id, *value as i128),
            (ExprKind::Float(digits, _), _) => self.float(id, digits),
            (ExprKind::Path(_), Meaning::Number(number)) => self.number(id, *number),
            (ExprKind::Path(_), Meaning::Call(constant)) => self.constant(id, constant),
            (ExprKind::Path(_), Meaning::Construct) => Ok(Tree::UNIT),
            // The least `isize` fits, though its digits alone do not.
            (ExprKind::Negate(operand), _)
                if let ExprKind::Integer(value, _) = operand.kind
                    && typed.ty(id).primitive() == Some(Primitive::Isize) =>
            {
                self.number(id, -(value as i128))
            }
            (ExprKind::Negate(operand) | ExprKind::Not(operand), _) => self.unary_expr(expr, operand),
            (ExprKind::Deref(reference), _) => Ok(self.place(reference)?.dereferenced(typed.ty(id))),
            (ExprKind::Borrow { mutable, place: inner }, _) => {
                let place = self.place(inner)?;
                Ok(if *mutable { self.writable(inner, place)? } else { place }.reference())
            }
            (ExprKind::Assign { operator, place, value }, _) => {
                self.assign(id, *operator, place, value).map(|()| Tree::UNIT)
            }
            (ExprKind::Cast(operand, _), _) => self.cast_expr(id, operand),
            (ExprKind::Field(base, _), Meaning::Fields(position)) => {
                let base = self.place(base)?;
                Ok(self.part(&base, position[0]))
            }
            (ExprKind::Index(base, index), Meaning::Call(read)) => {
                let arguments = vec![self.place(base)?.reference(), self.expr(index)?];
                self.call(id, read, arguments)
            }
            (ExprKind::Index(base, index), _) => self.index(id, base, index),
            (ExprKind::Tuple(parts) | ExprKind::Array(parts), _) => self.exprs(parts).map(Tree::Parts),
            (ExprKind::Range { start, end, .. }, _) => {
                start.iter().chain(end).map(|end| self.expr(end)).collect::<Flow<_>>().map(Tree::Parts)
            }
            (ExprKind::Repeat(element, _), _) => {
                let (_, len) = typed.ty(id).array().ok_or_else(|| self.ill_formed(id))?;
                Ok(self.expr(element)?.repeated(len))
            }
            (ExprKind::Generate { index, element, .. }, _) => self.generate(id, index, element),
            (ExprKind::Struct { fields, rest, .. }, Meaning::Fields(positions)) => {
                self.record(id, fields, positions, rest.as_deref())
            }
            _ => self.control_flow(expr),
        }
    }

    /// `&mut` of a temporary needs somewhere to write.
    pub(super) fn writable(&mut self, expr: &Expr, place: Tree) -> Flow {
        let ty = self.ty(expr.id);
        if ty.target().is_some() || expr.root().is_some() || self.is_behind_reference(expr) {
            return Ok(place);
        }
        let value = self.load(expr.id, &place)?;
        if ty.is(&crate::check::Kind::Slice) {
            Ok(value)
        } else {
            self.spill(expr.id, "temporary", value, &ty)
        }
    }

    fn is_behind_reference(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Deref(base) => {
                self.frame().typed.ty(base.id).target().is_some() || self.is_behind_reference(base)
            }
            _ => false,
        }
    }

    fn number(&mut self, id: NodeId, number: i128) -> Flow {
        let primitive = self
            .ty(id)
            .scalar()
            .filter(|primitive| !primitive.is_float())
            .ok_or_else(|| self.ill_formed(id))?;
        if matches!(primitive, Primitive::Usize | Primitive::Isize)
            && !(primitive.range().0..=primitive.range().1).contains(&number)
        {
            let problem = format!("`{}` is 32 bits wide on a GPU, and this does not fit", primitive.name());
            return Err(self.refuse(id, problem, "use `u64` or `i64`"));
        }
        Ok(self.wrapped(primitive, Constant::integer(scalar_of(primitive), number).into()).into())
    }

    fn float(&mut self, id: NodeId, digits: &str) -> Flow {
        let constant = match self.ty(id).primitive() {
            Some(Primitive::F32) => digits.parse::<f32>().ok().map(Constant::from),
            Some(Primitive::F64) => digits.parse().ok().map(|value| Constant::float(Scalar::F64, value)),
            _ => None,
        };
        constant.map(|constant| Operand::from(constant).into()).ok_or_else(|| self.ill_formed(id))
    }

    fn index(&mut self, id: NodeId, base: &Expr, index: &Expr) -> Flow {
        let whole = self.place(base)?.peeled();
        let len = self.len(&whole);
        let ExprKind::Range { start, end, inclusive } = &index.kind else {
            let index = self.operand(index)?;
            let inside = self.binary(Binary::Lt, index, len);
            if self.ty(base.id).peeled().element().is_some() {
                self.check(
                    id,
                    inside,
                    "index out of bounds: the len is {} but the index is {}",
                    &[len, index],
                )?;
            } else {
                self.check(id, inside, "index out of bounds", &[])?;
            }
            return Ok(self.element(&whole, index));
        };
        let start = start.as_ref().map_or(Ok(0u32.into()), |start| self.operand(start))?;
        let end = end.as_ref().map_or(Ok(len), |end| self.operand(end))?;
        let starts_inside = self.binary(Binary::Le, start, len);
        self.check(
            id,
            starts_inside,
            "range start index {} out of range for slice of length {}",
            &[start, len],
        )?;
        let ends_inside = self.binary(if *inclusive { Binary::Lt } else { Binary::Le }, end, len);
        self.check(id, ends_inside, "range end index {} out of range for slice of length {}", &[end, len])?;
        let end = self.binary(Binary::Add, end, u32::from(*inclusive));
        let ordered = self.binary(Binary::Le, start, end);
        self.check(id, ordered, "slice index starts at {} but ends at {}", &[start, end])?;
        Ok(Tree::Slice { whole: Box::new(whole), start, len: self.binary(Binary::Sub, end, start) })
    }

    fn generate(&mut self, id: NodeId, index: &Pattern, element: &Expr) -> Flow {
        let ty = self.ty(id);
        let lanes = ty.lane().map(|_| ty.parts().len() as u32);
        let len = ty.array().map(|(_, len)| len).or(lanes).ok_or_else(|| self.ill_formed(id))?;
        let at = |this: &mut Self, position: Operand| {
            this.bind(index, position.into())?;
            this.expr(element)
        };
        if len <= MAX_UNROLLED_ELEMENTS {
            return (0..len).map(|position| at(self, position.into())).collect::<Flow<_>>().map(Tree::Parts);
        }
        if super::memory::holds_reference(&ty) {
            return Err(self.refuse(
                id,
                "device code cannot hold this many references in an array",
                "keep indices",
            ));
        }
        let mark = self.builder.mark();
        let array = self.allocate(id, "generated", &ty, Storage::Frozen)?;
        let (first, has_effects) = self.repeat(len, |this, position| {
            let start = this.builder.mark();
            let value = at(this, position)?;
            let has_effects = !this.builder.since(start).is_empty();
            let place = this.element(&array, position);
            this.store(id, &place, &value).map(|()| (value, has_effects))
        })?;
        if has_effects || !first.is_constant() {
            return Ok(array);
        }
        self.builder.split_off(mark);
        Ok(first.repeated(len))
    }

    fn record(
        &mut self,
        id: NodeId,
        fields: &[(String, Expr)],
        positions: &[usize],
        rest: Option<&Expr>,
    ) -> Flow {
        let mut parts = vec![None; self.ty(id).parts().len()];
        for ((_, value), position) in fields.iter().zip(positions) {
            parts[*position] = Some(self.expr(value)?);
        }
        let rest = rest.map_or(Ok(Tree::Absent), |rest| self.expr(rest))?;
        let parts = parts
            .into_iter()
            .enumerate()
            .map(|(position, part)| part.unwrap_or_else(|| self.part(&rest, position)));
        Ok(Tree::Parts(parts.collect()))
    }

    pub(super) fn default_value(&mut self, id: NodeId, ty: &Ty) -> Flow {
        if let Some(own) = crate::check::trait_function(ty, "default") {
            return self.call(id, &own, Vec::new());
        }
        if let Some((element, len)) = ty.array() {
            return Ok(self.default_value(id, element)?.repeated(len));
        }
        if ty.primitive().is_some() || ty.builtin().is_some() {
            return Ok(Tree::zero(ty));
        }
        let variant =
            ty.as_enum().and_then(|known| known.variants.iter().position(|variant| variant.is_default));
        if let Some(variant) = variant {
            return Ok(Operand::from(crate::check::discriminants(ty)[variant] as i32).into());
        }
        self.require_derive(id, ty, "Default")?;
        ty.parts().iter().map(|part| self.default_value(id, part)).collect::<Flow<_>>().map(Tree::Parts)
    }

    /// A trait that was written by hand outside device code could do anything.
    pub(super) fn require_derive(&mut self, id: NodeId, ty: &Ty, name: &str) -> Flow<()> {
        if ty.derives(name) || ty.item().is_none() || ty.builtin().is_some() {
            return Ok(());
        }
        let help = format!(
            "put `#[derive({name})]` below its `#[device]`, or the `impl` with it in a `#[device] mod`"
        );
        Err(self.refuse(id, format!("device code cannot see how `{ty}` implements `{name}`"), &help))
    }
}

fn is_place(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Local(_) | ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Deref(_))
}
