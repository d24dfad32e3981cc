//! The picture that an example works on.

use std::{fs, path::Path};

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageReader, Limits, Rgb, RgbImage};

use super::cli::Result;

pub struct Photo {
    pub pixels: DynamicImage,
    /// The ICC profile, without which a phone's photo comes out in the wrong colours.
    pub profile: Option<Vec<u8>>,
}

impl Photo {
    /// The photo at `input`, upright, or a test card. Refuses an `output` that would replace it.
    pub fn open_or_test_card(input: Option<&Path>, output: &Path) -> Result<Self> {
        let Some(path) = input else { return Ok(Self { pixels: test_card().into(), profile: None }) };
        let photo = Self::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        if output.exists() && output.canonicalize()? == path.canonicalize()? {
            return Err(format!("{} is the input: name another file with --output", output.display()).into());
        }
        Ok(photo)
    }

    fn open(path: &Path) -> Result<Self> {
        let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
        // A broken header may claim any size.
        let mut limits = Limits::default();
        limits.max_alloc = Some(2 << 30);
        limits.reserve(decoder.total_bytes())?;
        // The result is always RGB, which a grey or CMYK profile would not describe.
        let profile = decoder.icc_profile()?.filter(|profile| profile.get(16..20) == Some(b"RGB "));
        let orientation = decoder.orientation()?;
        let mut pixels = DynamicImage::from_decoder(decoder)?;
        pixels.apply_orientation(orientation);
        Ok(Self { pixels, profile })
    }

    pub fn save_as_png(self, path: &Path) -> Result<()> {
        let mut png = Vec::new();
        let mut encoder = PngEncoder::new(&mut png);
        if let Some(profile) = self.profile {
            encoder.set_icc_profile(profile)?;
        }
        self.pixels.write_with_encoder(encoder)?;
        Ok(fs::write(path, png).map_err(|error| format!("cannot write {}: {error}", path.display()))?)
    }
}

/// Colour bars and a grey ramp around ever finer rings, which show any aliasing.
fn test_card() -> RgbImage {
    RgbImage::from_fn(1024, 768, |x, y| {
        let radius = (x as f32 - 511.5).hypot(y as f32 - 383.5);
        let bar = 7 - x / 128;
        if radius < 240.0 {
            Rgb([(127.5 + 127.5 * (radius * radius / 200.0).cos()) as u8; 3])
        } else if y >= 672 {
            Rgb([(x / 4) as u8; 3])
        } else if x % 64 < 2 || y % 64 < 2 {
            Rgb([235; 3])
        } else {
            Rgb([bar & 2, bar & 4, bar & 1].map(|bit| if bit == 0 { 40 } else { 200 }))
        }
    })
}
