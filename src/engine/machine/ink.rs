//! A caption's pixels, worked out once, since a reveal or an animation draws them at every frame.

use std::ops::Range;

use super::frame::offset;
use crate::formats::Pixels;
use crate::formats::font::Glyph;

#[derive(Debug, Default)]
pub(super) struct Ink {
    /// In the order of drawing.
    strokes: Vec<GlyphStroke>,
    places: Vec<u16>,
}

/// One glyph, or its shadow.
#[derive(Debug)]
struct GlyphStroke {
    /// Its character's number in the whole caption.
    character: usize,
    colour: u8,
    places: Range<usize>,
}

impl Ink {
    /// Adds what is on the screen of a glyph whose line has its top at `top`.
    pub(super) fn add(
        &mut self,
        character: usize,
        glyph: &Glyph,
        (left, top): (i64, i64),
        colour: u8,
    ) {
        let start = self.places.len();
        for (x, y) in glyph.pixels() {
            if let Some(at) = offset(left + x, top + y) {
                self.places.push(at as u16);
            }
        }
        if self.places.len() > start {
            self.strokes.push(GlyphStroke { character, colour, places: start..self.places.len() });
        }
    }

    /// Draws the first `visible` characters.
    pub(super) fn draw(&self, visible: usize, pixels: &mut Pixels) {
        for stroke in self.strokes.iter().filter(|stroke| stroke.character < visible) {
            for &at in &self.places[stroke.places.clone()] {
                pixels[usize::from(at)] = stroke.colour;
            }
        }
    }

    /// About how much memory it takes.
    pub(super) fn weight(&self) -> usize {
        self.strokes.capacity() * size_of::<GlyphStroke>()
            + self.places.capacity() * size_of::<u16>()
    }
}
