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
mod options;
mod presentation;
mod recorder;
mod rehearsal;
mod shots;
mod sink;
mod stills;
mod subtitles;
mod tune;
mod video;
mod wav;

pub(crate) use film::FilmWriter;
pub(crate) use format::ExportFormat;
pub(crate) use group::group_settings;
pub(crate) use options::{ExportOptions, FilmPart, FrameShape, VideoOptions};
pub(crate) use presentation::presentation;
pub(crate) use recorder::{Sound, SoundRecorder};
pub(crate) use sink::FilmLayout;
pub(crate) use stills::{ShotSize, screenshot};
pub(crate) use tune::tune_wav;
