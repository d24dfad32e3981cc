//! How a resource presents itself to a launch.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use super::Words;
use crate::Result;
use crate::resource::Resource;

/// What `launch` accepts for a kernel parameter of type `&P`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the argument for a `&{P}` parameter",
    note = "a slice parameter takes `&buffer` or `buffer.slice(a..b)` of a `KernelBuffer` with the same element type",
    note = "a texture parameter takes a texture or an image of the same shape and texel type"
)]
pub trait Input<P: ?Sized> {
    /// Appends the argument's words and says what to bind.
    #[doc(hidden)]
    fn input(&self, words: &mut Words) -> Result<Bound<'_>>;
}

/// What `launch` accepts, by `&mut`, for a kernel parameter that writes a `P`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the argument for a parameter that writes `{P}`",
    note = "a `&mut [T]` or `&[AtomicU32]` parameter takes `&mut buffer` or `buffer.slice_mut(a..b)` of a `KernelBuffer` with the same element type",
    note = "an image parameter takes `&mut image` of the same shape and format"
)]
pub trait Output<P: ?Sized> {
    /// Appends the argument's words and says what to bind.
    #[doc(hidden)]
    fn output(&self, words: &mut Words) -> Result<Bound<'_>>;
}

macro_rules! input_through {
    ($($pointer:ty),*) => {$(
        impl<P: ?Sized, T: Input<P> + ?Sized> Input<P> for $pointer {
            fn input(&self, words: &mut Words) -> Result<Bound<'_>> {
                T::input(self, words)
            }
        }
    )*};
}
input_through!(&T, &mut T, Box<T>, Rc<T>, Arc<T>);

macro_rules! output_through {
    ($($pointer:ty),*) => {$(
        impl<P: ?Sized, T: Output<P> + ?Sized> Output<P> for $pointer {
            fn output(&self, words: &mut Words) -> Result<Bound<'_>> {
                T::output(self, words)
            }
        }
    )*};
}
output_through!(&mut T, Box<T>);

/// A resource as one launch sees it.
pub struct Bound<'a> {
    pub(crate) resource: &'a Resource,
    pub(crate) object: Object<'a>,
    /// The device cannot filter this texture, or lacks what this sampler asks for.
    pub(crate) needs_fallback: bool,
}

impl<'a> Bound<'a> {
    /// What [`Object::Host`] holds. Panics unless that is a `T`.
    pub(crate) fn host<T: Any>(&self) -> &'a T {
        let host = if let Object::Host(host) = self.object { host.downcast_ref() } else { None };
        host.expect("the argument is of the parameter's type, and on the CPU device")
    }

    /// Whether the two reach the same memory.
    pub(super) fn aliases(&self, other: &Bound<'_>) -> bool {
        match (self.object, other.object) {
            (Object::Buffer(buffer), Object::Buffer(other)) => buffer == other,
            (Object::Texture(_, texture), Object::Texture(_, other)) => texture == other,
            _ => self.resource.id() == other.resource.id(),
        }
    }
}

/// What stands behind an argument. One resource gives the same objects to every launch of a kernel variant.
#[derive(Clone, Copy)]
pub(crate) enum Object<'a> {
    Buffer(&'a wgpu::Buffer),
    /// The view for each part, and the texture that they show.
    Texture(&'a [wgpu::TextureView; 2], &'a wgpu::Texture),
    Sampler(&'a wgpu::Sampler),
    /// A range of a buffer on the CPU device.
    Elements(crate::cpu::Elements<'a>),
    /// Anything else on the CPU device. It is handed to [`Viewable::view`].
    Host(&'a (dyn Any + Send + Sync)),
}

/// A resource type that device code sees as an [`OnDevice`].
pub trait Viewable {
    /// What the CPU device reads and writes it through.
    type View: Clone;

    /// Makes the view for one OS thread of a launch on the CPU device.
    fn view(argument: &Bound<'_>) -> Self::View;
}

/// A texture, image, sampler or linear texture as device code sees it.
///
/// Inside a kernel a `&Texture2D` parameter is a `&OnDevice<Texture2D>`, which is why texture reads do not
/// compile on the host.
pub struct OnDevice<R: Viewable> {
    pub(crate) view: R::View,
}

impl<R: Viewable> OnDevice<R> {
    /// Another view of the same resource, for another thread of the group.
    #[doc(hidden)]
    pub fn fork(&self) -> Self {
        Self { view: self.view.clone() }
    }
}
