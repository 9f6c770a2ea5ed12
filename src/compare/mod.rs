//! Playback against a capture.
