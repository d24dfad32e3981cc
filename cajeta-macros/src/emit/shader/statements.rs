//! Statements and control flow. WGSL has no labels, so an exit through several constructs sets a flag.

use naga::{AtomicFunction, Expression, Handle, Span, Statement};

use super::builder::{Builder, Expr, Term};
use super::interface::Word;
use super::memory::accessed_scalar;
use crate::ir::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Exit {
    label: Label,
    continues: bool,
}

/// A loop or scope that is being written.
pub struct Frame {
    label: Label,
    repeats: bool,
    /// Whether anything leaves it.
    left: bool,
    /// Exits to outer labels that pass through it.
    passing: Vec<Exit>,
}

impl Builder<'_, '_> {
    pub fn statements(&mut self, block: &[Stmt]) {
        for stmt in block {
            self.statement(stmt);
            if stmt.is_exit() {
                break;
            }
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Let(value, ref op) => {
                let term = self.op(op, self.source.scalar_of(value.into()));
                self.define(value, term);
            }
            Stmt::Set(variable, value) => {
                let pointer = self.variable(variable);
                self.store(pointer, self.term(value));
            }
            Stmt::Store(access, value) => self.write(access, self.term(value)),
            Stmt::Atomic { op, access, result } => {
                let scalar = accessed_scalar(stmt, self.source);
                let old = scalar.and_then(|scalar| self.atomic(op, access, scalar, result.is_some()));
                result.zip(old).into_iter().for_each(|(result, old)| self.define(result, old));
            }
            Stmt::ReadTexel { argument, ref read, ref results } => {
                let texel = self.read_texel(argument, read);
                self.define_parts(results, texel);
            }
            Stmt::WriteTexel { argument, ref at, ref texel } => self.write_texel(argument, at, texel),
            Stmt::Subgroup { op, ref operands, ref results } => self.subgroup(op, operands, results),
            Stmt::Barrier => self.barrier(),
            Stmt::Vote { holds, result } => {
                let any = self.vote(self.term(holds));
                self.define(result, any);
            }
            Stmt::Call { function, ref arguments, ref results } => self.call(function, arguments, results),
            Stmt::Check { .. } => unreachable!("checks are lowered beforehand"),
            Stmt::Fault { site, ref details } => {
                let function = self.recorder(details.len());
                let arguments =
                    [site.0.into()].iter().chain(details).map(|&word| self.operand(word)).collect();
                self.push(Statement::Call { function, arguments, result: None });
            }
            Stmt::If { condition, ref accept, ref reject } => {
                self.branch(self.term(condition), accept, reject)
            }
            Stmt::Loop { label, ref body } => self.framed(label, true, |this| {
                let body = this.nested(|this| {
                    match body.split_last() {
                        // A loop that only flattens early exits must stay one, so the driver may not see it end.
                        Some((last, rest))
                            if matches!(last, Stmt::Break(own) if *own == label)
                                && !rest.iter().any(Stmt::is_exit) =>
                        {
                            this.statements(rest);
                            let never = this.never();
                            let always = this.unary(Unary::Not, never);
                            this.when(always, |this| this.statement(last));
                        }
                        _ => this.statements(body),
                    }
                    // WGSL refuses a loop that nothing leaves.
                    if this.frames.last().is_some_and(|frame| !frame.left) {
                        this.when(false.into(), |this| this.push(Statement::Break));
                    }
                });
                this.push(Statement::Loop { body, continuing: naga::Block::new(), break_if: None });
            }),
            Stmt::For { label, counter, start, end, inclusive, ref body } => {
                let (start, end) = (self.term(start), self.term(end));
                self.framed(label, true, |this| this.count(counter, start, end, inclusive, body));
            }
            Stmt::Scope { label, ref body } => self.framed(label, false, |this| {
                let selector = this.expr(0u32.into());
                let body = this.nested(|this| this.statements(body));
                let cases =
                    vec![naga::SwitchCase { value: naga::SwitchValue::Default, body, fall_through: false }];
                this.push(Statement::Switch { selector, cases });
            }),
            Stmt::Break(label) => self.leave(Exit { label, continues: false }, false),
            Stmt::Continue(label) => self.leave(Exit { label, continues: true }, false),
            Stmt::Return(ref results) => {
                let value = match self.terms(results)[..] {
                    [] => None,
                    [result] => Some(self.expr(result)),
                    ref results => {
                        let ty = self.globals.tuple(&self.source.results);
                        Some(self.compose(ty, results))
                    }
                };
                self.push(Statement::Return { value });
            }
        }
    }

    fn branch(&mut self, condition: Term, accept: &[Stmt], reject: &[Stmt]) {
        if accept.is_empty() && !reject.is_empty() {
            let opposite = self.unary(Unary::Not, condition);
            return self.branch(opposite, reject, accept);
        }
        let condition = self.expr(condition);
        let [accept, reject] = [accept, reject].map(|block| self.nested(|this| this.statements(block)));
        self.push(Statement::If { condition, accept, reject });
    }

    fn count(&mut self, counter: Value, start: Term, end: Term, inclusive: bool, body: &[Stmt]) {
        let scalar = start.scalar();
        let pointer = self.local(Some("i"), scalar, None);
        self.store(pointer, start);
        // Where the counter could wrap, the test comes last. Drivers unroll only loops with one test.
        let tests_last = inclusive && end.constant().is_none_or(|end| end.as_integer() == scalar.limits().1);
        let runs = tests_last.then(|| self.binary(Binary::Le, start, end));
        let body = self.nested(|this| {
            let now = this.load(pointer, scalar);
            this.define(counter, now);
            if !tests_last {
                let past = this.binary(if inclusive { Binary::Lt } else { Binary::Le }, end, now);
                this.when(past, |this| this.push(Statement::Break));
            }
            this.statements(body);
        });
        let mut break_if = None;
        let continuing = self.nested(|this| {
            let now = this.load(pointer, scalar);
            let next = this.binary(Binary::Add, now, Constant::integer(scalar, 1));
            this.store(pointer, next);
            if tests_last {
                let last = this.binary(Binary::Eq, now, end);
                break_if = Some(this.expr(last));
            }
        });
        let rounds = Statement::Loop { body, continuing, break_if };
        match runs {
            Some(runs) => self.when(runs, |this| this.push(rounds)),
            None => self.push(rounds),
        }
    }

    fn framed(&mut self, label: Label, repeats: bool, write: impl FnOnce(&mut Self)) {
        self.frames.push(Frame { label, repeats, left: false, passing: Vec::new() });
        write(self);
        for exit in self.frames.pop().into_iter().flat_map(|frame| frame.passing) {
            let taken = self.load(self.exit_flags[&exit], Scalar::Bool);
            self.when(taken, |this| this.leave(exit, true));
        }
    }

    /// `flagged` says that the exit has left an inner construct already.
    fn leave(&mut self, exit: Exit, flagged: bool) {
        let nearest = self.frames.iter().rev().find(|frame| frame.repeats || !exit.continues);
        let arrives = nearest.is_some_and(|frame| frame.label == exit.label);
        if flagged == arrives {
            let known = self.exit_flags.get(&exit).copied();
            let flag = known.unwrap_or_else(|| self.local(Some("leaving"), Scalar::Bool, None));
            self.exit_flags.insert(exit, flag);
            self.store(flag, !arrives);
        }
        if arrives && exit.continues {
            return self.push(Statement::Continue);
        }
        let frame = self.frames.last_mut().expect("an exit lies inside its label");
        frame.left = true;
        if !arrives && !frame.passing.contains(&exit) {
            frame.passing.push(exit);
        }
        self.push(Statement::Break);
    }

    fn call(&mut self, id: FunctionId, arguments: &[Operand], results: &[Value]) {
        if !self.globals.functions.contains_key(&id) {
            let source = &self.globals.program.functions[id.0 as usize];
            let (callee, inputs) = Builder::function(self.globals, source);
            let callee = self.globals.module.functions.append(callee, Span::UNDEFINED);
            self.globals.functions.insert(id, (callee, inputs));
        }
        let (function, inputs) = self.globals.functions[&id].clone();
        let mut arguments: Vec<Expr> = arguments.iter().map(|&argument| self.operand(argument)).collect();
        arguments.extend(inputs.into_iter().map(|input| self.input(input)));
        let result = (!results.is_empty()).then(|| self.leaf(Expression::CallResult(function)));
        self.push(Statement::Call { function, arguments, result });
        result.into_iter().for_each(|result| self.define_parts(results, result));
    }

    /// The function that writes the fault record, if no thread has yet, from a site and its details.
    fn recorder(&mut self, details: usize) -> Handle<naga::Function> {
        if let Some(&known) = self.globals.recorders.get(&details) {
            return known;
        }
        let mut signature = Function { name: "record_fault".into(), ..Function::default() };
        signature.parameters = (0..=details).map(|_| signature.new_value(Scalar::U32)).collect();
        let (recorder, _) = Builder::with_body(self.globals, &signature, |this| {
            let record = this.globals.fault_record();
            let record = this.global(record);
            let claim = this.part(record, 0);
            let Some(claimed) = this.modify(claim, AtomicFunction::InclusiveOr, 1u32.into(), true) else {
                return;
            };
            let first = this.binary(Binary::Eq, claimed, 0u32);
            this.when(first, |this| {
                let mut words = vec![this.parameter(Word::Kernel)];
                words.extend(signature.parameters.iter().map(|&word| this.term(word.into())));
                for (at, word) in (1..).zip(words) {
                    let pointer = this.part(record, at);
                    this.store(pointer, word);
                }
            });
        });
        let recorder = self.globals.module.functions.append(recorder, Span::UNDEFINED);
        *self.globals.recorders.entry(details).or_insert(recorder)
    }
}
