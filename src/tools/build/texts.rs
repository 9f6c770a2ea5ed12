//! Briefings and menus, between the text that people type and the game's bytes.

use std::path::Path;

use super::files;
use crate::formats::script::{Mistake, TextSpan};
use crate::formats::{FormatError, cp437, text};
use crate::{Error, Result};

/// What a source file holds for a briefing or a menu of a game.
pub(super) fn typed(bytes: &[u8]) -> String {
    cp437::decode(bytes).replace("\r\n", "\n")
}

/// Text with LF between its lines as a briefing, or else the character that the game cannot store.
pub(super) fn stored(text: &str) -> Result<Vec<u8>, char> {
    cp437::encode(&cp437::nearest(text).replace('\n', "\r\n"))
}

/// A briefing. If it says what the `original` does, it is that, with any odd line breaks.
pub(super) fn briefing(path: &Path, original: Option<Vec<u8>>) -> Result<Vec<u8>> {
    let text = files::read_text(path)?;
    if let Some(original) = original.filter(|it| files::with_line_feeds(&typed(it)) == text) {
        return Ok(original);
    }
    stored(&text).map_err(|character| {
        let mistake = Mistake::not_in_cp437(TextSpan::of_character(&text, character), character);
        Error::script(mistake.show(path.display(), &text))
    })
}

/// The same for a menu.
pub(super) fn menu(file: &[u8], original: Option<Vec<u8>>) -> Result<Vec<u8>, FormatError> {
    let text = text::decode(file)?;
    let is_same =
        |it: &Vec<u8>| files::with_line_feeds(&typed(it)) == files::with_line_feeds(&text);
    let encoded = || cp437::encode_lossy(&text.replace("\r\n", "\r").replace('\r', "\r\n"));
    Ok(original.filter(is_same).unwrap_or_else(encoded))
}
