//! The player's audio.
