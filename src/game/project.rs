//! The game's project.
