//! Code page 437, the text encoding of DOS.

use oem_cp::code_table::{DECODING_TABLE_CP437, ENCODING_TABLE_CP437};

pub(crate) fn decode(bytes: &[u8]) -> String {
    oem_cp::decode_string_complete_table(bytes, &DECODING_TABLE_CP437)
}

/// Encodes `text`, or gives the first character that the code page lacks.
pub(crate) fn encode(text: &str) -> Result<Vec<u8>, char> {
    text.chars().map(|c| oem_cp::encode_char_checked(c, &ENCODING_TABLE_CP437).ok_or(c)).collect()
}

/// Encodes `text`, with `?` for each character that the code page lacks.
pub(crate) fn encode_lossy(text: &str) -> Vec<u8> {
    oem_cp::encode_string_lossy(text, &ENCODING_TABLE_CP437)
}

/// The bytes before the first NUL, or all of them if there is none.
pub(crate) fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)
}

/// Drops the byte order mark that some editors put before any text file.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
