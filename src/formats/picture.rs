//! Indexed pictures of any size, and the plane order of unchained VGA memory.

use super::FormatError;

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
pub(super) fn planes_to_rows(planes: &[u8], rows: &mut [u8]) {
    let (groups, _) = rows.as_chunks_mut::<4>();
    for (plane, pixels) in planes.chunks_exact(groups.len()).enumerate() {
        for (group, &pixel) in groups.iter_mut().zip(pixels) {
            group[plane] = pixel;
        }
    }
}

/// The reverse of [`planes_to_rows`].
pub(super) fn rows_to_planes(rows: &[u8]) -> Vec<u8> {
    (0..4).flat_map(|plane| rows.iter().skip(plane).step_by(4).copied()).collect()
}
