//! What a file's name says, once it has been through other hands and other systems.

use deunicode::deunicode;
use unicode_normalization::UnicodeNormalization;

/// A name as DOS compares it. Some tools that copy a disc leave its `;1` on every name.
pub(super) fn dos_name(name: &str) -> String {
    name.strip_suffix(";1").unwrap_or(name).trim_end_matches([' ', '.']).to_lowercase()
}

/// The lower-case extension without its dot, or nothing.
pub(super) fn extension(name: &str) -> String {
    dos_name(name).rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.into())
}

/// Whether two names are the same but for case and accents. An accent may have been dropped, or
/// written in a code page that was then read as another or not at all.
pub(super) fn is_alike(first: &str, second: &str) -> bool {
    if first.is_ascii() && second.is_ascii() {
        return dos_name(first) == dos_name(second);
    }
    let [first, second] = [first, second].map(|name| dos_name(name).nfc().collect::<String>());
    let plain = |name: &str| deunicode(name).to_lowercase();
    let ascii = |name: &str| name.replace(|letter: char| !letter.is_ascii(), "");
    let agree = |(a, b)| a == b || [a, b].contains(&char::REPLACEMENT_CHARACTER);
    let are_both_accented = !first.is_ascii() && !second.is_ascii();
    plain(&first) == plain(&second)
        || are_both_accented && ascii(&first) == ascii(&second)
        || first.chars().count() == second.chars().count()
            && first.chars().zip(second.chars()).all(agree)
}

/// The lower-case name without its extension, where `.bin.ecm` counts as one.
pub(super) fn title(name: &str) -> String {
    let name = dos_name(name);
    let unwrapped = name.strip_suffix(".ecm").filter(|rest| rest.contains('.'));
    let name = unwrapped.unwrap_or(&name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).into()
}

/// The track number in `TFX (1994) (Track 02).bin`, `02 - Title.ogg` or `tfx2.mp3`.
pub(super) fn track_number(name: &str) -> Option<u8> {
    let title = title(name);
    let is_other = |letter: char| !letter.is_ascii_digit();
    let leading = |text: &str| text.split(is_other).next()?.parse().ok();
    let after_word =
        title.rsplit_once("track").map(|it| it.1.trim_start_matches([' ', '_', '-', '.']));
    let trailing = || title.trim_end_matches([')', ']']).rsplit(is_other).next()?.parse().ok();
    let is_track = |number: &u8| (1..=99).contains(number);
    let number = after_word.and_then(leading).or(leading(&title).filter(is_track));
    number.or_else(trailing).filter(is_track)
}

/// Whether a name suggests the game or its disc, among others that have nothing to do with it.
pub(super) fn is_likely(name: &str) -> bool {
    const WORDS: [&str; 22] = [
        "cd",
        "cds",
        "cdrom",
        "cdaudio",
        "cdda",
        "disc",
        "discs",
        "disk",
        "iso",
        "isos",
        "image",
        "images",
        "img",
        "game",
        "music",
        "audio",
        "track",
        "tracks",
        "soundtrack",
        "ogg",
        "flac",
        "tactical",
    ];
    let title = title(name);
    let mut words = title.split(|letter: char| !letter.is_alphabetic());
    title.contains("tfx") || words.any(|word| WORDS.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_match_however_they_were_carried() {
        let spellings = ["Français", "FRANC\u{327}AIS", "Fran\u{fffd}ais", "francais"];
        assert!(spellings.iter().all(|a| spellings.iter().all(|b| is_alike(a, b))));
        assert!(is_alike("FranÃ§ais", "Français") && is_alike("Franτais", "Français"));
        assert!(!is_alike("Français 2", "Français 3") && !is_alike("Fran\u{fffd}ais", "Frank"));
    }

    #[test]
    fn a_track_number_is_told_from_other_numbers() {
        for name in ["TFX (1994) (Track 02) 5.bin.ecm", "02 - Take 5.ogg", "1994 tfx_2.mp3"] {
            assert_eq!(track_number(name), Some(2), "{name}");
        }
        assert_eq!(track_number("TFX (1994).bin"), None);
    }
}
