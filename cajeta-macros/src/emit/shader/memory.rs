//! Loads and stores. A buffer is an array of one scalar where its accesses allow, and of words otherwise.

use naga::{AddressSpace, AtomicFunction, Expression, GlobalVariable, Handle, Span, TypeInner};

use super::builder::{Builder, Expr, Term, literal};
use super::interface::{BindingKind, Globals, Resource, Word, naga_scalar};
use super::vectors;
use crate::ir::*;

/// The elements of the WGSL array behind a memory.
#[derive(Clone, Copy, PartialEq)]
pub struct Storage {
    pub scalar: Scalar,
    pub atomic: bool,
    /// Above 1, the elements are vectors.
    pub lanes: u32,
    pub len: Option<u32>,
}

impl Storage {
    fn of(scalar: Scalar, atomic: bool, len: Option<u32>) -> Self {
        Self { scalar, atomic, lanes: 1, len }
    }

    fn bytes(self) -> u32 {
        u32::from(naga_scalar(self.scalar).width) * self.lanes
    }
}

/// What must be known about all accesses before the first is written.
pub struct Survey {
    buffers: Map<u32, Storage>,
    /// Arguments whose words are indexed at run time.
    pub indexed_arguments: Vec<u32>,
    /// What a barrier has to order.
    pub barrier: naga::Barrier,
}

impl Survey {
    pub fn new(program: &Program, float_atomics: bool) -> Self {
        let mut this = Self {
            buffers: Map::default(),
            indexed_arguments: Vec::new(),
            barrier: naga::Barrier::WORK_GROUP,
        };
        for function in program.reached() {
            walk(&function.body, &mut |stmt| this.note(stmt, function, program, float_atomics));
        }
        for (&argument, storage) in &mut this.buffers {
            storage.lanes = vectors::lanes(program, argument);
        }
        let callees = Effects::of_callees(program);
        before_barriers(&program.entry.body, &mut |stmt| {
            let space = stmt.access().map(|access| program.space(access.memory));
            if Effects::of(stmt, program, &callees).writes {
                this.barrier |= match (stmt, space) {
                    (Stmt::Call { .. }, _) => naga::Barrier::STORAGE | texture_barrier(program),
                    (Stmt::WriteTexel { .. }, _) => texture_barrier(program),
                    (_, Some(Space::Buffer { .. })) => naga::Barrier::STORAGE,
                    _ => naga::Barrier::empty(),
                };
            }
        });
        this
    }

    fn note(&mut self, stmt: &Stmt, function: &Function, program: &Program, float_atomics: bool) {
        let Some(access) = stmt.access() else { return };
        match *program.space(access.memory) {
            Space::Words { argument }
                if access.index.constant().is_none() && !self.indexed_arguments.contains(&argument) =>
            {
                self.indexed_arguments.push(argument);
            }
            Space::Buffer { argument, stride } => {
                let Some(scalar) = accessed_scalar(stmt, function) else { return };
                let whole =
                    access.narrow.is_none() && scalar.bits() >= 32 && stride % (scalar.bits() / 8) == 0;
                let (typed, atomic) = match stmt {
                    Stmt::Atomic { op, .. } => {
                        (scalar != Scalar::F32 || (float_atomics && is_native(op)), true)
                    }
                    Stmt::Store(..) => (whole, access.narrow_bytes(scalar).is_some()),
                    _ => (whole, false),
                };
                let wanted = Storage::of(if typed { scalar } else { Scalar::U32 }, atomic, None);
                let storage = self.buffers.entry(argument).or_insert(wanted);
                if *storage != wanted {
                    *storage = Storage::of(Scalar::U32, storage.atomic || atomic, None);
                }
            }
            _ => {}
        }
    }
}

/// Visits the statements after which a barrier may follow.
fn before_barriers(block: &[Stmt], visit: &mut impl FnMut(&Stmt)) {
    let Some(last) = block.iter().rposition(|stmt| stmt.contains(&Stmt::is_collective)) else { return };
    walk(&block[..last], visit);
    match block[last] {
        Stmt::If { .. } => block[last].blocks(&mut |arm| before_barriers(arm, visit)),
        _ => walk(&block[last..=last], visit),
    }
}

/// Only a kernel that reads its images can tell the order of their writes, and not every browser has this.
fn texture_barrier(program: &Program) -> naga::Barrier {
    let reads = |stmt: &Stmt| matches!(stmt, Stmt::ReadTexel { argument, .. } if program.is_image(*argument));
    let any = program.all_functions().any(|function| contains(&function.body, &reads));
    if any { naga::Barrier::TEXTURE } else { naga::Barrier::empty() }
}

/// Whether a device with float atomics has this one.
fn is_native(op: &AtomicOp) -> bool {
    matches!(
        op,
        AtomicOp::Load | AtomicOp::Store(_) | AtomicOp::Swap(_) | AtomicOp::Add(_) | AtomicOp::Sub(_)
    )
}

/// The type that a statement loads or stores. An atomic load that nothing uses has none.
pub fn accessed_scalar(stmt: &Stmt, function: &Function) -> Option<Scalar> {
    let mut last = None;
    stmt.operands(&mut |operand| last = Some(*operand));
    let value = match stmt {
        Stmt::Let(..) | Stmt::Atomic { op: AtomicOp::Load, .. } => {
            stmt.results().first().map(|&value| value.into())
        }
        _ => last,
    };
    value.map(|value| function.scalar_of(value))
}

impl Globals<'_> {
    fn element_array(&mut self, storage: Storage) -> Handle<naga::Type> {
        let element = match storage.atomic {
            true => self.ty(TypeInner::Atomic(naga_scalar(storage.scalar))),
            false if storage.lanes > 1 => self.vector(storage.scalar, storage.lanes as usize),
            false => self.scalar(storage.scalar),
        };
        self.array(element, storage.bytes(), storage.len)
    }

    fn memory(&mut self, id: MemoryId) -> (Handle<GlobalVariable>, Storage) {
        if let Some(&known) = self.memories.get(&id) {
            return known;
        }
        let Memory { name, space } = &self.program.memories[id.0 as usize];
        let declare = |this: &mut Self, space, storage| {
            let ty = this.element_array(storage);
            (this.declare(name, space, ty), storage)
        };
        let declared = match *space {
            Space::Words { .. } => unreachable!("words are members of the parameter block"),
            Space::Buffer { argument, .. } => {
                let storage = self.survey.buffers[&argument];
                let native = storage.atomic && storage.scalar == Scalar::F32;
                self.interface.features.extend(native.then_some("SHADER_FLOAT32_ATOMIC"));
                let resource = Resource::Buffer { writable: !self.program.is_read_only(id) };
                let kind = BindingKind::Argument { index: argument, part: 0 };
                (self.bind(kind, resource, |this| this.element_array(storage)).0, storage)
            }
            Space::Private { scalar, len } => {
                declare(self, AddressSpace::Private, Storage::of(scalar, false, Some(len)))
            }
            ref space @ Space::Shared { scalar, len, atomic } => {
                self.take_shared(space.shared_bytes());
                let scalar = if atomic && scalar == Scalar::F32 { Scalar::U32 } else { scalar };
                declare(self, AddressSpace::WorkGroup, Storage::of(scalar, atomic, Some(len)))
            }
            Space::Constant(ref table) => {
                let (scalar, literals) = table_literals(table);
                let storage = Storage::of(scalar, false, Some(literals.len() as u32));
                let (global, _) = declare(self, AddressSpace::Private, storage);
                let ty = self.module.global_variables[global].ty;
                let mut append =
                    |expression| self.module.global_expressions.append(expression, Span::UNDEFINED);
                let components =
                    literals.into_iter().map(|literal| append(Expression::Literal(literal))).collect();
                self.module.global_variables[global].init =
                    Some(append(Expression::Compose { ty, components }));
                (global, storage)
            }
        };
        *self.memories.entry(id).or_insert(declared)
    }

    /// WebGPU counts each variable in whole 16 bytes.
    pub fn take_shared(&mut self, bytes: u32) {
        let total = &mut self.interface.shared_bytes;
        *total = total.saturating_add(bytes.div_ceil(16).saturating_mul(16));
    }
}

/// A table that holds a float with no literal is kept as words.
fn table_literals(table: &[Constant]) -> (Scalar, Vec<naga::Literal>) {
    let Some(first) = table.first() else { return (Scalar::U32, vec![naga::Literal::U32(0)]) };
    if let Some(literals) = table.iter().map(|&constant| literal(constant)).collect() {
        return (first.scalar, literals);
    }
    let words = |constant: &Constant| {
        let bits = constant.bits;
        (0..constant.scalar.bits().div_ceil(32)).map(move |at| naga::Literal::U32((bits >> (32 * at)) as u32))
    };
    (Scalar::U32, table.iter().flat_map(words).collect())
}

/// Where a scalar lies.
pub struct Place {
    array: Expr,
    pub storage: Storage,
    index: Term,
    /// The first bit and the width of a scalar narrower than its word.
    field: Option<(Term, u32)>,
}

impl Builder<'_, '_> {
    pub fn place(&mut self, access: Access, scalar: Scalar) -> Place {
        let (global, storage) = self.globals.memory(access.memory);
        let array = self.global(global);
        let index = self.term(access.index);
        let Space::Buffer { stride, .. } = *self.globals.program.space(access.memory) else {
            let words = if storage.scalar == scalar { 1 } else { scalar.bits().div_ceil(32) };
            return Place { array, storage, index: self.scale_add(index, words, 0u32), field: None };
        };
        let (unit, narrow) = (storage.bytes(), access.narrow_bytes(scalar));
        let (index, byte) = if stride % unit == 0 && access.dynamic_offset.is_none() {
            (self.scale_add(index, stride / unit, access.offset / unit), (access.offset % unit).into())
        } else {
            let mut byte = self.scale_add(index, stride, access.offset);
            if let Some(offset) = access.dynamic_offset {
                byte = self.binary(Binary::Add, byte, self.term(offset));
            }
            (self.binary(Binary::Shr, byte, unit.ilog2()), self.binary(Binary::And, byte, unit - 1))
        };
        let field = narrow.map(|bytes| (self.binary(Binary::Mul, byte, 8u32), 8 * bytes));
        Place { array, storage, index, field }
    }

    /// A pointer to the element `ahead` past the place.
    pub fn pointer(&mut self, place: &Place, ahead: u32) -> Expr {
        let index = self.scale_add(place.index, 1, ahead);
        self.element(place.array, index, place.storage.len)
    }

    fn element(&mut self, base: Expr, mut index: Term, len: Option<u32>) -> Expr {
        // A failed check comes first, but WGSL refuses a constant index past the end even there.
        if let Term::Constant(constant) = index
            && constant.bits >= len.unwrap_or(1 << 26).into()
        {
            index = self.hide(constant);
        }
        let index = self.expr(index);
        // It counts as shallow, so that it is never named: WGSL has no pointer to a vector's lane.
        self.emit(Expression::Access { base, index }, &[])
    }

    pub fn read(&mut self, access: Access, scalar: Scalar) -> Term {
        if let Space::Words { argument } = *self.globals.program.space(access.memory) {
            return self.join_words(scalar, |this, ahead| {
                let index = this.scale_add(this.term(access.index), 1, ahead);
                this.argument_word(argument, index)
            });
        }
        let place = self.place(access, scalar);
        let element = |this: &mut Self, ahead| {
            let pointer = this.pointer(&place, ahead);
            this.load(pointer, place.storage.scalar)
        };
        match place.field {
            None if place.storage.lanes > 1 => {
                let lane = self.read_lane(access, &place);
                self.bitcast(lane, scalar)
            }
            None if place.storage.scalar == scalar => element(self, 0),
            None => self.join_words(scalar, element),
            Some((first, bits)) => {
                // Up to the top and down again, which extends as the type asks.
                let word = element(self, 0);
                let gap = self.binary(Binary::Sub, 32 - bits, first);
                let top = self.binary(Binary::Shl, word, gap);
                let top = self.bitcast(top, if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 });
                let extended = self.binary(Binary::Shr, top, 32 - bits);
                if scalar == Scalar::F16 { self.bitcast(extended, scalar) } else { extended }
            }
        }
    }

    fn argument_word(&mut self, argument: u32, index: Term) -> Term {
        let words = self.globals.program.arguments[argument as usize].words;
        let member = self.globals.survey.indexed_arguments.iter().position(|&indexed| indexed == argument);
        let Some(member) = member else {
            let word = index.constant().map(|word| word.bits as u32).filter(|&word| word < words);
            return word.map_or(0u32.into(), |word| self.parameter(Word::Argument { index: argument, word }));
        };
        let block = self.globals.parameters();
        let block = self.global(block);
        let rows = self.part(block, member as u32);
        let (row, lane) = (self.binary(Binary::Shr, index, 2u32), self.binary(Binary::And, index, 3u32));
        let row = self.element(rows, row, Some(words.div_ceil(4)));
        let pointer = self.element(row, lane, Some(4));
        self.load(pointer, Scalar::U32)
    }

    pub fn write(&mut self, access: Access, value: Term) {
        let place = self.place(access, value.scalar());
        if place.storage.lanes > 1 {
            let lane = self.bitcast(value, place.storage.scalar);
            return self.write_lane(access, &place, lane);
        }
        let typed = place.field.is_none() && place.storage.scalar == value.scalar();
        let elements = if typed { vec![value] } else { self.split_words(value) };
        for (ahead, element) in (0..).zip(elements) {
            let pointer = self.pointer(&place, ahead);
            let Some((first, bits)) = place.field else {
                self.store(pointer, element);
                continue;
            };
            // Neither step touches a neighbour's bits, or disturbs a thread that writes the same value.
            let mask = (1u32 << bits) - 1;
            let ones = self.binary(Binary::And, element, mask);
            let zeros = self.binary(Binary::Xor, ones, mask);
            let [ones, zeros] = [ones, zeros].map(|bits| self.binary(Binary::Shl, bits, first));
            let keep = self.unary(Unary::Not, zeros);
            self.modify(pointer, AtomicFunction::And, keep, false);
            self.modify(pointer, AtomicFunction::InclusiveOr, ones, false);
        }
    }
}
