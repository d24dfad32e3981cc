//! The differential fuzzer: random kernels must do the same on the CPU device, where rustc compiles them,
//! and on wgpu at every level of the optimiser. `docs/testing.md` says how to run it.

mod batch;
mod generator;
mod grammar;
#[path = "../../../cajeta-macros/src/mutation/seeds.rs"]
mod seeds;
mod source;
mod types;

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use batch::Batch;

#[test]
fn random_kernels_agree() {
    let (seeds, libraries) = (seeds::chosen_or(0..24).collect::<Vec<_>>(), batch::libraries());
    // `scripts/export-fuzz` asks for the programs themselves. Each holds all of wgpu, so it wants few.
    let export = env::var_os("CAJETA_FUZZ_EXPORT");
    let (mut tally, mut failed) = (BTreeMap::<_, u32>::new(), Vec::new());
    for seeds in seeds.chunks(if export.is_some() { 250 } else { 100 }) {
        let (mut batch, failed_before) = (Batch::write(seeds), failed.len());
        batch.build(&libraries);
        match &export {
            Some(folder) => {
                fs::copy(batch.program(), Path::new(folder).join(format!("batch-{}", seeds[0]))).unwrap();
            }
            None => batch.run(),
        }
        for (seed, verdict) in batch.verdicts {
            if verdict.starts_with(char::is_uppercase) {
                println!("{}/seed_{seed}.rs {verdict}", batch.directory.display());
                failed.push(seed);
            } else {
                *tally.entry(verdict).or_default() += 1;
            }
        }
        println!("up to seed {}: {} failed, {tally:?}", seeds[seeds.len() - 1], failed.len());
        if failed.len() == failed_before && seeds.len() > 1 {
            fs::remove_dir_all(batch.directory).unwrap();
        }
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}
