//! Compares what rustc prints for each case with the `.stderr` beside it. `TRYBUILD=overwrite` renews those.

#[test]
fn diagnostics() {
    trybuild::TestCases::new().compile_fail("tests/cases/*.rs");
}
