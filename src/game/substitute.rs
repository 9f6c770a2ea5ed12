//! The game's substitute.
