//! What `launch` takes, and how buffers are laid out.

use cajeta::prelude::*;

use crate::common::{on_every_device, output};
use crate::harness::where_supported;

#[device]
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Particle {
    position: Vec3,
    mass: f32,
    age: f32,
}

#[device]
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Padded {
    tag: u8,
    colour: Vec4,
    counts: [i16; 3],
}

#[device]
#[derive(Clone, Copy)]
enum Mode {
    Add,
    Scale = -3,
}

#[device]
#[derive(Clone, Copy)]
struct Settings {
    mode: Mode,
    on: bool,
    limit: Option<f32>,
    taps: [f32; 6],
}

#[test]
fn records_of_a_vec3_and_two_floats_all_arrive() {
    #[kernel]
    fn step(before: &[Particle], after: &mut [Particle]) {
        let i = thread_index();
        after[i] = Particle { age: 1.0, ..before[i] };
        after[i].position.y += before[i].mass;
    }
    let particle = |i, y, age| Particle { position: vec3(i as f32, y, -1.0), mass: 2.0, age };
    on_every_device(|device| {
        let before =
            KernelBuffer::from_slice(device, &Vec::from_iter((0..20).map(|i| particle(i, 0.5, 0.0))))?;
        let after = output(device, 20, |stream, out| step::launch(stream, 20, &before, out))?;
        assert_eq!(after, Vec::from_iter((0..20).map(|i| particle(i, 2.5, 1.0))));
        Ok(())
    });
}

#[test]
fn padding_and_narrow_fields_are_where_rust_puts_them() {
    #[kernel]
    fn fill(records: &mut [Padded]) {
        let i = thread_index();
        let record = &mut records[i];
        record.tag = i as u8;
        record.colour.w = i as f32;
        record.counts[i % 3] -= 5;
    }
    let record = |i: usize| Padded {
        tag: i as u8,
        colour: Vec4::W * i as f32,
        counts: std::array::from_fn(|at| if at == i % 3 { -5 } else { 0 }),
    };
    on_every_device(|device| {
        assert_eq!(
            output(device, 7, |stream, out| fill::launch(stream, 7, out))?,
            Vec::from_iter((0..7).map(record))
        );
        Ok(())
    });
}

#[test]
fn neighbours_that_write_bytes_lose_nothing() {
    #[kernel]
    fn count(bytes: &mut [u8]) {
        bytes[thread_index()] = thread_index() as u8 | 1;
    }
    on_every_device(|device| {
        let bytes =
            output(device, 100_003, |stream, out| count::launch(stream, 100_001, out.slice_mut(1..100_002)))?;
        let inner = (0..100_001).map(|i| i as u8 | 1);
        assert!(bytes.into_iter().eq([0].into_iter().chain(inner).chain([0])));
        Ok(())
    });
}

#[test]
fn values_of_every_kind_arrive() {
    #[kernel]
    fn apply(settings: Settings, (small, index): (i8, usize), turn: Mat2, stream: f32, grid: &mut [f32]) {
        let tap = settings.taps[index + thread_index()];
        let value = match settings.mode {
            Mode::Add => tap + small as f32,
            Mode::Scale if settings.on => tap * small as f32,
            Mode::Scale => 0.0,
        };
        grid[thread_index()] = value.max(settings.limit.unwrap_or(f32::MIN)) + (turn * Vec2::X).y + stream;
    }
    on_every_device(|device| {
        let turn = mat2(Vec2::Y * 100.0, Vec2::ZERO);
        let run = |mode, limit| {
            let settings = Settings { mode, on: true, limit, taps: [0.0, 1.0, 2.0, 3.0, 4.0, 5.0] };
            output(device, 2, |stream, out| apply::launch(stream, 2, settings, (-2, 3), turn, 0.5, out))
        };
        assert_eq!(run(Mode::Add, None)?, [101.5, 102.5]);
        assert_eq!(run(Mode::Scale, Some(-7.0))?, [94.5, 93.5]);
        Ok(())
    });
}

#[kernel]
fn widen(base: u64, factor: f64, out: &mut [u64]) {
    out[0] = base + (factor * 1e12) as u64;
}

#[test]
fn wide_values_arrive() {
    where_supported(&widen::LAYOUT, |device| {
        assert_eq!(
            output(device, 1, |stream, out| widen::launch(stream, 1, 1 << 40, 0.5, out))?,
            [(1 << 40) + 500_000_000_000]
        );
        Ok(())
    });
}

#[test]
fn threads_know_their_place_in_the_grid() {
    #[kernel]
    fn places(out: &mut [UVec3]) {
        out[thread_index()] = thread_id() + grid_size() * 100;
    }
    on_every_device(|device| {
        let expected = (0..30).map(|i| uvec3(500 + i % 5, 300 + i / 5 % 3, 200 + i / 15));
        assert_eq!(
            output(device, 30, |stream, out| places::launch(stream, [5, 3, 2], out))?,
            Vec::from_iter(expected)
        );
        Ok(())
    });
}
