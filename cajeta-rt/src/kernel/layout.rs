//! The interface of one shader: all that is needed to run it from plain wgpu.

/// How to bind and dispatch a kernel's WGSL.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The name of the compute entry point.
    pub entry_point: &'static str,
    /// The shader's `@workgroup_size`.
    pub workgroup_size: [u32; 3],
    /// The entries of bind group 0. Each one's `@binding` is its position here.
    pub bindings: &'static [Binding],
    /// The parameter block, one entry for each 32-bit word.
    pub parameters: &'static [Word],
    /// The pipeline constants. Each one's `@id` is its position here, and its default is 0.
    pub constants: &'static [Word],
    /// What the device must have enabled.
    pub features: wgpu::Features,
    /// The places where the kernel can fault. A fault record holds an index into this.
    pub fault_sites: &'static [FaultSite],
}

/// One entry of the bind group.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// What to bind.
    pub kind: BindingKind,
    /// Its entry in the bind group layout.
    pub ty: wgpu::BindingType,
}

/// What a binding holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// The parameter block, as a uniform buffer.
    Parameters,
    /// The fault record: 32 words of storage, zero until a thread faults. The first to do so writes a
    /// non-zero word, [`Word::Kernel`], the index of its site, its three coordinates, and then the words
    /// that [`FaultSite::message`] takes.
    Fault,
    /// The resource given for a kernel parameter. A buffer is bound whole.
    Argument {
        /// The parameter's position.
        index: u16,
        /// Which of its wgpu objects: 0, but 1 for the `D2Array` view that a cube is fetched through.
        part: u16,
    },
}

/// Where one word of the parameter block, or one pipeline constant, comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// Always 0: padding, or a zero that the driver must not see.
    Zero,
    /// The number of threads along an axis.
    GridSize(u8),
    /// The first workgroup of this dispatch along an axis: 0 unless a long grid is split.
    FirstGroup(u8),
    /// Any number; it is copied into the fault record to tell kernels apart.
    Kernel,
    /// 1 on a hardware GPU, whose own `min` and `max` pass over NaN. 0 is right anywhere, and a little slower.
    Hardware,
    /// One word of an argument.
    ///
    /// A value is its scalars in order of declaration, each widened to a word (64-bit ones take two, low
    /// first; an `Option` starts with 0 or 1). A buffer is its first element and its length. A texture or
    /// image is its width, height, depth or layers, levels, and channels. A sampler is its
    /// [`SamplerDesc::words`](crate::SamplerDesc::words).
    Argument {
        /// The parameter's position.
        index: u16,
        /// The word's position within the argument.
        word: u16,
    },
}

/// A place in the source where a kernel can fault.
#[derive(Clone, Copy, Debug)]
pub struct FaultSite {
    /// The source file.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// Words the message from the values in the fault record.
    pub message: fn(&[u32]) -> String,
}
