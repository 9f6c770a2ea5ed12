//! The input log, and its stored form, the input script.

mod text;

pub(crate) use text::name_and_value;

use crate::formats::graph::Place;
use crate::machine::{Control, Language, Machine, Position, Refresh, Settings, Timing};
use crate::{Error, Result};

/// Something from outside that changes a machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// A key or the mouse.
    Control(Control),
    /// Writes a variable: its name and its value as text.
    Set(String, String),
    /// The waiting request is answered by the variables set so far, and takes no `result` line.
    Answer,
    /// Goes on from a statement of the innermost graph.
    Jump(Place),
}

impl Input {
    pub(super) fn apply(&self, machine: &mut Machine) -> Result<()> {
        match self {
            Self::Control(control) => machine.control(*control),
            Self::Set(name, value) => machine.set_variable(name, value)?,
            Self::Answer => {}
            Self::Jump(place) => machine.jump(*place)?,
        }
        Ok(())
    }
}

/// An input, with its line in the script that it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) input: Input,
    pub(super) line: usize,
}

/// All the input of a run, each at its position. It parses from text and prints as text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputScript {
    /// For messages.
    name: String,
    /// In order of position.
    pub(super) entries: Vec<(Position, Entry)>,
    /// What each flown mission leaves. The last serves all later ones.
    pub(super) results: Vec<Vec<Entry>>,
    language: Option<Language>,
    refresh: Option<Refresh>,
    last: Option<Place>,
    pauses: Vec<(String, u32)>,
}

impl InputScript {
    /// Gives `settings` those that a recording carries.
    pub fn configure(&self, settings: &mut Settings) {
        settings.language = self.language.unwrap_or(settings.language);
        settings.refresh = self.refresh.unwrap_or(settings.refresh);
        settings.last = self.last.or(settings.last);
        if !self.pauses.is_empty() {
            settings.timing = Timing::new(self.pauses.clone());
        }
    }

    /// Each input with its position, in order.
    pub fn inputs(&self) -> impl Iterator<Item = (Position, &Input)> {
        self.entries.iter().map(|(position, entry)| (*position, &entry.input))
    }

    /// This input together with the settings that it was played under, so that it replays alone.
    pub(super) fn with_settings(&self, settings: &Settings, start: Place) -> Self {
        let variables =
            settings.variables.iter().cloned().map(|(name, value)| Input::Set(name, value));
        let jump = (start != Place::default()).then_some(Input::Jump(start));
        let opening =
            variables.chain(jump).map(|input| (Position::default(), Entry { input, line: 0 }));
        Self {
            entries: opening.chain(self.entries.iter().cloned()).collect(),
            language: Some(settings.language),
            refresh: Some(settings.refresh).filter(|&refresh| refresh != Refresh::VGA),
            last: settings.last,
            pauses: settings.timing.pauses().map(|(node, pause)| (node.into(), pause)).collect(),
            ..self.clone()
        }
    }

    /// Finds a wrong variable or value at once, and not when playback comes to it.
    pub(super) fn check(&self, machine: &Machine) -> Result<()> {
        let mut trial = machine.clone();
        let all = self.entries.iter().map(|(_, entry)| entry).chain(self.results.iter().flatten());
        all.filter(|entry| matches!(entry.input, Input::Set(..)))
            .try_for_each(|entry| self.apply(entry, &mut trial))
    }

    pub(super) fn apply(&self, entry: &Entry, machine: &mut Machine) -> Result<()> {
        entry.input.apply(machine).map_err(|error| locate(error, &self.name, entry.line))
    }
}

fn locate(error: Error, name: &str, line: usize) -> Error {
    error.within(format_args!("{name}: line {line}"))
}
