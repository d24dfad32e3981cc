//! Spreads work over the host's cores, on threads that only cajeta uses.
//!
//! The application's rayon pool would not do: all of its threads may be waiting for this very work.

use std::sync::LazyLock;
use std::thread;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// `None` where the system starts no threads.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().thread_name(|index| format!("cajeta {index}")).build().ok());

pub(crate) fn count() -> usize {
    POOL.as_ref().map_or(1, ThreadPool::current_num_threads)
}

/// Calls `work` on up to `threads` threads at once. Any one call must be able to do all of the work.
pub(crate) fn together(threads: usize, work: impl Fn() + Sync) {
    let Some(pool) = &*POOL else { return work() };
    let lead = || {
        pool.in_place_scope(|scope| {
            (1..threads.min(count())).for_each(|_| scope.spawn(|_| work()));
            work();
        })
    };
    if rayon::current_thread_index().is_none() {
        return lead();
    }
    // A rayon thread that waits in a scope starts other tasks of its pool, which may need a lock that it holds.
    thread::scope(|scope| {
        if thread::Builder::new().spawn_scoped(scope, lead).is_err() {
            work();
        }
    });
}

/// Gives each item to `work`. `shares` is how many threads all of them together are worth waking.
pub(crate) fn for_each<T>(shares: usize, items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    if shares <= 2 {
        return items.for_each(work);
    }
    let items = Mutex::new(items.fuse());
    together(shares, || std::iter::from_fn(|| items.lock().next()).for_each(&work));
}
