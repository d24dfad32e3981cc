//! A buffer that kernels read through a conversion.

mod convert;

use std::fmt;
use std::marker::PhantomData;

pub use convert::ReadFrom;

use crate::buffer::Region;
use crate::cpu::{Elements, SharedElements};
use crate::launch::{Bound, Viewable, Words};
use crate::{Element, Error, Input, KernelBuffer, KernelSlice, OnDevice, Result};

/// A read-only view of a [`KernelBuffer`] of `In`, or of a range of one, that kernels read as `Out`.
///
/// [`ReadFrom`] lists the pairs. Nothing is copied: a launch sees what the buffer holds by then. The view
/// keeps its buffer alive until it is unbound or dropped, and a clone is a second view of the same range.
///
/// A launch is refused if the view is unbound, if its range does not fit the buffer, or if the same launch
/// writes that buffer.
#[doc(alias = "tex1Dfetch", alias = "tex_id", alias = "OutputType", alias = "InputType", alias = "operator=")]
pub struct LinearTexture<Out, In = Out> {
    region: Option<Region>,
    types: PhantomData<fn(In) -> Out>,
}

impl<Out: ReadFrom<In>, In: Element> LinearTexture<Out, In> {
    /// Makes a view that is not bound yet.
    pub const fn new() -> Self {
        Self { region: None, types: PhantomData }
    }

    /// Makes this a view of `&buffer` or of `buffer.slice(a..b)`, and lets go of what it viewed before.
    #[doc(alias = "cudaBindTexture", alias = "cudaColorSpinorField")]
    pub fn bind<'a>(&mut self, elements: impl Into<KernelSlice<'a, In>>) {
        self.region = Some(elements.into().region());
    }

    /// Lets go of the buffer. Launches issued earlier still read it.
    #[doc(alias = "cudaUnbindTexture")]
    pub fn unbind(&mut self) {
        self.region = None;
    }

    /// Whether it views a buffer.
    pub fn is_bound(&self) -> bool {
        self.region.is_some()
    }

    /// The number of elements in view: 0 while unbound.
    pub fn len(&self) -> usize {
        self.region.as_ref().map_or(0, Region::len)
    }

    /// Whether no element is in view.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<Out: ReadFrom<In>, In: Element> Default for LinearTexture<Out, In> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Out: ReadFrom<In>, In: Element> From<KernelSlice<'_, In>> for LinearTexture<Out, In> {
    fn from(elements: KernelSlice<'_, In>) -> Self {
        Self { region: Some(elements.region()), types: PhantomData }
    }
}

impl<Out: ReadFrom<In>, In: Element> From<&KernelBuffer<In>> for LinearTexture<Out, In> {
    fn from(buffer: &KernelBuffer<In>) -> Self {
        KernelSlice::from(buffer).into()
    }
}

impl<Out, In> Clone for LinearTexture<Out, In> {
    fn clone(&self) -> Self {
        Self { region: self.region.clone(), types: PhantomData }
    }
}

impl<Out, In> fmt::Debug for LinearTexture<Out, In> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LinearTexture").field("len", &self.region.as_ref().map(Region::len)).finish()
    }
}

impl<Out, In> Input<Self> for LinearTexture<Out, In> {
    fn input(&self, words: &mut Words) -> Result<Bound<'_>> {
        let unbound = || Error::Invalid("the linear texture is unbound: call `bind` with a buffer".into());
        self.region.as_ref().ok_or_else(unbound)?.bind(words)
    }
}

impl<Out, In: Element> Viewable for LinearTexture<Out, In> {
    type View = SharedElements<In>;

    fn view(argument: &Bound<'_>) -> Self::View {
        Elements::of(argument).detach()
    }
}

// With the bound on each method, rustc reports a wrong pair in the words of `ReadFrom`.
impl<Out, In: Element> OnDevice<LinearTexture<Out, In>> {
    /// The element at `index`, converted; `texture[index]` does the same with a `usize`. Faults if it is
    /// out of range.
    #[doc(alias = "operator[]")]
    #[inline(always)]
    #[track_caller]
    pub fn fetch(&self, index: u32) -> Out
    where
        Out: ReadFrom<In>,
    {
        self.at(index as usize)
    }

    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn at(&self, index: usize) -> Out
    where
        Out: ReadFrom<In>,
    {
        Out::read_from(self.view.get(index))
    }

    /// The number of elements in view.
    #[inline]
    pub fn len(&self) -> usize {
        self.view.len()
    }

    /// Whether no element is in view.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
