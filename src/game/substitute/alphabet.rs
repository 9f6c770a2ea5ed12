//! The four alphabets of `assets/font/`, and the letters that are put together from their parts.

use super::drawing::GlyphDrawing;
use super::sheet::{Drawings, drawings};

/// Each accent's name in a sheet, the letters that carry it, and their plain capitals.
/// Captions upper-case only `a` to `z`, so a small letter with an accent is drawn as a capital too.
const ACCENTS: [(&str, &str, &str); 6] = [
    ("acute", "áéÉíóú", "AEEIOU"),
    ("grave", "àèìòù", "AEIOU"),
    ("circumflex", "âêîôû", "AEIOU"),
    ("diaeresis", "äÄëïöÖüÜÿ", "AAEIOOUUY"),
    ("tilde", "ñÑ", "NN"),
    ("ring", "åÅ", "AA"),
];

pub(super) struct Alphabet {
    art: Drawings<'static>,
}

impl Alphabet {
    pub(super) fn narrow() -> Self {
        Self { art: drawings(include_str!("../../../assets/font/narrow.txt")) }
    }

    /// Its punctuation and accents are the narrow alphabet's.
    pub(super) fn square() -> Self {
        let mut alphabet = Self::narrow();
        alphabet.art.extend(drawings(include_str!("../../../assets/font/square.txt")));
        alphabet
    }

    pub(super) fn regular() -> Self {
        Self { art: drawings(include_str!("../../../assets/font/regular.txt")) }
    }

    pub(super) fn heavy() -> Self {
        Self { art: drawings(include_str!("../../../assets/font/heavy.txt")) }
    }

    pub(super) fn draw(&self, letter: char) -> Option<GlyphDrawing> {
        let capital_height = self.art.get("H")?.len();
        match letter {
            'a'..='z' => self.draw(letter.to_ascii_uppercase()),
            'æ' => self.draw('Æ'),
            'º' | 'ª' => self.draw('°'),
            'ç' | 'Ç' => Some(self.draw('C')?.over(&self.part("cedilla")?, capital_height)),
            '¡' => Some(self.draw('!')?.turned(capital_height)),
            '¿' => Some(self.draw('?')?.turned(capital_height)),
            '»' => Some(self.draw('«')?.mirrored()),
            _ => self.part(letter.encode_utf8(&mut [0; 4])).or_else(|| self.accented(letter)),
        }
    }

    fn accented(&self, letter: char) -> Option<GlyphDrawing> {
        ACCENTS.iter().find_map(|(accent, letters, capitals)| {
            let (_, capital) =
                letters.chars().zip(capitals.chars()).find(|pair| pair.0 == letter)?;
            Some(self.draw(capital)?.under(&self.part(accent)?))
        })
    }

    fn part(&self, name: &str) -> Option<GlyphDrawing> {
        self.art.get(name).map(|art| GlyphDrawing::from_art(art))
    }
}
