//! Loops. An iterator is a count and a way to find its item at any position, so every `for` counts up.

use super::{Flow, Lowerer, Tree};
use crate::check::Ty;
use crate::ir::{Binary, Constant, Operand, Scalar, Stmt};
use crate::parse::Primitive;
use crate::parse::ast::{Expr, ExprKind, NodeId, Pattern};

/// `last` is the position of the last item, and not their number, which could overflow.
struct Sequence {
    any: Operand,
    last: Operand,
    /// Whether there is no last item, and `last` is only as far as a counter goes.
    is_endless: bool,
    items: Items,
}

enum Items {
    From(Operand),
    /// Of an open range, which wraps around as in a release build.
    Endless(Operand, Primitive),
    Elements {
        of: Tree,
        by_reference: bool,
    },
    /// Up to `size` elements from `position * step` on.
    Slices {
        of: Tree,
        step: Operand,
        size: Operand,
    },
    /// The item at `position * step + skipped`.
    Strided {
        inner: Box<Items>,
        step: Operand,
        skipped: Operand,
    },
    Reversed {
        inner: Box<Items>,
        last: Operand,
    },
    Pairs(Box<Items>, Box<Items>),
    Copied(Box<Items>),
}

struct Bounds {
    start: Operand,
    end: Operand,
    inclusive: bool,
}

impl Lowerer {
    fn loop_body(&mut self, body: impl FnOnce(&mut Self) -> Flow) -> Vec<Stmt> {
        self.builder.loops += 1;
        let (block, _) = self.nested(body);
        self.builder.loops -= 1;
        block
    }

    pub(super) fn endless_loop(&mut self, id: NodeId, body: &Expr) -> Flow {
        let label = self.enter(id);
        let body = self.loop_body(|this| this.expr(body));
        let join = self.exit();
        self.push(Stmt::Loop { label, body });
        self.joined(join)
    }

    pub(super) fn for_loop(&mut self, id: NodeId, pattern: &Pattern, items: &Expr, body: &Expr) -> Flow {
        let count = |this: &mut Self, Bounds { start, end, inclusive }, items_at: Option<&Items>| {
            let (label, counter) = (this.enter(id), this.builder.function.new_value(this.scalar_type(start)));
            this.note_origin(counter.into(), items.id);
            let body = this.loop_body(|this| {
                let item = items_at.map_or(Ok(Operand::from(counter).into()), |items| {
                    this.item(id, items, counter.into())
                })?;
                this.bind(pattern, item)?;
                this.expr(body)
            });
            this.exit();
            this.push(Stmt::For { label, counter, start, end, inclusive, body });
            Ok(Tree::UNIT)
        };
        if let Some(bounds) = self.bounds(items)? {
            return count(self, bounds, None);
        }
        let Sequence { any, last, items: items_at, .. } = self.sequence(items)?;
        let start = Constant::zero(self.scalar_type(last)).into();
        let bounds = Bounds { start, end: last, inclusive: true };
        self.branch(items.id, any, |this| count(this, bounds, Some(&items_at)), |_| Ok(Tree::UNIT))
    }

    /// Evaluates the expression if it is a range with two ends.
    fn bounds(&mut self, range: &Expr) -> Flow<Option<Bounds>> {
        let ty = self.ty(range.id);
        let Some((kind @ ("Range" | "RangeInclusive"), [item])) = ty.builtin() else {
            return Ok(None);
        };
        self.integer_type(range.id, item)?;
        let (value, mut ends) = (self.expr(range)?, Vec::new());
        self.scalars(range.id, &value, &ty, &mut ends)?;
        Ok(Some(Bounds { start: ends[0], end: ends[1], inclusive: kind != "Range" }))
    }

    fn integer_type(&mut self, id: NodeId, item: &Ty) -> Flow<Primitive> {
        item.primitive().filter(|item| item.is_integer()).ok_or_else(|| self.ill_formed(id))
    }

    fn sequence(&mut self, expr: &Expr) -> Flow<Sequence> {
        if let Some(Bounds { start, end, inclusive }) = self.bounds(expr)? {
            let any = self.binary(if inclusive { Binary::Le } else { Binary::Lt }, start, end);
            let distance = self.binary(Binary::Sub, end, start);
            let distance = self.convert(
                if self.scalar_type(start).bits() == 64 { Scalar::U64 } else { Scalar::U32 },
                distance,
            );
            let last = self.with_number(Binary::Sub, distance, (!inclusive).into());
            return Ok(Sequence { any, last, is_endless: false, items: Items::From(start) });
        }
        let ty = self.ty(expr.id);
        match &expr.kind {
            _ if let Some(("RangeFrom", [item])) = ty.builtin() => {
                let (integer, range) = (self.integer_type(expr.id, item)?, self.expr(expr)?);
                let start = self.part(&range, 0);
                let last =
                    Constant::integer(if integer.bits() == 64 { Scalar::U64 } else { Scalar::U32 }, -1)
                        .into();
                Ok(Sequence {
                    any: true.into(),
                    last,
                    is_endless: true,
                    items: Items::Endless(self.scalar(expr.id, &start)?, integer),
                })
            }
            _ if ty.peeled().element().is_some() => {
                let elements = self.expr(expr)?;
                Ok(self.elements(elements, ty.target().is_some()))
            }
            ExprKind::Method { name, arguments, .. } if is_iterator(&ty) => {
                self.adapted(expr.id, name, arguments)
            }
            _ => Err(self.stray_iterator(expr.id)),
        }
    }

    pub(super) fn stray_iterator(&mut self, node: NodeId) -> super::Stop {
        self.refuse(
            node,
            "device code can use an iterator only where a `for` loop begins",
            "write it there, or index",
        )
    }

    fn elements(&mut self, of: Tree, by_reference: bool) -> Sequence {
        let len = self.len(&of);
        let (any, last) = (self.binary(Binary::Ne, len, 0u32), self.binary(Binary::Sub, len, 1u32));
        Sequence { any, last, is_endless: false, items: Items::Elements { of, by_reference } }
    }

    fn slices(&mut self, id: NodeId, of: Tree, size: Operand, overlap: bool) -> Flow<Sequence> {
        let holds_any = self.binary(Binary::Ne, size, 0u32);
        let message = if overlap { "window size must be non-zero" } else { "chunk size must be non-zero" };
        self.check(id, holds_any, message, &[])?;
        let (len, one) = (self.len(&of), Operand::from(1u32));
        let (step, shortest) = if overlap { (one, size) } else { (size, one) };
        let (any, spare) = (self.binary(Binary::Le, shortest, len), self.binary(Binary::Sub, len, shortest));
        Ok(Sequence {
            any,
            last: self.binary(Binary::Div, spare, step),
            is_endless: false,
            items: Items::Slices { of, step, size },
        })
    }

    fn adapted(&mut self, id: NodeId, name: &str, arguments: &[Expr]) -> Flow<Sequence> {
        let user_method = self.typed().callee(id).is_some_and(|callee| !callee.is_intrinsic());
        if user_method {
            return Err(self.stray_iterator(id));
        }
        if matches!(name, "iter" | "iter_mut") {
            let place = self.place(&arguments[0])?;
            let place = if name == "iter" { place } else { self.writable(&arguments[0], place)? };
            return Ok(self.elements(place, true));
        }
        if let ("chunks" | "windows", [whole, size]) = (name, arguments) {
            let (of, size) = (self.place(whole)?.peeled(), self.operand(size)?);
            return self.slices(id, of, size, name == "windows");
        }
        let Sequence { mut any, mut last, mut is_endless, items } = self.sequence(&arguments[0])?;
        let (inner, width) = (Box::new(items), self.scalar_type(last));
        let number = |number| Operand::from(Constant::integer(width, number));
        let amount = match (name, arguments) {
            ("step_by" | "skip" | "take", [_, amount]) => {
                self.operand(amount).map(|amount| self.convert(width, amount))?
            }
            _ => number(0),
        };
        let mut also = |this: &mut Self, holds| any = this.binary(Binary::And, any, holds);
        let items = match (name, arguments) {
            ("rev", _) => Items::Reversed { inner, last },
            ("enumerate", _) => Items::Pairs(Box::new(Items::From(0u32.into())), inner),
            ("copied", _) => Items::Copied(inner),
            ("cloned", _) => {
                if let Some((_, [item])) = self.ty(id).builtin() {
                    self.require_derive(id, item, "Clone")?;
                }
                Items::Copied(inner)
            }
            ("step_by", _) => {
                let moves = self.binary(Binary::Ne, amount, number(0));
                self.check(id, moves, "assertion failed: step != 0", &[])?;
                if !is_endless {
                    last = self.binary(Binary::Div, last, amount);
                }
                Items::Strided { inner, step: amount, skipped: number(0) }
            }
            ("skip", _) if is_endless => Items::Strided { inner, step: number(1), skipped: amount },
            ("skip", _) => {
                let some_remain = self.binary(Binary::Le, amount, last);
                also(self, some_remain);
                last = self.binary(Binary::Sub, last, amount);
                Items::Strided { inner, step: number(1), skipped: amount }
            }
            ("take", _) => {
                let (takes_some, limit) =
                    (self.binary(Binary::Ne, amount, number(0)), self.binary(Binary::Sub, amount, number(1)));
                also(self, takes_some);
                (last, is_endless) = (self.binary(Binary::Min, last, limit), false);
                *inner
            }
            ("zip", [_, other]) => {
                let other = self.sequence(other)?;
                also(self, other.any);
                is_endless &= other.is_endless;
                let wider = if self.scalar_type(other.last) == Scalar::U64 { Scalar::U64 } else { width };
                let (own, others) = (self.convert(wider, last), self.convert(wider, other.last));
                last = self.binary(Binary::Min, own, others);
                Items::Pairs(inner, Box::new(other.items))
            }
            _ => *inner,
        };
        Ok(Sequence { any, last, is_endless, items })
    }

    fn item(&mut self, id: NodeId, items: &Items, position: Operand) -> Flow {
        let mut like = |other: Operand| self.convert(self.scalar_type(other), position);
        match items {
            Items::From(start) => {
                let distance = like(*start);
                Ok(self.binary(Binary::Add, *start, distance).into())
            }
            Items::Endless(start, integer) => {
                let distance = like(*start);
                let item = self.binary(Binary::Add, *start, distance);
                Ok(self.wrapped(*integer, item).into())
            }
            Items::Elements { of, by_reference } => {
                let index = like(0u32.into());
                let element = self.element(of, index);
                if *by_reference { Ok(element.reference()) } else { self.load(id, &element) }
            }
            Items::Slices { of, step, size } => {
                let position = like(*step);
                let (start, len) = (self.binary(Binary::Mul, position, *step), self.len(of));
                let rest = self.binary(Binary::Sub, len, start);
                let len = self.binary(Binary::Min, rest, *size);
                Ok(Tree::Slice { whole: Box::new(of.clone()), start, len }.reference())
            }
            Items::Strided { inner, step, skipped } => {
                let position = like(*step);
                let scaled = self.binary(Binary::Mul, position, *step);
                let position = self.binary(Binary::Add, scaled, *skipped);
                self.item(id, inner, position)
            }
            Items::Reversed { inner, last } => {
                let position = like(*last);
                let position = self.binary(Binary::Sub, *last, position);
                self.item(id, inner, position)
            }
            Items::Pairs(left, right) => {
                Ok(Tree::Parts(vec![self.item(id, left, position)?, self.item(id, right, position)?]))
            }
            Items::Copied(inner) => {
                let item = self.item(id, inner, position)?;
                self.load(id, &item.peeled())
            }
        }
    }
}

pub fn is_iterator(ty: &Ty) -> bool {
    matches!(ty.builtin(), Some(("Iterator", _)))
}
