//! Graphs as text. `docs/script.md` is the reference for the language.

mod compile;
mod dot;
mod json;
mod lex;
mod listing;
mod mistake;
mod names;
mod outline;
mod print;
mod scene;
#[cfg(test)]
mod tests;
mod transcript;

pub(crate) use compile::{Script, StatementOrigin};
pub(crate) use dot::{dot, dot_text};
pub(crate) use json::json;
pub(crate) use listing::{Listing, audio_text};
pub(crate) use mistake::{Mistake, TextSpan, closest, join_mistakes};
pub(crate) use names::longest;
pub(crate) use print::{Notes, print_with_notes};
pub(crate) use transcript::transcript;

use crate::formats::{Graph, text};

/// The words that begin a script, before the version of its language.
const SIGNATURE: [&str; 2] = ["retrace", "script"];
/// The version that is written, and the latest that is read.
const VERSION: u32 = 1;

/// Compiles a script. The error shows each mistake with its line and a caret.
pub fn parse(text: &str) -> crate::Result<Graph> {
    Script::compile(text)
        .map(|script| script.graph)
        .map_err(|mistakes| join_mistakes(Mistake::show_all(&mistakes, "script", text)))
}

/// The script of a graph whose branch targets and variables are valid, as those of a parsed one are.
pub fn print(graph: &Graph) -> String {
    print_with_notes(graph, Notes::default())
}

/// Whether a file that starts with these bytes says that it is a script.
pub(crate) fn has_signature(start: &[u8]) -> bool {
    let text = text::skim(start);
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(lex::COMMENT));
    let words = lines.flat_map(str::split_whitespace).take(SIGNATURE.len());
    words.map(str::to_ascii_lowercase).eq(SIGNATURE)
}
