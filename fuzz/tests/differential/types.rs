//! The types of random kernels, held as Rust writes them.

use fastrand::Rng;

/// Each with a vector of it.
pub const INTEGERS: [(&str, &str); 8] = [
    ("u32", "UVec3"),
    ("i32", "IVec2"),
    ("u8", "U8Vec4"),
    ("i8", "I8Vec3"),
    ("u16", "U16Vec2"),
    ("i16", "I16Vec4"),
    ("u64", "U64Vec2"),
    ("i64", "I64Vec3"),
];

/// A type around one other.
pub struct Container {
    class: &'static str,
    around: [&'static str; 2],
    /// What reaches an element that can be assigned to.
    pub selectors: &'static [&'static str],
}

const CONTAINERS: [Container; 4] = [
    Container { class: "array", around: ["[", "; 3]"], selectors: &["[0]", "[2]", "[i % 3]"] },
    Container { class: "tuple", around: ["(", ", bool)"], selectors: &[".0"] },
    Container { class: "option", around: ["Option<", ">"], selectors: &[] },
    Container { class: "tally", around: ["Tally<", ">"], selectors: &[".value"] },
];
const VECTOR: Container =
    Container { class: "vector", around: ["", ""], selectors: &[".x", ".y", "[i % 2]"] };

pub fn opened(ty: &str) -> Option<(&'static Container, &str)> {
    let lane = INTEGERS.iter().find(|(_, vector)| *vector == ty).map(|(lane, _)| (&VECTOR, *lane));
    lane.or_else(|| {
        CONTAINERS
            .iter()
            .find_map(|it| Some((it, ty.strip_prefix(it.around[0])?.strip_suffix(it.around[1])?)))
    })
}

pub fn vector_of(lane: &str) -> Option<&'static str> {
    INTEGERS.iter().find(|(name, _)| *name == lane).map(|(_, vector)| *vector)
}

/// The names under which the grammar has rules for `ty`.
pub fn classes(ty: &str) -> Vec<&str> {
    match opened(ty) {
        Some((container, _)) => vec![container.class],
        None if ty.starts_with('u') => vec![ty, "scalar", "integer", "unsigned"],
        None if ty.starts_with('i') => vec![ty, "scalar", "integer", "signed"],
        None if ty.starts_with('f') => vec![ty, "scalar", "float"],
        None => vec![ty, "scalar"],
    }
}

/// The few types of one kernel, so that its variables often fit where a value is wanted.
pub struct Palette {
    integers: [&'static str; 2],
    float: Option<&'static str>,
}

impl Palette {
    pub fn new(rng: &mut Rng) -> Self {
        let integers = [2, INTEGERS.len()].map(|choices| INTEGERS[rng.usize(..choices)].0);
        Self { integers, float: [None, None, None, Some("f32"), Some("f32"), Some("f64")][rng.usize(..6)] }
    }

    pub fn integer(&self, rng: &mut Rng) -> String {
        self.integers[rng.usize(..2)].to_owned()
    }

    pub fn float(&self) -> Option<String> {
        self.float.map(str::to_owned)
    }

    pub fn number(&self, rng: &mut Rng) -> String {
        self.float().filter(|_| rng.u8(..5) < 2).unwrap_or_else(|| self.integer(rng))
    }

    pub fn any(&self, rng: &mut Rng) -> String {
        match rng.u8(..20) {
            0 => "bool".to_owned(),
            1 => "Mode".to_owned(),
            2 => vector_of(&self.integer(rng)).expect("each integer has one").to_owned(),
            3..8 => CONTAINERS[rng.usize(..CONTAINERS.len())].around.join(&self.any(rng)),
            _ => self.number(rng),
        }
    }
}
