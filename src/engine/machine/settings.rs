//! All that decides a run, apart from the game and the input.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Outcome, Refresh, Tick, Timing};
use crate::formats::graph::Place;
use crate::formats::pilot::SavedPilot;
use crate::{Error, Result};

/// What to play, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// A graph's name, with or without `.par`, or its identifier as `#86b7b578`.
    pub program: String,
    /// The function to start in, by name. The default is the first.
    pub function: Option<String>,
    /// The statement to start at, in place of a function.
    pub start: Option<Place>,
    /// A statement of the program after which playback ends.
    pub last: Option<Place>,
    /// The language of the briefings.
    pub language: Language,
    /// Whose career it is.
    pub pilot: Pilot,
    /// How a flight ends if nothing else says. The default is success, if there is a pilot.
    pub outcome: Option<Outcome>,
    /// Names and values to set before anything plays, and again after each change of pilot.
    pub variables: Vec<(String, String)>,
    /// The rate of retraces.
    pub refresh: Refresh,
    /// The rate that animations follow.
    pub tick: Tick,
    /// The pauses before scenes.
    pub timing: Timing,
}

impl Settings {
    /// The defaults for `PROGRAM` or `PROGRAM:FUNCTION`.
    pub fn new(target: &str) -> Self {
        let (program, function) = match target.split_once(':') {
            Some((program, function)) => (program, Some(function.into())),
            None => (target, None),
        };
        Self {
            program: program.into(),
            function,
            start: None,
            last: None,
            language: Language::default(),
            pilot: Pilot::default(),
            outcome: None,
            variables: Vec::new(),
            refresh: Refresh::default(),
            tick: Tick::default(),
            timing: Timing::default(),
        }
    }

    /// Whether a function or a statement is named, which outranks a saved pilot's place.
    pub(crate) fn names_a_start(&self) -> bool {
        self.function.is_some() || self.start.is_some()
    }
}

/// Who flies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Pilot {
    /// A new one with the game's default names, who is qualified for every campaign.
    #[default]
    Default,
    /// Nobody: names show as placeholders, and launches write nothing of their own accord.
    None,
    /// One whom the game saved. Its main graph resumes there, unless a start is named.
    Saved(SavedPilot),
}

/// A language of the game's briefings. It prints as the name of its folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// The one that stands in for a missing translation.
    #[default]
    English,
    /// French.
    French,
    /// German.
    German,
    /// Italian.
    Italian,
    /// Spanish.
    Spanish,
}

impl Language {
    /// In the order of the game's set-up program.
    pub const ALL: [Self; 5] =
        [Self::English, Self::French, Self::German, Self::Italian, Self::Spanish];

    /// The name of its folder.
    pub fn name(self) -> &'static str {
        ["english", "french", "german", "italian", "spanish"][self as usize]
    }
}

impl Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(text)).ok_or_else(
            || {
                let names = Self::ALL.map(Self::name).join(", ");
                Error::refused(format!("\"{text}\" is not one of the game's languages: {names}"))
            },
        )
    }
}
