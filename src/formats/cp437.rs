//! Code page 437, the text encoding of DOS.

use oem_cp::code_table::{DECODING_TABLE_CP437, ENCODING_TABLE_CP437};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub(crate) fn decode(bytes: &[u8]) -> String {
    oem_cp::decode_string_complete_table(bytes, &DECODING_TABLE_CP437)
}

/// Encodes `text`, or gives the first character that the code page lacks.
pub(crate) fn encode(text: &str) -> Result<Vec<u8>, char> {
    text.chars().map(|c| oem_cp::encode_char_checked(c, &ENCODING_TABLE_CP437).ok_or(c)).collect()
}

/// Encodes the [`nearest`] to `text`, with `?` for each character that has none.
pub(crate) fn encode_lossy(text: &str) -> Vec<u8> {
    oem_cp::encode_string_lossy(&nearest(text), &ENCODING_TABLE_CP437)
}

/// Typed text, with each letter and punctuation mark that the code page lacks made the nearest
/// that it has. Symbols, such as `€`, have no nearest and stay.
pub(crate) fn nearest(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for character in text.nfc() {
        match character {
            _ if character.is_ascii() || ENCODING_TABLE_CP437.contains_key(&character) => {
                result.push(character);
            }
            _ => result.push_str(stand_in(character).unwrap_or(character.encode_utf8(&mut [0; 4]))),
        }
    }
    result
}

fn stand_in(character: char) -> Option<&'static str> {
    let is_punctuation = matches!(character, '\u{2000}'..='\u{206f}' | '´' | '−' | '\u{3000}');
    match character {
        // Transliteration knows only ASCII, and doubles low quotes and long dashes.
        'ẞ' | 'β' => Some("ß"),
        'μ' => Some("µ"),
        '„' => Some("\""),
        '‚' => Some("'"),
        '\u{2010}'..='\u{2015}' => Some("-"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}' => Some(""),
        _ if is_combining_mark(character) => Some(""),
        // In a caption, `%` and `^` would call for a variable or a file.
        _ if character.is_alphabetic() || is_punctuation => deunicode::deunicode_char(character)
            .filter(|ascii| !ascii.contains(['%', '^', '[', '\n'])),
        _ => None,
    }
}

/// The bytes before the first NUL, or all of them if there is none.
pub(crate) fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_code_page_lacks_becomes_the_nearest_that_it_has() {
        for (typed, expected) in [
            ("Łukasz Ørn", "Lukasz Orn"),
            ("„Go“ — it’s ‘on’…", "\"Go\" - it's 'on'..."),
            ("Ho\u{308}he E\u{301} A\u{300} x\u{301}", "Höhe É A x"),
            ("Œuvre STRAẞE", "OEuvre STRAßE"),
            ("5 € ‰ 🙂", "5 ? ? ?"),
        ] {
            assert_eq!(decode(&encode_lossy(typed)), expected);
        }
    }

    #[test]
    fn what_it_has_stays() {
        let all = Vec::from_iter(0..=255);
        assert_eq!(encode_lossy(&decode(&all)), all);
    }
}
