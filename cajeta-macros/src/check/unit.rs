//! Checks a whole unit where it is defined.

use std::collections::HashSet;
use std::rc::Rc;

use super::resolve::Resolver;
use super::{Instance, Kind, MAX_SCALARS, Ty};
use crate::diagnostic::{Diagnostic, with_help};
use crate::link::{FunctionRef, ItemRef, Linked};
use crate::parse::ast::{Expr, ExprKind, ItemKind, NodeId, PatternKind, Role, Statement};

const ENDLESS: &str = "this type holds itself, or too many numbers for device code";

/// Whether a call of the function may wait for the rest of the workgroup.
pub fn waits(function: &FunctionRef) -> bool {
    if function.unit.is_library() {
        return function.name == "barrier"
            || (function.name.starts_with("subgroup_") && !function.parameters.is_empty());
    }
    function.unit.waiting.get().is_some_and(|waiting| waiting.contains(&function.index))
}

fn declares_shared(expr: &Expr) -> bool {
    let is_shared =
        |statement: &Statement| matches!(statement, Statement::Let(declaration) if declaration.shared);
    matches!(&expr.kind, ExprKind::Block { statements, .. } if statements.iter().any(is_shared))
        || expr.children().into_iter().any(declares_shared)
}

pub fn unit(linked: &Rc<Linked>) -> Vec<Diagnostic> {
    let mut errors = definitions(linked);
    if errors.iter().any(|error| error.message == ENDLESS) {
        return errors;
    }
    let mut calls = Vec::new();
    let mut waiting = Vec::new();
    for index in 0..linked.unit.functions.len() {
        let function = FunctionRef::function(linked, index);
        let typed = super::instance(&Instance::alone(function.clone()));
        errors.extend(typed.errors.iter().cloned());
        let (inner, outer): (Vec<_>, Vec<_>) =
            typed.calls().partition(|(_, callee)| callee.function.unit.id == linked.id);
        if declares_shared(&function.body) || outer.iter().any(|(_, callee)| waits(&callee.function)) {
            waiting.push(index);
        }
        calls.push(inner.into_iter().map(|(node, callee)| (node, callee.function.index)).collect::<Vec<_>>());
    }
    let mut next = 0;
    while let Some(&callee) = waiting.get(next) {
        let callers = (0..calls.len()).filter(|caller| calls[*caller].iter().any(|call| call.1 == callee));
        waiting.extend(callers.filter(|caller| !waiting.contains(caller)).collect::<Vec<_>>());
        next += 1;
    }
    for function in waiting.iter().map(|index| FunctionRef::function(linked, *index)) {
        if super::lookup::in_trait(&function) || function.role == Role::Constant {
            let problem = "only plain functions and methods can use barriers, subgroups and shared variables";
            errors.push(Diagnostic::new(function.id, problem));
        }
        errors.extend(hidden_references(&function));
    }
    linked.waiting.get_or_init(|| waiting);
    errors.extend(recursion(linked, &calls));
    errors
}

/// The CPU device must renew a waiting function's references after each wait, so it must be able to name them.
fn hidden_references(function: &FunctionRef) -> Vec<Diagnostic> {
    let typed = super::instance(&Instance::alone(function.clone()));
    let leads_to_data = |ty: &Ty| ty.target().is_some_and(|(target, _)| !target.is_resource());
    let hidden = function.parameters.iter().zip(&typed.parameters).filter(|(parameter, ty)| {
        let named = ty.target().filter(|_| parameter.pattern.variable().is_some());
        !matches!(parameter.pattern.kind, PatternKind::Wild)
            && named.map_or(*ty, |(target, _)| target).holds(&leads_to_data)
    });
    let problem =
        "a function with a barrier or a subgroup operation cannot take a reference inside another value";
    hidden
        .map(|(parameter, _)| {
            Diagnostic::new(parameter.ty.id, with_help(problem, "make it a parameter of its own"))
        })
        .collect()
}

fn definitions(linked: &Rc<Linked>) -> Vec<Diagnostic> {
    let mut resolver = Resolver::at_home(linked);
    for (index, item) in linked.unit.items.iter().enumerate() {
        let generics = vec![Ty::Unknown; item.generics.len()];
        match &item.kind {
            ItemKind::Alias(definition) => drop(resolver.ty(linked, &generics, definition)),
            ItemKind::Struct(definition) => {
                definition.fields.iter().for_each(|(_, ty)| drop(resolver.ty(linked, &generics, ty)));
                let endless = Ty::new(Kind::Item(ItemRef::item(linked, index)), generics)
                    .scalars(MAX_SCALARS)
                    .is_none();
                if let Some((_, first)) = definition.fields.first().filter(|_| endless) {
                    resolver.errors.push(Diagnostic::new(first.id, ENDLESS));
                }
            }
            ItemKind::Enum(definition) => {
                let values = resolver.discriminants(linked, definition);
                let written =
                    definition.variants.iter().rev().find_map(|variant| variant.discriminant.as_ref());
                if let Some(written) =
                    written.filter(|_| values.iter().any(|value| i32::try_from(*value).is_err()))
                {
                    resolver.errors.push(Diagnostic::new(
                        written.id,
                        "the values of a device enum must fit in an `i32`",
                    ));
                }
            }
            ItemKind::Function(_) | ItemKind::Invalid => {}
        }
    }
    resolver.errors
}

/// Reports each cycle once, at the call that leaves its first function.
fn recursion(linked: &Linked, calls: &[Vec<(NodeId, usize)>]) -> Vec<Diagnostic> {
    let returns_to = |start: usize, from: usize| {
        let (mut seen, mut stack) = (HashSet::new(), vec![from]);
        while let Some(at) = stack.pop() {
            if at >= start && seen.insert(at) {
                stack.extend(calls[at].iter().map(|call| call.1));
            }
        }
        seen.contains(&start)
    };
    let cycles = calls.iter().enumerate().filter_map(|(caller, calls)| {
        let (node, _) = calls.iter().find(|(_, callee)| returns_to(caller, *callee))?;
        let problem =
            format!("`{}` calls itself, and a GPU cannot recurse", linked.unit.functions[caller].name);
        Some(Diagnostic::new(
            *node,
            with_help(problem, "write a loop, with an array for a stack if it needs one"),
        ))
    });
    cycles.collect()
}
