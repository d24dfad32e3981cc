//! Type inference, as rustc would do it.
//!
//! A generic function is checked once for each set of type arguments, so nothing here needs to know about
//! trait bounds: rustc sees the same body and enforces them.

mod call;
mod control;
mod expr;
mod inference;
mod kernel;
mod layout;
mod lookup;
mod operator;
mod pattern;
mod resolve;
mod rivals;
mod ty;
mod unit;

use std::rc::Rc;

use inference::{Class, MAX_PARTS};
pub use kernel::{Passing, kernel, words};
pub use layout::layout;
use resolve::Resolver;
pub use resolve::{names_resource, texel_of};
pub use ty::{BOOL, Kind, Ty, USIZE};
pub use unit::{unit, waits};

use crate::diagnostic::{Diagnostic, with_help};
use crate::link::FunctionRef;
use crate::memo::Memo;
use crate::parse::Primitive;
use crate::parse::ast::{Function, NodeId, Role, Type, TypeKind};

/// The most scalars that one value may hold.
pub const MAX_SCALARS: u64 = 1 << 20;

/// A function or a constant with its type arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    pub function: FunctionRef,
    pub arguments: Rc<[Ty]>,
}

impl Instance {
    pub fn new(function: FunctionRef, arguments: impl Into<Rc<[Ty]>>) -> Self {
        Self { function, arguments: arguments.into() }
    }

    /// The function with nothing known about its type parameters.
    pub fn alone(function: FunctionRef) -> Self {
        let arguments = vec![Ty::Unknown; function.generics.len()];
        Self::new(function, arguments)
    }

    pub fn is_intrinsic(&self) -> bool {
        self.function.role == Role::Intrinsic
    }
}

/// What a node turned out to mean, where its syntax does not say.
#[derive(Clone, Default)]
pub enum Meaning {
    #[default]
    Plain,
    /// Of a call, a method, an overloaded operator or index, or a constant.
    Call(Instance),
    /// The value of a variant or of a const parameter.
    Number(i128),
    /// The positions of the fields that a field access, a swizzle, a struct or a pattern names.
    Fields(Vec<usize>),
    /// A tuple struct or a unit struct is built.
    Construct,
    Default,
    /// A pattern binds a reference to what it matches.
    ByReference,
    /// The pattern `Some(..)` or `Ok(..)`, which want the flag set, or `Err(..)`.
    Flagged(bool),
}

/// One checked instance.
pub struct Typed {
    first: NodeId,
    types: Vec<Ty>,
    meanings: Vec<Meaning>,
    pub parameters: Vec<Ty>,
    pub result: Ty,
    pub locals: Vec<Ty>,
    /// Expressions that are `f64` only because nothing said otherwise.
    pub defaulted_floats: Vec<NodeId>,
    pub errors: Vec<Diagnostic>,
}

impl Typed {
    fn blank(function: &Function) -> Self {
        let nodes = (function.end.0 - function.id.0) as usize;
        Self {
            first: function.id,
            types: vec![Ty::Unknown; nodes],
            meanings: vec![Meaning::Plain; nodes],
            parameters: Vec::new(),
            result: Ty::Unknown,
            locals: vec![Ty::Unknown; function.locals.len()],
            defaulted_floats: Vec::new(),
            errors: Vec::new(),
        }
    }

    fn slot(&self, node: NodeId) -> usize {
        (node.0 - self.first.0) as usize
    }

    pub fn ty(&self, node: NodeId) -> &Ty {
        &self.types[self.slot(node)]
    }

    pub fn meaning(&self, node: NodeId) -> &Meaning {
        &self.meanings[self.slot(node)]
    }

    pub fn callee(&self, node: NodeId) -> Option<&Instance> {
        if let Meaning::Call(callee) = self.meaning(node) { Some(callee) } else { None }
    }

    pub fn calls(&self) -> impl Iterator<Item = (NodeId, &Instance)> {
        (self.first.0..)
            .map(NodeId)
            .take(self.meanings.len())
            .filter_map(|node| Some((node, self.callee(node)?)))
    }
}

thread_local! {
    static CHECKED: Memo<Instance, Rc<Typed>> = Memo::new();
}

pub fn instance(instance: &Instance) -> Rc<Typed> {
    let typed =
        CHECKED.with(|checked| checked.get_or_compute(instance, || Rc::new(Checker::new(instance).run())));
    typed.unwrap_or_else(|| {
        let error = Diagnostic::for_rustc(instance.function.id, "this constant depends on itself");
        Rc::new(Typed { errors: vec![error], ..Typed::blank(&instance.function) })
    })
}

/// The value of each variant of an enum.
pub fn discriminants(ty: &Ty) -> Vec<i128> {
    let definition = ty.item().zip(ty.as_enum());
    definition.map_or(Vec::new(), |((item, _), definition)| {
        Resolver::default().discriminants(&item.unit, definition)
    })
}

/// The function `name` of an `impl` for `ty`, whose trait has the argument `ty` too, if it has one.
pub fn trait_function(ty: &Ty, name: &str) -> Option<Instance> {
    let mut resolver = Resolver::default();
    let function = resolver.trait_members(&ty.item()?.0.unit, ty, ty, name).into_iter().next()?;
    let found = resolver.instantiate(function, ty, Some(ty))?;
    Some(Instance::new(found.function, resolver.inference.all_deep(&found.arguments)))
}

struct Checker<'a> {
    instance: &'a Instance,
    resolver: Resolver,
    typed: Typed,
    targets: Vec<control::Target>,
    pending: Vec<operator::Pending>,
    /// Inside `array::from_fn`, `return` would leave the closure and not the function.
    in_closure: bool,
}

impl<'a> Checker<'a> {
    fn new(instance: &'a Instance) -> Self {
        let (resolver, typed) =
            (Resolver::at_home(&instance.function.unit), Typed::blank(&instance.function));
        Self { instance, resolver, typed, targets: Vec::new(), pending: Vec::new(), in_closure: false }
    }

    fn run(mut self) -> Typed {
        let function = &*self.instance.function;
        self.typed.locals = function.locals.iter().map(|_| self.fresh()).collect();
        for parameter in &function.parameters {
            let ty = self.written(&parameter.ty);
            self.pattern(&parameter.pattern, &ty);
            self.typed.parameters.push(ty);
        }
        self.typed.result = self.written(&function.result);
        if function.role != Role::Intrinsic {
            self.expect(&function.body, &self.typed.result.clone());
        }
        self.finish()
    }

    fn finish(mut self) -> Typed {
        self.solve(false);
        self.aim_conversions();
        let nodes = (self.typed.first.0..).map(NodeId).zip(&self.typed.types);
        let floats = nodes.filter(|(_, ty)| self.resolver.inference.class(ty) == Some(Class::Float));
        self.typed.defaulted_floats = floats.map(|(node, _)| node).collect();
        // The argument of a constant in a type is the integer type that its place expects.
        let anonymous = matches!(self.instance.function.result.kind, TypeKind::Infer);
        if anonymous && self.resolver.inference.class(&self.typed.result).is_some() {
            self.resolver.inference.unify(
                &self.typed.result,
                self.instance.arguments.first().unwrap_or(&Ty::Primitive(Primitive::I64)),
            );
        }
        self.resolver.inference.default_to(Class::Integer, &Ty::Primitive(Primitive::I32));
        self.resolver.inference.default_to(Class::Float, &Ty::Primitive(Primitive::F64));
        self.solve(true);
        self.resolver.inference.default_to(Class::Any, &Ty::unit());

        let Self { resolver: Resolver { inference, errors, .. }, mut typed, .. } = self;
        typed.errors = errors;
        let all = typed
            .types
            .iter_mut()
            .chain(&mut typed.locals)
            .chain(&mut typed.parameters)
            .chain([&mut typed.result]);
        all.for_each(|ty| *ty = inference.deep(ty));
        for meaning in &mut typed.meanings {
            if let Meaning::Call(callee) = meaning {
                callee.arguments = inference.all_deep(&callee.arguments);
            }
        }
        if inference.overflowed.get() {
            let problem = format!("a type in this function has more than {MAX_PARTS} parts");
            typed.errors = vec![Diagnostic::new(typed.first, with_help(problem, "use arrays or structs"))];
        }
        let may_be_large = |ty: &Ty| ty.is(&Kind::Array) || ty.is_users();
        let too_large = typed
            .types
            .iter()
            .position(|ty| may_be_large(ty.peeled()) && ty.peeled().scalars(MAX_SCALARS).is_none());
        if let Some(slot) = too_large {
            let problem = format!("a `{}` holds more than {MAX_SCALARS} numbers", typed.types[slot].peeled());
            let node = NodeId(typed.first.0 + slot as u32);
            typed
                .errors
                .push(Diagnostic::new(node, with_help(problem, "keep large data in a `KernelBuffer`")));
        }
        typed
    }

    fn fresh(&mut self) -> Ty {
        self.resolver.inference.fresh(Class::Any)
    }

    fn written(&mut self, ty: &Type) -> Ty {
        self.resolver.ty(&self.instance.function.unit, &self.instance.arguments, ty)
    }

    fn record(&mut self, node: NodeId, ty: &Ty) {
        let slot = self.typed.slot(node);
        self.typed.types[slot] = ty.clone();
    }

    fn mean(&mut self, node: NodeId, meaning: Meaning) {
        let slot = self.typed.slot(node);
        self.typed.meanings[slot] = meaning;
    }

    fn error(&mut self, node: NodeId, message: String) -> Ty {
        self.resolver.errors.push(Diagnostic::new(node, message));
        Ty::Unknown
    }

    /// For what is no Rust at all.
    fn ill_typed(&mut self, node: NodeId, message: impl Into<String>) -> Ty {
        self.resolver.errors.push(Diagnostic::for_rustc(node, message));
        Ty::Unknown
    }

    fn unify(&mut self, node: NodeId, found: &Ty, expected: &Ty) {
        if !self.resolver.inference.unify(found, expected) {
            let [found, expected] = [found, expected].map(|ty| self.resolver.inference.deep(ty));
            self.ill_typed(node, format!("expected `{expected}`, found `{found}`"));
        }
    }

    /// The type, where its outline must be known by now.
    fn known(&mut self, node: NodeId, ty: &Ty) -> Ty {
        self.solve(false);
        if self.resolver.inference.class(ty) == Some(Class::Any) {
            self.resolver.inference.unify(ty, &Ty::Unknown);
            return self.ill_typed(node, with_help("the type of this is not known here", "write it out"));
        }
        self.resolver.inference.deep(ty)
    }

    /// The same, behind any references.
    fn known_target(&mut self, node: NodeId, ty: &Ty) -> Ty {
        let ty = self.known(node, ty);
        self.known(node, ty.peeled())
    }
}
