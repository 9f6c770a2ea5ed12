//! A game's presentations and visual groups, with their lengths and music.

mod length;
mod presentations;
mod report;
#[cfg(test)]
mod tests;

pub(crate) use length::Length;
pub(crate) use presentations::{Presentation, Viewing, VisualGroup, presentations};
pub(crate) use report::GameListing;
