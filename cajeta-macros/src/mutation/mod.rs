//! The mutation fuzzer: whatever Rust the attributes are given, they answer with a diagnostic or with valid
//! WGSL. `docs/testing.md` says how to run it.

mod corpus;
mod expander;
mod mutator;
mod regressions;
mod seeds;
mod sites;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, panic, thread};

use corpus::Corpus;
use expander::Answer;

/// What rustc and rust-analyzer give the thread that expands macros.
const STACK_BYTES: usize = 8 << 20;
/// An expansion that takes longer counts as one that never ends.
const PATIENCE: Duration = Duration::from_secs(60);

type Verdict = Result<Answer, String>;

/// Expands inputs on a thread like rustc's.
struct Worker {
    inputs: mpsc::Sender<Vec<String>>,
    verdicts: mpsc::Receiver<Verdict>,
}

impl Worker {
    fn new() -> Self {
        let ((inputs, queue), (answers, verdicts)) = (mpsc::channel::<Vec<_>>(), mpsc::channel());
        let work = move || {
            for items in queue {
                let verdict = panic::catch_unwind(|| expander::expand(&items));
                answers.send(verdict.unwrap_or_else(|_| Err("the macro panicked".to_owned()))).unwrap();
            }
        };
        thread::Builder::new().name("macro".to_owned()).stack_size(STACK_BYTES).spawn(work).unwrap();
        Self { inputs, verdicts }
    }

    fn expand(&mut self, items: Vec<String>) -> Verdict {
        self.inputs.send(items).unwrap();
        let verdict = self.verdicts.recv_timeout(PATIENCE);
        assert_ne!(verdict, Err(RecvTimeoutError::Timeout), "the macro does not end");
        let verdict = verdict.unwrap();
        if verdict.is_err() {
            // A panic may have left the thread's memos half written.
            *self = Self::new();
        }
        verdict
    }
}

#[test]
fn mutated_code_gives_a_diagnostic_or_a_shader() {
    let (corpus, seeds, mut worker) = (Corpus::read(), seeds::chosen_or(0..300), Worker::new());
    // A stack overflow ends the process, and leaves only this behind.
    let latest = std::env::temp_dir().join(format!("cajeta-mutation-{}.rs", std::process::id()));
    println!("the input being expanded is in {}", latest.display());
    let (mut refused, mut shaders, mut failed) = (0, 0, Vec::new());
    for seed in seeds.clone() {
        let items = mutator::mutant(&corpus, seed);
        let text = format!("// seed {seed}\n{}\n", items.join("\n"));
        fs::write(&latest, &text).unwrap();
        match worker.expand(items) {
            Ok(Answer::Diagnostic(_)) => refused += 1,
            Ok(Answer::Shader) => shaders += 1,
            Ok(Answer::NoKernel) => {}
            Err(why) => {
                println!("seed {seed} FAILED: {why}\n{text}");
                failed.push(seed);
            }
        }
        if (seed + 1) % 5000 == 0 || seed + 1 == seeds.end {
            println!(
                "up to seed {seed}: {} failed, {refused} gave a diagnostic, {shaders} a shader",
                failed.len()
            );
        }
    }
    fs::remove_file(latest).unwrap();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    let count = seeds.end - seeds.start;
    assert!(count < 100 || shaders > count / 20, "too few mutants get through the whole compiler");
}
