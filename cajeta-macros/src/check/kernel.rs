//! What a kernel's signature may hold.

use super::{Instance, Kind, MAX_SCALARS, Ty, layout};
use crate::diagnostic::{Diagnostic, with_help};
use crate::link::FunctionRef;

/// 4 KiB, as in CUDA.
const MAX_WORDS: u32 = 1024;

/// How an argument reaches the kernel.
#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    Slice,
    MutableSlice,
    Atomics,
    Texture,
    Image,
    Sampler,
    LinearTexture,
}

/// The words that a value takes in the parameter block.
pub fn words(ty: &Ty) -> u32 {
    match (ty.scalar(), ty.array()) {
        (Some(primitive), _) => primitive.bits().div_ceil(32),
        (_, Some((element, len))) => words(element) * len,
        _ => ty.parts().iter().map(words).sum(),
    }
}

/// Gives one entry for each parameter, with `None` where it is refused.
pub fn kernel(function: &FunctionRef, errors: &mut Vec<Diagnostic>) -> Vec<Option<Passing>> {
    let typed = super::instance(&Instance::alone(function.clone()));
    if !function.generics.is_empty() {
        let help = "write the work as a generic `#[device]` function, and a kernel for each use";
        errors.push(Diagnostic::new(function.id, with_help("a kernel cannot be generic", help)));
    }
    if ![Ty::unit(), Ty::Unknown].contains(&typed.result) {
        let help = "write the result to a `&mut [T]` parameter";
        errors.push(Diagnostic::new(function.result.id, with_help("a kernel cannot return a value", help)));
    }
    let mut total_words = 0;
    let parameters = function.parameters.iter().zip(&typed.parameters).map(|(parameter, ty)| {
        if ty.peeled().scalars(MAX_SCALARS).is_none() || mentions_unknown(ty) {
            return None;
        }
        let passing = passing(ty).and_then(|passing| {
            let before = total_words;
            total_words += if passing == Passing::Value { words(ty) } else { 0 };
            if before <= MAX_WORDS && total_words > MAX_WORDS {
                let problem = format!(
                    "the values passed to a kernel take at most {} bytes, and these take {}",
                    MAX_WORDS * 4,
                    total_words * 4
                );
                return Err(with_help(problem, "put large data in a `KernelBuffer` and take a slice"));
            }
            Ok(passing)
        });
        passing.map_err(|message| errors.push(Diagnostic::new(parameter.ty.id, message))).ok()
    });
    parameters.collect()
}

fn mentions_unknown(ty: &Ty) -> bool {
    match ty {
        Ty::Applied(_, arguments) => arguments.iter().any(mentions_unknown),
        _ => *ty == Ty::Unknown,
    }
}

fn is_format(ty: &Ty) -> bool {
    let kinds = ["Unorm", "Snorm", "Srgb", "Uint", "Sint", "Float"];
    ty.builtin().is_some_and(|(name, _)| kinds.iter().any(|kind| name.ends_with(kind)))
}

fn stored(element: &Ty) -> Result<(), String> {
    match element.scalars(MAX_SCALARS).map(|_| layout(element)).transpose()? {
        Some(layout) if layout.size > 0 => Ok(()),
        _ => Err(format!(
            "a buffer cannot hold `{element}`: it is empty, or has more than {MAX_SCALARS} numbers"
        )),
    }
}

fn passing(ty: &Ty) -> Result<Passing, String> {
    let refuse = |help: String| Err(with_help(format!("a kernel cannot take `{ty}`"), help));
    let Some((target, mutable)) = ty.target() else {
        let by_reference = |part: &Ty| part.is_resource() || part.is(&Kind::Slice);
        return match ty {
            _ if matches!(ty.builtin(), Some(("Image", _))) => refuse(format!("take `&mut {ty}`")),
            _ if by_reference(ty) => refuse(format!("take `&{ty}`")),
            _ if ty.holds(&Ty::is_atomic) => {
                refuse("take a slice of atomics, such as `&[AtomicU32]`".to_owned())
            }
            _ if ty.holds(&|part| by_reference(part) || part.target().is_some() || part.is(&Kind::Never)) => {
                refuse("make each slice or texture a parameter of its own".to_owned())
            }
            _ => Ok(Passing::Value),
        };
    };
    match (target.builtin(), target.element(), mutable) {
        (Some(("Image", [_, format])), ..) if !is_format(format) => {
            refuse("name a format, such as `R32Float`".to_owned())
        }
        (Some(("Image", _)), _, true) => Ok(Passing::Image),
        (Some(("Image", _)), _, false) => refuse(format!(
            "take `&mut {target}` to write it, or a texture to read it: an image passes as one"
        )),
        (Some(("Texture", _)), _, true) => {
            refuse("a texture is read-only: take `&` of it, or write to an `Image2D`".to_owned())
        }
        (Some(("Sampler" | "LinearTexture", _)), _, true) => refuse(format!("take `&{target}`")),
        (Some(("Texture", [_, texel])), ..)
            if ["f32", "i32", "u32"].contains(&texel.to_string().as_str()) =>
        {
            Ok(Passing::Texture)
        }
        (Some(("Texture", _)), ..) => {
            refuse("a texture is read as `f32`, `i32` or `u32`, whatever its format".to_owned())
        }
        (Some(("Sampler", _)), ..) => Ok(Passing::Sampler),
        (Some(("LinearTexture", [_, element])), ..) => stored(element).map(|()| Passing::LinearTexture),
        (_, Some(element), _) if target.is(&Kind::Slice) => match (element.is_atomic(), mutable) {
            (true, true) => refuse(format!("take `&{target}`: atomics are written through `&`")),
            (true, false) => Ok(Passing::Atomics),
            (false, _) => {
                stored(element).map(|()| if mutable { Passing::MutableSlice } else { Passing::Slice })
            }
        },
        _ if target.is_atomic() => refuse(format!("take `&[{target}]` and use its first element")),
        _ if mutable => refuse("a kernel writes only to slices and images: take `&mut [T]`".to_owned()),
        _ => refuse(format!("take `{target}` by value, or a slice")),
    }
}
