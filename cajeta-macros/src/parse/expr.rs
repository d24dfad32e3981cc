//! Expressions.

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::ast::{Arm, Expr, ExprKind, NodeId, Operator, Pattern, PatternKind, Type, TypeKind};
use super::path::names_a_type_or_constant;
use super::pattern::{Refutable, member_name};
use super::{Dialect, MAX_DEPTH, Name, Parser, Primitive, name_of, unsupported};
use crate::diagnostic::{Diagnostic, with_help};

pub(super) fn too_deep() -> String {
    with_help("this code is nested too deeply for a kernel", "name some of its steps with `let`")
}

/// The operator, and whether it assigns.
fn operator(written: &syn::BinOp) -> Option<(Operator, bool)> {
    use syn::BinOp as B;
    let operator = match written {
        B::Add(_) | B::AddAssign(_) => Operator::Add,
        B::Sub(_) | B::SubAssign(_) => Operator::Sub,
        B::Mul(_) | B::MulAssign(_) => Operator::Mul,
        B::Div(_) | B::DivAssign(_) => Operator::Div,
        B::Rem(_) | B::RemAssign(_) => Operator::Rem,
        B::BitAnd(_) | B::BitAndAssign(_) => Operator::BitAnd,
        B::BitOr(_) | B::BitOrAssign(_) => Operator::BitOr,
        B::BitXor(_) | B::BitXorAssign(_) => Operator::BitXor,
        B::Shl(_) | B::ShlAssign(_) => Operator::Shl,
        B::Shr(_) | B::ShrAssign(_) => Operator::Shr,
        B::Eq(_) => Operator::Eq,
        B::Ne(_) => Operator::Ne,
        B::Lt(_) => Operator::Lt,
        B::Le(_) => Operator::Le,
        B::Gt(_) => Operator::Gt,
        B::Ge(_) => Operator::Ge,
        _ => return None,
    };
    let arithmetic = matches!(written, B::Add(_) | B::Sub(_) | B::Mul(_) | B::Div(_) | B::Rem(_));
    let bitwise = matches!(written, B::BitAnd(_) | B::BitOr(_) | B::BitXor(_) | B::Shl(_) | B::Shr(_));
    Some((operator, !(arithmetic || bitwise || operator.compares())))
}

/// The first token, which is where Rust places the panic of an index or an operator.
fn first_token(mut expr: &syn::Expr) -> Span {
    loop {
        expr = match expr {
            syn::Expr::Binary(syn::ExprBinary { left: inner, .. })
            | syn::Expr::Index(syn::ExprIndex { expr: inner, .. })
            | syn::Expr::Field(syn::ExprField { base: inner, .. })
            | syn::Expr::Cast(syn::ExprCast { expr: inner, .. })
            | syn::Expr::Call(syn::ExprCall { func: inner, .. })
            | syn::Expr::Group(syn::ExprGroup { expr: inner, .. })
            | syn::Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. }) => inner,
            syn::Expr::Paren(paren) => return paren.paren_token.span.open(),
            syn::Expr::Unary(unary) => return unary.op.span(),
            syn::Expr::Path(path) if !path.path.segments.is_empty() => {
                return path.path.segments[0].ident.span();
            }
            other => return other.span(),
        };
    }
}

pub(super) fn unwrapped(mut expr: &syn::Expr) -> &syn::Expr {
    while let syn::Expr::Paren(syn::ExprParen { expr: inner, .. })
    | syn::Expr::Group(syn::ExprGroup { expr: inner, .. }) = expr
    {
        expr = inner;
    }
    expr
}

impl Parser<'_> {
    pub(super) fn expr(&mut self, written: &syn::Expr) -> Expr {
        let written = unwrapped(written);
        self.depth += 1;
        let expr = if self.depth > MAX_DEPTH {
            self.refuse(first_token(written), too_deep())
        } else {
            self.any_expr(written)
        };
        self.depth -= 1;
        self.remember(written, expr.id);
        let can_fault = match &expr.kind {
            ExprKind::Binary(operator, ..) | ExprKind::Assign { operator: Some(operator), .. } => {
                matches!(operator, Operator::Div | Operator::Rem)
            }
            kind => matches!(kind, ExprKind::Index(..) | ExprKind::Call(..)),
        };
        if can_fault {
            self.source.starts[expr.id.0 as usize] = first_token(written);
        }
        expr
    }

    pub(super) fn boxed(&mut self, written: &syn::Expr) -> Box<Expr> {
        Box::new(self.expr(written))
    }

    fn optional(&mut self, written: Option<&syn::Expr>) -> Option<Box<Expr>> {
        written.map(|written| self.boxed(written))
    }

    fn list<'e>(&mut self, written: impl IntoIterator<Item = &'e syn::Expr>) -> Vec<Expr> {
        written.into_iter().map(|written| self.expr(written)).collect()
    }

    pub(super) fn refuse(&mut self, span: Span, message: String) -> Expr {
        let expr = self.make(span, ExprKind::Invalid);
        self.errors.push(Diagnostic::new(expr.id, message));
        expr
    }

    fn leave_to_rustc(&mut self, span: Span, message: String) -> Expr {
        let expr = self.make(span, ExprKind::Invalid);
        self.errors.push(Diagnostic::for_rustc(expr.id, message));
        expr
    }

    fn any_expr(&mut self, written: &syn::Expr) -> Expr {
        let (span, kind) = match written {
            syn::Expr::Lit(literal) => return self.literal(&literal.lit),
            syn::Expr::Path(path) => return self.path_expr(path),
            syn::Expr::Call(call) => return self.call(call),
            syn::Expr::Macro(call) => return self.macro_call(&call.mac),
            syn::Expr::Binary(binary) => {
                let (left, right) = (self.boxed(&binary.left), self.boxed(&binary.right));
                let kind = match operator(&binary.op) {
                    Some((operator, false)) => ExprKind::Binary(operator, left, right),
                    Some((operator, true)) => {
                        ExprKind::Assign { operator: Some(operator), place: left, value: right }
                    }
                    None if matches!(binary.op, syn::BinOp::And(_)) => ExprKind::And(left, right),
                    None => ExprKind::Or(left, right),
                };
                (binary.op.span(), kind)
            }
            syn::Expr::Unary(unary) => {
                let operand = self.boxed(&unary.expr);
                let kind = match unary.op {
                    syn::UnOp::Deref(_) => ExprKind::Deref(operand),
                    syn::UnOp::Not(_) => ExprKind::Not(operand),
                    _ => ExprKind::Negate(operand),
                };
                (unary.op.span(), kind)
            }
            syn::Expr::MethodCall(call) => {
                let arguments = self.list(std::iter::once(&*call.receiver).chain(&call.args));
                let generics =
                    call.turbofish.as_ref().map(|list| self.angle_bracketed(list)).unwrap_or_default();
                (call.method.span(), ExprKind::Method { name: name_of(&call.method), generics, arguments })
            }
            syn::Expr::Field(field) => {
                (field.member.span(), ExprKind::Field(self.boxed(&field.base), member_name(&field.member)))
            }
            syn::Expr::Index(index) => (
                index.bracket_token.span.join(),
                ExprKind::Index(self.boxed(&index.expr), self.boxed(&index.index)),
            ),
            syn::Expr::Cast(cast) => {
                (cast.as_token.span, ExprKind::Cast(self.boxed(&cast.expr), self.ty(&cast.ty)))
            }
            _ => return self.rarer_expr(written),
        };
        self.make(span, kind)
    }

    /// Kept apart so that long chains of operators recurse through a small stack frame.
    fn rarer_expr(&mut self, written: &syn::Expr) -> Expr {
        let (span, kind) = match written {
            syn::Expr::Assign(assign) => {
                let (span, value) = (assign.eq_token.span, self.expr(&assign.right));
                if matches!(*assign.left, syn::Expr::Tuple(_) | syn::Expr::Array(_) | syn::Expr::Infer(_)) {
                    (span, self.destructuring_assignment(&assign.left, value, span))
                } else {
                    (
                        span,
                        ExprKind::Assign {
                            operator: None,
                            place: self.boxed(&assign.left),
                            value: Box::new(value),
                        },
                    )
                }
            }
            syn::Expr::Reference(borrow) => {
                let place = self.boxed(&borrow.expr);
                (borrow.and_token.span, ExprKind::Borrow { mutable: borrow.mutability.is_some(), place })
            }
            syn::Expr::Range(range) => {
                let (start, end) =
                    (self.optional(range.start.as_deref()), self.optional(range.end.as_deref()));
                let inclusive = matches!(range.limits, syn::RangeLimits::Closed(_));
                (range.limits.span(), ExprKind::Range { start, end, inclusive })
            }
            syn::Expr::Tuple(tuple) => {
                (tuple.paren_token.span.join(), ExprKind::Tuple(self.list(&tuple.elems)))
            }
            syn::Expr::Array(array) => {
                (array.bracket_token.span.join(), ExprKind::Array(self.list(&array.elems)))
            }
            syn::Expr::Repeat(repeat) => (
                repeat.bracket_token.span.join(),
                ExprKind::Repeat(self.boxed(&repeat.expr), self.number(&repeat.len)),
            ),
            syn::Expr::Struct(record) => {
                let path = self.path(record.qself.as_ref(), &record.path);
                let fields = record
                    .fields
                    .iter()
                    .map(|field| (member_name(&field.member), self.expr(&field.expr)))
                    .collect();
                let rest = self.optional(record.rest.as_deref());
                (self.source.span(path.id), ExprKind::Struct { path, fields, rest })
            }
            syn::Expr::Const(constant) => return self.block(&constant.block),
            syn::Expr::Try(attempt) => {
                (attempt.question_token.span, ExprKind::Try(self.boxed(&attempt.expr)))
            }
            syn::Expr::Let(test) => {
                let value = self.boxed(&test.expr);
                (test.let_token.span, ExprKind::Let(Box::new(self.pattern(&test.pat, Refutable::Yes)), value))
            }
            syn::Expr::Return(exit) => {
                (exit.return_token.span, ExprKind::Return(self.optional(exit.expr.as_deref())))
            }
            _ => return self.control_flow(written),
        };
        self.make(span, kind)
    }

    fn control_flow(&mut self, written: &syn::Expr) -> Expr {
        match written {
            syn::Expr::Block(block) => match &block.label {
                None => self.block(&block.block),
                label => self.target(block.block.brace_token.span.open(), label, false, |parser, _| {
                    ExprKind::Labelled(Box::new(parser.block(&block.block)))
                }),
            },
            syn::Expr::If(branch) => {
                let (condition, accept) = self.scoped(|parser| {
                    (parser.boxed(&branch.cond), Box::new(parser.block(&branch.then_branch)))
                });
                let reject = self.optional(branch.else_branch.as_ref().map(|(_, reject)| &**reject));
                self.make(branch.if_token.span, ExprKind::If { condition, accept, reject })
            }
            syn::Expr::Match(choice) => {
                let value = self.boxed(&choice.expr);
                let arms = choice.arms.iter().map(|arm| self.arm(arm)).collect();
                self.make(choice.match_token.span, ExprKind::Match(value, arms))
            }
            syn::Expr::Loop(repeat) => {
                self.target(repeat.loop_token.span, &repeat.label, true, |parser, _| {
                    ExprKind::Loop(Box::new(parser.block(&repeat.body)))
                })
            }
            syn::Expr::While(repeat) => {
                self.target(repeat.while_token.span, &repeat.label, true, |parser, id| {
                    let span = repeat.while_token.span;
                    let (condition, accept) =
                        (parser.boxed(&repeat.cond), Box::new(parser.block(&repeat.body)));
                    let reject = Some(Box::new(parser.make(span, ExprKind::Break(id, None))));
                    ExprKind::Loop(Box::new(parser.make(span, ExprKind::If { condition, accept, reject })))
                })
            }
            syn::Expr::ForLoop(repeat) => {
                let items = self.boxed(&repeat.expr);
                self.target(repeat.for_token.span, &repeat.label, true, |parser, _| {
                    let pattern = Box::new(parser.pattern(&repeat.pat, Refutable::No));
                    ExprKind::For { pattern, items, body: Box::new(parser.block(&repeat.body)) }
                })
            }
            syn::Expr::Break(exit) => {
                let value = self.optional(exit.expr.as_deref());
                self.jump(exit.break_token.span, exit.label.as_ref(), false, |target| {
                    ExprKind::Break(target, value)
                })
            }
            syn::Expr::Continue(next) => {
                self.jump(next.continue_token.span, next.label.as_ref(), true, ExprKind::Continue)
            }
            syn::Expr::Closure(closure) => {
                let help = "write a loop, or a `#[device]` function";
                self.refuse(closure.inputs_begin.span, unsupported("closures", help))
            }
            syn::Expr::Unsafe(block) => self.refuse(
                block.unsafe_token.span,
                unsupported("`unsafe`", "the optimiser removes needless checks"),
            ),
            syn::Expr::Async(_) | syn::Expr::Await(_) => self.refuse(
                written.span(),
                unsupported("`async`", "threads wait for each other with `barrier()`"),
            ),
            _ => self.refuse(
                written.span(),
                unsupported("this kind of expression", "see the manual's page on the language"),
            ),
        }
    }

    fn arm(&mut self, arm: &syn::Arm) -> Arm {
        self.scoped(|parser| {
            let (pattern, guard) = parser.guarded_pattern(&arm.pat);
            Arm { pattern, guard, body: parser.expr(&arm.body) }
        })
    }

    fn guarded_pattern(&mut self, pattern: &syn::Pat) -> (Pattern, Option<Expr>) {
        match pattern {
            syn::Pat::Guard(guarded) => {
                (self.pattern(&guarded.pat, Refutable::Yes), Some(self.expr(&guarded.guard)))
            }
            _ => (self.pattern(pattern, Refutable::Yes), None),
        }
    }

    fn target(
        &mut self,
        span: Span,
        label: &Option<syn::Label>,
        is_loop: bool,
        parse: impl FnOnce(&mut Self, NodeId) -> ExprKind,
    ) -> Expr {
        let id = self.node(span);
        self.body.targets.push((label.as_ref().map(|label| name_of(&label.name.ident)), id, is_loop));
        let kind = self.scoped(|parser| parse(parser, id));
        self.body.targets.pop();
        Expr { id, kind }
    }

    fn jump(
        &mut self,
        span: Span,
        label: Option<&syn::Lifetime>,
        loops_only: bool,
        kind: impl FnOnce(NodeId) -> ExprKind,
    ) -> Expr {
        let label = label.map(|label| name_of(&label.ident));
        let found = self.body.targets.iter().rev().find(|(name, _, is_loop)| match label {
            Some(_) => *name == label && (*is_loop || !loops_only),
            None => *is_loop,
        });
        match found {
            Some(&(_, target, _)) => self.make(span, kind(target)),
            None => self.leave_to_rustc(span, "there is no loop to leave".to_owned()),
        }
    }

    pub(super) fn literal(&mut self, literal: &syn::Lit) -> Expr {
        let span = literal.span();
        let suffix = Primitive::named(literal.suffix());
        let unsigned = |digits: &str| digits.trim_start_matches('-').to_owned();
        let (kind, negative) = match literal {
            _ if suffix.is_none() && !literal.suffix().is_empty() => (None, false),
            syn::Lit::Bool(value) => (Some(ExprKind::Bool(value.value)), false),
            syn::Lit::Byte(byte) => {
                (Some(ExprKind::Integer(byte.value().into(), Some(Primitive::U8))), false)
            }
            syn::Lit::Int(value) => {
                let digits = unsigned(value.base10_digits());
                let kind = match suffix {
                    Some(float) if float.is_float() => Some(ExprKind::Float(digits, suffix)),
                    _ => digits.parse::<u64>().ok().map(|value| ExprKind::Integer(value.into(), suffix)),
                };
                (kind, value.base10_digits().starts_with('-'))
            }
            syn::Lit::Float(value) => (
                Some(ExprKind::Float(unsigned(value.base10_digits()), suffix)),
                value.base10_digits().starts_with('-'),
            ),
            _ => (None, false),
        };
        let Some(kind) = kind else {
            return self.refuse(
                span,
                unsupported("this literal", "it has `bool` and numbers of up to 64 bits, and no text"),
            );
        };
        let value = self.make(span, kind);
        if negative { self.make(span, ExprKind::Negate(Box::new(value))) } else { value }
    }

    pub(super) fn path_expr(&mut self, written: &syn::ExprPath) -> Expr {
        if let Some(ident) = written.path.get_ident().filter(|_| written.qself.is_none()) {
            let name = name_of(ident);
            match self.lookup(&name) {
                Some(&Name::Local(local)) => return self.make(ident.span(), ExprKind::Local(local)),
                None if !names_a_type_or_constant(&name) => {
                    let problem = format!("`{name}` is not a variable of this function");
                    let help =
                        "constants in device code have upper-case names, and functions can only be called";
                    return self.leave_to_rustc(ident.span(), with_help(problem, help));
                }
                _ => {}
            }
        }
        let path = self.path(written.qself.as_ref(), &written.path);
        self.make(self.source.span(path.id), ExprKind::Path(path))
    }

    fn call(&mut self, call: &syn::ExprCall) -> Expr {
        let syn::Expr::Path(callee) = unwrapped(&call.func) else {
            return self.refuse(
                call.func.span(),
                unsupported("indirect calls", "call a `#[device]` function by name"),
            );
        };
        let names: Vec<_> = callee.path.segments.iter().map(|segment| name_of(&segment.ident)).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        if let [name] = names[..]
            && let Some(Name::Local(_)) = self.lookup(name)
        {
            return self.leave_to_rustc(callee.span(), format!("`{name}` is a variable, not a function"));
        }
        let vector = self.dialect == Dialect::Library && names == ["lanes"];
        if (vector || matches!(names[..], ["std" | "core", "array", "from_fn"] | ["array", "from_fn"]))
            && let Some(syn::Expr::Closure(closure)) = call.args.first()
            && let Some(index) = closure.inputs.first()
        {
            let written = self.written_for_array(&callee.path, closure);
            // The closure's body is spliced in, so a jump out of it would mean something else.
            let targets = std::mem::take(&mut self.body.targets);
            let kind = self.scoped(|parser| {
                let index = if let syn::Pat::Type(typed) = index { &typed.pat } else { index };
                let index = Box::new(parser.pattern(index, Refutable::No));
                ExprKind::Generate { vector, written, index, element: parser.boxed(&closure.body) }
            });
            self.body.targets = targets;
            return self.make(callee.span(), kind);
        }
        let path = self.path(callee.qself.as_ref(), &callee.path);
        let span = self.source.span(path.id);
        let kind = ExprKind::Call(path, self.list(&call.args));
        self.make(span, kind)
    }

    fn written_for_array(&mut self, from_fn: &syn::Path, closure: &syn::ExprClosure) -> Vec<[Type; 2]> {
        let turbofish = from_fn.segments.last().map(|last| self.generic_arguments(&last.arguments));
        let mut written = Vec::from_iter(turbofish.and_then(|arguments| arguments.first_chunk().cloned()));
        if let syn::ReturnType::Type(_, element) = &closure.output {
            written.push([self.ty(element), self.make_type(element.span(), TypeKind::Infer)]);
        }
        written
    }

    pub(super) fn matches_macro(
        &mut self,
        span: Span,
        value: &syn::Expr,
        pattern: &syn::Pat,
        guard: Option<&syn::Expr>,
    ) -> Expr {
        let value = self.boxed(value);
        let kind = self.scoped(|parser| {
            let pattern = parser.pattern(pattern, Refutable::Yes);
            let Some(guard) = guard else { return ExprKind::Let(Box::new(pattern), value) };
            let rest = Pattern { id: parser.node(span), kind: PatternKind::Wild };
            let arms = [(pattern, Some(parser.expr(guard)), true), (rest, None, false)];
            let arms = arms.map(|(pattern, guard, result)| Arm {
                pattern,
                guard,
                body: parser.make(span, ExprKind::Bool(result)),
            });
            ExprKind::Match(value, arms.into())
        });
        self.make(span, kind)
    }
}
