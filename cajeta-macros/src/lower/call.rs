//! Calls: inlined, or of an IR function made for the shape of the arguments.

use super::builder::Builder;
use super::memory::holds_reference;
use super::{Flow, Frame, Lowerer, Stop, Tree, interpret, loops};
use crate::check::{self, Instance, Kind, Meaning, Ty};
use crate::ir::{Constant, FunctionId, Operand, Stmt, VariableId};
use crate::parse::ast::{Expr, NodeId, Role, TypeKind};

/// A function with a larger result is inlined, so that the result can stay in memory.
const MAX_RESULT_SCALARS: u64 = 64;
/// How long a built-in may run on constant arguments before it is left to the device.
const FOLDING_FUEL: u32 = 1 << 16;

/// The arguments of an IR function, and how to rebuild them inside it.
struct Arguments {
    shapes: Vec<Tree>,
    operands: Vec<Operand>,
    /// The caller's variables that references lead to, and whether the callee may write them.
    variables: Vec<(VariableId, bool)>,
}

impl Lowerer {
    pub(super) fn call_expr(&mut self, id: NodeId, arguments: &[Expr]) -> Flow {
        let (typed, arguments) = (self.typed(), self.exprs(arguments)?);
        match typed.meaning(id) {
            Meaning::Call(callee) => self.call(id, callee, arguments),
            Meaning::Construct => Ok(Tree::Parts(arguments)),
            Meaning::Default => self.default_value(id, typed.ty(id)),
            _ => Err(self.ill_formed(id)),
        }
    }

    pub(super) fn method(&mut self, id: NodeId, arguments: &[Expr]) -> Flow {
        let (typed, receiver) = (self.typed(), &arguments[0]);
        if loops::is_iterator(typed.ty(id)) {
            return Err(self.stray_iterator(id));
        }
        let callee = match typed.meaning(id) {
            Meaning::Call(callee) => callee,
            Meaning::Fields(lanes) => {
                let vector = self.place(receiver)?;
                let lanes = Tree::Parts(lanes.iter().map(|lane| self.part(&vector, *lane)).collect());
                return self.load(id, &lanes);
            }
            _ => return Err(self.ill_formed(id)),
        };
        let first = match callee.function.parameters.first().map(|parameter| &parameter.ty.kind) {
            Some(TypeKind::Reference { mutable, .. }) => {
                let place = self.place(receiver)?;
                if *mutable { self.writable(receiver, place)? } else { place }.reference()
            }
            _ => match self.expr(receiver)? {
                Tree::Ref(target) => self.load(id, &target)?,
                value => value,
            },
        };
        let mut values = vec![first];
        values.extend(self.exprs(&arguments[1..])?);
        self.call(id, callee, values)
    }

    pub(super) fn call(&mut self, id: NodeId, callee: &Instance, arguments: Vec<Tree>) -> Flow {
        let typed = check::instance(callee);
        if arguments.len() != typed.parameters.len() {
            return Err(self.ill_formed(id));
        }
        if callee.is_intrinsic() {
            return self.intrinsic(id, callee, &typed, arguments);
        }
        let in_library = callee.function.unit.is_library();
        if !in_library && self.frames.iter().any(|frame| frame.instance == *callee) {
            return Err(self.refuse(
                id,
                format!("`{}` calls itself, and a GPU cannot recurse", callee.function.name),
                "write a loop",
            ));
        }
        let constant = in_library && arguments.iter().all(Tree::is_constant);
        let needs_its_caller = || {
            let is_ordering = |ty: &Ty| matches!(ty.builtin(), Some(("Ordering", _)));
            check::waits(&callee.function)
                || typed.parameters.iter().any(is_ordering)
                || typed.result.scalars(MAX_RESULT_SCALARS).is_none()
                || typed.result.is(&Kind::Never)
                || holds_reference(&typed.result)
        };
        if (!in_library || (callee.function.role == Role::Outlined && !constant)) && !needs_its_caller() {
            return self.call_outlined(id, callee, &typed, arguments);
        }
        let mark = self.builder.mark();
        let mut result = self.inline(id, callee, arguments)?;
        if constant && !result.is_constant() {
            let statements = self.builder.since(mark);
            if interpret::run(&self.program, &self.builder.function, statements, &mut result, FOLDING_FUEL) {
                self.builder.split_off(mark);
            }
        }
        Ok(result)
    }

    /// Lowers the callee's body in a new frame.
    pub(super) fn in_frame(
        &mut self,
        id: NodeId,
        callee: &Instance,
        body: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let typed = check::instance(callee);
        let caller = (!self.frames.is_empty()).then(|| self.spot(id));
        let locals = vec![Tree::Absent; callee.function.locals.len()];
        let errors = typed.errors.clone();
        self.frames.push(Frame {
            instance: callee.clone(),
            typed,
            locals,
            targets: Vec::new(),
            copied_out: None,
            caller,
        });
        let result = match errors.into_iter().map(|error| self.report(error)).last() {
            Some(stop) => Err(stop),
            None => body(self),
        };
        self.frames.pop();
        result
    }

    pub(super) fn body(&mut self, arguments: Vec<Tree>) -> Flow {
        let function = self.frame().instance.function.clone();
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            self.bind(&parameter.pattern, argument)?;
        }
        self.expr(&function.body)
    }

    pub(super) fn inline(&mut self, id: NodeId, callee: &Instance, arguments: Vec<Tree>) -> Flow {
        self.in_frame(id, callee, |this| this.scope(callee.function.id, |this| this.body(arguments)))
    }

    pub(super) fn return_with(&mut self, id: NodeId, value: Tree) -> Stop {
        let Some(copied_out) = self.frame().copied_out.clone() else {
            return self.leave(self.frame().instance.function.id, value);
        };
        let mut results = Vec::new();
        if self.scalars(id, &value, &self.typed().result, &mut results).is_ok() {
            results.extend(copied_out.into_iter().map(|variable| self.get(variable)));
            self.push(Stmt::Return(results));
        }
        Stop
    }

    fn call_outlined(
        &mut self,
        id: NodeId,
        callee: &Instance,
        typed: &check::Typed,
        arguments: Vec<Tree>,
    ) -> Flow {
        let Arguments { shapes, mut operands, variables } = self.flatten(arguments, &typed.parameters);
        operands.extend(variables.iter().map(|(variable, _)| self.get(*variable)));
        let key = (callee.clone(), shapes);
        let function = match self.outlined.get(&key) {
            Some(known) => *known,
            None => {
                let function = self.outline(id, callee, key.1.clone(), &operands, &variables);
                *self.outlined.entry(key).or_insert(function)
            }
        };
        let function = function.ok_or(Stop)?;
        let scalars = self.program.functions[function.0 as usize].results.clone();
        let results: Vec<_> =
            scalars.into_iter().map(|scalar| self.builder.function.new_value(scalar)).collect();
        self.push(Stmt::Call { function, arguments: operands, results: results.clone() });
        let mut results = results.into_iter().map(Operand::Value);
        let value = Tree::of_scalars(&typed.result, &mut |scalar| {
            results.next().unwrap_or(Constant::zero(scalar).into())
        });
        for ((variable, _), result) in variables.iter().filter(|(_, written)| *written).zip(results) {
            self.push(Stmt::Set(*variable, result));
        }
        Ok(value)
    }

    /// A variable cannot be passed, so its value goes in, and comes out again if it may have changed.
    fn flatten(&self, mut shapes: Vec<Tree>, types: &[Ty]) -> Arguments {
        let (mut operands, mut variables) = (Vec::new(), Vec::<(VariableId, bool)>::new());
        for (shape, ty) in shapes.iter_mut().zip(types) {
            operands.extend(self.hollow(shape));
            shape.visit(&mut |tree| {
                let Tree::Variable(variable) = tree else { return };
                let at = variables.iter().position(|(known, _)| known == variable).unwrap_or_else(|| {
                    variables.push((*variable, false));
                    variables.len() - 1
                });
                variables[at].1 |= !ty.is(&Kind::Ref);
                *variable = VariableId(at as u32);
            });
        }
        Arguments { shapes, operands, variables }
    }

    fn outline(
        &mut self,
        id: NodeId,
        callee: &Instance,
        mut shapes: Vec<Tree>,
        operands: &[Operand],
        variables: &[(VariableId, bool)],
    ) -> Option<FunctionId> {
        let outer = std::mem::take(&mut self.builder);
        let Builder { function, block, .. } = &mut self.builder;
        function.name = callee.function.name.clone();
        function.cold = callee.function.role == Role::Outlined;
        function.parameters =
            operands.iter().map(|operand| function.new_value(outer.function.scalar_of(*operand))).collect();
        let mut parameters = function.parameters.clone().into_iter().map(Operand::Value);
        shapes
            .iter_mut()
            .for_each(|shape| shape.replace_operands(&mut |hole| parameters.next().unwrap_or(hole)));
        let mut copied_out = Vec::new();
        for ((original, written), value) in variables.iter().zip(parameters) {
            let original = &outer.function.variables[original.0 as usize];
            let copy = function.new_variable(original.name.as_deref(), original.scalar);
            block.push(Stmt::Set(copy, value));
            copied_out.extend(written.then_some(copy));
        }
        let mut results = Vec::new();
        Tree::of_scalars(&check::instance(callee).result, &mut |scalar| {
            results.push(scalar);
            Constant::zero(scalar).into()
        });
        results.extend(copied_out.iter().map(|copy| function.variables[copy.0 as usize].scalar));
        function.results = results.clone();

        let errors = self.errors.len();
        let _ = self.in_frame(id, callee, |this| {
            this.frame_mut().copied_out = Some(copied_out);
            let value = this.body(shapes)?;
            Err(this.return_with(id, value))
        });
        if !matches!(self.builder.block.last(), Some(Stmt::Return(_))) {
            self.push(Stmt::Return(
                results.into_iter().map(|scalar| Constant::zero(scalar).into()).collect(),
            ));
        }
        self.program.functions.push(std::mem::replace(&mut self.builder, outer).finish());
        (self.errors.len() == errors).then_some(FunctionId(self.program.functions.len() as u32 - 1))
    }
}
