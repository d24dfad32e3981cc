//! The benchmark suite. `docs/performance.md` gives its method.

mod contestants;
mod kernels;
mod reference;
mod report;
mod workloads;

use std::process::ExitCode;

use clap::Parser;
use contestants::cajeta::Devices;
use contestants::{Column, Peer, Times};
use report::Row;
use workloads::{Class, Size, Workload};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times cajeta beside its peers, which must lie next to this program, and prints tables in Markdown.
#[derive(Parser)]
struct Options {
    /// Run only the workloads whose names contain one of these
    names: Vec<String>,
    /// Run only these classes
    #[arg(long, value_delimiter = ',')]
    class: Vec<Class>,
    /// The kernels' sizes
    #[arg(long, value_delimiter = ',', default_value = "8192,1920x1080,250")]
    size: Vec<Size>,
    /// The peers to run; none, if no name follows
    #[arg(long, value_delimiter = ',', num_args = 0.., default_value = "cuda,cuda-linear,npp,cubecl")]
    peers: Vec<Column>,
}

impl Options {
    fn selects(&self, workload: &Workload) -> bool {
        (self.class.is_empty() || self.class.contains(&workload.class))
            && (self.names.is_empty() || self.names.iter().any(|name| workload.name.contains(name)))
    }
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let workloads: Vec<_> =
        workloads::all().into_iter().filter(|workload| options.selects(workload)).collect();
    if workloads.is_empty() {
        return Err("no workload matches".into());
    }
    let mut peers = Vec::new();
    for &column in &options.peers {
        match Peer::start(column) {
            Ok(peer) => peers.push(peer),
            Err(error) => eprintln!("running without {}: {error}", column.title()),
        }
    }
    let devices = Devices::open()?;
    let (mut rows, mut failures) = (Vec::new(), Vec::new());
    for workload in &workloads {
        for &size in workload.size.as_ref().map_or(&options.size[..], std::slice::from_ref) {
            rows.push(race(workload, size, &devices, &mut peers, &mut failures));
        }
    }
    println!("Measured on {devices}.");
    report::print(&rows, &options.size);
    match failures.len() {
        0 => Ok(()),
        count => Err(format!("{count} left out of the tables:\n{}", failures.join("\n")).into()),
    }
}

/// Times each contestant in turn. One that fails, or whose output is wrong, gets no time.
fn race(
    workload: &Workload,
    size: Size,
    devices: &Devices,
    peers: &mut [Peer],
    failures: &mut Vec<String>,
) -> Row {
    let &Workload { name, class, .. } = workload;
    let reference = (workload.reference)(size);
    let mut times = Times::new();
    let mut record = |column: Column, outcome: Result<Times>| match outcome {
        Ok(more) => times.extend(more),
        Err(error) => failures.push(format!("{name} at {size}, {}: {error}", column.title())),
    };
    record(Column::Cajeta, devices.time(workload, size, &reference));
    let mut record_rival = |column, outcome: Result<Option<f64>>| {
        record(column, outcome.map(|time| time.map(|micros| (column, micros)).into_iter().collect()));
    };
    if class == Class::Cpu {
        record_rival(Column::Rayon, contestants::rayon::time(name, size, &reference));
    } else {
        for peer in peers {
            record_rival(peer.column, peer.time(name, size, &reference));
        }
    }
    Row { name, class, size, times }
}
