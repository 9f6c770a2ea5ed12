//! What to export, and how.

use std::str::FromStr;

use super::recorder::Sound;
use crate::engine::timeline::Playback;
use crate::{Error, Result};

/// One run of a film, which may have several in a row.
#[derive(Clone)]
pub(crate) struct FilmPart {
    pub(crate) playback: Playback,
    pub(crate) sound: Sound,
    /// Of a story, whose opening and flights are then marked.
    pub(crate) title: Option<String>,
}

/// The choices that an export adds to those of playback.
#[derive(Clone, Default)]
pub(crate) struct ExportOptions {
    /// The first retrace to write, counted over all parts.
    pub(crate) from: u64,
    /// The retrace to stop before.
    pub(crate) limit: Option<u64>,
    /// Frames a second, in place of one for each retrace.
    pub(crate) fps: Option<u32>,
    pub(crate) video: VideoOptions,
}

/// The choices for video that FFmpeg encodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct VideoOptions {
    pub(crate) height: u32,
    /// The shape that black bars widen the picture to.
    pub(crate) pad: Option<FrameShape>,
    pub(crate) burns_subtitles: bool,
}

impl Default for VideoOptions {
    fn default() -> Self {
        Self { height: 960, pad: None, burns_subtitles: false }
    }
}

/// Width over height. It parses from `16:9`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FrameShape(pub(super) f64);

impl FromStr for FrameShape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |side: &str| side.trim().parse::<f64>().ok();
        let shape =
            text.split_once(':').and_then(|(width, height)| Some(side(width)? / side(height)?));
        let shape = shape.filter(|shape| (4.0 / 3.0..=4.0).contains(shape)).map(Self);
        shape.ok_or_else(|| {
            Error::refused(format!("\"{text}\" is not a shape from 4:3 to 4:1, such as 16:9"))
        })
    }
}
