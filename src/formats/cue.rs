//! Cue sheets.
