//! CloneCD's control files: where the tracks of a CD lie in the `.img` beside them.

use std::collections::BTreeMap;

use super::cue::{CueFile, CueSheet, Mode, Track};
use super::{FormatError, text};

/// The bit of an entry's `Control` that marks a data track.
const DATA: u32 = 4;

/// A section's values that are numbers. All names are in lower case and without spaces.
type CcdSection = BTreeMap<String, u32>;

/// Whether the bytes are meant as a control file, valid or not.
pub fn recognise(bytes: &[u8]) -> bool {
    text::skim(bytes).lines().any(|line| line.trim().eq_ignore_ascii_case("[CloneCD]"))
}

/// The cue sheet that says the same of the file named `image`.
pub fn parse(bytes: &[u8], image: &str) -> Result<CueSheet, FormatError> {
    let sections = sections(&text::decode(bytes)?);
    let value = |section: &str, key: &str| sections.get(section)?.get(key).copied();
    if value("disc", "datatracksscrambled").is_some_and(|it| it != 0) {
        return Err(FormatError::unsupported("its data track is scrambled"));
    }
    let mut tracks: Vec<Track> = Vec::new();
    for number in 1..=99 {
        let entry = sections.values().find(|it| it.get("point") == Some(&number.into()));
        let listed = |key: &str| entry?.get(key).copied();
        let own = |key| value(&format!("track{number}"), key);
        let Some(start) = own("index1").or(listed("plba")) else { continue };
        let is_data = listed("control").map(|it| it & DATA != 0).or(own("mode").map(|it| it != 0));
        let gap = own("index0").filter(|&gap| gap < start);
        if tracks.last().is_some_and(|previous| gap.unwrap_or(start) < previous.start()) {
            return Err(FormatError::invalid(format!("track {number} starts before the last")));
        }
        let mode = if is_data.unwrap_or(number == 1) { Mode::RAW_DATA } else { Mode::AUDIO };
        let indexes = gap.map(|gap| (0, gap)).into_iter().chain([(1, start)]).collect();
        tracks.push(Track { indexes, ..Track::new(number, mode, 0) });
    }
    if tracks.is_empty() {
        return Err(FormatError::invalid("it lists no track"));
    }
    Ok(CueSheet { files: vec![CueFile { name: image.into(), kind: "BINARY".into() }], tracks })
}

fn sections(text: &str) -> BTreeMap<String, CcdSection> {
    let (mut sections, mut current) = (BTreeMap::<_, CcdSection>::new(), String::new());
    for line in text.split(['\r', '\n']) {
        let line = line.replace(char::is_whitespace, "").to_ascii_lowercase();
        if let Some(name) = line.strip_prefix('[') {
            current = name.trim_end_matches(']').into();
        } else if let Some((key, value)) = line.split_once('=') {
            let (digits, radix) = value.strip_prefix("0x").map_or((value, 10), |hex| (hex, 16));
            let entry = u32::from_str_radix(digits, radix).map(|value| (key.into(), value));
            sections.entry(current.clone()).or_default().extend(entry);
        }
    }
    sections
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tracks_come_from_the_entries_and_gaps_from_the_track_sections() {
        let text = "\u{feff}[CloneCD]\r\n[Entry 0]\r\nPoint=0xa2\r\nPLBA=90\r\n\r\n\
                    [entry 1]\nPoint = 0x01\nControl=0x04\nPLBA=0\n\
                    [Entry 2]\nPoint=0x02\nControl=0x00\nPLBA=30\n[TRACK 2]\nINDEX 0=20\n";
        assert!(recognise(text.as_bytes()));
        let sheet = parse(text.as_bytes(), "a.img").unwrap();
        let spans = Vec::from_iter(sheet.spans().iter().map(|it| (it.start, it.end)));
        assert_eq!(spans, [(0, Some(20 * 2352)), (30 * 2352, None)]);
        assert_eq!([sheet.tracks[0].mode, sheet.tracks[1].mode], [Mode::RAW_DATA, Mode::AUDIO]);
    }
}
