//! Checks, and the messages that the host will word from their values.

use super::{Flow, Lowerer, Stop, Tree};
use crate::check::{self, Kind, Ty};
use crate::ir::{Binary, MAX_DETAILS, Operand, Scalar, Site, SiteId, Stmt};
use crate::parse::Primitive;
use crate::parse::ast::{Expr, NodeId};

/// Stands for a value that a fault record has no room or no wording for.
const ELIDED: &str = "::core::format_args!(\"..\")";

impl Lowerer {
    /// `format` takes `numbers`, which are `U32`.
    pub(super) fn check(
        &mut self,
        id: NodeId,
        holds: Operand,
        format: &str,
        numbers: &[Operand],
    ) -> Flow<()> {
        let arguments = (0..numbers.len()).map(|at| format!("words[{at}]")).collect();
        self.fault_unless(id, holds, format, arguments, numbers.to_vec())
    }

    fn fault_unless(
        &mut self,
        id: NodeId,
        holds: Operand,
        format: &str,
        arguments: Vec<String>,
        details: Vec<Operand>,
    ) -> Flow<()> {
        if holds == true.into() {
            return Ok(());
        }
        let spot = self.spot(id);
        let (line, column) = spot.unit.position(spot.node);
        let site = Site { file: spot.unit.file.clone(), line, column, format: format.to_owned(), arguments };
        let site = *self.sites.entry(site).or_insert_with_key(|site| {
            self.program.sites.push(site.clone());
            SiteId(self.program.sites.len() as u32 - 1)
        });
        self.push(Stmt::Check { holds, site, details });
        if holds == false.into() { Err(Stop) } else { Ok(()) }
    }

    pub(super) fn assert(
        &mut self,
        id: NodeId,
        condition: Option<&Expr>,
        format: &str,
        arguments: &[Expr],
    ) -> Flow {
        let holds = condition.map_or(Ok(false.into()), |condition| self.operand(condition))?;
        let fail = |this: &mut Self, holds| {
            let (mut worded, mut details) = (Vec::new(), Vec::new());
            for argument in arguments {
                let value = this.expr(argument)?;
                worded.push(this.word(id, &value, &this.ty(argument.id), &mut details)?);
            }
            this.fault_unless(id, holds, format, worded, details).map(|()| Tree::UNIT)
        };
        // The arguments are evaluated only on failure, which matters unless they just name values.
        if arguments.iter().all(|argument| matches!(argument.kind, crate::parse::ast::ExprKind::Local(_))) {
            return fail(self, holds);
        }
        self.branch(id, holds, |_| Ok(Tree::UNIT), |this| fail(this, false.into()))
    }

    /// Rust that rebuilds the value from the words that it adds to `details`.
    fn word(&mut self, id: NodeId, value: &Tree, ty: &Ty, details: &mut Vec<Operand>) -> Flow<String> {
        let ty = ty.peeled();
        let fits = ty.scalars(MAX_DETAILS as u64).is_some()
            && details.len() + check::words(ty) as usize <= MAX_DETAILS;
        if !fits || *value == Tree::Absent {
            return Ok(ELIDED.to_owned());
        }
        if let Some(primitive) = ty.scalar() {
            let value = self.scalar(id, value)?;
            let number = self.word_number(value, primitive, details);
            let Some(definition) = ty.as_enum() else { return Ok(number) };
            let arms = definition.variants.iter().zip(check::discriminants(ty));
            let arms: String =
                arms.map(|(variant, value)| format!("{value} => {:?},", variant.name)).collect();
            return Ok(format!("::core::format_args!(\"{{}}\", match {number} {{ {arms} _ => \"..\" }})"));
        }
        let (open, close, parts) = match (ty.builtin(), ty.array()) {
            (Some(("Vector", _)), _) => (format!("{}::glam::{ty}::new(", self.krate), ")", ty.parts()),
            (Some(("Option", _)), _) => ("bool::then_some(".to_owned(), ")", ty.parts()),
            (_, Some((element, len @ 1..))) => ("[".to_owned(), "]", vec![element.clone(); len as usize]),
            _ if ty.is(&Kind::Tuple) => ("(".to_owned(), ")", ty.parts()),
            _ => return Ok(ELIDED.to_owned()),
        };
        let mut text = open;
        for (position, ty) in parts.iter().enumerate() {
            let part = self.part(value, position);
            text += &(self.word(id, &part, ty, details)? + ",");
        }
        Ok(text + close)
    }

    fn word_number(&mut self, value: Operand, primitive: Primitive, details: &mut Vec<Operand>) -> String {
        let at = details.len();
        let bits = if primitive.bits() == 64 {
            let whole = self.bitcast(Scalar::U64, value);
            let high = self.binary(Binary::Shr, whole, 32u32);
            details.extend([whole, high].map(|half| self.convert(Scalar::U32, half)));
            format!("(u64::from(words[{at}]) | u64::from(words[{}]) << 32)", at + 1)
        } else {
            details.push(if primitive.is_float() {
                self.bitcast(Scalar::U32, value)
            } else {
                self.convert(Scalar::U32, value)
            });
            format!("words[{at}]")
        };
        match primitive {
            Primitive::Bool => format!("({bits} != 0)"),
            Primitive::F16 => format!("{}::half::f16::from_bits({bits} as u16)", self.krate),
            Primitive::F32 | Primitive::F64 => format!("{}::from_bits({bits})", primitive.name()),
            Primitive::Isize => format!("({bits} as i32)"),
            _ => format!("({bits} as {})", primitive.name()),
        }
    }
}
