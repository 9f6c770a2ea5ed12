//! The game's edition.
