//! Joins a unit to the units that it names.
//!
//! A macro sees only its own item. So `#[device]` also defines, under the item's name, a macro that hands
//! the item's source to whoever asks ([`gather`]), together with all that it depends on ([`bundle`]).

pub mod bundle;
pub mod gather;
pub mod library;
pub mod module;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::parse::Primitive;
use crate::parse::ast::{Function, Item, NodeId, Unit};

/// A unit whose references are resolved.
pub struct Linked {
    /// A hash of the source, its place and its dependencies, so equal ids mean equal units.
    pub id: u64,
    pub unit: Unit,
    /// One for each of [`Unit::references`].
    pub targets: Vec<Target>,
    pub file: String,
    /// The line and column of each node.
    pub positions: Vec<(u32, u32)>,
    /// Which functions wait for other threads. It is known once the unit has been checked.
    pub waiting: OnceCell<Vec<usize>>,
    /// The functions and constants of the `impl`s, by name.
    members: HashMap<String, Vec<usize>>,
}

#[derive(Clone)]
pub enum Target {
    Item(ItemRef),
    Primitive(Primitive),
    /// Its own definition has been reported.
    Broken,
}

impl Linked {
    pub fn new(
        id: u64,
        unit: Unit,
        targets: Vec<Target>,
        file: String,
        positions: Vec<(u32, u32)>,
    ) -> Rc<Self> {
        let mut members: HashMap<_, Vec<_>> = HashMap::new();
        for (index, function) in
            unit.functions.iter().enumerate().filter(|(_, function)| function.owner.is_some())
        {
            members.entry(function.name.clone()).or_default().push(index);
        }
        Rc::new(Self { id, unit, targets, file, positions, waiting: OnceCell::new(), members })
    }

    pub fn is_library(&self) -> bool {
        self.id == library::ID
    }

    pub fn members(&self, name: &str) -> &[usize] {
        self.members.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn position(&self, node: NodeId) -> (u32, u32) {
        self.positions.get(node.0 as usize).copied().unwrap_or_default()
    }
}

/// What is hashed of a file's path. Hashes show in rustc's messages, which should not depend on where the
/// project is checked out.
fn tail(file: &str) -> Vec<&str> {
    file.rsplit(['/', '\\']).take(3).collect()
}

fn may_be_a_variant(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && (name.len() == 1 || name.contains(char::is_lowercase))
}

/// One item, or one function, of a linked unit.
pub struct Handle<T> {
    pub unit: Rc<Linked>,
    pub index: usize,
    list: fn(&Unit) -> &[T],
}

pub type ItemRef = Handle<Item>;
pub type FunctionRef = Handle<Function>;

impl ItemRef {
    pub fn item(unit: &Rc<Linked>, index: usize) -> Self {
        Self { unit: unit.clone(), index, list: |unit| &unit.items }
    }
}

impl FunctionRef {
    pub fn function(unit: &Rc<Linked>, index: usize) -> Self {
        Self { unit: unit.clone(), index, list: |unit| &unit.functions }
    }
}

impl<T> std::ops::Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &(self.list)(&self.unit.unit)[self.index]
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self { unit: self.unit.clone(), index: self.index, list: self.list }
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && self.unit.id == other.unit.id
    }
}

impl<T> Eq for Handle<T> {}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.unit.id ^ self.index as u64);
    }
}
