//! The track list of a CD in a CHD, which has a line of text for each track.

use std::ops::Range;

use super::{FormatError, text};

/// The bytes that each sector takes, whatever it holds.
pub const FRAME_SIZE: u64 = 2448;
/// Each track is filled up to a multiple of this many frames.
const TRACK_ALIGNMENT: u64 = 4;

/// Where a track lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChdTrack {
    /// The number on the disc.
    pub number: u8,
    /// Whether it is sound, which is stored big-endian.
    pub is_audio: bool,
    /// The bytes at the start of each frame that are in use.
    pub sector_size: u64,
    /// Its frames, without the gap before it.
    pub frames: Range<u64>,
}

/// Reads lines such as `TRACK:2 TYPE:AUDIO SUBTYPE:NONE FRAMES:375 PREGAP:225 PGTYPE:VAUDIO`.
pub fn tracks(lines: &[impl AsRef<[u8]>]) -> Result<Vec<ChdTrack>, FormatError> {
    let (mut tracks, mut start) = (Vec::new(), 0);
    for (line, number) in lines.iter().zip(1..=99) {
        let line = text::skim(line.as_ref());
        let field = |key| line.split([' ', '\0']).find_map(|word| word.strip_prefix(key));
        let count = |key| field(key)?.parse::<u32>().ok().map(u64::from);
        let damaged = || FormatError::invalid(format!("the entry of track {number} is damaged"));
        let kind = field("TYPE:").ok_or_else(damaged)?;
        let frames = count("FRAMES:").ok_or_else(damaged)?;
        // A gap is among the frames only if its type begins with V.
        let gap = count("PREGAP:").filter(|_| field("PGTYPE:V").is_some()).unwrap_or(0);
        if count("TRACK:") != Some(number.into()) || gap > frames {
            return Err(damaged());
        }
        let sector_size = match kind {
            "MODE1" | "MODE2_FORM1" => 2048,
            "MODE2" | "MODE2_FORM_MIX" => 2336,
            _ => 2352,
        };
        let is_audio = kind == "AUDIO";
        tracks.push(ChdTrack {
            number,
            is_audio,
            sector_size,
            frames: start + gap..start + frames,
        });
        start += frames.next_multiple_of(TRACK_ALIGNMENT);
    }
    Ok(tracks)
}
