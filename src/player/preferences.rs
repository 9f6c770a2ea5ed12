//! The player's preferences.
