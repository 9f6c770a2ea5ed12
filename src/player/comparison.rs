//! The player's comparison.
