//! Reading one of a few named choices.

use std::fmt::Display;

use crate::{Error, Result};

/// The choice that prints as `word`, in any case.
pub(crate) fn one_of<T: Copy + Display>(word: &str, choices: &[T]) -> Result<T> {
    let names: Vec<_> = choices.iter().map(T::to_string).collect();
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(word));
    let unknown = || Error::refused(format!("\"{word}\" is not one of {}", names.join(", ")));
    found.map(|number| choices[number]).ok_or_else(unknown)
}
