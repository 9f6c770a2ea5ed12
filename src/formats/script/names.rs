//! The names of variables, functions and labels, which a graph need not keep distinct.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display};

use super::lex::{Line, Parsed, quote};
use super::{Mistake, TextSpan, closest};
use crate::formats::cp437;

/// The most characters in each kind of name.
pub(crate) mod longest {
    /// Of a picture, an animation or a route.
    pub(crate) const RESOURCE: usize = 8;
    pub(crate) const FUNCTION: usize = 10;
    pub(crate) const VARIABLE: usize = 20;
    pub(crate) const OTHER: usize = 81;
}

/// A name as a script writes it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    pub(super) text: String,
    /// Which of several things of this name is meant, from 1.
    copy: u16,
}

impl Name {
    pub(super) fn read(line: &mut Line, longest: usize) -> Parsed<(Self, TextSpan)> {
        let (text, span) = (line.name(longest)?, line.last);
        let copy = if line.take("@") { line.u16()? } else { 1 };
        Ok((Self { text, copy }, span))
    }

    fn folded(&self) -> Self {
        Self { text: self.text.to_ascii_lowercase(), copy: self.copy }
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.copy {
            1 => f.write_str(&spell(&self.text)),
            copy => write!(f, "{}@{copy}", spell(&self.text)),
        }
    }
}

/// A name bare if it would read back the same, and otherwise in quotes.
pub(super) fn spell(name: &str) -> String {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_%.-".contains(c);
    match !name.is_empty() && name.chars().all(plain) {
        true => name.into(),
        false => quote(&cp437::encode_lossy(name)),
    }
}

/// A spelling for each name that no other has.
pub(super) fn spell_distinctly<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut copies = HashMap::new();
    let spelling = |text: &'a String| {
        let copy = copies.entry(text).and_modify(|copy| *copy += 1).or_insert(1);
        Name { text: text.clone(), copy: *copy }.to_string()
    };
    names.map(spelling).collect()
}

/// The positions that names of one kind stand for.
#[derive(Debug, Default)]
pub(super) struct NameScope {
    exact: BTreeMap<Name, usize>,
    folded: BTreeMap<Name, usize>,
}

impl NameScope {
    pub(super) fn declare(&mut self, name: &Name, span: TextSpan, position: usize) -> Parsed<()> {
        if self.exact.contains_key(name) {
            return Err(Mistake::new(span, format_args!("`{name}` is declared twice")));
        }
        self.exact.insert(name.clone(), position);
        self.folded.entry(name.folded()).or_insert(position);
        Ok(())
    }

    pub(super) fn find(&self, name: &Name) -> Option<usize> {
        self.exact.get(name).or_else(|| self.folded.get(&name.folded())).copied()
    }

    /// The name here that an unknown one is most likely a slip for.
    pub(super) fn closest(&self, name: &Name) -> Option<&str> {
        closest(&name.text, self.exact.keys().map(|known| known.text.as_str()))
    }
}
