//! Rust's scalar types, with `f16`.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Bool,
    I8,
    I16,
    I32,
    I64,
    Isize,
    U8,
    U16,
    U32,
    U64,
    Usize,
    F16,
    F32,
    F64,
}

/// The name, the width on a GPU, and how the names of glam's vectors of it begin.
const TABLE: [(Primitive, &str, u32, Option<&str>); 14] = [
    (Primitive::Bool, "bool", 8, Some("B")),
    (Primitive::I8, "i8", 8, Some("I8")),
    (Primitive::I16, "i16", 16, Some("I16")),
    (Primitive::I32, "i32", 32, Some("I")),
    (Primitive::I64, "i64", 64, Some("I64")),
    (Primitive::Isize, "isize", 32, None),
    (Primitive::U8, "u8", 8, Some("U8")),
    (Primitive::U16, "u16", 16, Some("U16")),
    (Primitive::U32, "u32", 32, Some("U")),
    (Primitive::U64, "u64", 64, Some("U64")),
    (Primitive::Usize, "usize", 32, None),
    (Primitive::F16, "f16", 16, None),
    (Primitive::F32, "f32", 32, Some("")),
    (Primitive::F64, "f64", 64, Some("D")),
];

impl Primitive {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    pub fn named(name: &str) -> Option<Self> {
        TABLE.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn bits(self) -> u32 {
        TABLE[self as usize].2
    }

    pub fn glam_prefix(self) -> Option<&'static str> {
        TABLE[self as usize].3
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64 | Self::Isize)
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> (i128, i128) {
        let span = 1i128 << self.bits();
        if self.is_signed_integer() { (-span / 2, span / 2 - 1) } else { (0, span - 1) }
    }
}
