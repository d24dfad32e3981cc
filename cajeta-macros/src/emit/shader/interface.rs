//! The module's declarations, made on first use, and the interface that they add up to.

use std::collections::{BTreeMap, BTreeSet};

use naga::{AddressSpace, GlobalVariable, Handle, Span, StorageAccess, Type, TypeInner};

use super::memory::{self, Storage};
use super::textures;
use crate::ir::*;

/// The words of the fault record.
const FAULT_WORDS: u32 = 32;

/// Mirrors `cajeta_rt::Word`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Word {
    Zero,
    GridSize(u8),
    FirstGroup(u8),
    Kernel,
    Hardware,
    Argument { index: u32, word: u32 },
}

/// Mirrors `cajeta_rt::BindingKind`, in the order of the bindings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BindingKind {
    Argument { index: u32, part: u32 },
    Fault,
    Parameters,
}

/// What a binding holds, and how the shader uses it.
#[derive(Clone)]
pub enum Resource {
    Uniform,
    Buffer { writable: bool },
    Texture { shape: Shape, texel: Scalar, sampled: bool },
    Image { shape: Shape, format: String, read: bool, written: bool },
    Sampler,
}

#[derive(Default)]
pub struct Interface {
    pub workgroup: [u32; 3],
    pub bindings: Vec<(BindingKind, Resource)>,
    pub parameters: Vec<Word>,
    /// Whether the parameter block holds no array.
    pub parameters_are_words: bool,
    pub constants: Vec<Word>,
    /// As `wgpu::Features` spells them.
    pub features: BTreeSet<&'static str>,
    pub shared_bytes: u32,
}

pub struct Globals<'a> {
    pub program: &'a Program,
    pub module: naga::Module,
    pub interface: Interface,
    pub survey: memory::Survey,
    /// Whether the workgroup runs as one row, since naga gives a place in a subgroup only there.
    pub in_one_row: bool,
    pub parameter_block: Option<Handle<GlobalVariable>>,
    /// Each callee, with the built-in inputs that it takes after its own parameters.
    pub functions: Map<FunctionId, (Handle<naga::Function>, Vec<naga::BuiltIn>)>,
    /// The functions that record a fault, by the number of details.
    pub recorders: Map<usize, Handle<naga::Function>>,
    pub memories: Map<MemoryId, (Handle<GlobalVariable>, Storage)>,
    pub ballot_box: Option<Handle<GlobalVariable>>,
    scalars: Map<Scalar, Handle<Type>>,
    bindings: BTreeMap<BindingKind, (Handle<GlobalVariable>, Resource)>,
    members: Vec<naga::StructMember>,
    member_of_word: Map<Word, u32>,
    overrides: Map<Word, Handle<naga::Override>>,
}

pub fn naga_scalar(scalar: Scalar) -> naga::Scalar {
    match scalar {
        Scalar::Bool => naga::Scalar::BOOL,
        Scalar::I32 => naga::Scalar::I32,
        Scalar::U32 => naga::Scalar::U32,
        Scalar::I64 => naga::Scalar::I64,
        Scalar::U64 => naga::Scalar::U64,
        Scalar::F16 => naga::Scalar::F16,
        Scalar::F32 => naga::Scalar::F32,
        Scalar::F64 => naga::Scalar::F64,
    }
}

impl<'a> Globals<'a> {
    pub fn new(program: &'a Program, float_atomics: bool) -> Self {
        let asks_for_place = |stmt: &Stmt| {
            matches!(stmt, Stmt::Let(_, Op::Builtin(Builtin::SubgroupLane | Builtin::SubgroupId)))
        };
        let has_rows = program.workgroup.is_some_and(|[_, height, depth]| height > 1 || depth > 1);
        let mut this = Self {
            program,
            in_one_row: has_rows
                && program.reached().any(|function| contains(&function.body, &asks_for_place)),
            module: naga::Module::default(),
            interface: Interface { workgroup: program.workgroup.unwrap_or([1; 3]), ..Interface::default() },
            survey: memory::Survey::new(program, float_atomics),
            parameter_block: None,
            functions: Map::default(),
            recorders: Map::default(),
            memories: Map::default(),
            ballot_box: None,
            scalars: Map::default(),
            bindings: BTreeMap::new(),
            members: Vec::new(),
            member_of_word: Map::default(),
            overrides: Map::default(),
        };
        // Arguments that are indexed at run time come first, where their rows of four words are aligned.
        for index in this.survey.indexed_arguments.clone() {
            let argument = &program.arguments[index as usize];
            let rows = argument.words.div_ceil(4).max(1);
            let row = this.vector(Scalar::U32, 4);
            let ty = this.array(row, 16, Some(rows));
            let word = |word| if word < argument.words { Word::Argument { index, word } } else { Word::Zero };
            this.add_member(argument.name.clone(), ty, (0..4 * rows).map(word));
        }
        this.interface.parameters_are_words = this.members.is_empty();
        this
    }

    pub fn ty(&mut self, inner: TypeInner) -> Handle<Type> {
        self.module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    /// Also notes the feature that the type needs.
    pub fn scalar(&mut self, scalar: Scalar) -> Handle<Type> {
        if let Some(&ty) = self.scalars.get(&scalar) {
            return ty;
        }
        self.interface.features.extend(match scalar {
            Scalar::F16 => Some("SHADER_F16"),
            Scalar::F64 => Some("SHADER_F64"),
            Scalar::I64 | Scalar::U64 => Some("SHADER_INT64"),
            _ => None,
        });
        let ty = self.ty(TypeInner::Scalar(naga_scalar(scalar)));
        self.scalars.insert(scalar, ty);
        ty
    }

    pub fn vector(&mut self, scalar: Scalar, lanes: usize) -> Handle<Type> {
        self.scalar(scalar);
        let size = [naga::VectorSize::Bi, naga::VectorSize::Tri, naga::VectorSize::Quad][lanes - 2];
        self.ty(TypeInner::Vector { size, scalar: naga_scalar(scalar) })
    }

    pub fn array(&mut self, base: Handle<Type>, stride: u32, len: Option<u32>) -> Handle<Type> {
        let size = len.map_or(naga::ArraySize::Dynamic, |len| {
            naga::ArraySize::Constant(len.try_into().unwrap_or(std::num::NonZeroU32::MIN))
        });
        self.ty(TypeInner::Array { base, size, stride })
    }

    /// A struct that holds a function's results.
    pub fn tuple(&mut self, scalars: &[Scalar]) -> Handle<Type> {
        let (mut end, mut alignment) = (0u32, 1);
        let members = scalars.iter().map(|&scalar| {
            let size = u32::from(naga_scalar(scalar).width);
            let offset = end.next_multiple_of(size);
            (end, alignment) = (offset + size, alignment.max(size));
            naga::StructMember { name: None, ty: self.scalar(scalar), binding: None, offset }
        });
        let inner = TypeInner::Struct { members: members.collect(), span: end.next_multiple_of(alignment) };
        self.module.types.insert(Type { name: Some("Results".into()), inner }, Span::UNDEFINED)
    }

    pub fn declare(&mut self, name: &str, space: AddressSpace, ty: Handle<Type>) -> Handle<GlobalVariable> {
        let memory_decorations = naga::MemoryDecorations::empty();
        let global = GlobalVariable {
            name: Some(name.into()),
            space,
            binding: None,
            ty,
            init: None,
            memory_decorations,
        };
        self.module.global_variables.append(global, Span::UNDEFINED)
    }

    /// The variable of a binding, and its record of uses. A type that depends on them is set by `finish`.
    pub fn bind(
        &mut self,
        kind: BindingKind,
        resource: Resource,
        ty: impl FnOnce(&mut Self) -> Handle<Type>,
    ) -> (Handle<GlobalVariable>, &mut Resource) {
        let global = self.bindings.get(&kind).map(|&(global, _)| global).unwrap_or_else(|| {
            let name = match kind {
                BindingKind::Argument { index, .. } => &self.program.arguments[index as usize].name,
                BindingKind::Fault => "fault",
                BindingKind::Parameters => "parameters",
            };
            let space = match resource {
                Resource::Uniform => AddressSpace::Uniform,
                Resource::Buffer { writable: false } => AddressSpace::Storage { access: StorageAccess::LOAD },
                Resource::Buffer { .. } => {
                    AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE }
                }
                _ => AddressSpace::Handle,
            };
            let ty = ty(self);
            self.declare(name, space, ty)
        });
        (global, &mut self.bindings.entry(kind).or_insert((global, resource)).1)
    }

    pub fn fault_record(&mut self) -> Handle<GlobalVariable> {
        let ty = |this: &mut Self| {
            let word = this.ty(TypeInner::Atomic(naga::Scalar::U32));
            this.array(word, 4, Some(FAULT_WORDS))
        };
        self.bind(BindingKind::Fault, Resource::Buffer { writable: true }, ty).0
    }

    pub fn parameters(&mut self) -> Handle<GlobalVariable> {
        let global = self.bind(BindingKind::Parameters, Resource::Uniform, |this| this.scalar(Scalar::U32)).0;
        *self.parameter_block.insert(global)
    }

    /// The member of the parameter block that holds `word`.
    pub fn member(&mut self, word: Word) -> u32 {
        if !self.member_of_word.contains_key(&word) {
            self.member_of_word.insert(word, self.members.len() as u32);
            let ty = self.scalar(Scalar::U32);
            self.add_member(self.name_of(word), ty, [word]);
        }
        self.member_of_word[&word]
    }

    fn add_member(&mut self, name: String, ty: Handle<Type>, words: impl IntoIterator<Item = Word>) {
        let offset = 4 * self.interface.parameters.len() as u32;
        self.members.push(naga::StructMember { name: Some(name), ty, binding: None, offset });
        self.interface.parameters.extend(words);
    }

    pub fn pipeline_constant(&mut self, word: Word) -> Handle<naga::Override> {
        if !self.overrides.contains_key(&word) {
            let zero = naga::Expression::Literal(naga::Literal::U32(0));
            let constant = naga::Override {
                name: Some(self.name_of(word)),
                id: Some(self.interface.constants.len() as u16),
                ty: self.scalar(Scalar::U32),
                init: Some(self.module.global_expressions.append(zero, Span::UNDEFINED)),
            };
            self.interface.constants.push(word);
            self.overrides.insert(word, self.module.overrides.append(constant, Span::UNDEFINED));
        }
        self.overrides[&word]
    }

    fn name_of(&self, word: Word) -> String {
        let axis = |axis: u8| ["x", "y", "z"][axis as usize];
        match word {
            Word::Zero => "zero".into(),
            Word::GridSize(at) => format!("grid_{}", axis(at)),
            Word::FirstGroup(at) => format!("first_group_{}", axis(at)),
            Word::Kernel => "kernel".into(),
            Word::Hardware => "hardware".into(),
            Word::Argument { index, word } => {
                let Argument { name, kind, words } = &self.program.arguments[index as usize];
                let parts: &[&str] = match kind {
                    ArgumentKind::Value if *words == 1 => return name.clone(),
                    ArgumentKind::Value | ArgumentKind::Sampler => &[],
                    ArgumentKind::Buffer { .. } => &["first", "len"],
                    _ => &["width", "height", "depth", "levels"],
                };
                parts
                    .get(word as usize)
                    .map_or_else(|| format!("{name}_word{word}"), |part| format!("{name}_{part}"))
            }
        }
    }

    pub fn finish(mut self) -> (naga::Module, Interface) {
        for (position, (kind, (global, resource))) in
            std::mem::take(&mut self.bindings).into_iter().enumerate()
        {
            let ty = match &resource {
                Resource::Uniform => Some(self.parameter_type()),
                Resource::Image { shape, format, read, written } => {
                    self.interface.features.extend(textures::feature(format));
                    Some(self.ty(textures::image_type(*shape, format, *read, *written)))
                }
                _ => None,
            };
            let global = &mut self.module.global_variables[global];
            global.ty = ty.unwrap_or(global.ty);
            global.binding = Some(naga::ResourceBinding { group: 0, binding: position as u32 });
            self.interface.bindings.push((kind, resource));
        }
        (self.module, self.interface)
    }

    fn parameter_type(&mut self) -> Handle<Type> {
        let words = &mut self.interface.parameters;
        if !self.interface.parameters_are_words {
            words.resize(words.len().next_multiple_of(4), Word::Zero);
        }
        let inner =
            TypeInner::Struct { members: std::mem::take(&mut self.members), span: 4 * words.len() as u32 };
        self.module.types.insert(Type { name: Some("Parameters".into()), inner }, Span::UNDEFINED)
    }
}
