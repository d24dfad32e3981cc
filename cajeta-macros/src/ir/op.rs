//! Operations that give a value. Each means what Rust means, unless its comment says otherwise.

use super::{Access, Operand, VariableId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Unary(Unary, Operand),
    Binary(Binary, Operand, Operand),
    /// `a * b + c`, fused or not.
    MulAdd(Operand, Operand, Operand),
    /// The condition, the value if it holds, and the value if not.
    Select(Operand, Operand, Operand),
    /// `as`, to the type of the result. Floats saturate, and NaN gives 0. `Bool` is only a source.
    Cast(Operand),
    /// Between types of one width; also `F16` to and from the low half of a `U32`.
    Bitcast(Operand),
    /// The `F32` for the half in the low bits of a `U32`, on any device.
    UnpackHalf(Operand),
    Get(VariableId),
    Load(Access),
    Builtin(Builtin),
    /// A `U32` word of an argument, as a pipeline constant.
    Specialised {
        argument: u32,
        word: u32,
    },
}

/// All are `U32`. Those with a field take an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    ThreadId(u8),
    GridSize(u8),
    /// Row-major over the grid.
    ThreadIndex,
    LocalId(u8),
    LocalIndex,
    GroupId(u8),
    SubgroupSize,
    SubgroupLane,
    SubgroupId,
    SubgroupCount,
}

/// The result has the operand's type. From `Sqrt` on they are WGSL's, good only where WGSL promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// Of signed integers (wrapping) and floats.
    Neg,
    /// Of integers and `Bool`.
    Not,
    /// Of signed integers (wrapping) and floats.
    Abs,
    /// These four take 32-bit integers only.
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ReverseBits,
    Floor,
    Ceil,
    Trunc,
    RoundTiesEven,
    Sqrt,
    Exp,
    Exp2,
    Ln,
    Log2,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
}

/// Both operands have one type, but for the count of a shift. Integers wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    /// Of integers only.
    Rem,
    /// These three take `Bool` too.
    And,
    Or,
    Xor,
    /// The count is a `U32`, taken modulo the width.
    Shl,
    Shr,
    /// Of floats, these two pass over NaN.
    Min,
    Max,
    /// These two take `Bool` too.
    Eq,
    Ne,
    Lt,
    Le,
    /// WGSL's, good only where WGSL promises.
    Pow,
    Atan2,
}

/// On `I32` and `U32`. `F32` has all but the bitwise ones; its `Min` and `Max` pass over NaN, and its
/// `CompareExchange` compares bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Load,
    Store(Operand),
    Swap(Operand),
    Add(Operand),
    Sub(Operand),
    Min(Operand),
    Max(Operand),
    And(Operand),
    Or(Operand),
    Xor(Operand),
    /// Never fails spuriously.
    CompareExchange {
        expected: Operand,
        new: Operand,
    },
}

/// On 32-bit numbers; `Ballot`, `Any` and `All` take a `Bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubgroupOp {
    Sum,
    Min,
    Max,
    /// Of the lanes below this one.
    PrefixSum,
    Ballot,
    Any,
    All,
    /// The first operand as the lane that the second names has it.
    Shuffle,
}

impl Binary {
    pub fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le)
    }
}
