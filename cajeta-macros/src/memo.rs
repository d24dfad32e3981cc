//! What is remembered from one expansion to the next.

use std::cell::RefCell;
use std::hash::Hash;

/// Quick in an unoptimised build, and the same order on every run.
pub type Map<K, V> = naga::FastHashMap<K, V>;
pub type Set<T> = naga::FastHashSet<T>;

/// An editor keeps a macro loaded for days, so a memo starts afresh once it holds this many entries.
const MAX_ENTRIES: usize = 1 << 14;

/// An entry is `None` while it is being computed.
pub struct Memo<K, V>(RefCell<Map<K, Option<V>>>);

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.0.borrow().get(key).cloned().flatten()
    }

    pub fn insert(&self, key: K, value: V) {
        let mut entries = self.0.borrow_mut();
        if entries.len() >= MAX_ENTRIES {
            entries.retain(|_, value| value.is_none());
        }
        entries.insert(key, Some(value));
    }

    /// Gives `None` if `compute` comes to ask for its own result.
    pub fn get_or_compute(&self, key: &K, compute: impl FnOnce() -> V) -> Option<V> {
        if let Some(entry) = self.0.borrow().get(key) {
            return entry.clone();
        }
        self.0.borrow_mut().insert(key.clone(), None);
        let value = compute();
        self.insert(key.clone(), value.clone());
        Some(value)
    }
}
