//! Many pictures laid out as one.

use crate::formats::Picture;

/// 4,000 whole screens.
const MAX_PIXELS: usize = 256_000_000;

/// A sheet of pictures and, of the same size, a mask of the pixels that count.
pub(super) struct Atlas {
    /// The top left corner of each picture.
    pub(super) corners: Vec<(usize, usize)>,
    pub(super) sheet: Picture,
    pub(super) mask: Picture,
}

impl Atlas {
    /// Makes room for pictures of these sizes, in rows and in order, so that equal ones form a grid.
    /// `None` means that there are none, or that the sheet would be too large.
    pub(super) fn new(sizes: &[(usize, usize)], background: u8) -> Option<Self> {
        let widest = sizes.iter().map(|&(width, _)| width).max()?;
        let area: usize = sizes.iter().map(|(width, height)| width * height).sum();
        let row_limit = area.isqrt().next_multiple_of(widest);
        let (mut x, mut y, mut width, mut height) = (0, 0, 0, 0);
        let mut corners = Vec::new();
        for size in sizes {
            if x + size.0 > row_limit {
                (x, y) = (0, height);
            }
            corners.push((x, y));
            x += size.0;
            (width, height) = (x.max(width), (y + size.1).max(height));
        }
        let filled = |index| Picture { width, height, pixels: vec![index; width * height] };
        (width * height <= MAX_PIXELS).then(|| Self {
            corners,
            sheet: filled(background),
            mask: filled(0),
        })
    }

    /// Fills the place of picture `number`, whose rows are `width` long.
    pub(super) fn put(&mut self, number: usize, width: usize, pixels: &[u8], mask: &[u8]) {
        let (left, top) = self.corners[number];
        for (target, source) in [(&mut self.sheet, pixels), (&mut self.mask, mask)] {
            for (row, source) in
                target.pixels.chunks_mut(target.width).skip(top).zip(source.chunks(width))
            {
                row[left..left + width].copy_from_slice(source);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_pictures_form_a_grid() {
        let atlas = Atlas::new(&[(4, 2); 5], 0).unwrap();
        assert_eq!(atlas.corners, [(0, 0), (4, 0), (0, 2), (4, 2), (0, 4)]);
        assert_eq!((atlas.sheet.width, atlas.sheet.height), (8, 6));
    }

    #[test]
    fn a_sheet_past_the_limit_is_not_made() {
        assert!(Atlas::new(&[(65_535, 1), (1, 65_535)], 0).is_none());
    }
}
