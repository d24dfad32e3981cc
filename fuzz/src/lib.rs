//! What a batch of random kernels links to. `tests/differential` writes and builds the batches.

#[allow(clippy::explicit_write, reason = "it is written for tests, whose `eprintln!` is swallowed")]
#[path = "../../tests/common/mod.rs"]
mod common;
mod data;
pub mod items;

use std::collections::HashMap;

use cajeta::__private::with_level;
use cajeta::{Device, Error, KernelStream, Result, wgpu};
pub use data::{Inputs, Outputs, WORDS_PER_THREAD};

pub type Grid = [u32; 3];

/// One random kernel.
pub struct Case {
    pub seed: u64,
    pub grids: &'static [Grid],
    pub launch: fn(&mut KernelStream, Grid, &Inputs, &mut Outputs) -> Result<()>,
}

/// Runs the cases whose seeds are on the command line, or else all. Each prints `SEED: verdict`, and the
/// seed comes first so that a crash has a name.
pub fn main(cases: &[Case]) {
    let wanted: Vec<u64> = std::env::args().skip(1).map(|seed| seed.parse().expect("a seed")).collect();
    let plainer = common::open_gpu(|asked| asked.required_features.remove(wgpu::Features::IMMEDIATES));
    let mut cpu = Runner::new(common::cpu());
    let mut gpus = [common::gpu(), plainer.as_ref()].map(|device| device.map(Runner::new));
    for case in cases.iter().filter(|case| wanted.is_empty() || wanted.contains(&case.seed)) {
        println!("{}: started", case.seed);
        // Each shader has a second form, which takes its parameters from a uniform buffer.
        let gpu = gpus[usize::from(case.seed % 4 == 3)].as_mut();
        let verdict = verdict(case, &mut cpu, gpu).unwrap_or_else(|why| format!("DISAGREES {why}"));
        println!("{}: {}", case.seed, verdict.replace('\n', " "));
    }
}

fn verdict(case: &Case, cpu: &mut Runner, gpu: Option<&mut Runner>) -> Result<String, String> {
    let expected: Vec<_> = case.grids.iter().map(|&grid| cpu.run(case, grid)).collect();
    let Some(gpu) = gpu else { return Ok("ran on the CPU device alone".to_owned()) };
    let mut highest = 0;
    for (&grid, expected) in case.grids.iter().zip(&expected) {
        let mut next = Some(u8::MAX);
        while let Some(level) = next {
            let (actual, taken) = with_level(level, || gpu.run(case, grid));
            compare(expected, &actual).map_err(|why| format!("on grid {grid:?} at level {taken}: {why}"))?;
            (highest, next) = (highest.max(taken), taken.checked_sub(1));
        }
    }
    let outcome = if expected.iter().all(Result::is_err) { "a fault" } else { "values" };
    Ok(format!("agrees on {outcome} up to level {highest}"))
}

/// The name, element size and bytes of each output.
type Outcome = Result<[(&'static str, usize, Vec<u8>); 6]>;

fn compare(cpu: &Outcome, gpu: &Outcome) -> Result<(), String> {
    match (cpu, gpu) {
        (Ok(cpu), Ok(gpu)) => match cpu.iter().zip(gpu).find(|(cpu, gpu)| cpu != gpu) {
            Some(((name, size, cpu), (.., gpu))) => Err(format!("`{name}` {}", difference(*size, cpu, gpu))),
            None => Ok(()),
        },
        (Err(cpu), Err(gpu)) if is_same_fault(cpu, gpu) => Ok(()),
        _ => {
            let [cpu, gpu] =
                [cpu, gpu].map(|it| it.as_ref().err().map_or("no fault".into(), Error::to_string));
            Err(format!("the CPU device gives «{cpu}», and wgpu «{gpu}»"))
        }
    }
}

fn difference(size: usize, cpu: &[u8], gpu: &[u8]) -> String {
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u32::from(low));
    let [cpu, gpu] = [cpu, gpu].map(|bytes| bytes.chunks(size).map(number).collect::<Vec<_>>());
    let wrong: Vec<_> = (0..cpu.len()).filter(|&at| cpu[at] != gpu[at]).collect();
    let first = wrong.iter().take(4).map(|&at| format!("[{at}] is {:#x}, not {:#x}", gpu[at], cpu[at]));
    format!("differs in {} of {}: {}", wrong.len(), cpu.len(), first.collect::<Vec<_>>().join("; "))
}

/// Each device may report any thread that faults, but the same thread must say the same.
fn is_same_fault(cpu: &Error, gpu: &Error) -> bool {
    let (Error::Fault { thread, message, .. }, Error::Fault { thread: other, message: said, .. }) =
        (cpu, gpu)
    else {
        return false;
    };
    let mut numbers = message.split(' ').filter_map(|word| word.parse::<u64>().ok());
    let shows_wide_usize = numbers.any(|number| number > u32::MAX.into());
    thread != other || message == said || shows_wide_usize
}

struct Runner<'a> {
    device: &'a Device,
    resources: HashMap<Grid, (Inputs, Outputs)>,
}

impl<'a> Runner<'a> {
    fn new(device: &'a Device) -> Self {
        Self { device, resources: HashMap::new() }
    }

    fn run(&mut self, case: &Case, grid: Grid) -> Outcome {
        let device = self.device;
        let create = || Ok::<_, Error>((Inputs::new(device, grid)?, Outputs::new(device, grid)?));
        let (inputs, outputs) = self.resources.entry(grid).or_insert_with(|| create().expect("resources"));
        let mut stream = KernelStream::new(device);
        outputs.reset()?;
        (case.launch)(&mut stream, grid, inputs, outputs)?;
        stream.sync()?;
        outputs.download()
    }
}
