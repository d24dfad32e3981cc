//! Types.

use std::fmt;
use std::rc::Rc;

use super::resolve::Resolver;
use crate::link::{ItemRef, library};
use crate::parse::Primitive;
use crate::parse::ast::{Enum, ItemKind, Struct};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Ty {
    Primitive(Primitive),
    /// A length or a const argument.
    Number(i128),
    Applied(Kind, Rc<[Ty]>),
    Variable(usize),
    /// Agrees with everything: what an error leaves, and a type parameter of a function that is checked alone.
    Unknown,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    Never,
    Tuple,
    /// Of an element and a length.
    Array,
    Slice,
    Ref,
    Mut,
    /// A struct or an enum.
    Item(ItemRef),
}

pub const BOOL: Ty = Ty::Primitive(Primitive::Bool);
pub const USIZE: Ty = Ty::Primitive(Primitive::Usize);
pub const LANE_NAMES: [&str; 4] = ["x", "y", "z", "w"];

impl Ty {
    pub fn new(kind: Kind, arguments: impl Into<Rc<[Ty]>>) -> Self {
        Self::Applied(kind, arguments.into())
    }

    pub fn unit() -> Self {
        Self::new(Kind::Tuple, [])
    }

    pub fn never() -> Self {
        Self::new(Kind::Never, [])
    }

    pub fn reference(mutable: bool, target: Ty) -> Self {
        Self::new(if mutable { Kind::Mut } else { Kind::Ref }, [target])
    }

    pub fn of_library(name: &str, arguments: impl Into<Rc<[Ty]>>) -> Self {
        Self::new(Kind::Item(library::item(name)), arguments)
    }

    pub fn is(&self, kind: &Kind) -> bool {
        matches!(self, Self::Applied(own, _) if own == kind)
    }

    pub fn primitive(&self) -> Option<Primitive> {
        if let Self::Primitive(primitive) = self { Some(*primitive) } else { None }
    }

    pub fn number(&self) -> Option<i128> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// What a reference refers to, and whether it is `&mut`.
    pub fn target(&self) -> Option<(&Ty, bool)> {
        match self {
            Self::Applied(kind @ (Kind::Ref | Kind::Mut), target) => Some((&target[0], *kind == Kind::Mut)),
            _ => None,
        }
    }

    pub fn derives(&self, name: &str) -> bool {
        let derives =
            self.as_struct().map(|known| &known.derives).or(self.as_enum().map(|known| &known.derives));
        derives.is_some_and(|derives| derives.iter().any(|derive| derive == name))
    }

    /// Whether it is, behind any references, a struct or enum of the user's.
    pub fn is_users(&self) -> bool {
        self.peeled().item().is_some_and(|(item, _)| !item.unit.is_library())
    }

    pub fn peeled(&self) -> &Ty {
        self.target().map_or(self, |(target, _)| target.peeled())
    }

    /// The element of an array or a slice.
    pub fn element(&self) -> Option<&Ty> {
        if let Self::Applied(Kind::Array | Kind::Slice, arguments) = self {
            Some(&arguments[0])
        } else {
            None
        }
    }

    /// The element and the length of an array.
    pub fn array(&self) -> Option<(&Ty, u32)> {
        let Self::Applied(Kind::Array, arguments) = self else { return None };
        Some((&arguments[0], arguments[1].number()?.clamp(0, u32::MAX.into()) as u32))
    }

    pub fn item(&self) -> Option<(&ItemRef, &[Ty])> {
        if let Self::Applied(Kind::Item(item), arguments) = self { Some((item, arguments)) } else { None }
    }

    /// The name and the arguments of one of the library's types.
    pub fn builtin(&self) -> Option<(&str, &[Ty])> {
        self.item()
            .filter(|(item, _)| item.unit.is_library())
            .map(|(item, arguments)| (item.name.as_str(), arguments))
    }

    /// The type of a vector's lanes.
    pub fn lane(&self) -> Option<&Ty> {
        if let Some(("Vector", arguments)) = self.builtin() { Some(&arguments[0]) } else { None }
    }

    pub fn is_resource(&self) -> bool {
        matches!(self.builtin(), Some(("Texture" | "Image" | "Sampler" | "LinearTexture", _)))
    }

    pub fn is_atomic(&self) -> bool {
        matches!(self.builtin(), Some(("Atomic", _)))
    }

    pub fn as_struct(&self) -> Option<&Struct> {
        if let ItemKind::Struct(definition) = &self.item()?.0.kind { Some(definition) } else { None }
    }

    pub fn as_enum(&self) -> Option<&Enum> {
        if let ItemKind::Enum(definition) = &self.item()?.0.kind { Some(definition) } else { None }
    }

    /// The primitive that holds a value of this type, if one does.
    pub fn scalar(&self) -> Option<Primitive> {
        match self.builtin() {
            Some(("Atomic", [inner])) => inner.primitive(),
            _ => self.primitive().or(self.as_enum().map(|_| Primitive::I32)),
        }
    }

    /// The named parts of a tuple, a struct, a vector or a matrix.
    pub fn fields(&self) -> Vec<(String, Ty)> {
        let lanes = |width: &Ty| LANE_NAMES.iter().take(width.number().unwrap_or(0) as usize);
        match (self, self.builtin()) {
            (_, Some(("Vector", [lane, width]))) => {
                lanes(width).map(|name| (name.to_string(), lane.clone())).collect()
            }
            (_, Some(("Matrix", arguments @ [_, width]))) => lanes(width)
                .map(|name| (format!("{name}_axis"), Ty::of_library("Vector", arguments)))
                .collect(),
            (Self::Applied(Kind::Tuple, parts), _) => {
                parts.iter().enumerate().map(|(at, part)| (at.to_string(), part.clone())).collect()
            }
            (Self::Applied(Kind::Item(item), arguments), _) => {
                let mut resolver = Resolver::default();
                let fields = self.as_struct().into_iter().flat_map(|definition| &definition.fields);
                fields.map(|(name, ty)| (name.clone(), resolver.ty(&item.unit, arguments, ty))).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn parts(&self) -> Vec<Ty> {
        self.fields().into_iter().map(|(_, ty)| ty).collect()
    }

    /// Whether this type, or one that a value of it holds directly, passes `test`.
    pub fn holds(&self, test: &impl Fn(&Ty) -> bool) -> bool {
        test(self)
            || match self.array() {
                Some((element, _)) => element.holds(test),
                None => self.lane().is_none() && self.parts().iter().any(|part| part.holds(test)),
            }
    }

    /// How many scalars a value holds; `None` if there is no end to them, or more than `limit`.
    pub fn scalars(&self, limit: u64) -> Option<u64> {
        self.count_scalars(limit, 64)
    }

    fn count_scalars(&self, limit: u64, depth: u32) -> Option<u64> {
        let depth = depth.checked_sub(1)?;
        let count = match (self, self.array()) {
            (_, Some((element, len))) => element.count_scalars(limit, depth)?.max(1) * u64::from(len),
            (Self::Applied(Kind::Tuple | Kind::Item(_), _), _) if self.scalar().is_none() => {
                let add = |sum: u64, part: &Ty| {
                    Some(sum + part.count_scalars(limit.checked_sub(sum)?, depth)?.max(1))
                };
                self.parts().iter().try_fold(0, add)?
            }
            _ => 1,
        };
        (count <= limit).then_some(count)
    }
}

fn list(parts: &[Ty]) -> String {
    parts.iter().map(Ty::to_string).collect::<Vec<_>>().join(", ")
}

/// As the user would write it.
impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let prefix = |lane: &Ty| lane.primitive().and_then(Primitive::glam_prefix).unwrap_or("");
        match (self, self.builtin()) {
            (_, Some(("Vector", [lane, width]))) => write!(f, "{}Vec{width}", prefix(lane)),
            (_, Some(("Matrix", [lane, width]))) => write!(f, "{}Mat{width}", prefix(lane)),
            (_, Some(("Quaternion", [lane]))) => write!(f, "{}Quat", prefix(lane)),
            (_, Some(("Atomic", [inner]))) => write!(f, "Atomic{}", inner.to_string().to_uppercase()),
            (_, Some((family @ ("Texture" | "Image"), [shape, texel]))) => {
                let shape = shape.to_string().replace("D1", "1D").replace("D2", "2D").replace("D3", "3D");
                write!(f, "{family}{shape}<{texel}>")
            }
            (Self::Primitive(primitive), _) => f.write_str(primitive.name()),
            (Self::Number(number), _) => write!(f, "{number}"),
            (Self::Variable(_) | Self::Unknown, _) => f.write_str("_"),
            (Self::Applied(kind, arguments), _) => match kind {
                Kind::Never => f.write_str("!"),
                Kind::Tuple => write!(f, "({})", list(arguments)),
                Kind::Array => write!(f, "[{}; {}]", arguments[0], arguments[1]),
                Kind::Slice => write!(f, "[{}]", arguments[0]),
                Kind::Ref => write!(f, "&{}", arguments[0]),
                Kind::Mut => write!(f, "&mut {}", arguments[0]),
                Kind::Item(item) if arguments.is_empty() => f.write_str(&item.name),
                Kind::Item(item) => write!(f, "{}<{}>", item.name, list(arguments)),
            },
        }
    }
}
