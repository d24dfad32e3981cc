//! The traits that device code knows.

use syn::visit::Visit;

use super::last_name;

const OPERATOR_TRAITS: [&str; 10] =
    ["Add", "Sub", "Mul", "Div", "Rem", "BitAnd", "BitOr", "BitXor", "Shl", "Shr"];
const OTHER_TRAITS: [&str; 5] = ["Neg", "Not", "PartialEq", "Default", "From"];
/// As bounds these bring no method but those of `OTHER_METHODS`.
const PLAIN_BOUNDS: [&str; 10] =
    ["Copy", "Clone", "Sized", "Send", "Sync", "Debug", "Eq", "PartialOrd", "Ord", "Into"];
const OTHER_METHODS: [&str; 10] =
    ["neg", "not", "eq", "ne", "default", "from", "clone", "min", "max", "clamp"];

/// An `impl` of any other trait, such as `Display`, is for the host alone.
pub fn is_device_trait(path: &syn::Path) -> bool {
    let name = last_name(path);
    OPERATOR_TRAITS.contains(&name.trim_end_matches("Assign")) || OTHER_TRAITS.contains(&name.as_str())
}

pub fn is_method_of_std_trait(name: &str) -> bool {
    let operator = name.trim_end_matches("_assign");
    OTHER_METHODS.contains(&name) || OPERATOR_TRAITS.iter().any(|known| known.eq_ignore_ascii_case(operator))
}

pub fn has_unknown_bounds(generics: &syn::Generics) -> bool {
    struct Finder(bool);
    impl Visit<'_> for Finder {
        fn visit_trait_bound(&mut self, bound: &syn::TraitBound) {
            self.0 |=
                !is_device_trait(&bound.path) && !PLAIN_BOUNDS.contains(&last_name(&bound.path).as_str());
        }
    }
    let mut finder = Finder(false);
    finder.visit_generics(generics);
    finder.0
}
