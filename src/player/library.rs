//! The player's library.
