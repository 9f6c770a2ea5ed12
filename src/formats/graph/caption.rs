//! A scene's text and its settings.

use crate::formats::{WIDTH, cp437};

/// Text over a scene.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Caption {
    /// Added to the left edge that the alignment gives.
    pub x: i16,
    /// The top of the first line.
    pub y: i16,
    /// How each line is placed.
    pub alignment: Alignment,
    /// Whether it is first drawn in colour 0, one pixel down and right.
    pub shadow: bool,
    /// Whether it appears character by character.
    pub reveal: bool,
    /// The font style, 0 to 9.
    pub style: u8,
    /// A palette index.
    pub colour: u8,
    /// In code page 437, without any NUL.
    pub text: Vec<u8>,
}

impl Caption {
    /// The original's storage, which all shipped text fits.
    pub(crate) const ORIGINAL_LINES: usize = 20;
    pub(crate) const ORIGINAL_COLUMNS: usize = 79;

    /// The lines of a text. A break at the very end adds none.
    pub(crate) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || {
            let end = text.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(text.len());
            let line = (!text.is_empty()).then_some(&text[..end]);
            // A CR swallows the next byte, whatever that is.
            let terminator = if text.get(end) == Some(&b'\r') { 2 } else { 1 };
            text = text.get(end + terminator..).unwrap_or_default();
            line
        })
    }

    /// Where a line of a measured width starts.
    pub(crate) fn left_edge(&self, width: i64) -> i64 {
        let indent = match self.alignment {
            Alignment::Left | Alignment::Unknown(_) => 0,
            Alignment::Right => WIDTH as i64 - 1 - width,
            Alignment::Centred => WIDTH as i64 / 2 - width / 2,
        };
        i64::from(self.x) + indent
    }

    /// For a word with a `%`: what comes before that, and the name of the variable after it.
    pub(crate) fn variable_in(word: &[u8]) -> Option<(&[u8], &[u8])> {
        let mark = word.iter().position(|&byte| byte == b'%')?;
        Some((&word[..mark], &word[mark + 1..]))
    }

    /// The file that a `^` in `text` puts in place of the whole text.
    pub(crate) fn external_file(text: &[u8]) -> Option<String> {
        let start = text.iter().position(|&byte| byte == b'^')? + 1;
        text[start..].split(|byte| b" \t\r\n\0".contains(byte)).next().map(cp437::decode)
    }
}

/// How a caption's lines are placed across the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Alignment {
    /// Stored as 0.
    #[default]
    Left,
    /// Stored as 1.
    Right,
    /// Stored as 2.
    Centred,
    /// Any other stored value, which plays as left.
    Unknown(u8),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cr_swallows_the_next_byte_and_a_last_break_adds_no_line() {
        let lines = |text: &'static str| Caption::lines(text.as_bytes()).collect::<Vec<_>>();
        assert_eq!(lines("a\r\nb\rxc\n\nd\r"), [&b"a"[..], b"b", b"c", b"", b"d"]);
        assert_eq!(lines("\n"), [b""]);
        assert!(lines("").is_empty());
    }
}
