//! Thread positions, barriers, subgroups and atomics.

#[intrinsic]
pub fn thread_id() -> UVec3 {}
#[intrinsic]
pub fn grid_size() -> UVec3 {}
#[intrinsic]
pub fn local_id() -> UVec3 {}
#[intrinsic]
pub fn group_id() -> UVec3 {}
#[intrinsic]
pub fn thread_index() -> usize {}
#[intrinsic]
pub fn local_index() -> usize {}
#[intrinsic]
pub fn barrier() {}
#[intrinsic]
fn workgroup_threads() -> u32 {}

#[intrinsic]
pub fn subgroup_size() -> u32 {}
#[intrinsic]
pub fn subgroup_lane() -> u32 {}
#[intrinsic]
pub fn subgroup_id() -> u32 {}
#[intrinsic]
fn reported_subgroups() -> u32 {}
#[intrinsic]
pub fn subgroup_sum<T>(value: T) -> T {}
#[intrinsic]
pub fn subgroup_min<T>(value: T) -> T {}
#[intrinsic]
pub fn subgroup_max<T>(value: T) -> T {}
#[intrinsic]
pub fn subgroup_prefix_sum<T>(value: T) -> T {}
#[intrinsic]
pub fn subgroup_ballot(vote: bool) -> UVec4 {}
#[intrinsic]
pub fn subgroup_any(vote: bool) -> bool {}
#[intrinsic]
pub fn subgroup_all(vote: bool) -> bool {}
#[intrinsic]
fn read_lane<T>(value: T, lane: u32) -> T {}

/// Some drivers leave out a last subgroup that is not full.
pub fn subgroup_count() -> u32 {
    reported_subgroups().max((workgroup_threads() + subgroup_size() - 1) >> subgroup_size().trailing_zeros())
}

pub fn subgroup_shuffle<T>(value: T, lane: u32) -> T {
    const LARGEST_SUBGROUP: u32 = 128;
    let read = read_lane(value, lane & (subgroup_size() - 1));
    let is_full = workgroup_threads() % LARGEST_SUBGROUP == 0;
    let has_thread = is_full || subgroup_id() * subgroup_size() + lane < workgroup_threads();
    if (lane < subgroup_size()) & has_thread { read } else { value }
}

pub fn subgroup_broadcast<T>(value: T, lane: u32) -> T {
    subgroup_shuffle(value, lane)
}

pub fn subgroup_shuffle_xor<T>(value: T, mask: u32) -> T {
    subgroup_shuffle(value, subgroup_lane() ^ mask)
}

pub fn subgroup_shuffle_up<T>(value: T, delta: u32) -> T {
    subgroup_shuffle(value, subgroup_lane().checked_sub(delta).unwrap_or(u32::MAX))
}

pub fn subgroup_shuffle_down<T>(value: T, delta: u32) -> T {
    subgroup_shuffle(value, subgroup_lane() + delta.min(1 << 16))
}

struct Atomic<T>;
pub type AtomicU32 = Atomic<u32>;
pub type AtomicI32 = Atomic<i32>;
pub type AtomicF32 = Atomic<f32>;

pub enum Ordering {
    Relaxed,
    Release,
    Acquire,
    AcqRel,
    SeqCst,
}

pub const Relaxed: Ordering = Ordering::Relaxed;
pub const Release: Ordering = Ordering::Release;
pub const Acquire: Ordering = Ordering::Acquire;
pub const AcqRel: Ordering = Ordering::AcqRel;
pub const SeqCst: Ordering = Ordering::SeqCst;

#[intrinsic]
fn require_relaxed(order: Ordering) {}
#[intrinsic]
fn atomic_load<T>(atomic: &Atomic<T>) -> T {}
#[intrinsic]
fn atomic_store<T>(atomic: &Atomic<T>, value: T) {}
#[intrinsic]
fn atomic_swap<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_add<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_sub<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_min<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_max<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_and<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_or<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_xor<T>(atomic: &Atomic<T>, value: T) -> T {}
#[intrinsic]
fn atomic_compare_exchange<T>(atomic: &Atomic<T>, current: T, new: T) -> T {}

impl<T> Atomic<T> {
    pub fn new(value: T) -> Self {
        reinterpret(value)
    }

    fn relaxed(&self, order: Ordering) -> &Self {
        require_relaxed(order);
        self
    }

    pub fn load(&self, order: Ordering) -> T {
        atomic_load(self.relaxed(order))
    }

    pub fn store(&self, value: T, order: Ordering) {
        atomic_store(self.relaxed(order), value);
    }

    pub fn swap(&self, value: T, order: Ordering) -> T {
        atomic_swap(self.relaxed(order), value)
    }

    pub fn fetch_add(&self, value: T, order: Ordering) -> T {
        atomic_add(self.relaxed(order), value)
    }

    pub fn fetch_sub(&self, value: T, order: Ordering) -> T {
        atomic_sub(self.relaxed(order), value)
    }

    pub fn fetch_min(&self, value: T, order: Ordering) -> T {
        atomic_min(self.relaxed(order), value)
    }

    pub fn fetch_max(&self, value: T, order: Ordering) -> T {
        atomic_max(self.relaxed(order), value)
    }

    pub fn compare_exchange(&self, current: T, new: T, success: Ordering, failure: Ordering) -> Result<T, T> {
        let old = atomic_compare_exchange(self.relaxed(success).relaxed(failure), current, new);
        if reinterpret::<T, u32>(old) == reinterpret::<T, u32>(current) { Ok(old) } else { Err(old) }
    }

    pub fn compare_exchange_weak(
        &self,
        current: T,
        new: T,
        success: Ordering,
        failure: Ordering,
    ) -> Result<T, T> {
        self.compare_exchange(current, new, success, failure)
    }
}

impl<T: Integer> Atomic<T> {
    pub fn fetch_and(&self, value: T, order: Ordering) -> T {
        atomic_and(self.relaxed(order), value)
    }

    pub fn fetch_or(&self, value: T, order: Ordering) -> T {
        atomic_or(self.relaxed(order), value)
    }

    pub fn fetch_xor(&self, value: T, order: Ordering) -> T {
        atomic_xor(self.relaxed(order), value)
    }
}
