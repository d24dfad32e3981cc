//! The rules from which kernels grow.
//!
//! A file has `[sections]` of rules, one a line, each after an optional weight such as `3×`. A section
//! `[name class]` adds to `[name]` where the type `T` is of that class. A rule is Rust with holes between
//! backticks, which `generator.rs` explains.

use std::collections::HashMap;
use std::sync::LazyLock;

const FILES: [&str; 4] = [
    include_str!("grammar/expressions.txt"),
    include_str!("grammar/statements.txt"),
    include_str!("grammar/kernels.txt"),
    include_str!("grammar/groups.txt"),
];

/// A rule is listed as often as its weight says.
static SECTIONS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let (mut sections, mut name) = (HashMap::<_, Vec<_>>::new(), "");
    let is_heading = |text: &&str| text.chars().all(|letter| letter.is_alphanumeric() || letter == ' ');
    for line in
        FILES.iter().flat_map(|file| file.lines()).filter(|it| !it.is_empty() && !it.starts_with("//"))
    {
        match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(is_heading) {
            Some(heading) => name = heading,
            None => {
                let (weight, rule) = line.split_once("× ").unwrap_or(("1", line));
                let copies = std::iter::repeat_n(rule, weight.parse().expect("a weight"));
                sections.entry(name).or_default().extend(copies);
            }
        }
    }
    sections
});

pub fn rules(section: &str, classes: &[&str]) -> Vec<&'static str> {
    let names = classes.iter().map(|class| format!("{section} {class}")).chain([section.to_owned()]);
    names.filter_map(|name| SECTIONS.get(name.as_str())).flatten().copied().collect()
}
