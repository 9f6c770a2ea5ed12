//! The game's own settings files.
