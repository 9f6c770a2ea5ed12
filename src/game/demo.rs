//! The game's demo.
