//! Turns a panic in a kernel into a fault.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use glam::UVec3;

use super::thread;
use crate::{Error, SourceLocation};

thread_local! {
    static LOCATION: Cell<Option<SourceLocation>> = const { Cell::new(None) };
}

/// Only a hook learns where a panic happened. This one passes every panic outside a kernel on.
fn install_hook() {
    static INSTALL: Once = Once::new();
    // std refuses to change the hook during a panic. Where panics abort, the usual message is all there is.
    if std::thread::panicking() || cfg!(panic = "abort") {
        return;
    }
    INSTALL.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !thread::is_running() {
                return previous(panic);
            }
            let at = panic.location();
            LOCATION.set(at.map(|at| SourceLocation {
                file: at.file().into(),
                line: at.line(),
                column: at.column(),
            }));
        }));
    });
}

/// Runs threads of `kernel` on this OS thread, until they end or one panics.
pub(super) fn run_threads(
    kernel: &'static str,
    grid: UVec3,
    workgroup: UVec3,
    run: impl FnOnce(),
) -> Option<Error> {
    install_hook();
    thread::enter(grid, workgroup);
    let result = panic::catch_unwind(AssertUnwindSafe(run));
    let thread = thread::leave();
    let payload = result.err()?;
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
    // The application may have replaced the hook since.
    let unknown = || SourceLocation { file: "<unknown>".into(), line: 0, column: 0 };
    Some(Error::Fault {
        kernel,
        location: LOCATION.take().unwrap_or_else(unknown),
        message: message.unwrap_or("a panic without a message").into(),
        thread,
    })
}
