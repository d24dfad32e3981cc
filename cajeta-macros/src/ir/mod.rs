//! The typed IR: structured control flow over scalar values.
//!
//! Vectors, structs and references are gone by this stage. A [`Value`] is assigned once and is visible
//! from there to the end of its block. Whatever changes lives in a [`Variable`] or a [`Memory`].
//! Nothing here faults but [`Stmt::Check`]: an access or a division is only reached past its check.

mod code;
mod effects;
mod fold;
mod op;
mod program;
mod rename;
mod resource;
mod scalar;
mod termination;
mod varying;
mod visit;

pub use crate::memo::{Map, Set};
pub use code::Code;
pub use effects::Effects;
pub use fold::fold;
pub use op::*;
pub use rename::Renaming;
pub use resource::*;
pub use scalar::*;
pub use termination::changing;
pub use varying::Varying;
pub use visit::{assigned, contains, rewrite, size, walk};

/// Index into [`Function::values`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub u32);

/// Index into [`Function::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(pub u32);

/// Names a loop or scope within its function; below [`Function::labels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// Index into [`Program::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

/// Index into [`Program::sites`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SiteId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Value(Value),
    Constant(Constant),
}

/// One kernel, with everything that it calls.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The declared workgroup. Without one, exactly the grid's threads run, in any arrangement.
    pub workgroup: Option<[u32; 3]>,
    pub arguments: Vec<Argument>,
    pub memories: Vec<Memory>,
    /// Callees come before their callers. Only `entry` holds barriers and subgroup operations.
    pub functions: Vec<Function>,
    /// What one of the user's threads does. It has no parameters or results.
    pub entry: Function,
    pub sites: Vec<Site>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The Rust name: not unique, and perhaps reserved in WGSL.
    pub name: String,
    /// Whether it is part of the library that is best left as a call.
    pub cold: bool,
    pub parameters: Vec<Value>,
    pub results: Vec<Scalar>,
    pub values: Vec<Scalar>,
    pub variables: Vec<Variable>,
    pub labels: u32,
    pub body: Block,
}

/// A mutable local. No path that matters reads it before setting it.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Option<String>,
    pub scalar: Scalar,
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub enum Stmt {
    Let(Value, Op),
    Set(VariableId, Operand),
    Store(Access, Operand),
    /// Relaxed. `result` is the value before the operation.
    Atomic {
        op: AtomicOp,
        access: Access,
        result: Option<Value>,
    },
    /// Reads the texture or image given as `argument`.
    ReadTexel {
        argument: u32,
        read: TexelRead,
        results: [Value; 4],
    },
    WriteTexel {
        argument: u32,
        at: Vec<Operand>,
        texel: [Operand; 4],
    },
    /// Reached by the whole workgroup together. A ballot has four results, the others one.
    Subgroup {
        op: SubgroupOp,
        operands: Vec<Operand>,
        results: Vec<Value>,
    },
    /// Reached by the whole workgroup together. Orders both shared memory and buffers.
    Barrier,
    Call {
        function: FunctionId,
        arguments: Vec<Operand>,
        results: Vec<Value>,
    },
    /// Faults unless `holds`. The site's message is worded from `details`, which are `U32` words.
    Check {
        holds: Operand,
        site: SiteId,
        details: Vec<Operand>,
    },
    If {
        condition: Operand,
        accept: Block,
        reject: Block,
    },
    Loop {
        label: Label,
        body: Block,
    },
    /// Counts up by one. The counter never wraps, even where an inclusive `end` is its type's maximum.
    For {
        label: Label,
        counter: Value,
        start: Operand,
        end: Operand,
        inclusive: bool,
        body: Block,
    },
    /// Runs once; `Break` leaves it early.
    Scope {
        label: Label,
        body: Block,
    },
    /// Leaves any enclosing loop or scope.
    Break(Label),
    /// Starts the next round of any enclosing loop.
    Continue(Label),
    Return(Vec<Operand>),
    /// Records a fault and goes on. Made by the back end, from a `Check`.
    Fault {
        site: SiteId,
        details: Vec<Operand>,
    },
    /// A barrier that also tells every thread whether `holds` for any. Made by the back end.
    Vote {
        holds: Operand,
        result: Value,
    },
}

/// The most words that a [`Stmt::Check`] may carry.
pub const MAX_DETAILS: usize = 26;

/// Where a fault comes from and what it says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// A `format!` string with positional arguments.
    pub format: String,
    /// Rust expressions for those arguments, over `words: &[u32]`.
    pub arguments: Vec<String>,
}
