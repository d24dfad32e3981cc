//! What each format stores for a value, and what is read back.

use cajeta::Texel;
use cajeta::prelude::*;

use crate::probe::{Probe, Probed, Read};
use crate::{assert_near, each_device, output};

/// A value to write, the channel that it is stored as, and what that reads as.
pub struct Case {
    pub written: f64,
    pub stored: i64,
    pub read: f64,
}

/// Eight cases, worked out from the format's name alone. Integers out of range saturate, as in a `store`.
pub fn cases(format: TextureFormat) -> Vec<Case> {
    let name = format.to_string();
    let bits = 8 * format.bytes_per_texel() / format.channels();
    let (unsigned, signed) = (((1u64 << bits) - 1) as f64, ((1u64 << (bits - 1)) - 1) as f64);
    let floats =
        [0.0, 1.0, 0.2, -0.7, 1.5, -3.0, 1.0 + 3.0 / 4096.0, 0.85].map(|value: f32| f64::from(value));
    let integers = |low: f64, high: f64, widest: [f64; 2]| {
        let case = |written: f64| Case {
            written,
            stored: written.clamp(low, high) as i64,
            read: written.clamp(low, high),
        };
        [0.0, 1.0, low, high, 77.0, high - 1.0, widest[0], widest[1]].map(case).into()
    };
    let norm = |low: f64, max: f64| {
        let stored = |written: f64| (written.clamp(low, 1.0) * max).round();
        floats
            .map(|written| Case { written, stored: stored(written) as i64, read: stored(written) / max })
            .into()
    };
    let half = |written: f64| f16::from_f64(written);
    match name
        .trim_start_matches(|c: char| !c.is_ascii_digit())
        .trim_start_matches(|c: char| c.is_ascii_digit())
    {
        "Uint" => integers(0.0, unsigned, [70_000.0, u32::MAX.into()]),
        "Sint" => integers(-signed - 1.0, signed, [i32::MIN.into(), i32::MAX.into()]),
        "Unorm" => norm(0.0, unsigned),
        "Snorm" => norm(-1.0, signed),
        _ if bits == 16 => {
            floats.map(|x| Case { written: x, stored: half(x).to_bits().into(), read: half(x).into() }).into()
        }
        _ => floats.map(|x| Case { written: x, stored: (x as f32).to_bits().into(), read: x }).into(),
    }
}

pub fn stored_bytes(format: TextureFormat) -> Vec<u8> {
    let size = format.bytes_per_texel() / format.channels();
    cases(format).iter().flat_map(|case| case.stored.to_le_bytes().into_iter().take(size)).collect()
}

/// A type that textures read as, with the kernel that fetches a row of it.
pub trait Fetched: Texel {
    fn from_f64(value: f64) -> Self;
    fn fetch_row(texture: &Texture2D<Self>) -> Vec<Self>;
}

macro_rules! fetched {
    ($($scalar:ident, $vector:ident;)*) => {$(
        impl Fetched for $scalar {
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            fn fetch_row(texture: &Texture2D<Self>) -> Vec<Self> {
                #[kernel]
                fn fetch(t: &Texture2D<$scalar>, out: &mut [$vector]) {
                    out[thread_index()] = t.fetch(thread_id().x, 0);
                }
                let len = texture.width() as usize;
                let texels = output(texture.device(), len, |stream, out| fetch::launch(stream, len, texture, out));
                bytemuck::cast_slice(&texels.unwrap()).to_vec()
            }
        }
    )*};
}

fetched! {
    f32, Vec4;
    i32, IVec4;
    u32, UVec4;
}

/// Checks texels of four channels against the cases, with `(0, 0, 1)` for the channels that the format lacks.
#[track_caller]
pub fn assert_reads<T: Texel>(format: TextureFormat, texels: &[T]) {
    let cases = cases(format);
    let whole = |texel: &[Case]| {
        [0, 1, 2, 3].map(|lane| texel.get(lane).map_or(f64::from(lane == 3), |case| case.read))
    };
    let want: Vec<f64> = cases.chunks(format.channels()).flat_map(whole).collect();
    let got: Vec<f64> = texels.iter().map(|&value| value.into()).collect();
    let near = got.len() == want.len() && got.iter().zip(&want).all(|(got, want)| (got - want).abs() < 3e-7);
    assert!(near, "{format} reads {got:?}, but want {want:?}");
}

/// Gives the texture, if `format` reads as `T`.
fn check<T: Fetched>(device: &Device, format: TextureFormat) -> Option<Texture2D<T>> {
    let make = || Texture2D::<T>::with_format(device, 8 / format.channels() as u32, 1, format);
    let (mut from_values, mut from_bytes) = (make().ok()?, make().ok()?);
    let cases = cases(format);
    let fitting = |case: &Case| T::from_f64(if T::FORMAT == f32::FORMAT { case.written } else { case.read });
    from_values.upload(&cases.iter().map(fitting).collect::<Vec<_>>()).unwrap();
    from_bytes.upload_bytes(&stored_bytes(format)).unwrap();
    for texture in [&from_values, &from_bytes] {
        assert_reads(format, &T::fetch_row(texture));
        let downloaded: Vec<f64> = texture.download().unwrap().into_iter().map(Into::into).collect();
        assert_eq!(downloaded, cases.iter().map(|case| T::from_f64(case.read).into()).collect::<Vec<f64>>());
    }
    Some(from_values)
}

#[test]
fn every_format_reads_as_one_type_what_was_uploaded() {
    each_device(|device| {
        for &format in TextureFormat::ALL.iter().filter(|&&format| format != TextureFormat::Rgba8UnormSrgb) {
            let (float, signed, unsigned) =
                (check::<f32>(device, format), check::<i32>(device, format), check::<u32>(device, format));
            let name = format.to_string();
            let want = [!name.ends_with("int"), name.ends_with("Sint"), name.ends_with("Uint")];
            assert_eq!([float.is_some(), signed.is_some(), unsigned.is_some()], want, "{format}");
        }
    });
}

#[test]
fn srgb_is_read_as_linear_light_and_filtered_after_that() {
    each_device(|device| {
        let mut texture = Texture2D::with_format(device, 2, 1, TextureFormat::Rgba8UnormSrgb).unwrap();
        texture.upload_bytes(&[0, 10, 188, 188, 255, 10, 188, 188]).unwrap();
        let want = [0.0, 0.003_035, 0.502_886, 0.737_255, 1.0, 0.003_035, 0.502_886, 0.737_255];
        assert_near(&f32::fetch_row(&texture), &want, 0.002);
        let middle = Probed::read(
            &texture,
            &Sampler::linear(device).unwrap(),
            Read::Sample,
            &[Probe::at(0.5, 0.5, 0.0)],
        );
        assert_near(&[middle[0].x], &[0.5], 0.005);
        texture.upload(&want).unwrap();
        assert_near(&texture.download().unwrap(), &want, 1e-6);
    });
}

#[test]
fn uploads_round_as_documented() {
    each_device(|device| {
        let stored = |format, values: &[f32]| {
            let mut texture = Texture1D::with_format(device, values.len() as u32, format).unwrap();
            texture.upload(values).unwrap();
            texture.download().unwrap()
        };
        let unorm = stored(TextureFormat::R8Unorm, &[f32::NAN, f32::INFINITY, 0.5, 0.3, 0.001]);
        assert_eq!(unorm, [0.0, 255.0, 128.0, 77.0, 0.0].map(|byte| byte / 255.0));
        assert_eq!(stored(TextureFormat::R8Snorm, &[-0.5, f32::NAN]), [-64.0 / 127.0, 0.0]);
        assert_eq!(stored(TextureFormat::R16Float, &[2049.0, 2051.0, 1e6]), [2048.0, 2052.0, f32::INFINITY]);
    });
}

#[test]
fn the_most_negative_snorm_is_minus_one() {
    each_device(|device| {
        for (format, bytes) in [(TextureFormat::R8Snorm, &[0x80][..]), (TextureFormat::R16Snorm, &[0, 0x80])]
        {
            let mut texture = Texture2D::with_format(device, 1, 1, format).unwrap();
            texture.upload_bytes(bytes).unwrap();
            assert_eq!(f32::fetch_row(&texture), [-1.0, 0.0, 0.0, 1.0], "{format}");
            assert_eq!(texture.download().unwrap(), [-1.0], "{format}");
        }
    });
}
