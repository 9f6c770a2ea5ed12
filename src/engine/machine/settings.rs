//! All that decides a run, apart from the game and the input.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::{Language, Locale, Outcome, Refresh, Tick, Timing, one_of};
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
    /// A language that was added to the game, in place of `language`.
    pub added_language: Option<Locale>,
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
    /// Plays with nobody at the controls, as a story does.
    pub unattended: Option<Unattended>,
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
            added_language: None,
            pilot: Pilot::default(),
            outcome: None,
            variables: Vec::new(),
            refresh: Refresh::default(),
            tick: Tick::default(),
            timing: Timing::default(),
            unattended: None,
        }
    }

    /// The language of the briefings, be it an original or an added one.
    pub fn locale(&self) -> Locale {
        self.added_language.unwrap_or(self.language.into())
    }

    /// Chooses any of [`Locale::all_of`] the game.
    pub fn set_locale(&mut self, locale: Locale) {
        self.language = locale.original().unwrap_or_default();
        self.added_language = locale.original().is_none().then_some(locale);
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

/// How far to play with nobody at the controls. A caption that would wait for a key stays for
/// the time that it takes to read, and playback ends where the viewer would have to choose: at a
/// menu or the roster, on going back to the program's start, or at a return with no caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unattended {
    /// Flights take their outcome without a question.
    ThroughFlights,
    /// A flight ends playback too.
    UntilFlight,
}

/// As an input script spells it.
impl Display for Unattended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["through-flights", "until-flight"][*self as usize])
    }
}

impl FromStr for Unattended {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        one_of(text, &[Self::ThroughFlights, Self::UntilFlight])
    }
}
