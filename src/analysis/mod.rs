//! What can be said about a game.

pub(crate) mod diff;
