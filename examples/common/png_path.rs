//! The name of the PNG that an example writes.

use std::path::PathBuf;

/// Another extension would promise a format that the file does not have.
pub fn parse(text: &str) -> Result<PathBuf, &'static str> {
    if text.to_lowercase().ends_with(".png") { Ok(text.into()) } else { Err("the name must end in .png") }
}
