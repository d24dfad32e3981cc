//! A kernel's entry and its arguments.

use super::tree::{Cell, Step};
use super::{Flow, Lowerer, Tree, evaluate_integer, scalar_of};
use crate::check::{self, Instance, Kind, Passing, Ty};
use crate::diagnostic::Diagnostic;
use crate::ir::{Access, Argument, ArgumentKind, MemoryId, Program, Shape, Space};
use crate::link::FunctionRef;
use crate::parse::ast::NodeId;

/// Well past what any device runs. A device's own limit is checked at launch.
const MAX_WORKGROUP: i128 = 1 << 16;

pub struct Lowered {
    pub program: Program,
    /// The same with sampling done in the shader, if it samples.
    pub fallback: Option<Program>,
}

/// The memories of one argument.
pub struct Resource {
    pub words: MemoryId,
    buffer: Option<MemoryId>,
}

pub fn kernel(
    function: &FunctionRef,
    passing: &[Passing],
    sides: &[usize],
    krate: &str,
) -> Result<Lowered, Vec<Diagnostic>> {
    let workgroup = workgroup(function, sides).map_err(|error| vec![error])?;
    let lower = |emulating| {
        let program = Program { workgroup, ..Program::default() };
        let mut lowerer =
            Lowerer { program, emulating: (emulating, false), krate: krate.to_owned(), ..Lowerer::default() };
        let _ =
            lowerer.in_frame(function.id, &Instance::new(function.clone(), []), |this| this.entry(passing));
        if !lowerer.errors.is_empty() {
            return Err(lowerer.errors);
        }
        lowerer.builder.function.name = function.name.clone();
        Ok((Program { entry: lowerer.builder.finish(), ..lowerer.program }, lowerer.emulating.1))
    };
    let (program, samples) = lower(false)?;
    let fallback = samples.then(|| lower(true)).transpose()?.map(|(program, _)| program);
    Ok(Lowered { program, fallback })
}

fn workgroup(kernel: &FunctionRef, sides: &[usize]) -> Result<Option<[u32; 3]>, Diagnostic> {
    let (mut workgroup, mut threads) = ([1; 3], 1);
    for (side, index) in workgroup.iter_mut().zip(sides) {
        let constant = FunctionRef::function(&kernel.unit, *index);
        let value = evaluate_integer(&Instance::new(constant.clone(), []))
            .filter(|value| (1..=MAX_WORKGROUP / threads).contains(value));
        let problem = format!(
            "the sides of a workgroup are constant integers from 1, with at most {MAX_WORKGROUP} threads in all"
        );
        let value = value.ok_or_else(|| Diagnostic::new(constant.id, problem))?;
        (*side, threads) = (value as u32, threads * value);
    }
    Ok((!sides.is_empty()).then_some(workgroup))
}

fn texture_shape(marker: &Ty) -> Shape {
    match marker.to_string().as_str() {
        "D1" => Shape::D1,
        "D3" => Shape::D3,
        "D2Array" => Shape::D2Array,
        "Cube" => Shape::Cube,
        _ => Shape::D2,
    }
}

/// How a parameter is bound, and how many words the launch supplies for it.
fn binding(ty: &Ty, passing: Passing) -> (ArgumentKind, u32) {
    match (passing, ty.builtin()) {
        (Passing::Texture, Some((_, [shape, texel]))) => {
            let texel = scalar_of(texel.primitive().unwrap_or(crate::parse::Primitive::F32));
            (ArgumentKind::Texture { shape: texture_shape(shape), texel }, 5)
        }
        (Passing::Image, Some((_, [shape, format]))) => {
            // The library encodes sRGB itself.
            let format = format.to_string().replace("Srgb", "");
            (
                ArgumentKind::Image {
                    shape: texture_shape(shape),
                    texel: scalar_of(check::texel_of(&format)),
                    format,
                },
                5,
            )
        }
        (Passing::Sampler, _) => (ArgumentKind::Sampler, 12),
        (Passing::Value, _) => (ArgumentKind::Value, check::words(ty)),
        _ => (
            ArgumentKind::Buffer { writable: matches!(passing, Passing::MutableSlice | Passing::Atomics) },
            2,
        ),
    }
}

/// A value among the words of its argument, from `*next` on.
fn in_words(memory: MemoryId, ty: &Ty, next: &mut u32, steps: &[Step]) -> Tree {
    let start = *next;
    let tree = match (ty.scalar(), ty.array()) {
        (Some(primitive), _) => Tree::Cell(Cell {
            access: Access::element(memory, start.into()),
            scalar: scalar_of(primitive),
            steps: steps.to_vec(),
        }),
        (_, Some((element, _))) => {
            let first =
                in_words(memory, element, next, &[steps, &[Step::Elements(check::words(element))]].concat());
            Tree::Array { first: Box::new(first), ty: ty.clone(), frozen: true }
        }
        _ => Tree::Parts(ty.parts().iter().map(|part| in_words(memory, part, next, steps)).collect()),
    };
    *next = start + check::words(ty);
    tree
}

/// A part of a buffer's element, `offset` bytes into it.
fn in_buffer(memory: MemoryId, ty: &Ty, offset: u32, steps: &[Step], frozen: bool) -> Result<Tree, String> {
    if let Some(primitive) = ty.scalar() {
        let narrow = (primitive.is_integer() && primitive.bits() < 32).then_some(primitive.bits() as u8 / 8);
        let access = Access { offset, narrow, ..Access::element(memory, 0u32.into()) };
        return Ok(Tree::Cell(Cell { access, scalar: scalar_of(primitive), steps: steps.to_vec() }));
    }
    if let Some((element, _)) = ty.array() {
        let steps = [steps, &[Step::Bytes(check::layout(element)?.size)]].concat();
        return Ok(Tree::Array {
            first: Box::new(in_buffer(memory, element, offset, &steps, frozen)?),
            ty: ty.clone(),
            frozen,
        });
    }
    let parts = ty.parts().into_iter().zip(check::layout(ty)?.offsets);
    parts
        .map(|(part, own)| in_buffer(memory, &part, offset + own, steps, frozen))
        .collect::<Result<_, _>>()
        .map(Tree::Parts)
}

impl Lowerer {
    fn entry(&mut self, passing: &[Passing]) -> Flow {
        let (function, typed) = (self.frame().instance.function.clone(), self.typed());
        let mut arguments = Vec::new();
        for (index, parameter) in function.parameters.iter().enumerate() {
            let name =
                parameter.pattern.variable().map_or(format!("argument_{index}"), |local| self.local(local).0);
            arguments.push(self.argument(
                parameter.ty.id,
                name,
                typed.parameters[index].peeled(),
                passing[index],
            )?);
        }
        self.frame_mut().copied_out = Some(Vec::new());
        let _ = self.body(arguments);
        if self.errors.is_empty() {
            self.check_uniformity();
        }
        Ok(Tree::UNIT)
    }

    fn argument(&mut self, id: NodeId, name: String, ty: &Ty, passing: Passing) -> Flow {
        let argument = self.program.arguments.len() as u32;
        let (kind, count) = binding(ty, passing);
        let words = self.program.new_memory(&name, Space::Words { argument });
        let element = ty.element().or(ty.builtin().and_then(|(_, arguments)| arguments.last()));
        let buffer = element.filter(|_| matches!(kind, ArgumentKind::Buffer { .. })).map(|element| {
            let stride = check::layout(element).map_or(4, |layout| layout.size);
            self.program.new_memory(&name, Space::Buffer { argument, stride })
        });
        self.program.arguments.push(Argument { name, kind, words: count });
        self.resources.push(Resource { words, buffer });
        match passing {
            Passing::Value => Ok(in_words(words, ty, &mut 0, &[])),
            _ if ty.is(&Kind::Slice) => {
                self.buffer_slice(id, argument, ty, passing == Passing::Slice).map(Tree::reference)
            }
            _ => Ok(Tree::Resource(argument).reference()),
        }
    }

    /// The argument's range of its buffer, seen as the slice `ty`.
    pub(super) fn buffer_slice(&mut self, id: NodeId, argument: u32, ty: &Ty, frozen: bool) -> Flow {
        let (element, memory) =
            ty.element().zip(self.resources[argument as usize].buffer).ok_or_else(|| self.ill_formed(id))?;
        let first = in_buffer(memory, element, 0, &[Step::Elements(1)], frozen)
            .map_err(|why| self.report(Diagnostic::new(id, why)))?;
        let whole = Tree::Array { first: Box::new(first), ty: ty.clone(), frozen };
        let [start, len] = [0u32, 1].map(|word| self.argument_word(argument, word.into()));
        Ok(Tree::Slice { whole: Box::new(whole), start, len })
    }
}
