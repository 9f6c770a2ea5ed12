//! What can be done with a game besides watching it. These may use files and threads.

pub(crate) mod build;
pub(crate) mod catalogue;
pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod diff;
#[cfg(target_family = "wasm")]
pub(crate) mod downloads;
pub(crate) mod export;
pub(crate) mod finding;
pub(crate) mod guard;
mod input;
pub(crate) mod ledger;
pub(crate) mod listing;
pub(crate) mod media;
mod open;
pub(crate) mod output;
#[cfg_attr(target_family = "wasm", path = "serial.rs")]
pub(crate) mod parallel;
pub(crate) mod prefetch;
pub(crate) mod progress;
pub(crate) mod route;
pub(crate) mod soundfont;
mod table;
pub(crate) mod text_file;
pub(crate) mod watch;

/// A number with a noun that agrees: `1 scene`, `2 scenes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
