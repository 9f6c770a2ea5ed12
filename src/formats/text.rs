//! Text as people save it: UTF-8, or whatever a byte order mark says.
//!
//! A game's own resources are not such text. They are bytes of code page 437.

use std::borrow::Cow;

use super::FormatError;

/// Where bytes stop being text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not {encoding} text; save the file as UTF-8")]
pub struct NotText {
    /// From 1.
    pub line: usize,
    encoding: &'static str,
}

impl From<NotText> for FormatError {
    fn from(cause: NotText) -> Self {
        Self::on_line(cause.line, cause)
    }
}

/// The text of a file that someone typed or redirected, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    let (text, encoding, is_invalid) = encoding_rs::UTF_8.decode(bytes);
    if is_invalid {
        let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(NotText { line: sound.split('\n').count(), encoding: encoding.name() });
    }
    Ok(text)
}

/// As [`decode`], for finding ASCII keywords in bytes that may be cut short or not text at all.
pub(crate) fn skim(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A text without blank lines or control characters, fit for a title or a subtitle.
pub(crate) fn plain_text(text: &str) -> String {
    let lines = text.lines().map(|line| line.replace(char::is_control, " ").trim().to_owned());
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_is_honoured_and_dropped() {
        for bytes in
            [&b"\xc3\xb6"[..], b"\xef\xbb\xbf\xc3\xb6", b"\xff\xfe\xf6\0", b"\xfe\xff\0\xf6"]
        {
            assert_eq!(decode(bytes).unwrap(), "ö");
        }
    }

    #[test]
    fn invalid_text_is_named_by_its_line() {
        let error = |bytes| FormatError::from(decode(bytes).unwrap_err()).to_string();
        assert!(error(b"a\r\nH\xf6he").starts_with("line 2: this is not UTF-8 text"));
        assert!(error(b"\xff\xfea").starts_with("line 1: this is not UTF-16LE text"));
    }
}
