//! Linear textures: conversions, binding and refusals.

use cajeta::Error;
use cajeta::glam::{I16Vec4, U8Vec2};
use cajeta::prelude::*;
use cajeta::wgpu::Features;

use crate::{assert_refused, each_device, has, message, output};

/// What a kernel reads from `$values`, regrouped as elements of the stored type, as `$lane`s again.
macro_rules! read {
    ($device:expr, $values:expr, $stored:tt => $out:tt, $lane:ty) => {{
        #[kernel]
        fn convert(t: &LinearTexture<$out, $stored>, out: &mut [$out]) {
            out[thread_index()] = t[thread_index()];
        }
        let elements: Vec<$stored> = bytemuck::pod_collect_to_vec(&$values[..]);
        let texture = LinearTexture::from(&KernelBuffer::from_slice($device, &elements).unwrap());
        let len = elements.len();
        output($device, len, |stream, out| convert::launch(stream, len, &texture, out))
            .map(|out| bytemuck::cast_slice::<$out, $lane>(&out).to_vec())
    }};
}

/// Checks one, two and four lanes of `$from` read as `$to`, bit for bit.
macro_rules! assert_lanes {
    ($device:expr, $values:expr, $from:ident => $to:ident, $two:tt, $four:tt, $convert:expr) => {{
        let values: Vec<$from> = $values.into_iter().collect();
        let want: Vec<$to> = values.iter().copied().map($convert).collect();
        for got in [
            read!($device, values, $from => $to, $to).unwrap(),
            read!($device, values, [$from; 2] => $two, $to).unwrap(),
            read!($device, values, [$from; 4] => $four, $to).unwrap(),
        ] {
            let wrong = (0..want.len()).find(|&i| got[i].to_le_bytes() != want[i].to_le_bytes());
            assert_eq!(wrong.map(|i| (values[i], got[i], want[i])), None);
        }
    }};
}

#[test]
fn every_narrow_integer_normalises() {
    each_device(|device| {
        assert_lanes!(device, 0..=u8::MAX, u8 => f32, Vec2, Vec4, |x| x as f32 / 255.0);
        assert_lanes!(device, i8::MIN..=i8::MAX, i8 => f32, Vec2, Vec4, |x| (x as f32 / 127.0).max(-1.0));
        assert_lanes!(device, 0..=u16::MAX, u16 => f32, [f32; 2], [f32; 4], |x| x as f32 / 65535.0);
        assert_lanes!(device, i16::MIN..=i16::MAX, i16 => f32, Vec2, Vec4, |x| (x as f32 / 32767.0).max(-1.0));
    });
}

#[test]
fn halves_widen_on_any_device() {
    each_device(|device| {
        let halves =
            (0..=u16::MAX).map(f16::from_bits).map(|half| if half.is_nan() { f16::ONE } else { half });
        assert_lanes!(device, halves, f16 => f32, Vec2, Vec4, f16::to_f32);
    });
}

#[test]
fn doubles_round_to_floats_on_any_device() {
    let mut random = fastrand::Rng::with_seed(1);
    let (tiny, largest) = (f64::from(f32::from_bits(1)), f64::from(f32::MAX));
    let edges = [
        0.0,
        1.0,
        1e-320,
        tiny * 0.5,
        tiny * 0.51,
        tiny * 1.5,
        largest,
        largest * (1.0 + 3e-8),
        1e300,
        f64::INFINITY,
    ];
    let mut values: Vec<f64> = edges.into_iter().flat_map(|x| [x, -x]).collect();
    for _ in 0..2000 {
        let below = random.u32(..0x7f7f_ffff) >> (random.u32(..2) * random.u32(..20));
        let tie = f64::from(f32::from_bits(below)).midpoint(f32::from_bits(below + 1).into());
        values.extend([tie, -tie.next_up(), tie.next_down(), f64::from_bits(random.u64(..0x7ff0 << 48))]);
    }
    each_device(|device| {
        assert_lanes!(device, values.clone(), f64 => f32, Vec2, Vec4, |x| x as f32);
        let nans = read!(device, [f64::NAN, f64::from_bits(0x7ff0 << 48 | 1)], f64 => f32, f32).unwrap();
        assert!(nans.iter().all(|nan| nan.is_nan()));
    });
}

#[test]
fn doubles_are_read_where_the_device_has_them() {
    each_device(|device| {
        if !has(device, Features::SHADER_F64) {
            return assert_refused(read!(device, [1f32], f32 => f64, f64), &["convert", "SHADER_F64"]);
        }
        assert_lanes!(device, [0.1, -2.5, 1e30, 0.0], f32 => f64, DVec2, DVec4, f64::from);
        assert_lanes!(device, [0.1, -2.5, 1e300, 0.0], f64 => f64, DVec2, DVec4, |x| x);
        assert_lanes!(device, i16::MIN..=i16::MAX, i16 => f64, DVec2, DVec4, |x| (x as f64 / 32767.0).max(-1.0));
    });
}

#[test]
fn a_type_reads_as_itself() {
    each_device(|device| {
        assert_lanes!(device, [0.1, -2.5, 1e30, -0.0], f32 => f32, Vec2, Vec4, |x| x);
        assert_lanes!(device, [0, -1, i32::MIN, 7], i32 => i32, IVec2, IVec4, |x| x);
        assert_lanes!(device, [0, 1, u32::MAX, 7], u32 => u32, [u32; 2], UVec4, |x| x);
        assert_lanes!(device, [0, -1, i16::MIN, 7], i16 => i16, [i16; 2], [i16; 4], |x| x);
        assert_lanes!(device, [0, 1, 255, 7], u8 => u8, [u8; 2], [u8; 4], |x| x);
        assert_eq!(read!(device, [-128i8, 127], [i8; 2] => [i8; 2], i8).unwrap(), [-128, 127]);
        assert_eq!(read!(device, [1u16, 65535, 2], u16 => u16, u16).unwrap(), [1, 65535, 2]);
        let halves = [f16::PI, f16::MIN, f16::EPSILON, f16::ONE];
        match read!(device, halves, [f16; 4] => [f16; 4], f16) {
            read if has(device, Features::SHADER_F16) => assert_eq!(read.unwrap(), halves),
            refused => assert_refused(refused, &["SHADER_F16"]),
        }
    });
}

#[test]
fn glam_vectors_may_be_stored() {
    each_device(|device| {
        assert_eq!(
            read!(device, [0i16, 32767, -32768, 0], I16Vec4 => Vec4, f32).unwrap(),
            [0.0, 1.0, -1.0, 0.0]
        );
        assert_eq!(read!(device, [0u8, 255, 51, 0], U8Vec2 => Vec2, f32).unwrap(), [0.0, 1.0, 0.2, 0.0]);
        assert_eq!(read!(device, [0.5f64, -2.0], DVec2 => Vec2, f32).unwrap(), [0.5, -2.0]);
    });
}

#[kernel]
fn ends(t: &LinearTexture<f32, u8>, at: u32, out: &mut [Vec3]) {
    out[0] = vec3(t.fetch(at), t[t.len() - 1], t.len() as f32);
}

fn ends_of(device: &Device, texture: &LinearTexture<f32, u8>, at: u32) -> cajeta::Result<Vec3> {
    Ok(output(device, 1, |stream, out| ends::launch(stream, 1, texture, at, out))?[0])
}

#[test]
fn a_range_starts_anywhere_and_ends_where_it_says() {
    each_device(|device| {
        let buffer = KernelBuffer::from_slice(device, &[0u8, 0, 0, 51, 0, 255, 0]).unwrap();
        let mut texture = LinearTexture::from(buffer.slice(3..6));
        assert_eq!((texture.len(), ends_of(device, &texture, 0)), (3, Ok(vec3(0.2, 1.0, 3.0))));
        assert_eq!(
            message(ends_of(device, &texture, 3)),
            "index out of bounds: the len is 3 but the index is 3"
        );
        texture.bind(buffer.slice(5..8));
        assert_refused(ends_of(device, &texture, 0), &["`t`", "5..8", "length 7"]);
    });
}

#[test]
fn a_clone_keeps_the_buffer_after_unbind_and_drop() {
    each_device(|device| {
        let mut texture = LinearTexture::new();
        assert_refused(ends_of(device, &texture, 0), &["`ends`", "`t`", "unbound"]);
        texture.bind(&KernelBuffer::from_slice(device, &[255u8, 0]).unwrap());
        let clone = texture.clone();
        texture.unbind();
        assert!(!texture.is_bound() && texture.is_empty() && clone.is_bound());
        assert_refused(ends_of(device, &texture, 0), &["unbound"]);
        drop(texture);
        assert_eq!(ends_of(device, &clone, 0), Ok(vec3(1.0, 0.0, 2.0)));
        assert_refused(ends_of(&Device::cpu(), &clone, 0), &["another device"]);
    });
}

#[test]
fn a_launch_cannot_write_what_it_views_but_others_can() {
    #[kernel]
    fn add_one(src: &LinearTexture<u32>, dst: &mut [u32]) {
        dst[thread_index()] = src[thread_index()] + 1;
    }

    each_device(|device| {
        let [mut a, mut b] = [(); 2].map(|()| KernelBuffer::from_slice(device, &[1u32, 2]).unwrap());
        let (mut stream, mut texture) = (KernelStream::new(device), LinearTexture::from(&a));
        let aliased = add_one::launch(&mut stream, 2, &texture, &mut a);
        assert_eq!(aliased, Err(Error::Aliased { kernel: "add_one", written: "dst", other: "src" }));
        add_one::launch(&mut stream, 2, &texture, &mut b).unwrap();
        texture.unbind();
        add_one::launch(&mut stream, 2, &LinearTexture::from(&b), &mut a).unwrap();
        texture.bind(&a);
        add_one::launch(&mut stream, 2, &texture, &mut b).unwrap();
        assert_eq!(b.download().unwrap(), [4, 5]);
        a.upload(&[10, 20]).unwrap();
        add_one::launch(&mut stream, 2, &texture, &mut b).unwrap();
        assert_eq!(b.download().unwrap(), [11, 21]);
    });
}

#[test]
#[ignore = "takes 1 GiB, past the limits of a software adapter"]
fn it_holds_two_to_the_27_elements() {
    #[kernel]
    fn fill(field: &mut [[i16; 4]]) {
        let i = thread_index();
        field[i] = [(i >> 14) as i16, (i & 0x3fff) as i16, -32767, 32767];
    }

    #[kernel]
    fn count_right(t: &LinearTexture<Vec4, [i16; 4]>, right: &[AtomicU32]) {
        let site = (t[thread_index()] * 32767.0).round();
        if (site.x as usize) << 14 | site.y as usize == thread_index() && site.z == -site.w {
            right[0].fetch_add(1, Ordering::Relaxed);
        }
    }

    let (device, len) = (Device::new().unwrap(), 1usize << 27);
    println!("on {}", device.name());
    let mut field = KernelBuffer::new(&device, len).unwrap();
    let right = output::<u32>(&device, 1, |stream, right| {
        fill::launch(stream, len, &mut field)?;
        count_right::launch(stream, len, &LinearTexture::from(&field), right)
    });
    assert_eq!(right.unwrap(), [1 << 27]);
}
