//! An audio track, whose bytes decide how it is read.

use super::blob::Blob;
use super::spelling::extension;
use crate::formats::audio::{self, AudioSignature, SampleOrder};
use crate::formats::cue::{Mode, Span};
use crate::{Error, Result};

/// Those that can be played, the lossless first, and then those that can only be named.
pub(super) const AUDIO_EXTENSIONS: [&str; 15] = [
    "flac", "wav", "aiff", "aif", "aifc", "ogg", "oga", "opus", "mp3", "ape", "wv", "tta", "m4a",
    "aac", "wma",
];
pub(super) const RAW_EXTENSIONS: [&str; 6] = ["bin", "raw", "pcm", "cdr", "img", "ecm"];
const BYTES_PER_FRAME: u64 = 4;
const SECTOR_SIZE: u64 = Mode::AUDIO.sector_size as u64;
const BYTES_PER_SECOND: u64 = 75 * SECTOR_SIZE;

/// An audio track of the game's disc.
#[derive(Clone, Debug)]
pub(crate) struct CdTrack {
    pub(crate) blob: Blob,
    /// Where the track starts, in 44.1 kHz sample frames from the start of the blob.
    pub(crate) first_frame: u64,
    /// Where it ends, unless it runs to the end of the blob.
    pub(crate) end_frame: Option<u64>,
    hint: TrackHint,
}

/// What is known of a track before it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TrackHint {
    /// It is in an image, and so is bare CD audio.
    InImage(SampleOrder),
    /// It is in a file that is said to be bare CD audio.
    Bare(SampleOrder),
    /// It is in a file that is said to be packed.
    Packed,
    /// It is in a file of which nothing is said, which may start with a gap of this many sectors.
    Unlisted { gap: u64 },
}

/// How a track is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TrackFormat {
    /// Bare CD audio, whose content starts this many frames after `first_frame`.
    Raw { order: SampleOrder, gap_frames: u64 },
    /// A file for a decoder.
    Packed,
}

impl CdTrack {
    pub(super) fn new(blob: Blob, span: Span, hint: TrackHint) -> Self {
        let end_frame = span.end.map(|end| end / BYTES_PER_FRAME);
        Self { blob, first_frame: span.start / BYTES_PER_FRAME, end_frame, hint }
    }

    pub(super) fn whole(blob: Blob, hint: TrackHint) -> Self {
        Self::new(blob, Span { start: 0, end: None }, hint)
    }

    /// Looks at its bytes. That is left until now, since in an archive it may be slow.
    pub(crate) fn format(&self) -> Result<TrackFormat> {
        if self.is_packed()? {
            return Ok(TrackFormat::Packed);
        }
        let (said, gap) = match self.hint {
            TrackHint::InImage(order) | TrackHint::Bare(order) => (order, 0),
            TrackHint::Packed => (SampleOrder::Little, 0),
            TrackHint::Unlisted { gap } => (SampleOrder::Little, gap * SECTOR_SIZE),
        };
        let has_gap = gap > 0 && self.blob.head(gap as usize)?.iter().all(|&byte| byte == 0);
        let gap_frames = if has_gap { gap / BYTES_PER_FRAME } else { 0 };
        Ok(TrackFormat::Raw { order: self.evident_order()?.unwrap_or(said), gap_frames })
    }

    /// Whether it is packed audio. It is an error if that cannot be played.
    pub(crate) fn is_packed(&self) -> Result<bool> {
        if matches!(self.hint, TrackHint::InImage(_)) {
            return Ok(false);
        }
        let kind = extension(self.blob.name());
        match audio::signature(&self.blob.head(audio::HEAD_SIZE)?) {
            Some(AudioSignature::Playable) => Ok(true),
            Some(AudioSignature::Foreign(format)) => Err(Error::unsupported(
                self.blob.name(),
                format!("{format} files cannot be played"),
            )
            .with_hint("convert it with `ffmpeg -i FILE NAME.flac`, keeping its name")),
            None if self.blob.len().is_multiple_of(SECTOR_SIZE) => Ok(false),
            // A packed file with a damaged start must not be played as noise.
            None => Ok(AUDIO_EXTENSIONS.contains(&kind.as_str())
                || self.hint == TrackHint::Packed && !RAW_EXTENSIONS.contains(&kind.as_str())),
        }
    }

    /// Whether it is bare CD audio whose file ends before it does.
    pub(super) fn is_cut_short(&self) -> Result<bool> {
        let needed = self.end_frame.unwrap_or(self.first_frame + 1) * BYTES_PER_FRAME;
        Ok(needed > self.blob.len() && !self.is_packed()?)
    }

    /// Does a slice of the work that lets it start at once. Tells whether there is more.
    pub(super) fn prepare(&self) -> bool {
        self.blob.prepare(self.first_frame * BYTES_PER_FRAME)
    }

    /// Listens in once a second, since a track may start softly.
    fn evident_order(&self) -> Result<Option<SampleOrder>> {
        const STRETCH: u64 = 2 * SECTOR_SIZE;
        let end = self.end_frame.map_or(u64::MAX, |end| end * BYTES_PER_FRAME).min(self.blob.len());
        let starts = (self.first_frame * BYTES_PER_FRAME..end.saturating_sub(STRETCH))
            .step_by(BYTES_PER_SECOND as usize);
        for start in starts.take(12) {
            match self.blob.read_at(start, STRETCH as usize).map(|it| SampleOrder::of(&it)) {
                Err(error) if error.may_pass() => return Err(error),
                Ok(Some(order)) => return Ok(Some(order)),
                // Damage is reported when playback comes to it.
                _ => {}
            }
        }
        Ok(None)
    }
}
