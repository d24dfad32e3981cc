//! Puts a generated kernel into a module that can launch it.

use cajeta_fuzz::WORDS_PER_THREAD;

use crate::types::INTEGERS;

/// The fields of `Inputs` and `Outputs`, but for the plain buffers of numbers.
const RESOURCES: [(&str, &str); 11] = [
    ("quarters", "&[f32]"),
    ("records", "&[Record]"),
    ("unsigned_texels", "&Texture2D<u32>"),
    ("signed_texels", "&Texture2D<i32>"),
    ("quarter_texels", "&Texture2D"),
    ("words", "&mut [u32]"),
    ("bytes", "&mut [u8]"),
    ("quads", "&mut [u8]"),
    ("halves", "&mut [i16]"),
    ("totals", "&[AtomicU32]"),
    ("image", "&mut Image2D<R32Uint>"),
];

/// The parameters passed by value that the grid decides: name, type and argument.
const SIDES: [(&str, &str, &str); 2] = [("columns", "u32", "grid[0]"), ("rows", "u32", "grid[1]")];

/// The parameters that `code` names, with their types.
pub fn parameters(code: &str) -> Vec<(String, String)> {
    let numbers = INTEGERS.iter().map(|(ty, _)| *ty).chain(["f32", "f64"]);
    let numbers =
        numbers.flat_map(|ty| [(format!("{ty}s"), format!("&[{ty}]")), (format!("some_{ty}"), ty.into())]);
    let values = [("radius", "i32"), ("some_bool", "bool"), ("some_Mode", "Mode")];
    let others = RESOURCES.into_iter().chain(SIDES.map(|(name, ty, _)| (name, ty))).chain(values);
    let words: Vec<_> = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let all = numbers.chain(others.map(|(name, ty)| (name.to_owned(), ty.to_owned())));
    all.filter(|(name, _)| words.contains(&name.as_str())).collect()
}

/// `kernel` is its grids, an `@`, its options and its body. `argument` gives a value of a type, or of `radius`.
pub fn module(seed: u64, items: &str, kernel: &str, mut argument: impl FnMut(&str) -> String) -> String {
    let (grids, body) = kernel.split_once(" @ ").expect("grids");
    let (options, body) = body.split_at(body.find('{').expect("a body"));
    let (mut declared, mut passed) = (Vec::new(), Vec::new());
    for (name, ty) in parameters(body) {
        declared.push(format!("{name}: {ty}"));
        passed.push(match SIDES.iter().find(|(side, ..)| *side == name) {
            Some((.., side)) => (*side).to_owned(),
            None if ty.starts_with("&mut") || ty.contains("Atomic") => format!("&mut outputs.{name}"),
            None if ty.starts_with('&') => format!("&inputs.{name}"),
            None => argument(name.trim_start_matches("some_")),
        });
    }
    let body = body.replace("WORDS", &WORDS_PER_THREAD.to_string());
    let code = indented(&format!("{items}#[kernel({options})] fn random({}) {body}", declared.join(", ")));
    let launch =
        format!("|stream, grid, inputs, outputs| random::launch(stream, grid, {})", passed.join(", "));
    format!(
        "use super::*;\n{code}\npub const CASE: Case = Case {{ seed: {seed}, grids: &[{grids}],\n    launch: {launch} }};\n"
    )
}

/// Gives each statement outside brackets a line of its own.
fn indented(code: &str) -> String {
    let (mut text, mut braces, mut brackets) = (String::new(), 0, 0);
    for word in code.split_whitespace() {
        let count = |letters: &str| word.matches(|letter| letters.contains(letter)).count() as isize;
        let begins_line =
            brackets == 0 && (text.ends_with(['{', ';', '}']) && word != "else" || word.starts_with('}'));
        braces -= count("}");
        text += &if begins_line {
            format!("\n{}", "    ".repeat(braces.max(0) as usize))
        } else {
            " ".to_owned()
        };
        text += word;
        braces += count("{");
        brackets += count("([") - count(")]");
    }
    text.trim_start().to_owned()
}
