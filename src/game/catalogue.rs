//! The game's catalogue.
