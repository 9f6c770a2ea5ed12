//! Playback as values. Nothing here has a file, a thread, a clock or a device.

pub(crate) mod flow;
pub mod machine;
pub mod session;
pub mod sound;
pub mod stories;
pub mod timeline;
