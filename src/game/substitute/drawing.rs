//! One letter's picture, and the ways in which a style derives its letters from the text art.

use crate::formats::font::Glyph;

#[derive(Clone)]
pub(super) struct GlyphDrawing {
    rows: Vec<Vec<bool>>,
    /// How many of the rows lie above the top of the line.
    rise: usize,
}

impl GlyphDrawing {
    pub(super) fn from_art(art: &[&str]) -> Self {
        let rows = art.iter().map(|row| row.bytes().map(|cell| cell == b'#').collect());
        Self { rows: rows.collect(), rise: 0 }
    }

    pub(super) fn width(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }

    /// Whether a pixel is painted. Pixels outside the drawing are not.
    fn at(&self, x: isize, y: isize) -> bool {
        let row = usize::try_from(y).ok().and_then(|y| self.rows.get(y));
        row.zip(usize::try_from(x).ok()).is_some_and(|(row, x)| row.get(x) == Some(&true))
    }

    fn from_fn(
        width: usize,
        height: usize,
        rise: usize,
        at: impl Fn(isize, isize) -> bool,
    ) -> Self {
        let row = |y| (0..width as isize).map(|x| at(x, y)).collect();
        Self { rows: (0..height as isize).map(row).collect(), rise }
    }

    /// With `mark` centred above it.
    pub(super) fn under(&self, mark: &Self) -> Self {
        Self { rise: mark.rows.len(), ..mark.over(self, mark.rows.len()) }
    }

    /// With `lower` centred below its first `height` rows.
    pub(super) fn over(&self, lower: &Self, height: usize) -> Self {
        let width = self.width().max(lower.width());
        let centred = |part: &Self, x, y| part.at(x - (width - part.width()) as isize / 2, y);
        Self::from_fn(width, height + lower.rows.len(), self.rise, |x, y| {
            centred(self, x, y) || centred(lower, x, y - height as isize)
        })
    }

    /// Its first `height` rows, turned upside down.
    pub(super) fn turned(&self, height: usize) -> Self {
        let (right, bottom) = (self.width() as isize - 1, height as isize - 1);
        Self::from_fn(self.width(), height, 0, |x, y| self.at(right - x, bottom - y))
    }

    pub(super) fn mirrored(&self) -> Self {
        let right = self.width() as isize - 1;
        Self::from_fn(self.width(), self.rows.len(), self.rise, |x, y| self.at(right - x, y))
    }

    /// With each of the given rows, counted from the top of the line, drawn twice.
    pub(super) fn taller(mut self, repeated: &[usize]) -> Self {
        for y in repeated.iter().rev().map(|y| y + self.rise) {
            if let Some(row) = self.rows.get(y) {
                self.rows.insert(y, row.clone());
            }
        }
        self
    }

    /// A letter 5 wide made 7 wide. Narrower ones stay as they are.
    pub(super) fn wider(mut self) -> Self {
        for row in self.rows.iter_mut().filter(|row| row.len() == 5) {
            row.insert(3, row[3]);
            row.insert(1, row[1]);
        }
        self
    }

    /// Twice the size, with the steps of its diagonals filled in.
    pub(super) fn doubled(&self) -> Self {
        Self::from_fn(self.width() * 2, self.rows.len() * 2, self.rise * 2, |x, y| {
            let (across, down) = (x % 2 * 2 - 1, y % 2 * 2 - 1);
            let (x, y) = (x / 2, y / 2);
            let in_step = self.at(x + across, y) && self.at(x, y + down);
            self.at(x, y) || (in_step && !self.at(x + across, y + down))
        })
    }

    /// The glyph, `indent` pixels from the left edge of its letter.
    pub(super) fn to_glyph(&self, indent: usize) -> Glyph {
        let (width, height) = (self.width() + indent, self.rows.len());
        Glyph::from_fn(width as u8, height as u8, self.rise as i8, |x, y| {
            self.at(isize::from(x) - indent as isize, y.into())
        })
    }
}
