//! Playback as files: video, sound, pictures and subtitles, all on emulated time.

mod apng;
mod avi;
pub(crate) mod extract;
pub(crate) mod ffmpeg;
mod film;
mod format;
mod gif;
mod shots;
mod stills;
mod subtitles;
mod video;
mod wav;

pub(crate) use film::{Film, Layout};
pub(crate) use format::Format;
pub(crate) use stills::screenshot;
