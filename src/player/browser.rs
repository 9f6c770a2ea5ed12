//! The player's browser.
