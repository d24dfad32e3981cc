//! One call of a kernel: its arguments are gathered and checked here, and then go to the stream's device.

mod argument;
mod grid;
mod value;

use std::time::Instant;

use smallvec::SmallVec;

use crate::cpu::{self, Cores, Worker};
use crate::kernel::{Kernel, workgroup};
use crate::{Error, KernelStream, Result};
pub(crate) use argument::Object;
pub use argument::{Bound, Input, OnDevice, Output, Viewable};
pub use grid::Grid;
pub use value::{Value, Words};

/// A resource given for a parameter.
pub(crate) struct Argument<'a> {
    /// The parameter's position.
    pub index: usize,
    pub bound: Bound<'a>,
    pub written: bool,
}

/// What a device needs of a launch.
pub(crate) struct Call<'a> {
    pub kernel: &'static Kernel,
    pub grid: [u32; 3],
    pub resources: Vec<Argument<'a>>,
    words: Words,
    /// Where each parameter's words start.
    starts: SmallVec<usize, 16>,
}

impl Call<'_> {
    pub fn word(&self, parameter: u16, word: u16) -> u32 {
        self.words.words[self.starts[usize::from(parameter)] + usize::from(word)]
    }

    pub fn resource(&self, parameter: usize) -> &Argument<'_> {
        let argument = self.resources.iter().find(|argument| argument.index == parameter);
        argument.expect("the parameter is a resource")
    }

    fn check_aliasing(&self) -> Result<()> {
        for written in self.resources.iter().filter(|argument| argument.written) {
            let mut others = self.resources.iter().filter(|other| other.index != written.index);
            if let Some(other) = others.find(|other| other.bound.aliases(&written.bound)) {
                let (kernel, names) = (self.kernel.name(), self.kernel.arguments());
                return Err(Error::Aliased {
                    kernel,
                    written: names[written.index],
                    other: names[other.index],
                });
            }
        }
        Ok(())
    }

    fn check_workgroup(&self, limits: &wgpu::Limits) -> Result<()> {
        let Some(size) = self.kernel.workgroup() else { return Ok(()) };
        let name = self.kernel.name();
        workgroup::check(name, size, self.kernel.shared_bytes(), limits)?;
        // Whole groups run, and the ids of their threads must not wrap around.
        self.grid.into_iter().zip(size).try_for_each(|(threads, size)| {
            let what = format_args!("the grid of kernel `{name}`, rounded up to whole groups,");
            Error::check_limit(what, u64::from(threads).next_multiple_of(size.into()), "u32::MAX", u32::MAX)
        })
    }
}

/// Builds one launch. A kernel's `launch` gives it each argument in order, and the first error waits for `run`.
pub struct Launch<'a> {
    stream: &'a mut KernelStream,
    call: Call<'a>,
    refusal: Option<Error>,
}

impl<'a> Launch<'a> {
    /// Begins a launch of `kernel`.
    #[inline]
    pub fn new(stream: &'a mut KernelStream, kernel: &'static Kernel, grid: impl Grid) -> Self {
        let checked = grid::check(kernel.name(), grid.axes());
        let grid = *checked.as_ref().unwrap_or(&[0; 3]);
        let words = Words { words: SmallVec::new(), misfit: None };
        let call = Call {
            kernel,
            grid,
            resources: Vec::with_capacity(kernel.arguments().len()),
            words,
            starts: SmallVec::new(),
        };
        Self { stream, call, refusal: checked.err() }
    }

    /// Adds an argument that is passed by value.
    #[inline]
    pub fn value(&mut self, value: &impl Value) {
        value.write(self.next_parameter());
        if let Some(misfit) = self.call.words.misfit.take() {
            self.refuse(Error::Invalid(format!(
                "{misfit} does not fit the 32 bits of a kernel's `usize` or `isize`"
            )));
        }
    }

    /// Adds a resource that the kernel reads.
    #[inline]
    pub fn input<P: ?Sized>(&mut self, argument: &'a (impl Input<P> + ?Sized)) {
        let bound = argument.input(self.next_parameter());
        self.resource(bound, false);
    }

    /// Adds a resource that the kernel writes.
    #[inline]
    pub fn output<P: ?Sized>(&mut self, argument: &'a mut (impl Output<P> + ?Sized)) {
        let argument: &'a _ = argument;
        let bound = argument.output(self.next_parameter());
        self.resource(bound, true);
    }

    #[inline]
    fn next_parameter(&mut self) -> &mut Words {
        self.call.starts.push(self.call.words.words.len());
        &mut self.call.words
    }

    fn resource(&mut self, bound: Result<Bound<'a>>, written: bool) {
        let index = self.call.starts.len() - 1;
        let bound = match bound {
            Ok(bound) => bound,
            Err(reason) => return self.refuse(reason),
        };
        let (kernel, name) = (self.call.kernel.name(), self.call.kernel.arguments()[index]);
        let what = format_args!("argument `{name}` of kernel `{kernel}`");
        match self.stream.device.check_owns(what, bound.resource.device()) {
            Ok(()) => self.call.resources.push(Argument { index, bound, written }),
            Err(error) => _ = self.refusal.get_or_insert(error),
        }
    }

    /// Refuses the latest argument.
    #[cold]
    fn refuse(&mut self, reason: Error) {
        let Call { kernel, starts, .. } = &self.call;
        let argument = kernel.arguments()[starts.len() - 1];
        self.refusal.get_or_insert(Error::InvalidArgument {
            kernel: kernel.name(),
            argument,
            reason: reason.into(),
        });
    }

    /// Issues the launch. Only the CPU device calls `body`, once on each OS thread, before this returns.
    #[inline]
    pub fn run(mut self, cores: Cores, body: impl Fn(&Worker<'_>) + Sync) -> Result<()> {
        self.issue(cores, &body)
    }

    fn issue(&mut self, cores: Cores, body: &(dyn Fn(&Worker<'_>) + Sync)) -> Result<()> {
        self.refusal.take().map_or(Ok(()), Err)?;
        let (call, KernelStream { device, faults, record }) = (&self.call, &mut *self.stream);
        call.check_aliasing()?;
        if call.grid.contains(&0) {
            return device.as_gpu().map_or(Ok(()), |gpu| gpu.check_alive());
        }
        call.check_workgroup(device.limits())?;

        let may_have_faulted = match device.as_gpu() {
            Some(gpu) => gpu.launch(call, || match record {
                Some(record) => Ok(&**record),
                none => Ok(&**none.insert(faults.record(gpu)?)),
            })?,
            None => {
                let start = device.profiler().is_running().then(Instant::now);
                let fault = cpu::run(call, cores, body);
                start.inspect(|start| device.profiler().add(call.kernel.name(), 1, start.elapsed()));
                fault.map(|fault| faults.raise(fault)).is_some()
            }
        };
        // What follows a fault may have read what the fault spoiled, so it is marked too.
        let launch = if may_have_faulted { faults.count_launch() } else { faults.latest_launch() };
        if !faults.is_cleared(launch) {
            let written = call.resources.iter().filter(|argument| argument.written);
            written.for_each(|argument| argument.bound.resource.mark_written(faults, launch));
        }
        Ok(())
    }
}
