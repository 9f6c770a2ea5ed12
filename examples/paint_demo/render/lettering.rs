//! Words painted into a picture, in the substitute font.

use super::{Image, Point};
use crate::math::Rgb;
use crate::sheet::{Drawings, drawings};

pub struct Lettering {
    glyphs: Drawings<'static>,
    spacing: f32,
}

impl Lettering {
    pub fn narrow() -> Self {
        Self { glyphs: drawings(include_str!("../../../assets/font/narrow.txt")), spacing: 1.0 }
    }

    pub fn regular(spacing: f32) -> Self {
        Self { glyphs: drawings(include_str!("../../../assets/font/regular.txt")), spacing }
    }

    /// Writes capitals from a top left corner.
    pub fn write(&self, image: &mut Image, (mut left, top): Point, text: &str, colour: Rgb) {
        for letter in text.split_inclusive(|_| true) {
            for (y, row) in self.glyphs.get(letter).into_iter().flatten().enumerate() {
                for (x, _) in row.match_indices('#') {
                    image.plot((left + x as f32, top + y as f32), colour);
                }
            }
            left += self.advance(letter);
        }
    }

    /// Writes capitals with a shadow, centred below a point.
    pub fn label(&self, image: &mut Image, (x, top): Point, text: &str, colour: Rgb) {
        let width: f32 = text.split_inclusive(|_| true).map(|letter| self.advance(letter)).sum();
        let left = (x - (width - self.spacing) / 2.0).round();
        self.write(image, (left + 1.0, top + 1.0), text, colour * 0.08);
        self.write(image, (left, top), text, colour);
    }

    fn advance(&self, letter: &str) -> f32 {
        self.glyphs.get(letter).map_or(2.0, |rows| rows[0].len() as f32) + self.spacing
    }
}
