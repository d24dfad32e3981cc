//! Threads that wait for each other. Each is a future, and one OS thread polls a whole group in rounds:
//! a round takes every thread from one rendezvous to the next.

use std::any::Any;
use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use glam::UVec3;

use super::{position, thread};

pub(crate) const SUBGROUP_SIZE: usize = 32;

#[derive(Default)]
struct Group {
    /// What each thread offers its subgroup in this round, and what it offered in the last.
    offered: Vec<u32>,
    received: Vec<u32>,
    declared: Option<Rc<dyn Any>>,
}

thread_local! {
    static GROUP: RefCell<Group> = RefCell::default();
}

/// The futures of one group's threads. Their memory serves the next group too.
pub(super) struct Threads<F> {
    size: UVec3,
    /// Each thread's local id, and its future until that has ended.
    threads: Vec<(UVec3, Pin<Box<Option<F>>>)>,
}

impl<F: Future<Output = ()>> Threads<F> {
    pub fn new(size: UVec3) -> Self {
        let count = size.element_product();
        let words = vec![0; count as usize];
        GROUP.set(Group { offered: words.clone(), received: words, declared: None });
        Self { size, threads: (0..count).map(|index| (position(index, size), Box::pin(None))).collect() }
    }

    pub fn run(&mut self, group: UVec3, start: impl Fn() -> F) {
        thread::switch_group(group);
        self.threads.iter_mut().for_each(|(_, slot)| slot.set(Some(start())));
        let origin = group * self.size;
        let mut context = Context::from_waker(Waker::noop());
        let mut running = self.threads.len();
        while running > 0 {
            for (local, slot) in &mut self.threads {
                thread::switch_to(origin + *local);
                if slot.as_mut().as_pin_mut().is_some_and(|future| future.poll(&mut context).is_ready()) {
                    slot.set(None);
                    running -= 1;
                }
            }
            GROUP.with_borrow_mut(|group| std::mem::swap(&mut group.offered, &mut group.received));
        }
    }
}

impl<F> Drop for Threads<F> {
    fn drop(&mut self) {
        GROUP.take();
    }
}

/// Ends a thread's round.
#[derive(Default)]
pub(crate) struct Rendezvous {
    reached: bool,
}

impl Future for Rendezvous {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::replace(&mut self.reached, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

/// Offers a word to the subgroup, and then shows `combine` the words of all lanes and this thread's lane.
pub(crate) fn exchange<T>(
    name: &'static str,
    word: u32,
    combine: impl FnOnce(&[u32], usize) -> T,
) -> impl Future<Output = T> {
    let index = thread::current(name, thread::Thread::local_index);
    async move {
        GROUP.with_borrow_mut(|group| group.offered[index] = word);
        Rendezvous::default().await;
        GROUP.with_borrow(|group| {
            let lanes = &group.received[index - index % SUBGROUP_SIZE..];
            combine(&lanes[..lanes.len().min(SUBGROUP_SIZE)], index % SUBGROUP_SIZE)
        })
    }
}

/// The variable that the group declares in this round. The first thread makes it.
pub(super) fn declare<T: 'static>(make: impl FnOnce() -> T) -> Rc<T> {
    if thread::current("local_index", thread::Thread::local_index) == 0 {
        let variable = Rc::new(make());
        GROUP.with_borrow_mut(|group| group.declared = Some(variable));
    }
    let variable = GROUP.with_borrow(|group| group.declared.clone()?.downcast().ok());
    variable.expect("all threads of a group declare a shared variable together")
}
