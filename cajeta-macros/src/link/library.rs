//! The built-ins: std's and glam's methods and cajeta's own, written in the kernel language.

use std::collections::HashMap;
use std::fmt::Write;
use std::rc::Rc;

use super::{FunctionRef, ItemRef, Linked, Target};
use crate::parse::ast::ItemKind;
use crate::parse::{self, Dialect, Primitive};

pub const ID: u64 = 0;

const FILES: [&str; 16] = [
    include_str!("../../library/integer.rs"),
    include_str!("../../library/float.rs"),
    include_str!("../../library/transcendental.rs"),
    include_str!("../../library/vector.rs"),
    include_str!("../../library/lanewise.rs"),
    include_str!("../../library/geometry.rs"),
    include_str!("../../library/matrix.rs"),
    include_str!("../../library/quaternion.rs"),
    include_str!("../../library/threads.rs"),
    include_str!("../../library/texture.rs"),
    include_str!("../../library/image.rs"),
    include_str!("../../library/linear.rs"),
    include_str!("../../library/cube.rs"),
    include_str!("../../library/sampling.rs"),
    include_str!("../../library/emulation.rs"),
    include_str!("../../library/core.rs"),
];

/// Users often give these names to functions of their own, so std's must be named with their module.
const QUALIFIED_ONLY: [&str; 4] = ["min", "max", "swap", "replace"];
const HOME_MODULES: [&str; 11] =
    ["std", "core", "glam", "half", "cajeta", "f32", "f64", "consts", "atomic", "mem", "cmp"];

struct Library {
    linked: Rc<Linked>,
    items: HashMap<String, usize>,
}

thread_local! {
    static LIBRARY: Library = load();
}

fn load() -> Library {
    let text = FILES.concat().replace("//!", "//") + &vector_names();
    let file: syn::File = syn::parse_str(&text).expect("the library is valid Rust");
    let parsed = parse::unit(&file.items, &[], Dialect::Library);
    assert_eq!(parsed.errors, [], "the library is device code");
    let targets =
        parsed.unit.references.iter().map(|reference| match Primitive::named(&reference.segments[0]) {
            Some(primitive) => Target::Primitive(primitive),
            None => panic!("the library does not define {:?}", reference.segments),
        });
    let targets = targets.collect();
    let items =
        parsed.unit.items.iter().enumerate().map(|(index, item)| (item.name.clone(), index)).collect();
    Library { linked: Linked::new(ID, parsed.unit, targets, String::new(), Vec::new()), items }
}

/// glam has a type, a function and a conversion for each kind of lane and each width.
fn vector_names() -> String {
    let mut text = String::new();
    for (lane, prefix) in Primitive::all().filter_map(|lane| Some((lane.name(), lane.glam_prefix()?))) {
        for width in 2..=4 {
            let (name, fields) = (format!("{prefix}Vec{width}"), &["x", "y", "z", "w"][..width]);
            let lower = name.to_lowercase();
            let parameters: Vec<_> = fields.iter().map(|field| format!("{field}: {lane}")).collect();
            let (parameters, fields) = (parameters.join(", "), fields.join(", "));
            let _ = write!(
                text,
                "pub type {name} = Vector<{lane}, {width}>;
                 pub fn {lower}({parameters}) -> {name} {{ reshape([{fields}]) }}
                 impl<T: Number> Vector<T, {width}> {{ pub fn as_{lower}(self) -> {name} {{ self.convert() }} }}"
            );
        }
    }
    text
}

pub fn unit() -> Rc<Linked> {
    LIBRARY.with(|library| library.linked.clone())
}

fn find(name: &str) -> Option<ItemRef> {
    LIBRARY.with(|library| Some(ItemRef::item(&library.linked, *library.items.get(name)?)))
}

/// An item that the compiler itself relies on.
pub fn item(name: &str) -> ItemRef {
    find(name).unwrap_or_else(|| panic!("the library defines `{name}`"))
}

pub fn function(name: &str) -> FunctionRef {
    let item = item(name);
    let ItemKind::Function(index) = item.kind else { panic!("the library's `{name}` is a function") };
    FunctionRef::function(&item.unit, index)
}

/// What a path means if it is taken for a built-in. The expansion makes rustc confirm that it is one.
pub fn builtin(segments: &[String], crate_name: &str) -> Option<Target> {
    let (name, modules) = segments.split_last()?;
    let at_home = match modules.first() {
        Some(first) => HOME_MODULES.contains(&first.as_str()) || first == crate_name,
        None => !QUALIFIED_ONLY.contains(&name.as_str()),
    };
    let item = || find(name).filter(|item| item.public).map(Target::Item);
    Primitive::named(name).map(Target::Primitive).or_else(item).filter(|_| at_home)
}
