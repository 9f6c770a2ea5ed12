//! Which kind of file a name asks for.

use std::path::{Path, is_separator};

use super::encoders::Container;
use crate::{Error, Result};

/// What an export writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExportFormat {
    Avi,
    Video(Container),
    Gif,
    Apng,
    /// A folder with one PNG a frame.
    Frames,
    Wav,
    Srt,
    Vtt,
}

impl ExportFormat {
    /// Chooses by the extension. It fails, before any work is done, if the format needs an FFmpeg that is not there.
    pub(crate) fn of(path: &Path) -> Result<Self> {
        if path.to_string_lossy().ends_with(is_separator) {
            return Ok(Self::Frames);
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = match extension.as_str() {
            "avi" => Self::Avi,
            "mp4" => Self::Video(Container::Mp4),
            "mkv" => Self::Video(Container::Matroska),
            "webm" => Self::Video(Container::WebM),
            "gif" => Self::Gif,
            "png" | "apng" => Self::Apng,
            "wav" => Self::Wav,
            "srt" => Self::Srt,
            "vtt" => Self::Vtt,
            _ if extension.is_empty() || path.is_dir() => Self::Frames,
            _ => {
                return Err(Error::unfit(path.display(), format!("there is no export to .{extension}"))
                    .with_hint("use .avi, .mp4, .mkv, .webm, .gif, .png, .wav, .srt or .vtt, or end the name with / for a folder of PNGs"));
            }
        };
        if let Self::Video(container) = format
            && let Err(lacking) = container.arguments()
        {
            return Err(Error::unfit(
                path.display(),
                format!("writing .{extension} needs {lacking}"),
            )
            .with_hint(
                "put a full `ffmpeg` on the PATH, or export to .avi, which needs no other program",
            ));
        }
        Ok(format)
    }

    pub(crate) fn has_sound(self) -> bool {
        matches!(self, Self::Avi | Self::Video(_) | Self::Wav)
    }

    pub(crate) fn is_subtitles(self) -> bool {
        matches!(self, Self::Srt | Self::Vtt)
    }
}
