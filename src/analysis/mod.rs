//! What can be said about a game.

pub(crate) mod catalogue;
pub(crate) mod check;
pub(crate) mod diff;
mod flow;
mod length;
pub(crate) mod listing;
mod music;
mod presentations;
mod results;
#[cfg(test)]
mod tests;

pub(crate) use length::Length;
pub(crate) use music::{Soundtrack, inherited_tune};
pub(crate) use presentations::{Presentation, Viewing, VisualGroup, presentations};
pub(crate) use results::{ResultChoice, ResultVariable, leaves_no_result, results};

/// A number with a noun that agrees: `1 scene`, `2 scenes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
