//! The suite's CubeCL peer. It answers one request a line, as `suite/src/contestants/peer.rs` describes.

mod bench;
mod kernels;

use bench::{Bench, Result};
use bench_common::data::{self, ANGLE, AXPY_FACTOR, FIRST, SECOND};
use bench_common::timing;
use cubecl::{bytes::Bytes, client::Client, prelude::*};
use kernels::{GROUP, ITEMS, TILE};

fn main() -> Result<()> {
    let client = cubecl::Device::Wgpu(Default::default()).client();
    for request in std::io::stdin().lines() {
        match answer(&client, &request?) {
            Ok(reply) => println!("{reply}"),
            Err(error) => println!("error {}", error.to_string().replace('\n', " ")),
        }
    }
    Ok(())
}

fn answer(client: &Client, request: &str) -> Result<String> {
    let mut fields = request.split_whitespace();
    let mut field = || fields.next().ok_or("the request is too short");
    let (workload, width, height) = (field()?, field()?.parse()?, field()?.parse()?);
    let probes = fields.map(str::parse).collect::<std::result::Result<_, _>>()?;
    let bench = Bench { client, width, height, probes };
    match workload {
        "double" | "axpy-i16" => stream(&bench, workload),
        "histogram" | "sum" => reduce(&bench, workload),
        "rotate-f32" | "weighted5-f32" => filter(&bench, workload),
        "matmul" => matmul(&bench),
        "launch" | "launch-sync" => launch(&bench, workload == "launch-sync"),
        "first-launch" => first_launch(&bench),
        "upload" | "download" => transfer(&bench, workload == "upload"),
        _ => Ok("none".into()),
    }
}

/// At least this many groups, folded into two axes to stay under wgpu's limit for one.
fn groups(count: usize) -> CubeCount {
    let rows = count.div_ceil(1 << 15);
    CubeCount::Static(count.div_ceil(rows) as u32, rows as u32, 1)
}

fn stream(bench: &Bench, workload: &str) -> Result<String> {
    let (client, len) = (bench.client, bench.len());
    let shapes = [128, 256, 512].map(CubeDim::new_1d);
    let count = |shape: CubeDim| groups(len.div_ceil(shape.x as usize));
    if workload == "double" {
        let x = bench.buffer(data::floats(FIRST, len));
        bench.measure(vec![0f32; len], &shapes, |shape, y| {
            kernels::double::launch(client, count(shape), shape, x.arg(), y.arg());
        })
    } else {
        let x = bench.buffer(data::words(FIRST, len.div_ceil(2)));
        bench.measure(data::floats(SECOND, len), &shapes, |shape, y| {
            kernels::axpy::launch(client, count(shape), shape, AXPY_FACTOR, x.arg(), y.arg());
        })
    }
}

fn reduce(bench: &Bench, workload: &str) -> Result<String> {
    let x = bench.buffer(data::words(FIRST, bench.len()));
    let count = || groups(bench.len().div_ceil(GROUP * ITEMS));
    let shapes = [CubeDim::new_1d(GROUP as u32)];
    if workload == "sum" {
        bench.measure(vec![0u32], &shapes, |shape, total| {
            kernels::sum::launch(bench.client, count(), shape, x.arg(), total.arg());
        })
    } else {
        bench.measure(vec![0u32; 256], &shapes, |shape, bins| {
            kernels::histogram::launch(bench.client, count(), shape, x.arg(), bins.arg());
        })
    }
}

fn filter(bench: &Bench, workload: &str) -> Result<String> {
    let Bench { client, width, height, .. } = *bench;
    let src = bench.buffer(data::floats(FIRST, bench.len()));
    let shapes = [(16, 16), (32, 8), (64, 4)].map(|(x, y)| CubeDim::new_2d(x, y));
    bench.measure(vec![0f32; bench.len()], &shapes, |shape, dst| {
        let count = CubeCount::Static(width.div_ceil(shape.x), height.div_ceil(shape.y), 1);
        if workload == "rotate-f32" {
            kernels::rotate::launch(client, count, shape, src.arg(), width, height, ANGLE, dst.arg());
        } else {
            kernels::weighted5::launch(client, count, shape, src.arg(), width, height, dst.arg());
        }
    })
}

fn matmul(bench: &Bench) -> Result<String> {
    let n = data::matrix_side(bench.height);
    let len = (n * n) as usize;
    let [a, b] = [FIRST, SECOND].map(|seed| bench.buffer(data::floats(seed, len)));
    let tile = TILE as u32;
    bench.measure(vec![0f32; len], &[CubeDim::new_2d(tile, tile)], |shape, c| {
        let count = CubeCount::Static(n / tile, n / tile, 1);
        kernels::matmul::launch(bench.client, count, shape, n, a.arg(), b.arg(), c.arg());
    })
}

fn launch(bench: &Bench, sync_each: bool) -> Result<String> {
    let out = bench.buffer(vec![0u32; bench.len()]);
    let mut first = 0;
    let mut round = |launches| {
        for _ in 0..launches {
            first += 1;
            let shape = CubeDim::new_1d(bench.len() as u32);
            kernels::count_from::launch(bench.client, groups(1), shape, first, out.arg());
            if sync_each {
                bench.sync()?;
            }
        }
        bench.sync()
    };
    round(1)?;
    let values = bench.probe::<u32>(&out)?;
    let batch = if sync_each { timing::KERNEL_BATCH } else { timing::LAUNCH_BATCH };
    Ok(format!("ok {}{values}", timing::median(batch, round)?))
}

fn first_launch(bench: &Bench) -> Result<String> {
    let out = bench.buffer(vec![0u32; bench.len()]);
    bench.sync()?;
    let micros = timing::once(|| {
        let shape = CubeDim::new_1d(bench.len() as u32);
        kernels::count_once::launch(bench.client, groups(1), shape, 1, out.arg());
        bench.sync()
    })?;
    Ok(format!("ok {micros}{}", bench.probe::<u32>(&out)?))
}

/// CubeCL takes and gives owned bytes, so a transfer from or into a slice copies them.
fn transfer(bench: &Bench, upload: bool) -> Result<String> {
    let mut host = data::floats(FIRST, bench.len());
    let buffer = bench.buffer(if upload { vec![0.0; host.len()] } else { host.clone() });
    let micros = timing::median(timing::transfer_batch(host.len() * 4), |transfers| -> Result<()> {
        for _ in 0..transfers {
            if upload {
                bench.client.write(&buffer.handle, Bytes::from_elems(host.clone()));
            } else {
                let bytes = bench.client.read_one(buffer.handle.clone())?;
                std::hint::black_box(&mut host).copy_from_slice(f32::from_bytes(&bytes));
            }
        }
        if upload { bench.sync() } else { Ok(()) }
    })?;
    Ok(format!("ok {micros}{}", bench.probe::<f32>(&buffer)?))
}
