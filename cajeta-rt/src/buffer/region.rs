//! Buffers and their ranges without the element type, on either kind of device.

use std::mem::MaybeUninit;
use std::ops::{Bound as End, Range, RangeBounds};
use std::sync::Arc;

use wgpu::BufferUsages;

use crate::gpu::{BufferRange, Gpu, Wait};
use crate::launch::{Bound, Object, Words};
use crate::resource::Resource;
use crate::{Device, Element, Error, Result, cpu};

/// What launches and transfers need of a buffer.
const USAGES: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

pub(super) struct Storage {
    memory: Memory,
    pub resource: Resource,
    len: usize,
    stride: usize,
}

enum Memory {
    Gpu(wgpu::Buffer),
    Cpu(Arc<cpu::Memory>),
}

impl Storage {
    pub fn new<T: Element>(device: &Device, len: usize) -> Result<Self> {
        let bytes = checked_size::<T>(device, len)?;
        let memory = match device.as_gpu() {
            Some(gpu) => {
                let for_rendering = BufferUsages::VERTEX
                    | BufferUsages::INDEX
                    | BufferUsages::UNIFORM
                    | BufferUsages::INDIRECT;
                // A binding holds at least one element of the shader's array, whose widest has 16 bytes.
                Memory::Gpu(gpu.create_buffer("cajeta buffer", bytes.max(16), USAGES | for_rendering)?)
            }
            None => {
                Memory::Cpu(Arc::new(cpu::Memory::new::<T>(len).ok_or_else(|| device.out_of_memory(bytes))?))
            }
        };
        Ok(Self { memory, resource: Resource::new(device, bytes), len, stride: size_of::<T>() })
    }

    pub fn wrap<T: Element>(device: &Device, buffer: wgpu::Buffer) -> Result<Self> {
        let refuse =
            |reason: String| Err(Error::Invalid(format!("the wgpu buffer cannot be wrapped: {reason}")));
        let (bytes, stride) = (buffer.size(), size_of::<T>());
        let Some(gpu) = device.as_gpu() else { return refuse("the device is the CPU".into()) };
        if !buffer.usage().contains(USAGES) {
            let missing: Vec<_> = (USAGES - buffer.usage()).iter_names().map(|(name, _)| name).collect();
            return refuse(format!("it lacks the usage {}", missing.join(" and ")));
        }
        if bytes == 0 || !bytes.is_multiple_of(4) || !bytes.is_multiple_of(stride as u64) {
            return refuse(format!(
                "its {bytes} bytes are not a positive multiple of 4 and of the element's {stride}"
            ));
        }
        let len = (bytes / stride as u64) as usize;
        checked_size::<T>(device, len)?;
        match gpu.try_out(&buffer) {
            Err(Error::Backend(reason)) => refuse(reason),
            // Dropping it frees none of the application's bytes.
            tried => tried.map(|()| Self {
                memory: Memory::Gpu(buffer),
                resource: Resource::new(device, 0),
                len,
                stride,
            }),
        }
    }

    pub fn raw(&self) -> Option<&wgpu::Buffer> {
        match &self.memory {
            Memory::Gpu(buffer) => Some(buffer),
            Memory::Cpu(_) => None,
        }
    }

    pub fn span(self: &Arc<Self>, range: impl RangeBounds<usize>) -> Span<'_> {
        let start = match range.start_bound() {
            End::Included(&start) => start,
            End::Excluded(&before) => before.saturating_add(1),
            End::Unbounded => 0,
        };
        let end = match range.end_bound() {
            End::Included(&last) => last.saturating_add(1),
            End::Excluded(&end) => end,
            End::Unbounded => self.len,
        };
        Span { storage: self, start, end }
    }
}

/// The size of `len` elements in whole words, if the device allows it.
fn checked_size<T>(device: &Device, len: usize) -> Result<u64> {
    let bytes =
        (len as u64).saturating_mul(size_of::<T>() as u64).checked_next_multiple_of(4).unwrap_or(u64::MAX);
    let what = format_args!("the size in bytes of a buffer of {len} elements");
    let limits = device.limits();
    Error::check_limit(
        what,
        bytes,
        "max_storage_buffer_binding_size",
        limits.max_storage_buffer_binding_size,
    )?;
    Error::check_limit(what, bytes, "max_buffer_size", limits.max_buffer_size)?;
    if device.as_gpu().is_some() {
        Error::check_limit(what, bytes, "u32::MAX", u32::MAX)?;
    }
    Error::check_limit("the length of a buffer", len as u64, "u32::MAX", u32::MAX)?;
    Ok(bytes)
}

/// A range of elements that keeps its buffer alive. It may not fit.
#[derive(Clone)]
pub(crate) struct Region {
    pub(super) storage: Arc<Storage>,
    range: Range<usize>,
}

impl Region {
    pub(super) fn whole(storage: Storage) -> Self {
        Self { range: 0..storage.len, storage: Arc::new(storage) }
    }

    pub fn len(&self) -> usize {
        self.range.len()
    }

    pub(super) fn span(&self) -> Span<'_> {
        self.storage.span(self.range.clone())
    }

    pub fn bind(&self, words: &mut Words) -> Result<Bound<'_>> {
        self.span().bind(words)
    }
}

impl From<Span<'_>> for Region {
    fn from(span: Span<'_>) -> Self {
        Self { storage: span.storage.clone(), range: span.range() }
    }
}

/// A borrowed [`Region`]. Transfers are for one that has been `checked`.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    storage: &'a Arc<Storage>,
    start: usize,
    end: usize,
}

/// A span's bytes.
enum Place<'a> {
    Gpu(&'a Gpu, BufferRange<'a>),
    Cpu(&'a cpu::Memory, Range<usize>),
}

impl<'a> Span<'a> {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn len(self) -> usize {
        self.range().len()
    }

    pub fn checked(self) -> Result<Self> {
        let (start, end, len) = (self.start, self.end, self.storage.len);
        if start <= end && end <= len { Ok(self) } else { Err(Error::InvalidRange { start, end, len }) }
    }

    pub fn bind(self, words: &mut Words) -> Result<Bound<'a>> {
        self.checked()?;
        words.push(self.start as u32);
        words.push(self.len() as u32);
        let object = match &self.storage.memory {
            Memory::Gpu(buffer) => Object::Buffer(buffer),
            Memory::Cpu(memory) => Object::Elements(cpu::Elements::new(memory, self.range())),
        };
        Ok(Bound { resource: &self.storage.resource, object, needs_fallback: false })
    }

    fn place(self) -> Place<'a> {
        let Storage { memory, resource, len, stride } = &**self.storage;
        let bytes = self.start * stride..self.end * stride;
        match memory {
            Memory::Gpu(buffer) => Place::Gpu(
                resource.device().as_gpu().expect("a wgpu buffer is on a GPU"),
                BufferRange {
                    buffer,
                    offset: bytes.start as u64,
                    len: bytes.len() as u64,
                    is_last: self.end == *len,
                },
            ),
            Memory::Cpu(memory) => Place::Cpu(memory, bytes),
        }
    }

    pub fn upload(self, bytes: &[MaybeUninit<u8>]) -> Result<()> {
        match self.place() {
            Place::Gpu(gpu, to) => gpu.upload_buffer(to, bytes)?,
            Place::Cpu(memory, to) => memory.write(to, bytes),
        }
        Ok(())
    }

    pub fn fill(self, element: &[MaybeUninit<u8>], is_zero: bool) -> Result<()> {
        match self.place() {
            Place::Gpu(gpu, to) if is_zero => gpu.zero_buffer(to)?,
            Place::Gpu(gpu, to) => gpu.fill_buffer(to, element)?,
            Place::Cpu(memory, to) => memory.fill(to, element),
        }
        Ok(())
    }

    pub async fn download(self, out: &mut [MaybeUninit<u8>], wait: Wait) -> Result<()> {
        let faults = self.storage.resource.check_faults(wait)?;
        match self.place() {
            Place::Gpu(gpu, from) => gpu.download_buffer(faults, from, out, wait).await,
            Place::Cpu(memory, from) => faults.await.map(|()| memory.read(from, out)),
        }
    }

    pub fn copy_from(self, source: Span<'_>) -> Result<()> {
        let (resource, source_resource) = (&self.storage.resource, &source.storage.resource);
        resource.device().check_owns("the source of the copy", source_resource.device())?;
        Error::check_length("the source of the copy", self.len(), source.len())?;
        match (source.place(), self.place()) {
            (Place::Gpu(_, from), Place::Gpu(gpu, to)) if from.buffer != to.buffer => {
                gpu.copy_buffer(from, to)?
            }
            (Place::Cpu(source, from), Place::Cpu(memory, to)) if !std::ptr::eq(source, memory) => {
                memory.copy_from(to, source, from);
            }
            _ => return Err(Error::Invalid("the two sides of a copy are the same buffer".into())),
        }
        resource.inherit_faults(source_resource);
        Ok(())
    }
}
