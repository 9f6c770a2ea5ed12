//! Cue sheets: where the tracks of a CD lie in one or several files.

use std::collections::BTreeMap;

use super::{FormatError, text};

/// Sectors in a second of a CD.
const SECTORS_PER_SECOND: u32 = 75;
const MAX_FILES: usize = 200;
const FILE_TYPES: [&str; 10] =
    ["BINARY", "MOTOROLA", "WAVE", "WAV", "AIFF", "MP3", "OGG", "FLAC", "OPUS", "AUDIO"];

/// A parsed cue sheet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CueSheet {
    /// The files, in the order of their `FILE` lines.
    pub files: Vec<CueFile>,
    /// The tracks, by rising number.
    pub tracks: Vec<Track>,
}

/// A `FILE` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CueFile {
    /// The name as written.
    pub name: String,
    /// The type in upper case: `BINARY`, `WAVE` and so on.
    pub kind: String,
}

/// A `TRACK` line and those that belong to it. Times are in sectors of 1/75 s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    /// The number on the disc, from 1 to 99.
    pub number: u8,
    /// What its sectors hold.
    pub mode: Mode,
    /// The position in [`CueSheet::files`] of the file that holds index 1.
    pub file: usize,
    /// Each index's time from the start of that file. There is at least one.
    pub indexes: BTreeMap<u8, u32>,
    /// Where the gap before the track starts, if that is at the end of the previous file.
    pub gap_in_previous_file: Option<u32>,
    /// Silence before the track that no file stores.
    pub pregap: u32,
    /// Silence after the track that no file stores.
    pub postgap: u32,
}

/// The mode of a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    /// As the sheet spells it, in upper case.
    pub name: &'static str,
    /// The bytes that one sector takes in a binary file.
    pub sector_size: u16,
}

const MODES: [Mode; 10] = [
    Mode::AUDIO,
    Mode { name: "CDG", sector_size: 2448 },
    Mode { name: "MODE1/2048", sector_size: 2048 },
    Mode::RAW_DATA,
    Mode { name: "MODE2/2048", sector_size: 2048 },
    Mode { name: "MODE2/2324", sector_size: 2324 },
    Mode { name: "MODE2/2336", sector_size: 2336 },
    Mode { name: "MODE2/2352", sector_size: 2352 },
    Mode { name: "CDI/2336", sector_size: 2336 },
    Mode { name: "CDI/2352", sector_size: 2352 },
];

impl Mode {
    /// 588 stereo frames of 16 bits a sector.
    pub const AUDIO: Self = Self { name: "AUDIO", sector_size: 2352 };
    /// Data with its error codes, as on the game's disc.
    pub const RAW_DATA: Self = Self { name: "MODE1/2352", sector_size: 2352 };
}

/// The content of a track within its file, in bytes. A compressed audio file counts as the CD audio
/// it decodes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The offset of its start.
    pub start: u64,
    /// The offset of the next track's first index, unless the track runs to the end of the file.
    pub end: Option<u64>,
}

impl CueSheet {
    /// Whether the bytes are meant as a cue sheet, valid or not.
    pub fn recognise(bytes: &[u8]) -> bool {
        let text = text::skim(bytes);
        ["FILE", "TRACK", "INDEX"]
            .iter()
            .all(|wanted| commands(&text).any(|(_, keyword, _)| keyword == *wanted))
    }

    /// Parses a sheet. Keywords that do not affect the layout are ignored. So are bytes that are no
    /// text, as the accents of another system are: in a name, each stands as U+FFFD.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut sheet = Self::default();
        let mut line = 1;
        for (number, keyword, rest) in commands(&text::skim(bytes)) {
            line = number;
            sheet.apply(&keyword, rest).map_err(|cause| FormatError::on_line(line, cause))?;
        }
        let complete = if sheet.tracks.is_empty() {
            Err("the sheet has no TRACK".into())
        } else {
            sheet.end_track()
        };
        complete.map(|()| sheet).map_err(|cause| FormatError::on_line(line, cause))
    }

    /// Where each track lies, in the order of [`Self::tracks`].
    pub fn spans(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        // Tracks of one file may differ in sector size, so each is measured from the end of the one
        // before.
        let (mut sector, mut offset) = (0, 0);
        for (position, track) in self.tracks.iter().enumerate() {
            let at = |time: u32| {
                offset + u64::from(time.saturating_sub(sector)) * u64::from(track.mode.sector_size)
            };
            let next = self.tracks.get(position + 1);
            let in_same_file =
                next.filter(|next| next.file == track.file).and_then(Track::first_time);
            let end = in_same_file.or(next.and_then(|next| next.gap_in_previous_file));
            spans.push(Span { start: at(track.start()), end: end.map(at) });
            (sector, offset) = in_same_file.map_or((0, 0), |time| (time, at(time)));
        }
        spans
    }

    fn apply(&mut self, keyword: &str, rest: &str) -> Result<(), String> {
        match keyword {
            "FILE" if self.files.len() == MAX_FILES => {
                return Err(format!("the sheet is past the limit of {MAX_FILES} files"));
            }
            "FILE" => self.files.push(parse_file(rest)?),
            "TRACK" => self.start_track(rest)?,
            "INDEX" => self.add_index(rest)?,
            "PREGAP" => self.current(keyword)?.pregap = parse_time(rest)?,
            "POSTGAP" => self.current(keyword)?.postgap = parse_time(rest)?,
            _ => {}
        }
        Ok(())
    }

    fn current(&mut self, keyword: &str) -> Result<&mut Track, String> {
        self.tracks.last_mut().ok_or_else(|| format!("{keyword} comes before any TRACK"))
    }

    fn start_track(&mut self, rest: &str) -> Result<(), String> {
        self.end_track()?;
        let file = self.files.len().checked_sub(1).ok_or("TRACK comes before any FILE")?;
        let (number, mode) = first_word(rest);
        let lowest = self.tracks.last().map_or(1, |previous| previous.number + 1);
        let number = (number.parse().ok().filter(|number| (lowest..=99).contains(number)))
            .ok_or_else(|| format!("`{number}` is not a track number from {lowest} to 99"))?;
        let mode = (MODES
            .into_iter()
            .find(|known| known.name.eq_ignore_ascii_case(first_word(mode).0)))
        .ok_or_else(|| format!("`{mode}` is not a track mode, such as MODE1/2352 or AUDIO"))?;
        self.tracks.push(Track::new(number, mode, file));
        Ok(())
    }

    fn end_track(&self) -> Result<(), String> {
        match self.tracks.last() {
            Some(track) if track.indexes.is_empty() => {
                Err(format!("track {} has no INDEX 01", track.number))
            }
            _ => Ok(()),
        }
    }

    fn add_index(&mut self, rest: &str) -> Result<(), String> {
        let (number, time) = first_word(rest);
        let number: u8 =
            number.parse().map_err(|_| format!("`{number}` is not an index number"))?;
        let sector = parse_time(time)?;
        let file = self.files.len().saturating_sub(1);
        let earlier = self
            .tracks
            .iter()
            .filter(|track| track.file == file)
            .flat_map(|track| track.indexes.values());
        if earlier.max().is_some_and(|&latest| sector < latest) {
            return Err(format!("{time} lies before the previous index"));
        }
        let track = self.current("INDEX")?;
        // Some rippers append each gap to the file before, so that a FILE line parts indexes 0 and
        // 1.
        if track.file != file && (number <= 1 || track.indexes.is_empty()) {
            track.gap_in_previous_file = track.indexes.remove(&0);
            track.file = file;
        }
        if track.file == file {
            track.indexes.insert(number, sector);
        }
        Ok(())
    }
}

impl Track {
    /// One that has no index yet.
    pub fn new(number: u8, mode: Mode, file: usize) -> Self {
        let indexes = BTreeMap::new();
        Self { number, mode, file, indexes, gap_in_previous_file: None, pregap: 0, postgap: 0 }
    }

    /// Where its content starts: at index 1, or without one at its first index.
    pub fn start(&self) -> u32 {
        self.indexes.get(&1).copied().or(self.first_time()).unwrap_or(0)
    }

    fn first_time(&self) -> Option<u32> {
        self.indexes.values().next().copied()
    }
}

/// Each line's number, its keyword in upper case, and the rest.
fn commands(text: &str) -> impl Iterator<Item = (usize, String, &str)> {
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    text.lines().flat_map(|line| line.split('\r')).zip(1..).map(|(line, number)| {
        let (keyword, rest) = first_word(line.trim());
        (number, keyword.to_ascii_uppercase(), rest)
    })
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn parse_file(rest: &str) -> Result<CueFile, String> {
    let parts = match rest.strip_prefix('"') {
        Some(quoted) => quoted.rsplit_once('"'),
        None => {
            // Without quotes, a last word is part of the name unless it follows an extension.
            let is_type = |(name, kind): &(&str, &str)| {
                FILE_TYPES.iter().any(|it| it.eq_ignore_ascii_case(kind))
                    || name.contains('.') && !kind.contains('.')
            };
            let (name, kind) =
                rest.rsplit_once(char::is_whitespace).filter(is_type).unwrap_or((rest, ""));
            Some((name.trim_end(), kind)).filter(|_| !rest.is_empty())
        }
    };
    let (name, kind) = parts.ok_or("expected FILE \"name\" BINARY")?;
    Ok(CueFile { name: name.into(), kind: kind.trim().to_ascii_uppercase() })
}

fn parse_time(text: &str) -> Result<u32, String> {
    let fields: Vec<_> =
        first_word(text).0.split(':').map(|field| field.parse::<u16>().map(u32::from)).collect();
    match fields[..] {
        [Ok(minutes), Ok(seconds @ 0..60), Ok(sectors @ 0..SECTORS_PER_SECOND)] => {
            Ok((minutes * 60 + seconds) * SECTORS_PER_SECOND + sectors)
        }
        _ => Err(format!("`{text}` is not a time mm:ss:ff with ss below 60 and ff below 75")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans(text: &str) -> Vec<(u64, Option<u64>)> {
        CueSheet::parse(text.as_bytes())
            .unwrap()
            .spans()
            .iter()
            .map(|span| (span.start, span.end))
            .collect()
    }

    #[test]
    fn a_stored_gap_is_skipped_and_an_unstored_one_moves_nothing() {
        let sheet = "\u{feff}file a b.bin binary\r\n\r\ntrack 1 mode1/2048\r\nindex 1 0:0:0\r\n\
                     TRACK 02 AUDIO\nPREGAP 00:02:00\nINDEX 01 00:00:10\n\
                     TRACK 03 AUDIO\nINDEX 00 00:00:12\nINDEX 01 00:00:15";
        let audio = |sectors: u64| 10 * 2048 + sectors * 2352;
        assert_eq!(
            spans(sheet),
            [(0, Some(audio(0))), (audio(0), Some(audio(2))), (audio(5), None)]
        );
    }

    #[test]
    fn a_gap_may_lie_at_the_end_of_the_previous_file() {
        let sheet = "FILE \"2.wav\" WAVE\nTRACK 02 AUDIO\nINDEX 01 00:00:00\n\
                     TRACK 03 AUDIO\nINDEX 00 00:01:00\n\
                     FILE \"3.wav\" WAVE\nINDEX 01 00:00:00";
        assert_eq!(spans(sheet), [(0, Some(75 * 2352)), (0, None)]);
    }

    #[test]
    fn a_file_needs_no_type_and_a_track_no_index_1() {
        for (line, kind) in [("a 1.bin", ""), ("\"a 1.bin\"", ""), ("a 1.bin Wave", "WAVE")] {
            assert_eq!(parse_file(line), Ok(CueFile { name: "a 1.bin".into(), kind: kind.into() }));
        }
        let sheet = "FILE a\nTRACK 02 AUDIO\nINDEX 02 00:00:01\nTRACK 03 AUDIO\nINDEX 00 00:00:05";
        assert_eq!(spans(sheet), [(2352, Some(5 * 2352)), (5 * 2352, None)]);
    }

    #[test]
    fn errors_name_the_line() {
        for (rest, expected) in [
            (
                "TRACK 02 AUDIO\nINDEX 01 00:00:01",
                "line 5: 00:00:01 lies before the previous index",
            ),
            ("TRACK 01 AUDIO", "line 4: `01` is not a track number from 2 to 99"),
            ("TRACK 02 AUDIO", "line 4: track 2 has no INDEX 01"),
        ] {
            let text = format!("FILE \"a\" BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:02\n{rest}");
            assert_eq!(CueSheet::parse(text.as_bytes()).unwrap_err().to_string(), expected);
        }
    }
}
