//! Blocks, branches and the joining of their values.

use super::memory::Storage;
use super::pattern::{MAX_WAYS, ways};
use super::{Flow, Frame, Lowerer, Stop, Tree};
use crate::ir::{Binary, Label, Op, Operand, Scalar, Stmt, Unary, VariableId};
use crate::parse::ast::{Arm, Declaration, Expr, ExprKind, LocalId, NodeId, Statement};

/// Branches with at most this many cheap statements are both computed, and one is selected.
const MAX_SPECULATED: usize = 12;
/// A longer `match` is a flat list of tests, since WGSL limits how deeply blocks nest.
const MAX_NESTED_ARMS: usize = 12;

/// Where several paths meet, each with a value.
#[derive(Default)]
pub struct Join {
    /// Each shape of tree that has arrived, and the variables that carry its operands.
    shapes: Vec<(Tree, Vec<VariableId>)>,
    /// Says which shape it was. Where there is only one, nothing reads it and it goes with the dead code.
    selector: Option<VariableId>,
}

/// A loop, a labelled block or an inlined call.
pub struct Target {
    pub node: NodeId,
    pub label: Label,
    pub join: Join,
}

impl Lowerer {
    fn arrive(&mut self, join: &mut Join, mut value: Tree) {
        let operands = self.hollow(&mut value);
        let at = join.shapes.iter().position(|(shape, _)| *shape == value).unwrap_or_else(|| {
            let function = &mut self.builder.function;
            let variables =
                operands.iter().map(|operand| function.new_variable(None, function.scalar_of(*operand)));
            join.shapes.push((value, variables.collect()));
            join.shapes.len() - 1
        });
        for (variable, operand) in join.shapes[at].1.iter().zip(operands) {
            self.push(Stmt::Set(*variable, operand));
        }
        let selector =
            *join.selector.get_or_insert_with(|| self.builder.function.new_variable(None, Scalar::U32));
        self.push(Stmt::Set(selector, (at as u32).into()));
    }

    pub(super) fn joined(&mut self, join: Join) -> Flow {
        let mut result = None;
        for (at, (mut shape, variables)) in join.shapes.into_iter().enumerate() {
            let mut variables = variables.into_iter();
            shape.replace_operands(&mut |hole| variables.next().map_or(hole, |variable| self.get(variable)));
            result = Some(match result.zip(join.selector) {
                Some((earlier, selector)) => {
                    let selector = self.get(selector);
                    let is_this = self.binary(Binary::Eq, selector, at as u32);
                    self.choose(is_this, shape, earlier)
                }
                None => shape,
            });
        }
        result.ok_or(Stop)
    }

    fn is_cheap(&self, block: &[Stmt]) -> bool {
        let cheap = |stmt: &Stmt| match stmt {
            Stmt::Let(_, Op::Load(access)) => self.program.is_fixed_parameter(access),
            Stmt::Let(_, Op::Binary(op, _, right)) => match op {
                Binary::Div | Binary::Rem => right.constant().is_some(),
                op => !matches!(op, Binary::Pow | Binary::Atan2),
            },
            Stmt::Let(_, Op::Unary(op, _)) => {
                !matches!(op, Unary::Tan | Unary::Asin | Unary::Acos | Unary::Atan)
            }
            stmt => matches!(stmt, Stmt::Let(..)),
        };
        block.len() <= MAX_SPECULATED && block.iter().all(cheap)
    }

    pub(super) fn branch(
        &mut self,
        node: NodeId,
        condition: Operand,
        accept: impl FnOnce(&mut Self) -> Flow,
        reject: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        if let Some(known) = condition.constant() {
            return if known.bits == 0 { reject(self) } else { accept(self) };
        }
        self.note_origin(condition, node);
        let (accept, reject) = (self.nested(accept), self.nested(reject));
        self.merge(condition, accept, reject)
    }

    fn merge(&mut self, condition: Operand, accept: (Vec<Stmt>, Flow), reject: (Vec<Stmt>, Flow)) -> Flow {
        match (accept, reject) {
            ((accept, Err(Stop)), (rest, value)) => {
                self.push(Stmt::If { condition, accept, reject: Vec::new() });
                self.builder.block.extend(rest);
                value
            }
            ((rest, value), (reject, Err(Stop))) => {
                self.push(Stmt::If { condition, accept: Vec::new(), reject });
                self.builder.block.extend(rest);
                value
            }
            ((accept, Ok(a)), (reject, Ok(b))) if self.is_cheap(&accept) && self.is_cheap(&reject) => {
                self.builder.block.extend(accept.into_iter().chain(reject));
                Ok(self.choose(condition, a, b))
            }
            ((mut accept, Ok(a)), (mut reject, Ok(b))) => {
                let mut join = Join::default();
                accept.extend(self.nested(|this| this.arrive(&mut join, a)).0);
                reject.extend(self.nested(|this| this.arrive(&mut join, b)).0);
                self.push(Stmt::If { condition, accept, reject });
                self.joined(join)
            }
        }
    }

    pub(super) fn enter(&mut self, node: NodeId) -> Label {
        let label = self.builder.function.new_label();
        self.frame_mut().targets.push(Target { node, label, join: Join::default() });
        label
    }

    pub(super) fn exit(&mut self) -> Join {
        self.frame_mut().targets.pop().map(|target| target.join).unwrap_or_default()
    }

    /// Runs `body`, which [`Self::leave`] can cut short.
    pub(super) fn scope(&mut self, node: NodeId, body: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let (label, mark) = (self.enter(node), self.builder.mark());
        let value = body(self);
        let mut join = self.exit();
        if join.shapes.is_empty() {
            return value;
        }
        if let Ok(value) = value {
            self.arrive(&mut join, value);
        }
        let body = self.builder.split_off(mark);
        self.push(Stmt::Scope { label, body });
        self.joined(join)
    }

    pub(super) fn leave(&mut self, node: NodeId, value: Tree) -> Stop {
        let Some(at) = self.frame().targets.iter().rposition(|target| target.node == node) else {
            return self.ill_formed(node);
        };
        let mut join = std::mem::take(&mut self.frame_mut().targets[at].join);
        self.arrive(&mut join, value);
        let target = &mut self.frame_mut().targets[at];
        target.join = join;
        let label = target.label;
        self.push(Stmt::Break(label));
        Stop
    }

    pub(super) fn control_flow(&mut self, expr: &Expr) -> Flow {
        let id = expr.id;
        match &expr.kind {
            ExprKind::Block { statements, tail } => {
                for statement in statements {
                    match statement {
                        Statement::Expr(expr) => drop(self.place(expr)?),
                        Statement::Let(declaration) => self.declaration(declaration)?,
                    }
                }
                self.optional(tail.as_deref())
            }
            ExprKind::If { condition, accept, reject } => {
                let holds = self.operand(condition)?;
                self.branch(
                    condition.id,
                    holds,
                    |this| this.expr(accept),
                    |this| this.optional(reject.as_deref()),
                )
            }
            ExprKind::And(left, right) => self.and(left, right),
            ExprKind::Or(left, right) => {
                let holds = self.operand(left)?;
                self.branch(left.id, holds, |_| Ok(Operand::from(true).into()), |this| this.expr(right))
            }
            ExprKind::Let(pattern, value) => {
                let place = self.place(value)?;
                self.bind(pattern, place).map(Tree::Scalar)
            }
            ExprKind::Match(value, arms) => {
                let place = self.place(value)?;
                if arms.len() <= MAX_NESTED_ARMS {
                    self.nested_arms(value.id, &place, arms)
                } else {
                    self.flat_arms(id, value.id, &place, arms)
                }
            }
            ExprKind::Labelled(body) => self.scope(id, |this| this.expr(body)),
            ExprKind::Loop(body) => self.endless_loop(id, body),
            ExprKind::For { pattern, items, body } => self.for_loop(id, pattern, items, body),
            ExprKind::Break(target, value) => {
                let value = self.optional(value.as_deref())?;
                Err(self.leave(*target, value))
            }
            ExprKind::Continue(node) => {
                let label = self
                    .frame()
                    .targets
                    .iter()
                    .rev()
                    .find(|target| target.node == *node)
                    .map(|target| target.label);
                let label = label.ok_or_else(|| self.ill_formed(id))?;
                self.push(Stmt::Continue(label));
                Err(Stop)
            }
            ExprKind::Return(value) => {
                let value = self.optional(value.as_deref())?;
                Err(self.return_with(id, value))
            }
            ExprKind::Try(option) => {
                let option = self.expr(option)?;
                let (flag, value) = (self.part(&option, 0), self.part(&option, 1));
                let is_some = self.scalar(id, &flag)?;
                self.branch(
                    id,
                    is_some,
                    |_| Ok(value),
                    |this| Err(this.return_with(id, Tree::zero(&this.typed().result))),
                )
            }
            ExprKind::Assert { condition, format, arguments } => {
                self.assert(id, condition.as_deref(), format, arguments)
            }
            _ => Err(self.ill_formed(id)),
        }
    }

    fn optional(&mut self, expr: Option<&Expr>) -> Flow {
        expr.map_or(Ok(Tree::UNIT), |expr| self.expr(expr))
    }

    /// What a `let` on the right binds is needed after the branch that evaluates it.
    fn and(&mut self, left: &Expr, right: &Expr) -> Flow {
        let holds = self.operand(left)?;
        self.and_then(left.id, holds, right).map(Tree::Scalar)
    }

    fn and_then(&mut self, node: NodeId, holds: Operand, right: &Expr) -> Flow<Operand> {
        let mut bound = Vec::new();
        chained_bindings(right, &mut bound);
        let accept = |this: &mut Self| this.expr(right).map(|holds| this.pack(&bound, holds));
        let skipped = bound.iter().map(|_| Tree::Absent).chain([Operand::from(false).into()]).collect();
        let joined = self.branch(node, holds, accept, |_| Ok(Tree::Parts(skipped)))?;
        self.unpack(node, &bound, &joined)
    }

    /// The outcome of a test and the variables that it binds, as one value that can leave a branch.
    fn pack(&self, bound: &[LocalId], holds: Tree) -> Tree {
        Tree::Parts(bound.iter().map(|local| self.frame().locals[local.0].clone()).chain([holds]).collect())
    }

    fn unpack(&mut self, node: NodeId, bound: &[LocalId], packed: &Tree) -> Flow<Operand> {
        for (position, local) in bound.iter().enumerate() {
            self.frame_mut().locals[local.0] = self.part(packed, position);
        }
        let holds = self.part(packed, bound.len());
        self.scalar(node, &holds)
    }

    /// As in Rust, a guard that fails is tried again for each later alternative that matches.
    fn arm_applies(&mut self, place: &Tree, Arm { pattern, guard, .. }: &Arm) -> Flow<Operand> {
        let Some(guard) = guard else { return self.bind(pattern, place.clone()) };
        let (id, ways, mut bound) = (pattern.id, ways(pattern), Vec::new());
        if ways.len() > MAX_WAYS {
            let problem = format!("this pattern has a guard and more than {MAX_WAYS} alternatives");
            return Err(self.refuse(id, problem, "move the guard into the arm"));
        }
        pattern.bindings(&mut bound);
        chained_bindings(guard, &mut bound);
        let mut applies = Operand::from(false);
        for way in ways {
            let settled = self.pack(&bound, Operand::from(true).into());
            let attempt = |this: &mut Self| {
                let matches = this.bind_one_way(pattern, &way, place.clone())?;
                this.and_then(id, matches, guard).map(|holds| this.pack(&bound, holds.into()))
            };
            let joined = self.branch(id, applies, |_| Ok(settled), attempt)?;
            applies = self.unpack(id, &bound, &joined)?;
        }
        Ok(applies)
    }

    fn nested_arms(&mut self, node: NodeId, place: &Tree, arms: &[Arm]) -> Flow {
        let (arm, rest) = arms.split_first().ok_or(Stop)?;
        let applies = self.arm_applies(place, arm)?;
        // rustc has made sure that some arm applies.
        let applies = if rest.is_empty() { true.into() } else { applies };
        self.branch(node, applies, |this| this.expr(&arm.body), |this| this.nested_arms(node, place, rest))
    }

    fn flat_arms(&mut self, id: NodeId, node: NodeId, place: &Tree, arms: &[Arm]) -> Flow {
        self.scope(id, |this| {
            let (early, last) = arms.split_at(arms.len() - 1);
            for arm in early {
                let applies = this.arm_applies(place, arm)?;
                let take =
                    |this: &mut Self| this.expr(&arm.body).and_then(|value| Err(this.leave(id, value)));
                this.branch(node, applies, take, |_| Ok(Tree::UNIT))?;
            }
            this.nested_arms(node, place, last)
        })
    }

    fn declaration(&mut self, declaration: &Declaration) -> Flow<()> {
        let Declaration { id, pattern, .. } = declaration;
        let Some(value) = &declaration.value else {
            let mut bound = Vec::new();
            pattern.bindings(&mut bound);
            for local in bound {
                let (name, ty) = self.local(local);
                self.frame_mut().locals[local.0] = self.allocate(*id, &name, &ty, Storage::Mutable)?;
            }
            return Ok(());
        };
        if let Some(local) = pattern.variable().filter(|_| declaration.shared) {
            let value = self.expr(value)?;
            self.frame_mut().locals[local.0] = self.shared_variable(*id, local, value)?;
            return Ok(());
        }
        let place = self.place(value)?;
        let matches = self.bind(pattern, place)?;
        if let Some(otherwise) = &declaration.otherwise {
            self.branch(value.id, matches, |_| Ok(Tree::UNIT), |this| this.expr(otherwise).and(Err(Stop)))?;
        }
        Ok(())
    }

    pub(super) fn local(&self, local: LocalId) -> (String, crate::check::Ty) {
        let Frame { instance, typed, .. } = self.frame();
        (instance.function.locals[local.0].name.clone(), typed.locals[local.0].clone())
    }
}

fn chained_bindings(condition: &Expr, found: &mut Vec<LocalId>) {
    match &condition.kind {
        ExprKind::Let(pattern, _) => pattern.bindings(found),
        ExprKind::And(left, right) => {
            [left, right].into_iter().for_each(|side| chained_bindings(side, found))
        }
        _ => {}
    }
}
