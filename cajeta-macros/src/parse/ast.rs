//! The syntax of device code. It holds no spans, so it can outlive the expansion that parsed it.

use super::Primitive;

/// Numbers the expressions, patterns and types of a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

/// Index into [`Function::locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(pub usize);

/// Items that are checked and exported together: usually one, or a type with its `impl`s.
#[derive(Debug, Default)]
pub struct Unit {
    /// The unit's own items in source order, then the constants declared inside bodies.
    pub items: Vec<Item>,
    /// Everything with a body: functions, methods, constants and array lengths.
    pub functions: Vec<Function>,
    pub impls: Vec<Impl>,
    /// The distinct paths that lead out of the unit.
    pub references: Vec<Reference>,
}

#[derive(Debug)]
pub struct Reference {
    /// Its first use.
    pub node: NodeId,
    pub segments: Vec<String>,
}

#[derive(Debug)]
pub struct Item {
    pub name: String,
    pub public: bool,
    pub generics: Vec<Generic>,
    pub kind: ItemKind,
}

#[derive(Debug)]
pub enum ItemKind {
    /// A function or a constant.
    Function(usize),
    Alias(Type),
    Struct(Struct),
    Enum(Enum),
    Invalid,
}

#[derive(Debug)]
pub struct Struct {
    pub fields: Vec<(String, Type)>,
    /// The least alignment, if the layout is that of `repr(C)`.
    pub c_alignment: Option<u32>,
    pub derives: Vec<String>,
}

#[derive(Debug)]
pub struct Enum {
    pub variants: Vec<Variant>,
    /// The type of its discriminants, where a `repr` names one.
    pub repr: Option<Primitive>,
    pub derives: Vec<String>,
}

#[derive(Debug)]
pub struct Variant {
    pub name: String,
    pub discriminant: Option<Type>,
    pub is_default: bool,
}

#[derive(Clone, Debug)]
pub struct Generic {
    pub name: String,
    pub is_const: bool,
    /// Only the library's mean anything to the checker: rustc checks the user's.
    pub bounds: Vec<String>,
    pub default: Option<Type>,
    /// The type of a const parameter.
    pub ty: Option<Primitive>,
}

#[derive(Debug)]
pub struct Impl {
    pub generics: usize,
    pub self_ty: Type,
    pub trait_name: Option<String>,
    /// The trait's argument, as in `Mul<f32>`.
    pub trait_argument: Option<Type>,
}

#[derive(Debug)]
pub struct Function {
    /// Stands for the signature. The body's nodes lie between it and `end`.
    pub id: NodeId,
    pub end: NodeId,
    pub name: String,
    pub role: Role,
    pub public: bool,
    pub owner: Option<usize>,
    /// The `impl`'s, then its own.
    pub generics: Vec<Generic>,
    /// Whether one of them is bound by a trait that device code knows nothing of.
    pub has_unknown_bounds: bool,
    pub has_self: bool,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub locals: Vec<Local>,
    pub body: Expr,
}

impl Function {
    pub fn holds(&self, node: NodeId) -> bool {
        (self.id..self.end).contains(&node)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Function,
    Constant,
    /// A library function that lowering supplies.
    Intrinsic,
    /// A library function that is too long to inline.
    Outlined,
}

#[derive(Debug)]
pub struct Parameter {
    pub pattern: Pattern,
    pub ty: Type,
}

#[derive(Debug)]
pub struct Local {
    pub name: String,
    pub mutable: bool,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub id: NodeId,
    pub kind: TypeKind,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Path(Path),
    Reference {
        mutable: bool,
        target: Box<Type>,
    },
    Slice(Box<Type>),
    Array(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    Never,
    Infer,
    /// A length or a const argument.
    Number(i128),
    /// The same, computed by one of [`Unit::functions`].
    Computed(usize),
    Invalid,
}

/// `root::<arguments>::member`.
#[derive(Clone, Debug)]
pub struct Path {
    pub id: NodeId,
    pub root: Root,
    pub arguments: Vec<Type>,
    pub member: Option<(String, Vec<Type>)>,
}

#[derive(Clone, Debug)]
pub enum Root {
    Generic(usize),
    Item(usize),
    Reference(usize),
    Type(Box<Type>),
    Invalid,
}

#[derive(Debug)]
pub struct Expr {
    pub id: NodeId,
    pub kind: ExprKind,
}

#[derive(Debug)]
pub enum ExprKind {
    Bool(bool),
    Integer(u128, Option<Primitive>),
    /// Kept as text: rounding it to `f64` and then to `f32` would round twice.
    Float(String, Option<Primitive>),
    Local(LocalId),
    Path(Path),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Deref(Box<Expr>),
    Borrow {
        mutable: bool,
        place: Box<Expr>,
    },
    Binary(Operator, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Assign {
        operator: Option<Operator>,
        place: Box<Expr>,
        value: Box<Expr>,
    },
    Cast(Box<Expr>, Type),
    Call(Path, Vec<Expr>),
    /// The receiver is the first argument.
    Method {
        name: String,
        generics: Vec<Type>,
        arguments: Vec<Expr>,
    },
    Field(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Range {
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
        inclusive: bool,
    },
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    Repeat(Box<Expr>, Type),
    /// `array::from_fn(|index| element)`, or the library's `lanes(..)`, which makes a vector.
    Generate {
        vector: bool,
        /// What the turbofish and the closure say of the element's type and of the length, if anything.
        written: Vec<[Type; 2]>,
        index: Box<Pattern>,
        element: Box<Expr>,
    },
    Struct {
        path: Path,
        fields: Vec<(String, Expr)>,
        rest: Option<Box<Expr>>,
    },
    Block {
        statements: Vec<Statement>,
        tail: Option<Box<Expr>>,
    },
    /// A block that `break` can leave.
    Labelled(Box<Expr>),
    If {
        condition: Box<Expr>,
        accept: Box<Expr>,
        reject: Option<Box<Expr>>,
    },
    Let(Box<Pattern>, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    Loop(Box<Expr>),
    For {
        pattern: Box<Pattern>,
        items: Box<Expr>,
        body: Box<Expr>,
    },
    Break(NodeId, Option<Box<Expr>>),
    Continue(NodeId),
    Return(Option<Box<Expr>>),
    Try(Box<Expr>),
    /// `format` takes `arguments` by position. Without a condition this is `panic!`.
    Assert {
        condition: Option<Box<Expr>>,
        format: String,
        arguments: Vec<Expr>,
    },
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Operator {
    pub fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    pub fn shifts(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }
}

#[derive(Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Debug)]
pub enum Statement {
    Let(Box<Declaration>),
    Expr(Expr),
}

#[derive(Debug)]
pub struct Declaration {
    pub id: NodeId,
    pub shared: bool,
    pub pattern: Pattern,
    pub ty: Option<Type>,
    pub value: Option<Expr>,
    pub otherwise: Option<Expr>,
}

#[derive(Debug)]
pub struct Pattern {
    pub id: NodeId,
    pub kind: PatternKind,
}

#[derive(Debug)]
pub enum PatternKind {
    Wild,
    /// `by_reference` is `Some(true)` for `ref mut`.
    Bind {
        local: LocalId,
        by_reference: Option<bool>,
        inner: Option<Box<Pattern>>,
    },
    /// A literal, a constant or a variant.
    Value(Expr),
    Range {
        start: Option<Expr>,
        end: Option<Expr>,
        inclusive: bool,
    },
    /// `open` says that `..` stands for some of the parts.
    Parts {
        shape: Shape,
        parts: Vec<(Selector, Pattern)>,
        open: bool,
    },
    Deref(Box<Pattern>),
    Or(Vec<Pattern>),
    Invalid,
}

#[derive(Debug)]
pub enum Shape {
    Tuple,
    Array,
    Named(Path),
}

#[derive(Debug)]
pub enum Selector {
    Name(String),
    FromStart(usize),
    /// The last part is 1.
    FromEnd(usize),
}

impl Pattern {
    /// The variable, if the pattern is only that.
    pub fn variable(&self) -> Option<LocalId> {
        match self.kind {
            PatternKind::Bind { local, by_reference: None, inner: None } => Some(local),
            _ => None,
        }
    }

    pub fn bindings(&self, found: &mut Vec<LocalId>) {
        match &self.kind {
            PatternKind::Bind { local, inner, .. } => {
                found.push(*local);
                inner.iter().for_each(|inner| inner.bindings(found));
            }
            PatternKind::Parts { parts, .. } => parts.iter().for_each(|(_, part)| part.bindings(found)),
            PatternKind::Deref(inner) => inner.bindings(found),
            PatternKind::Or(cases) => cases.iter().take(1).for_each(|case| case.bindings(found)),
            _ => {}
        }
    }
}

impl Expr {
    /// The variable that a place lies in or is reached through, and the expression that is applied to it.
    pub fn root(&self) -> Option<(LocalId, &Expr)> {
        match &self.kind {
            ExprKind::Local(local) => Some((*local, self)),
            ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Deref(base) => match base.kind {
                ExprKind::Local(local) => Some((local, self)),
                _ => base.root(),
            },
            _ => None,
        }
    }
}
