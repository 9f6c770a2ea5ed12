//! Indexed pictures of any size, and the plane order of unchained VGA memory.

use wide::u8x16;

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
    let planes = [0, 1, 2, 3].map(|plane| planes[plane * size..][..size].as_chunks::<16>());
    let (whole, rest) = rows[..4 * size].split_at_mut(size / 16 * 64);
    // Every frame of an animation passes here, and the compiler's own vectors take twice as long.
    let zip = |first, second| [u8x16::unpack_low(first, second), u8x16::unpack_high(first, second)];
    for (at, block) in whole.as_chunks_mut().0.as_chunks_mut().0.iter_mut().enumerate() {
        let plane = |number: usize| u8x16::new(planes[number].0[at]);
        let (even, odd) = (zip(plane(0), plane(2)), zip(plane(1), plane(3)));
        let ([a, b], [c, d]) = (zip(even[0], odd[0]), zip(even[1], odd[1]));
        *block = [a.to_array(), b.to_array(), c.to_array(), d.to_array()];
    }
    for (at, group) in rest.as_chunks_mut().0.iter_mut().enumerate() {
        *group = planes.map(|(_, rest)| rest[at]);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn planes_of_any_size_give_every_fourth_pixel() {
        for size in 0..60 {
            let rows = Vec::from_iter(0..4 * size);
            let plane = |plane| rows.iter().copied().skip(plane).step_by(4);
            let mut found = vec![0; rows.len()];
            planes_to_rows(&Vec::from_iter((0..4).flat_map(plane)), &mut found);
            assert_eq!(found, rows);
        }
    }
}
