//! Compiles many kernels as one program, and runs it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::generator;

/// What became of each seed. A failure begins with a capital.
pub type Verdicts = BTreeMap<u64, String>;

fn json_lines(output: &[u8]) -> impl Iterator<Item = Value> {
    output.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

/// The arguments by which rustc finds the libraries that cargo has built for this test.
pub fn libraries() -> Vec<String> {
    let arguments = ["test", "--workspace", "--test", "differential", "--no-run", "--message-format=json"];
    let cargo = Command::new(env!("CARGO")).args(arguments).output().expect("cargo");
    assert!(cargo.status.success(), "{}", String::from_utf8_lossy(&cargo.stderr));
    let artifacts: Vec<_> = json_lines(&cargo.stdout).collect();
    let files = |artifact: &Value| {
        let names = artifact["filenames"].as_array().into_iter().flatten();
        names.filter_map(|name| name.as_str().map(PathBuf::from)).collect::<Vec<_>>()
    };
    let named = ["cajeta", "cajeta_fuzz"].into_iter().flat_map(|name| {
        let artifact = artifacts.iter().find(|artifact| artifact["target"]["name"] == name);
        let files = files(artifact.expect("a library"));
        files.into_iter().map(move |file| format!("--extern={name}={}", file.display()))
    });
    // Each crate has a folder of its own.
    let folders: BTreeSet<_> = artifacts.iter().flat_map(files).map(|file| file.with_file_name("")).collect();
    named.chain(folders.iter().map(|folder| format!("-Ldependency={}", folder.display()))).collect()
}

pub struct Batch {
    pub directory: PathBuf,
    /// Those that have no verdict yet.
    seeds: Vec<u64>,
    pub verdicts: Verdicts,
}

impl Batch {
    pub fn write(seeds: &[u64]) -> Self {
        let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("differential/{}", seeds[0]));
        fs::create_dir_all(&directory).unwrap();
        for seed in seeds {
            fs::write(directory.join(format!("seed_{seed}.rs")), generator::module(*seed)).unwrap();
        }
        Self { directory, seeds: seeds.to_vec(), verdicts: Verdicts::new() }
    }

    /// Builds the program from the kernels that compile.
    pub fn build(&mut self, libraries: &[String]) {
        while !self.seeds.is_empty() && !self.compile(libraries) {}
    }

    pub fn program(&self) -> PathBuf {
        self.directory.join("batch")
    }

    /// Runs every kernel, starting the program again after one that kills it.
    pub fn run(&mut self) {
        while !self.seeds.is_empty() {
            self.run_once();
        }
    }

    /// Takes `verdicts`, which must settle something. `context` says why if they do not.
    fn settle(&mut self, verdicts: Verdicts, context: &[u8]) {
        assert!(
            !verdicts.is_empty(),
            "in {}: {}",
            self.directory.display(),
            String::from_utf8_lossy(context)
        );
        self.seeds.retain(|seed| !verdicts.contains_key(seed));
        self.verdicts.extend(verdicts);
    }

    /// Kernels that are refused get that as their verdict.
    fn compile(&mut self, libraries: &[String]) -> bool {
        let modules: String = self.seeds.iter().map(|seed| format!("mod seed_{seed};\n")).collect();
        let cases: String = self.seeds.iter().map(|seed| format!("seed_{seed}::CASE, ")).collect();
        let imports = "use cajeta::prelude::*;\nuse cajeta_fuzz::{Case, items::*};";
        let main = format!("{imports}\n{modules}fn main() {{ cajeta_fuzz::main(&[{cases}]) }}\n");
        fs::write(self.directory.join("batch.rs"), main).unwrap();
        // A kernel means what a release build means, in which integers wrap.
        let flags = ["--edition=2024", "--cap-lints=allow", "-Cdebug-assertions=off", "-Cstrip=symbols"];
        let mut rustc = Command::new("rustc");
        rustc
            .current_dir(&self.directory)
            .args(flags)
            .args(libraries)
            .args(["--error-format=json", "batch.rs"]);
        let rustc = rustc.output().expect("rustc");
        if !rustc.status.success() {
            let refusals = json_lines(&rustc.stderr).filter_map(|error| {
                let text = error["rendered"].as_str()?;
                let seed = text.split_once("seed_")?.1.split_once(".rs")?.0.parse().ok()?;
                Some((seed, format!("REFUSED\n{text}")))
            });
            let first_last = refusals.collect::<Vec<_>>().into_iter().rev();
            self.settle(first_last.collect(), &rustc.stderr);
        }
        rustc.status.success()
    }

    fn run_once(&mut self) {
        let mut program = Command::new(self.program());
        program.args(self.seeds.iter().map(u64::to_string)).stderr(Stdio::inherit());
        // Each shader runs once, so Mesa's software driver would gain nothing by optimising or keeping it.
        program.env("GALLIVM_PERF", "nopt").env("MESA_SHADER_CACHE_DISABLE", "true");
        let output = program.output().expect("the batch");
        let lines = String::from_utf8_lossy(&output.stdout);
        let verdicts = lines.lines().filter_map(|line| match line.split_once(": ")? {
            (seed, "started") => Some((seed.parse().ok()?, format!("CRASHED with {}", output.status))),
            (seed, verdict) => Some((seed.parse().ok()?, verdict.to_owned())),
        });
        self.settle(verdicts.collect(), output.status.to_string().as_bytes());
    }
}
