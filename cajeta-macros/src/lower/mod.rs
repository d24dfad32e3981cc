//! From checked functions to the scalar IR.
//!
//! A value or a place is a tree with scalars at its leaves ([`Tree`]). The library is inlined. The user's
//! functions become IR functions, one for each shape of arguments, unless they wait for the workgroup.

mod builder;
mod call;
mod constant;
mod control;
mod expr;
mod fault;
mod interpret;
mod intrinsic;
mod kernel;
mod loops;
mod memory;
mod operator;
mod pattern;
mod texture;
mod threads;
mod tree;
mod uniformity;

use std::rc::Rc;

pub use constant::evaluate_integer;
pub use kernel::{Lowered, kernel};
use tree::Tree;

use crate::check::{Instance, Ty, Typed};
use crate::diagnostic::{Diagnostic, with_help};
use crate::ir::{self, Map, Scalar};
use crate::link::Linked;
use crate::parse::Primitive;
use crate::parse::ast::NodeId;

/// Control does not go on from here: it has jumped or faulted, or an error has been reported.
struct Stop;

type Flow<T = Tree> = Result<T, Stop>;

/// A place in the user's source.
#[derive(Clone)]
struct Spot {
    unit: Rc<Linked>,
    node: NodeId,
    /// The node of the unit being expanded that leads there. Only its tokens can carry an error.
    visible: NodeId,
}

/// One call that is being lowered.
struct Frame {
    instance: Instance,
    typed: Rc<Typed>,
    locals: Vec<Tree>,
    targets: Vec<control::Target>,
    /// What a `return` hands back beside its value, if the function has not been inlined.
    copied_out: Option<Vec<ir::VariableId>>,
    caller: Option<Spot>,
}

#[derive(Default)]
struct Lowerer {
    program: ir::Program,
    builder: builder::Builder,
    /// The innermost is last.
    frames: Vec<Frame>,
    errors: Vec<Diagnostic>,
    /// How many expressions have been lowered.
    work: u32,
    /// How deep the recursion over expressions is.
    depth: u32,
    /// A constant is being computed, so nothing here will run on a device.
    evaluating: bool,
    outlined: Map<(Instance, Vec<Tree>), Option<ir::FunctionId>>,
    tables: Map<Vec<Tree>, Tree>,
    sites: Map<ir::Site, ir::SiteId>,
    resources: Vec<kernel::Resource>,
    /// Whether sampling is done in the shader, and whether anything has asked.
    emulating: (bool, bool),
    /// The path of the `cajeta` crate.
    krate: String,
}

fn scalar_of(primitive: Primitive) -> Scalar {
    match primitive {
        Primitive::Bool => Scalar::Bool,
        Primitive::I8 | Primitive::I16 | Primitive::I32 | Primitive::Isize => Scalar::I32,
        Primitive::U8 | Primitive::U16 | Primitive::U32 | Primitive::Usize => Scalar::U32,
        Primitive::I64 => Scalar::I64,
        Primitive::U64 => Scalar::U64,
        Primitive::F16 => Scalar::F16,
        Primitive::F32 => Scalar::F32,
        Primitive::F64 => Scalar::F64,
    }
}

impl Lowerer {
    fn frame(&self) -> &Frame {
        self.frames.last().expect("lowering starts with a frame")
    }

    fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("lowering starts with a frame")
    }

    fn typed(&self) -> Rc<Typed> {
        self.frame().typed.clone()
    }

    fn ty(&self, node: NodeId) -> Ty {
        self.frame().typed.ty(node).clone()
    }

    /// What happens in the library happens, for the user, where they called it.
    fn spot(&self, node: NodeId) -> Spot {
        let Frame { instance, caller, .. } = self.frame();
        let unit = instance.function.unit.clone();
        match caller {
            Some(caller) if unit.is_library() => caller.clone(),
            Some(caller) if unit.id != self.frames[0].instance.function.unit.id => {
                Spot { unit, node, visible: caller.visible }
            }
            _ => Spot { unit, node, visible: node },
        }
    }

    fn report_at(&mut self, spot: &Spot, mut error: Diagnostic) -> Stop {
        if spot.unit.id != self.frames[0].instance.function.unit.id {
            let (line, column) = spot.unit.position(spot.node);
            error.message +=
                &format!("\nnote: it is at {}:{line}:{column}, which this reaches", spot.unit.file);
        }
        error.node = spot.visible;
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
        Stop
    }

    fn report(&mut self, error: Diagnostic) -> Stop {
        self.report_at(&self.spot(error.node), error)
    }

    fn refuse(&mut self, node: NodeId, problem: impl AsRef<str>, help: &str) -> Stop {
        self.report(Diagnostic::new(node, with_help(problem, help)))
    }

    /// For what the checker lets through because rustc will not.
    fn ill_formed(&mut self, node: NodeId) -> Stop {
        self.report(Diagnostic::for_rustc(node, "device code cannot do this"))
    }
}
