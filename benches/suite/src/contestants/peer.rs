//! A peer is a program beside this one that answers one request a line:
//!
//! ```text
//! WORKLOAD WIDTH HEIGHT PROBE...    the indices of the outputs to report
//! ok MICROSECONDS VALUE...          with `-` for an output that the operation leaves undefined
//! none                              it does not have this workload
//! error MESSAGE
//! ```

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use super::Column;
use crate::Result;
use crate::reference::Reference;
use crate::workloads::Size;

pub struct Peer {
    pub column: Column,
    process: Child,
}

impl Peer {
    pub fn start(column: Column) -> Result<Self> {
        let (program, arguments): (_, &[_]) = match column {
            Column::CudaLinear => ("cuda-peer", &["linear"]),
            Column::Npp => ("npp-peer", &[]),
            Column::Cubecl => ("cubecl-peer", &[]),
            _ => ("cuda-peer", &[]),
        };
        let path = std::env::current_exe()?.with_file_name(program);
        let process =
            Command::new(&path).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        Ok(Self { column, process: process.map_err(|error| format!("{}: {error}", path.display()))? })
    }

    /// The microseconds that the peer takes, once its output has been checked.
    pub fn time(&mut self, workload: &str, size: Size, reference: &Reference) -> Result<Option<f64>> {
        let Child { stdin: Some(requests), stdout: Some(replies), .. } = &mut self.process else {
            unreachable!("both are piped")
        };
        let probes: String = reference.probes.iter().map(|index| format!(" {index}")).collect();
        writeln!(requests, "{workload} {} {}{probes}", size.width, size.height)?;
        let mut reply = String::new();
        BufReader::new(replies).read_line(&mut reply)?;
        match reply.split_whitespace().collect::<Vec<_>>()[..] {
            ["ok", micros, ref values @ ..] => {
                let values = values.iter().map(|&value| (value != "-").then(|| value.parse()).transpose());
                reference.check(&values.collect::<std::result::Result<Vec<_>, _>>()?)?;
                Ok(Some(micros.parse()?))
            }
            ["none"] => Ok(None),
            [] => Err("the peer has stopped".into()),
            _ => Err(reply.trim().into()),
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}
