//! Full-screen stills: the `war ` files that the game names `.lbm`.

use super::{FormatError, Palette, Reader};

/// The width of the screen.
pub const WIDTH: usize = 320;
/// The height of the screen.
pub const HEIGHT: usize = 200;
/// The number of pixels on the screen.
pub const PIXELS: usize = WIDTH * HEIGHT;

/// A screenful of palette indices, row by row.
pub type Pixels = [u8; PIXELS];

const SIGNATURE: &[u8; 4] = b"war ";
const FILE_SIZE: usize = SIGNATURE.len() + Palette::BYTES + PIXELS;

/// A still picture with its colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    /// Its colours.
    pub palette: Palette,
    /// Its indices.
    pub pixels: Box<Pixels>,
}

impl Screen {
    /// Reads a `war ` file.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        if !bytes.starts_with(SIGNATURE) {
            return Err(FormatError::invalid("not a screen: it does not start with \"war \""));
        }
        if bytes.len() != FILE_SIZE {
            let size = bytes.len();
            return Err(FormatError::invalid(format!(
                "a screen has {FILE_SIZE} bytes, not {size}"
            )));
        }
        let mut reader = Reader::at(bytes, SIGNATURE.len());
        Ok(Self { palette: Palette::new(reader.array()?), pixels: Box::new(reader.array()?) })
    }

    /// Writes a `war ` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&SIGNATURE[..], self.palette.levels(), &self.pixels[..]].concat()
    }
}
