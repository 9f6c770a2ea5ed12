//! The game's source.
