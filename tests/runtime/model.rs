//! Random sequences of calls agree with plain vectors changed in the same order.

use std::ops::Range;

use cajeta::Result;
use cajeta::prelude::*;
use fastrand::Rng;

use crate::common::on_every_device;

/// Bytes, so that ranges start at every alignment.
#[kernel]
fn mix(source: &[u8], factor: u8, out: &mut [u8]) {
    let i = thread_index();
    out[i] = out[i].wrapping_mul(factor).wrapping_add(source[i]);
}

/// A buffer, and what it should hold.
struct Twin {
    buffer: KernelBuffer<u8>,
    model: Vec<u8>,
}

impl Twin {
    fn new(device: &Device, random: &mut Rng) -> Result<Self> {
        let longest = if random.bool() { 12 } else { 6000 };
        let model = vec![0; random.usize(..longest)];
        Ok(Self { buffer: KernelBuffer::new(device, model.len())?, model })
    }

    fn range(&self, random: &mut Rng, len: usize) -> Range<usize> {
        let start = random.usize(..=self.model.len() - len);
        start..start + len
    }
}

fn run_sequence(device: &Device, seed: u64) -> Result<()> {
    let random = &mut Rng::with_seed(seed);
    let mut streams = [KernelStream::new(device), KernelStream::new(device)];
    let mut twins = (0..4).map(|_| Twin::new(device, random)).collect::<Result<Vec<_>>>()?;
    for step in 0..400 {
        random.shuffle(&mut twins);
        let [source, target, ..] = &mut twins[..] else { unreachable!() };
        let len = random.usize(..=source.model.len().min(target.model.len()));
        let (from, to) = (source.range(random, len), target.range(random, len));
        let (stream, value) = (&mut streams[random.usize(..2)], random.u8(..));
        let (expected, actual) = (&mut target.model[to.clone()], target.buffer.slice_mut(to));
        match random.u32(..20) {
            0..5 => {
                random.fill(expected);
                actual.upload(expected)?;
            }
            5..11 => {
                mix::launch(stream, len, source.buffer.slice(from.clone()), value, actual)?;
                for (out, source) in expected.iter_mut().zip(&source.model[from]) {
                    *out = out.wrapping_mul(value).wrapping_add(*source);
                }
            }
            11..14 => {
                actual.copy_from(source.buffer.slice(from.clone()))?;
                expected.copy_from_slice(&source.model[from]);
            }
            14 => {
                actual.fill(value)?;
                expected.fill(value);
            }
            15 => *source = Twin::new(device, random)?,
            16 => stream.sync()?,
            17 => *stream = KernelStream::new(device),
            _ => {
                let downloaded = source.buffer.slice(from.clone()).download()?;
                assert!(downloaded == source.model[from], "seed {seed}, step {step}");
            }
        }
    }
    for twin in twins {
        assert!(twin.buffer.download()? == twin.model, "seed {seed}, at the end");
    }
    Ok(())
}

#[test]
fn random_sequences_agree_with_a_sequential_model() {
    on_every_device(|device| (0..8).try_for_each(|seed| run_sequence(device, seed)));
}
