//! The picture that an example works on.

use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Limits, Rgb, RgbImage};

/// The photo at `path`, upright, or a test card.
pub fn open_or_test_card(path: Option<&Path>) -> Result<DynamicImage, String> {
    match path {
        Some(path) => open(path).map_err(|error| format!("cannot read {}: {error}", path.display())),
        None => Ok(test_card().into()),
    }
}

fn open(path: &Path) -> ImageResult<DynamicImage> {
    let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    // A broken header may claim any size.
    let mut limits = Limits::default();
    limits.max_alloc = Some(2 << 30);
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut photo = DynamicImage::from_decoder(decoder)?;
    photo.apply_orientation(orientation);
    Ok(photo)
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
