//! What the threads of a group have in common. They take turns on one OS thread, so each may hold real
//! references to it, as long as it takes new ones after every wait.

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ptr;
use std::rc::Rc;

use super::group;

/// One thread's handle on a `#[shared]` variable.
pub struct Shared<T>(Rc<UnsafeCell<T>>);

impl<T: 'static> Shared<T> {
    /// Waits for the group. The variable starts with the first thread's value.
    pub fn new(value: T) -> impl Future<Output = Self> {
        let variable = group::declare(|| UnsafeCell::new(value));
        async {
            group::Rendezvous::default().await;
            Self(variable)
        }
    }

    /// For a variable that is `mut`.
    pub fn loan(&self) -> Loan<&mut T> {
        Loan { place: self.0.get().exposed(), lifetime: PhantomData }
    }

    /// For a variable that is not.
    ///
    /// # Safety
    /// No thread may take a loan on it.
    pub unsafe fn get(&self) -> &T {
        // SAFETY: without a loan nothing writes it.
        unsafe { &*self.0.get() }
    }
}

/// A pointer that forgets which reference it came from: another thread's turn ends that reference, but not
/// the variable or buffer that all of them came from.
pub trait Place: Copy {
    fn exposed(self) -> Self;
}

impl<T> Place for *mut T {
    #[inline]
    fn exposed(self) -> Self {
        ptr::with_exposed_provenance_mut(self.expose_provenance())
    }
}

impl<T> Place for *mut [T] {
    #[inline]
    fn exposed(self) -> Self {
        ptr::slice_from_raw_parts_mut(self.cast::<T>().exposed(), self.len())
    }
}

/// `&T` or `&mut T`.
pub trait Reference {
    type Place: Place;

    fn place(self) -> Self::Place;
}

impl<T: ?Sized> Reference for &T
where
    *mut T: Place,
{
    type Place = *mut T;

    #[inline]
    fn place(self) -> *mut T {
        ptr::from_ref(self).cast_mut()
    }
}

impl<T: ?Sized> Reference for &mut T
where
    *mut T: Place,
{
    type Place = *mut T;

    #[inline]
    fn place(self) -> *mut T {
        self
    }
}

/// Keeps the place that a reference `R` led to, while other threads use it.
pub struct Loan<R: Reference> {
    place: R::Place,
    lifetime: PhantomData<R>,
}

impl<R: Reference> Loan<R> {
    /// Gives up the reference.
    #[inline]
    pub fn new(reference: R) -> Self {
        Self { place: reference.place().exposed(), lifetime: PhantomData }
    }
}

impl<T: ?Sized> Loan<&T>
where
    *mut T: Place,
{
    /// A reference for this turn.
    ///
    /// # Safety
    /// It must not be used once another thread has run.
    #[inline]
    pub unsafe fn view(&mut self) -> &T {
        // SAFETY: the place outlives the loan, and only this thread runs.
        unsafe { &*self.place.exposed() }
    }
}

impl<T: ?Sized> Loan<&mut T>
where
    *mut T: Place,
{
    /// A reference for this turn.
    ///
    /// # Safety
    /// It must not be used once another thread has run.
    #[inline]
    pub unsafe fn view(&mut self) -> &mut T {
        // SAFETY: the caller's promise, and `&mut self` has ended this thread's last view.
        unsafe { self.lend() }
    }

    /// A reference for the first turn of a thread.
    ///
    /// # Safety
    /// It must not be used once another thread has run, and a thread must take only one.
    #[inline]
    #[expect(clippy::mut_from_ref)]
    pub unsafe fn lend(&self) -> &mut T {
        // SAFETY: the place outlives the loan, and only this thread runs.
        unsafe { &mut *self.place.exposed() }
    }
}
