//! Fonts, the text palette and the pointers: all that playback takes from the executable.

use super::{Palette, Picture};

/// The number of font styles.
pub(crate) const STYLES: usize = 10;

/// The ten font styles, the built-in text palette and the pointer shapes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typeface {
    pub(crate) styles: [Style; STYLES],
    pub(crate) text_palette: Palette,
    /// For each of the two pointer styles, its idle and its active shape.
    pub(crate) pointers: [[Option<PointerShape>; 2]; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PointerShape {
    /// Index 0 is transparent, and the width is a multiple of 4.
    pub(crate) sprite: Picture,
    /// From the pointer's position to the sprite's centre.
    pub(crate) adjustment: (i16, i16),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    pub(crate) line_height: i32,
    /// Taken off a line's measured width.
    pub(crate) trim: i32,
    /// One for each byte of code page 437.
    pub(crate) letters: Box<[Letter; 256]>,
    /// The advance of a capital `I` that is not first in its line, if that differs.
    pub(crate) inner_i_advance: Option<i32>,
}

impl Style {
    pub(crate) fn new(line_height: i32, trim: i32, letter: impl FnMut(u8) -> Letter) -> Self {
        let letters = Box::new(std::array::from_fn(|byte| byte as u8).map(letter));
        Self { line_height, trim, letters, inner_i_advance: None }
    }

    pub(crate) fn letter(&self, byte: u8) -> &Letter {
        &self.letters[usize::from(byte)]
    }

    /// The width by which a line is aligned, which is not always the width that it is drawn.
    pub(crate) fn measure(&self, line: &[u8]) -> i64 {
        let letters = line.iter().map(|&byte| i64::from(self.letter(byte).measure));
        letters.sum::<i64>() - i64::from(self.trim)
    }

    /// Each letter that a line draws, with its distance from the line's left edge.
    pub(crate) fn place<'a>(&'a self, line: &'a [u8]) -> impl Iterator<Item = (i64, &'a Letter)> {
        let letters = line.iter().enumerate().scan(0, |x, (position, &byte)| {
            let (left, letter) = (*x, self.letter(byte));
            let narrow = self.inner_i_advance.filter(|_| byte == b'I' && position > 0);
            *x += i64::from(narrow.unwrap_or(letter.advance));
            Some((left, letter))
        });
        letters.take_while(|(_, letter)| letter.shape != Shape::EndOfLine)
    }
}

/// How one byte measures and draws. The original has a routine for each, and they disagree in places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Letter {
    pub(crate) measure: i32,
    pub(crate) advance: i32,
    pub(crate) shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Drawn(Glyph),
    /// It draws nothing, by design.
    Blank,
    /// It should draw something, but the font's entry for it is unusable.
    Missing,
    /// Nothing more of the line is drawn.
    EndOfLine,
}

/// A picture of one bit a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Glyph {
    pub(crate) width: u8,
    pub(crate) height: u8,
    /// How far above the top of the line it starts.
    pub(crate) rise: i8,
    /// Rows padded to whole bytes, the leftmost pixel in the highest bit.
    pub(crate) rows: Box<[u8]>,
}

impl Glyph {
    pub(crate) fn from_fn(
        width: u8,
        height: u8,
        rise: i8,
        is_set: impl Fn(u8, u8) -> bool,
    ) -> Self {
        let is_set = &is_set;
        let rows = (0..height).flat_map(|y| {
            (0..width).step_by(8).map(move |left| {
                let painted = (left..width).take(8).filter(|&x| is_set(x, y));
                painted.fold(0, |bits, x| bits | 0x80 >> (x % 8))
            })
        });
        Self { width, height, rise, rows: rows.collect() }
    }

    /// The painted pixels, from the left edge of the letter and the top of the line.
    pub(crate) fn pixels(&self) -> impl Iterator<Item = (i64, i64)> {
        let row_bytes = usize::from(self.width.div_ceil(8).max(1));
        let (mut bytes, mut bits, mut left, mut y) = (self.rows.iter().enumerate(), 0u8, 0, 0);
        let set_bits = std::iter::from_fn(move || {
            while bits == 0 {
                let (at, &byte) = bytes.next()?;
                (bits, left, y) = (byte, 8 * (at % row_bytes) as i64, (at / row_bytes) as i64);
            }
            let x = left + 7 - i64::from(bits.trailing_zeros());
            bits &= bits - 1;
            Some((x, y - i64::from(self.rise)))
        });
        set_bits.filter(|&(x, _)| x < i64::from(self.width))
    }
}
