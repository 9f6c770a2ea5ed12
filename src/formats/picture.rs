//! Indexed pictures of any size, and the plane order of unchained VGA memory.

use super::{FormatError, PIXELS, Pixels};

/// Palette indices, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// `width` × `height` indices.
    pub pixels: Vec<u8>,
}

impl Picture {
    /// Reads a texture page (`.tm`), which is 256 × 192 pixels and nothing else.
    pub fn parse_texture_page(bytes: &[u8]) -> Result<Self, FormatError> {
        let (width, height) = (256, 192);
        if bytes.len() != width * height {
            let size = bytes.len();
            return Err(FormatError::invalid(format!(
                "a texture page has 49152 bytes, not {size}"
            )));
        }
        Ok(Self { width, height, pixels: bytes.to_vec() })
    }
}

/// Reorders four planes, each holding every fourth pixel, into rows.
pub(crate) fn planes_to_rows(planes: &[u8], rows: &mut [u8]) {
    let size = planes.len() / 4;
    let [a, b, c, d] = [0, 1, 2, 3].map(|plane| &planes[plane * size..][..size]);
    let groups = &mut rows.as_chunks_mut::<2>().0.as_chunks_mut::<2>().0[..size];
    // In pairs, this is vectorised. Byte by byte it takes four times as long.
    let pair = |low: u8, high: u8| (u16::from(low) | u16::from(high) << 8).to_le_bytes();
    for at in 0..size {
        groups[at] = [pair(a[at], b[at]), pair(c[at], d[at])];
    }
}

/// The reverse of [`planes_to_rows`].
pub(crate) fn rows_to_planes(rows: &Pixels) -> Pixels {
    let mut planes = [0; PIXELS];
    let mut halfway = [0; PIXELS];
    deal(rows, &mut halfway);
    deal(&halfway, &mut planes);
    planes
}

/// Puts every other byte in the first half, and the rest in the second.
fn deal(from: &Pixels, to: &mut Pixels) {
    let (first, second) = to.split_at_mut(PIXELS / 2);
    for ((first, second), &pair) in first.iter_mut().zip(second).zip(from.as_chunks().0) {
        let pair = u16::from_le_bytes(pair);
        (*first, *second) = (pair as u8, (pair >> 8) as u8);
    }
}
