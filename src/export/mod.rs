//! Playback as files.

pub(crate) mod extract;
