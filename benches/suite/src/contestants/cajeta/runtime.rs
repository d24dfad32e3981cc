//! What launches and transfers cost.

use bench_common::data::{self, FIRST};
use bench_common::timing;
use cajeta::prelude::*;

use super::bench::{Bench, Grey, Picture};
use crate::Result;
use crate::contestants::{Column, Times};

#[kernel]
fn count_from(first: u32, out: &mut [u32]) {
    out[thread_index()] = first + thread_id().x;
}

/// A kernel that nothing else has launched.
#[kernel]
fn count_once(first: u32, out: &mut [u32]) {
    out[thread_index()] = thread_id().x + first;
}

pub fn time(bench: &Bench, workload: &str) -> Result<Times> {
    let micros = match workload {
        "launch" | "launch-sync" => launch(bench, workload == "launch-sync"),
        "first-launch" => first_launch(bench),
        _ => transfer(bench, workload),
    };
    Ok(Times::from([(Column::Cajeta, micros?)]))
}

fn launch(bench: &Bench, sync_each: bool) -> Result<f64> {
    let mut stream = KernelStream::new(bench.device);
    let mut out = KernelBuffer::<u32>::new(bench.device, bench.size.len())?;
    let mut first = 1;
    count_from::launch(&mut stream, out.len(), first, &mut out)?;
    bench.check(&out.download()?)?;
    let batch = if sync_each { timing::KERNEL_BATCH } else { timing::LAUNCH_BATCH };
    Ok(timing::median(batch, |launches| {
        for _ in 0..launches {
            first += 1;
            count_from::launch(&mut stream, out.len(), first, &mut out)?;
            if sync_each {
                stream.sync()?;
            }
        }
        stream.sync()
    })?)
}

fn first_launch(bench: &Bench) -> Result<f64> {
    let mut stream = KernelStream::new(bench.device);
    let mut out = KernelBuffer::<u32>::new(bench.device, bench.size.len())?;
    stream.sync()?;
    let micros = timing::once(|| {
        count_once::launch(&mut stream, out.len(), 1, &mut out)?;
        stream.sync()
    })?;
    bench.check(&out.download()?)?;
    Ok(micros)
}

fn transfer(bench: &Bench, workload: &str) -> Result<f64> {
    let mut stream = KernelStream::new(bench.device);
    let source = data::floats(FIRST, bench.size.len());
    let mut arrived = vec![0.0; source.len()];
    let mut time = |transfer: &mut dyn FnMut() -> cajeta::Result<()>| {
        timing::median(timing::transfer_batch(size_of_val(&source[..])), |transfers| {
            (0..transfers).try_for_each(|_| transfer())?;
            stream.sync()
        })
    };
    let (up, down) = if workload.ends_with("texture") {
        let mut image = Grey::blank(bench.device, bench.size)?;
        (time(&mut || image.upload(&source))?, time(&mut || image.download_into(&mut arrived))?)
    } else {
        let mut buffer = KernelBuffer::new(bench.device, source.len())?;
        (time(&mut || buffer.upload(&source))?, time(&mut || buffer.download_into(&mut arrived))?)
    };
    if arrived != source {
        return Err("the data did not come back as it went".into());
    }
    Ok(if workload.starts_with("upload") { up } else { down })
}
