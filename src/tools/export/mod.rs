//! Playback as files: video, sound, pictures and subtitles, all on emulated time.

mod apng;
mod avi;
mod encoders;
pub(crate) mod extract;
pub(crate) mod ffmpeg;
mod film;
mod format;
mod gif;
mod group;
mod presentation;
mod recorder;
mod shots;
mod stills;
mod subtitles;
mod video;
mod wav;

pub(crate) use film::{Film, Layout, VIDEO_HEIGHT};
pub(crate) use format::Format;
pub(crate) use group::group_settings;
pub(crate) use presentation::{Options, presentation};
pub(crate) use recorder::{Recorder, Sound};
pub(crate) use stills::screenshot;
