//! Inputs that once made the macro panic, overflow its stack or run without end.

use super::Worker;
use super::expander::Answer;

#[track_caller]
fn assert_refused(item: &str, reason: &str) {
    match Worker::new().expand(vec![item.to_owned()]) {
        Ok(Answer::Diagnostic(message)) => assert!(message.contains(reason), "{message}"),
        other => panic!("{other:?} for {item:.200}"),
    }
}

fn kernel(body: &str) -> String {
    format!("#[kernel] fn k(mut x: u32, out: &mut [u32]) {{ {body} }}")
}

#[test]
fn depth_without_brackets_is_refused() {
    let wrappers = [
        ("match ", " {}"),
        ("if ", " {} else {}"),
        ("while ", " {}"),
        ("|a, b| ", ""),
        ("x += ", ""),
        ("x <<= ", ""),
        (".. ", ""),
        ("", " + { 1 }"),
        ("if true { 1 } else { 2 } + ", ""),
        ("", " as u32"),
    ];
    for (before, after) in wrappers {
        let depth = if before.is_empty() || before.ends_with("+ ") { 5000 } else { 500 };
        let body = format!("out[0] = {}x{};", before.repeat(depth), after.repeat(depth));
        assert_refused(&kernel(&body), "nested too deeply");
    }
    for (before, after) in [("fn() -> ", ""), ("Pair<u8, ", ">"), ("&'static mut ", ""), ("*const ", "")] {
        let body = format!("let y: {}u32{};", before.repeat(500), after.repeat(500));
        assert_refused(&kernel(&body), "nested too deeply");
    }
    let chains = format!("out[0] = {}x{};", "(".repeat(100), (" + 1".repeat(500) + ")").repeat(100));
    assert_refused(&kernel(&chains), "nested too deeply");
}

#[test]
fn long_code_is_not_taken_for_deep_code() {
    let bodies = [
        format!("out[0] = [{}][out.len()];", "x << 1, ".repeat(200)),
        format!("out[0] = ({} true) as u32;", "x <= 9 && x == 3 && ".repeat(70)),
        format!("{} {{ out[0] = 1; }}", "if let 1 = x { out[0] = 0; } else ".repeat(70)),
        "if x > 1 { x -= 1; } ".repeat(200),
    ];
    for body in bodies {
        assert_eq!(Worker::new().expand(vec![kernel(&body)]), Ok(Answer::Shader), "{body:.60}");
    }
}

#[test]
fn a_type_that_keeps_growing_is_refused() {
    for step in ["let x = (x, x);", "let x = (x,);"] {
        assert_refused(&kernel(&step.repeat(2000)), "more than 1024 parts");
    }
}

#[test]
fn an_image_of_another_built_in_type_is_refused() {
    assert_refused("#[kernel] fn k(image: &mut Image2D<Vec4>) {}", "name a format");
}

#[test]
fn self_at_the_end_of_a_path_is_refused() {
    assert_refused(&kernel("out[0] = crate::Self;"), "`Self` here");
}

#[test]
fn a_placeholder_in_a_declared_type_is_refused() {
    assert_refused(&kernel("const N: _ = 256; out[0] = x / N;"), "`_` is not allowed");
    assert_refused("#[device] fn f() -> [_; 1] { [256] }", "`_` is not allowed");
}

#[test]
fn an_element_of_gibibytes_is_refused() {
    let items = [
        "#[device] #[repr(C, align(4096))] struct Page(u8);",
        "#[kernel] fn k(pages: &[[Page; 1 << 20]]) {}",
    ];
    let answer = Worker::new().expand(items.map(String::from).into());
    assert!(matches!(&answer, Ok(Answer::Diagnostic(message)) if message.contains("512 MiB")), "{answer:?}");
}

#[test]
fn a_heap_of_attributes_is_refused() {
    for attribute in ["#[kernel] ", "#[device] "] {
        assert_refused(&(attribute.repeat(3000) + "fn k() {}"), "takes one");
    }
}
