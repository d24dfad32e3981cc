//! The library functions that have no body.

use super::{Flow, Lowerer, Tree, scalar_of};
use crate::check::{Instance, Typed};
use crate::ir::{Binary, Op, Operand, Scalar, Unary};
use crate::parse::ast::NodeId;

/// The name, the operation, and whether GPUs have it for `f64`.
const UNARY: [(&str, Unary, bool); 20] = [
    ("abs", Unary::Abs, true),
    ("floor", Unary::Floor, true),
    ("ceil", Unary::Ceil, true),
    ("trunc", Unary::Trunc, true),
    ("round_ties_even", Unary::RoundTiesEven, true),
    ("sqrt", Unary::Sqrt, true),
    ("exp", Unary::Exp, false),
    ("exp2", Unary::Exp2, false),
    ("raw_ln", Unary::Ln, false),
    ("raw_log2", Unary::Log2, false),
    ("raw_sin", Unary::Sin, false),
    ("raw_cos", Unary::Cos, false),
    ("raw_tan", Unary::Tan, false),
    ("raw_asin", Unary::Asin, false),
    ("raw_acos", Unary::Acos, false),
    ("raw_atan", Unary::Atan, false),
    ("word_ones", Unary::CountOnes, false),
    ("word_leading_zeros", Unary::LeadingZeros, false),
    ("word_trailing_zeros", Unary::TrailingZeros, false),
    ("word_reversed", Unary::ReverseBits, false),
];

const BINARY: [(&str, Binary, bool); 4] = [
    ("raw_min", Binary::Min, true),
    ("raw_max", Binary::Max, true),
    ("raw_pow", Binary::Pow, false),
    ("raw_atan2", Binary::Atan2, false),
];

impl Lowerer {
    /// The name of the built-in by which the user has reached this intrinsic.
    pub(super) fn called_by_user<'a>(&'a self, intrinsic: &'a str) -> &'a str {
        let called =
            self.frames.iter().rev().take_while(|frame| frame.instance.function.unit.is_library()).last();
        called.map_or(intrinsic, |frame| &frame.instance.function.name)
    }

    pub(super) fn operands(&mut self, id: NodeId, arguments: &[Tree]) -> Flow<Vec<Operand>> {
        arguments.iter().map(|argument| self.scalar(id, argument)).collect()
    }

    pub(super) fn intrinsic(
        &mut self,
        id: NodeId,
        callee: &Instance,
        signature: &Typed,
        arguments: Vec<Tree>,
    ) -> Flow {
        let name = callee.function.name.as_str();
        if let Some(&(_, op, wide)) = UNARY.iter().find(|row| row.0 == name) {
            let value = self.scalar(id, &arguments[0])?;
            let result = self.unary(op, value);
            let result =
                signature.result.primitive().map_or(result, |primitive| self.wrapped(primitive, result));
            return self.on_device(id, name, result, wide);
        }
        if let Some(&(_, op, wide)) = BINARY.iter().find(|row| row.0 == name) {
            let operands = self.operands(id, &arguments)?;
            let result = self.binary(op, operands[0], operands[1]);
            return self.on_device(id, name, result, wide);
        }
        let result = match name {
            "mul_add" => {
                let operands = self.operands(id, &arguments)?;
                self.op(self.scalar_type(operands[0]), Op::MulAdd(operands[0], operands[1], operands[2]))
            }
            "unpack_half" => {
                let word = self.scalar(id, &arguments[0])?;
                self.op(Scalar::F32, Op::UnpackHalf(word))
            }
            "reinterpret" => {
                let value = self.scalar(id, &arguments[0])?;
                let target = signature.result.scalar().ok_or_else(|| self.ill_formed(id))?;
                self.bitcast(scalar_of(target), value)
            }
            "bit_width" => callee.arguments[0].primitive().map_or(0, |primitive| primitive.bits()).into(),
            "is_constant" => arguments[0].is_constant().into(),
            "len" => self.len(&arguments[0]),
            "zeroed" => return Ok(Tree::zero(&signature.result)),
            "reshape" => {
                let mut scalars = Vec::new();
                self.scalars(id, &arguments[0], &signature.parameters[0], &mut scalars)?;
                let (mut scalars, mut fits) = (scalars.into_iter(), true);
                let value = Tree::of_scalars(&signature.result, &mut |scalar| {
                    let next = scalars.next().filter(|next| self.scalar_type(*next) == scalar);
                    fits &= next.is_some();
                    next.unwrap_or(0u32.into())
                });
                return if fits { Ok(value) } else { Err(self.ill_formed(id)) };
            }
            "unchecked" => {
                let index = self.scalar(id, &arguments[1])?;
                let element = self.element(&arguments[0], index);
                return self.load(id, &element);
            }
            _ if callee.function.owner.is_some() => return Err(self.stray_iterator(id)),
            _ if matches!(signature.parameters.first(), Some(first) if first.peeled().is_resource())
                || name == "emulating" =>
            {
                return self.texture_intrinsic(id, name, signature, &arguments);
            }
            _ => return self.thread_intrinsic(id, name, &arguments),
        };
        Ok(result.into())
    }

    /// Constants are folded on the host, which has all of `f64`'s functions.
    fn on_device(&mut self, id: NodeId, name: &str, result: Operand, has_f64: bool) -> Flow {
        if has_f64 || result.constant().is_some() || self.scalar_type(result) != Scalar::F64 {
            return Ok(result.into());
        }
        let name = self.called_by_user(name);
        Err(self.refuse(id, format!("WGSL has no `f64::{name}`"), "compute it in `f32`, with `as f32`"))
    }
}
