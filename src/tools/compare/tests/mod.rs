//! Captures that are real, and captures that are made with known things done to them.

mod decoding;
mod files;
mod made;
mod paths;
mod recovery;
mod trials;
