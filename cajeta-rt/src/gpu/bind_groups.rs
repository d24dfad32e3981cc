//! Bind groups kept between launches, for as long as all their resources live.

use rustc_hash::FxHashMap;

use crate::resource::Id;

/// Dropping a resource looks through every entry, so there are no more than this.
const MOST_ENTRIES: usize = 2048;

/// A key is the ids of the pipeline and of all that is bound.
#[derive(Default)]
pub(super) struct BindGroups(FxHashMap<Box<[Id]>, wgpu::BindGroup>);

impl BindGroups {
    pub fn get(&self, key: &[Id]) -> Option<wgpu::BindGroup> {
        self.0.get(key).cloned()
    }

    pub fn insert(&mut self, key: &[Id], bind_group: wgpu::BindGroup) {
        if self.0.len() >= MOST_ENTRIES {
            self.0.clear();
        }
        self.0.insert(key.into(), bind_group);
    }

    pub fn forget(&mut self, id: Id) {
        self.0.retain(|key, _| !key.contains(&id));
    }
}
