//! Our own fonts, text palette and pointers, for a game whose executable is missing or unknown.
//!
//! The styles have the original's line heights, trims and spacing, but draw every letter as it
//! measures, and all of them have the accented letters.

mod alphabet;
mod drawing;
mod sheet;

use crate::formats::font::{Letter, PointerShape, Shape, Style};
use crate::formats::{Palette, Picture, Typeface, cp437};
use alphabet::Alphabet;
use drawing::GlyphDrawing;

/// The substitute. It is drawn once, however many games need it.
pub(crate) fn typeface() -> Typeface {
    static TYPEFACE: std::sync::LazyLock<Typeface> = std::sync::LazyLock::new(draw);
    TYPEFACE.clone()
}

/// Builds the substitute from the text art in `assets/font/`.
fn draw() -> Typeface {
    use Pitch::{Fixed, Proportional};
    let (narrow, square) = (Alphabet::narrow(), Alphabet::square());
    let (regular, heavy) = (Alphabet::regular(), Alphabet::heavy());
    let plain = |drawing| drawing;
    let styles = [
        style(13, 2, Proportional { spacing: 2, space: 6 }, &heavy, plain),
        Style { inner_i_advance: Some(4), ..style(9, 0, Fixed(8), &regular, GlyphDrawing::wider) },
        style(6, 0, Fixed(6), &square, plain),
        style(16, 0, Proportional { spacing: 1, space: 4 }, &heavy, |it| it.taller(&[2, 3, 5, 6])),
        style(12, 0, Proportional { spacing: 2, space: 6 }, &regular, |it| it.taller(&[2, 4])),
        style(7, 0, Proportional { spacing: 1, space: 5 }, &square, plain),
        style(7, 0, Proportional { spacing: 1, space: 3 }, &narrow, plain),
        style(18, 2, Proportional { spacing: 2, space: 17 }, &regular, |it| it.doubled()),
        style(9, 1, Proportional { spacing: 1, space: 5 }, &regular, plain),
        style(7, 1, Proportional { spacing: 1, space: 5 }, &square, plain),
    ];
    Typeface { styles, text_palette: text_palette(), pointers: pointers() }
}

#[derive(Clone, Copy)]
enum Pitch {
    /// Every letter has a cell of this width.
    Fixed(usize),
    Proportional {
        spacing: usize,
        space: usize,
    },
}

impl Pitch {
    fn letter(self, character: char, drawing: Option<GlyphDrawing>) -> Letter {
        let (advance, indent) = match (self, drawing.as_ref().map(GlyphDrawing::width)) {
            // Style 1 advances only half a cell after an `I`, which must therefore keep left.
            (Self::Fixed(8), _) if character == 'I' => (8, 0),
            (Self::Fixed(cell), width) => (cell, cell.saturating_sub(width.unwrap_or(0) + 1) / 2),
            (Self::Proportional { spacing, .. }, Some(width)) => (width + spacing, 0),
            (Self::Proportional { space, .. }, None) => (space, 0),
        };
        let shape = match drawing {
            Some(drawing) => Shape::Drawn(drawing.to_glyph(indent)),
            None if character.is_whitespace() || character.is_control() => Shape::Blank,
            None => Shape::Missing,
        };
        Letter { measure: advance as i32, advance: advance as i32, shape }
    }
}

fn style(
    line_height: i32,
    trim: i32,
    pitch: Pitch,
    alphabet: &Alphabet,
    reshape: fn(GlyphDrawing) -> GlyphDrawing,
) -> Style {
    Style::new(line_height, trim, |byte| {
        let character = cp437::decode(&[byte]).chars().next().unwrap_or(' ');
        pitch.letter(character, alphabet.draw(character).map(reshape))
    })
}

/// Black, and 255 light colours: which ones the game's captions use is not known.
fn text_palette() -> Palette {
    const TINTS: [[u8; 3]; 8] = [
        [40, 52, 63],
        [63, 56, 32],
        [36, 60, 40],
        [36, 60, 60],
        [63, 40, 36],
        [60, 44, 63],
        [50, 50, 52],
        [63, 63, 63],
    ];
    Palette::new(std::array::from_fn(|at| TINTS[at / 3 % TINTS.len()][at % 3]))
        .with_black_background()
}

fn pointers() -> [[Option<PointerShape>; 2]; 2] {
    let art = sheet::drawings(include_str!("../../../assets/font/pointers.txt"));
    [["arrow", "hand"], ["cross", "sight"]].map(|names| names.map(|name| pointer(art.get(name)?)))
}

fn pointer(art: &[&str]) -> Option<PointerShape> {
    let (width, height, cells) = (art.first()?.len(), art.len(), art.concat());
    let tip = cells.find('o')?;
    let index = |cell| match cell {
        b'.' => 0,
        b'+' => 1,
        _ => 15,
    };
    let from_tip = |size: usize, tip: usize| (size / 2) as i16 - tip as i16;
    Some(PointerShape {
        sprite: Picture { width, height, pixels: cells.bytes().map(index).collect() },
        adjustment: (from_tip(width, tip % width), from_tip(height, tip / width)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACCENTED: &str = "áàâäÄåÅæÆçÇéÉèêëíìîïñÑóòôöÖúùûüÜÿß¡¿«»£°ºª";

    fn encoded(text: &str) -> Vec<u8> {
        cp437::encode(text).unwrap()
    }

    #[test]
    fn every_style_draws_ascii_and_the_five_languages_within_their_advance() {
        for (number, style) in typeface().styles.iter().enumerate() {
            for byte in (b'!'..=b'~').chain(encoded(ACCENTED)) {
                let letter = style.letter(byte);
                let Shape::Drawn(glyph) = &letter.shape else {
                    panic!("style {number} lacks byte {byte}");
                };
                assert!(glyph.pixels().count() > 0, "style {number}, byte {byte}");
                assert!(i32::from(glyph.width) < letter.advance, "style {number}, byte {byte}");
            }
        }
    }

    #[test]
    fn no_two_letters_or_digits_of_a_style_look_alike() {
        let bytes = encoded("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789áàâäéèêëíìîïñóòôöúùûüçß");
        for style in typeface().styles {
            for (position, &byte) in bytes.iter().enumerate() {
                let alike = |&other: &u8| style.letter(other).shape == style.letter(byte).shape;
                assert!(!bytes[..position].iter().any(alike), "byte {byte}");
            }
        }
    }

    #[test]
    fn the_metrics_are_the_originals() {
        let styles = typeface().styles;
        assert_eq!(styles.each_ref().map(|it| it.line_height), [13, 9, 6, 16, 12, 7, 7, 18, 9, 7]);
        assert_eq!(styles.each_ref().map(|it| it.trim), [2, 0, 0, 0, 0, 0, 0, 2, 1, 1]);
        assert_eq!(styles.map(|it| it.letter(b' ').advance), [6, 8, 6, 4, 6, 5, 3, 17, 5, 5]);
    }

    #[test]
    fn a_full_line_of_ordinary_prose_fits_the_screen_in_the_briefing_style() {
        let lines = [
            "YOUR FLIGHT WILL ESCORT THE TRANSPORTS TO THE AIRFIELD AND THEN RETURN TO BASE.",
            "IHRE STAFFEL BEGLEITET DIE TRANSPORTER ZUM FLUGPLATZ UND KEHRT DANN BALD ZURüCK",
            "SU ESCUADRóN ESCOLTARá A LOS TRANSPORTES HASTA LA PISTA Y REGRESARá A LA BASE.",
        ];
        let briefing = &typeface().styles[6];
        assert!(lines.iter().all(|line| briefing.measure(&encoded(line)) <= 320));
    }

    #[test]
    fn a_tab_is_a_space() {
        let briefing = &typeface().styles[6];
        assert_eq!(briefing.letter(b'\t'), briefing.letter(b' '));
    }

    #[test]
    fn every_text_colour_stands_out_from_the_background() {
        let colours = typeface().text_palette.rgb8();
        assert_eq!((colours[0], colours[15]), ([0; 3], [255; 3]));
        assert!(colours[1..].as_flattened().iter().all(|&value| value >= 128));
    }

    #[test]
    fn each_pointer_paints_the_pixel_that_it_points_at() {
        for shape in typeface().pointers.into_iter().flatten() {
            let PointerShape { sprite, adjustment } = shape.unwrap();
            let x = (sprite.width as i16 / 2 - adjustment.0) as usize;
            let y = (sprite.height as i16 / 2 - adjustment.1) as usize;
            assert_eq!((sprite.width % 4, sprite.pixels[y * sprite.width + x]), (0, 15));
        }
    }
}
