//! Where Rust puts the parts of a buffer's element.

use super::{Kind, Ty};
use crate::diagnostic::with_help;
use crate::parse::Primitive;

pub struct Layout {
    pub size: u32,
    pub align: u32,
    /// One for each of [`Ty::parts`].
    pub offsets: Vec<u32>,
}

const MAX_BYTES: u32 = 1 << 29;

/// Fails, with the reason, for a type that a buffer cannot hold.
pub fn layout(ty: &Ty) -> Result<Layout, String> {
    let refuse = |why: &str, help: &str| Err(with_help(format!("a buffer cannot hold `{ty}`: {why}"), help));
    let bounded = |layout: Layout| match layout.size {
        0..=MAX_BYTES => Ok(layout),
        _ => refuse("it has more than 512 MiB", "make its parts the elements"),
    };
    let no_pattern = "not every bit pattern is a value of it";
    if let Some((element, len)) = ty.array() {
        let element = layout(element)?;
        return bounded(Layout {
            size: element.size.saturating_mul(len),
            align: element.align,
            offsets: Vec::new(),
        });
    }
    let least_align = match (ty.scalar(), ty.builtin(), ty.as_struct()) {
        (Some(Primitive::Bool), ..) => return refuse(no_pattern, "store a `u8` or a `u32`"),
        (Some(Primitive::Usize | Primitive::Isize), ..) => {
            return refuse("its width differs between the host and a GPU", "store a `u32` or an `i32`");
        }
        _ if ty.as_enum().is_some() => return refuse(no_pattern, "store its number as a `u32`"),
        _ if ty.is_atomic() => {
            return refuse("atomics are only whole elements", "give them a `&[AtomicU32]` of their own");
        }
        (Some(primitive), ..) => {
            let size = primitive.bits() / 8;
            return Ok(Layout { size, align: size, offsets: Vec::new() });
        }
        (_, Some(("Option", _)), _) => return refuse(no_pattern, "store the value beside a `u32` flag"),
        (_, Some(("Vector" | "Matrix" | "Quaternion", arguments)), _) => {
            // glam keeps four floats in a SIMD register.
            let floats = arguments[0] == Ty::Primitive(Primitive::F32);
            if floats && ty.scalars(16).is_some_and(|count| count % 4 == 0) { 16 } else { 1 }
        }
        (_, None, Some(definition)) => match definition.c_alignment {
            Some(align) => align,
            None => {
                return refuse(
                    "Rust may lay it out in any order",
                    "put `#[repr(C)]` on the struct, without `packed`",
                );
            }
        },
        _ if ty.is(&Kind::Tuple) => {
            return refuse("Rust may lay it out in any order", "use a `#[repr(C)]` struct or an array");
        }
        _ => return refuse("it is not plain data", "use numbers, vectors, arrays and `#[repr(C)]` structs"),
    };
    let mut whole = Layout { size: 0, align: least_align.clamp(1, MAX_BYTES), offsets: Vec::new() };
    for part in ty.parts() {
        let part = layout(&part)?;
        let offset = whole.size.next_multiple_of(part.align);
        whole.offsets.push(offset);
        (whole.size, whole.align) =
            (offset.saturating_add(part.size).min(1 << 30), whole.align.max(part.align));
    }
    whole.size = whole.size.next_multiple_of(whole.align);
    bounded(whole)
}
