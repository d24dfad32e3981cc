//! Which seeds a fuzzer runs. The differential fuzzer shares this file.

use std::ops::Range;

/// `CAJETA_FUZZ_SEEDS` is one seed, or a range such as `0..5000`.
pub fn chosen_or(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("CAJETA_FUZZ_SEEDS") else { return usual };
    let number = |text: &str| text.parse().expect("CAJETA_FUZZ_SEEDS must be like `17` or `0..5000`");
    let seeds = match text.split_once("..") {
        Some((start, end)) => number(start)..number(end),
        None => number(&text)..number(&text) + 1,
    };
    assert!(!seeds.is_empty(), "CAJETA_FUZZ_SEEDS names no seed");
    seeds
}
