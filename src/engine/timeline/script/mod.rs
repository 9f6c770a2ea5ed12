//! The input log, and its stored form, the input script.

mod finding;
mod resuming;
mod text;

pub(crate) use text::name_and_value;

use crate::engine::machine::{
    Control, Locale, Machine, Outcome, Pilot, Position, Refresh, Request, Settings, Tick, Timing,
    Unattended,
};
use crate::formats::graph::Place;
use crate::formats::pilot::SavedPilot;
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
    /// The waiting mission ends so, and takes no `result` line.
    Outcome(Outcome),
    /// Takes a saved pilot's variables, and resumes where the game saved them.
    Load(SavedPilot),
    /// Shows briefings in this language from now on, starting with the one on the screen.
    Language(Locale),
}

impl Input {
    /// Whether it settles the waiting request.
    pub(super) fn is_answer(&self) -> bool {
        matches!(self, Self::Answer | Self::Outcome(_))
    }

    pub(crate) fn apply(&self, machine: &mut Machine) -> Result<()> {
        let is_at_mission = matches!(machine.request(), Some(Request::Mission(_)));
        match self {
            Self::Answer if machine.request().is_none() => return Err(stray("launch")),
            Self::Outcome(_) if !is_at_mission => return Err(stray("mission")),
            Self::Control(control) => machine.control(*control),
            Self::Set(name, value) => machine.set_variable(name, value)?,
            Self::Answer => {}
            Self::Jump(place) => machine.jump(*place)?,
            Self::Outcome(outcome) => machine.fly(*outcome),
            Self::Load(pilot) => machine.load_pilot(pilot)?,
            Self::Language(language) => machine.set_language(*language)?,
        }
        Ok(())
    }
}

/// An input, with its line in the script that it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ScriptEntry {
    pub(super) input: Input,
    pub(super) line: usize,
}

/// All the input of a run, each at its position. It parses from text and prints as text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputScript {
    /// For messages.
    name: String,
    /// In order of position.
    pub(super) entries: Vec<(Position, ScriptEntry)>,
    /// What each flown mission leaves. The last serves all later ones.
    pub(super) results: Vec<Vec<ScriptEntry>>,
    language: Option<Locale>,
    tick: Option<Tick>,
    pilot: Option<Pilot>,
    variables: Vec<(String, String)>,
    refresh: Option<Refresh>,
    last: Option<Place>,
    unattended: Option<Unattended>,
    pauses: Vec<(String, u32)>,
    pub(crate) header: FindingHeader,
}

/// The lines that make an input script a finding: which run it is, and where to open it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FindingHeader {
    /// The hash of the game that it was made with.
    pub(crate) game: Option<String>,
    pub(crate) program: Option<String>,
    pub(crate) position: Option<Position>,
    /// Each as it is typed.
    pub(crate) breakpoints: Vec<String>,
    /// A line each.
    pub(crate) notes: Vec<String>,
}

impl InputScript {
    /// `inputs` are in order of position.
    pub(crate) fn of_inputs(inputs: Vec<(Position, Input)>) -> Self {
        let entries = inputs.into_iter().map(|(at, input)| (at, ScriptEntry { input, line: 0 }));
        Self { entries: entries.collect(), ..Self::default() }
    }

    /// Gives `settings` those that a recording carries.
    pub fn configure(&self, settings: &mut Settings) {
        settings.set_locale(self.language.unwrap_or(settings.locale()));
        settings.tick = self.tick.unwrap_or(settings.tick);
        if let Some(pilot) = &self.pilot {
            settings.pilot = pilot.clone();
        }
        settings.variables.extend(self.variables.iter().cloned());
        settings.refresh = self.refresh.unwrap_or(settings.refresh);
        settings.last = self.last.or(settings.last);
        settings.unattended = self.unattended.or(settings.unattended);
        if !self.pauses.is_empty() {
            settings.timing = Timing::new(self.pauses.clone());
        }
    }

    /// Whether it states its settings, as every recording does.
    pub(crate) fn is_recording(&self) -> bool {
        self.language.is_some()
    }

    /// Each input with its position, in order.
    pub fn inputs(&self) -> impl Iterator<Item = (Position, &Input)> {
        self.entries.iter().map(|(position, entry)| (*position, &entry.input))
    }

    /// This input together with the settings that it was played under, so that it replays alone.
    pub(crate) fn with_settings(&self, settings: &Settings, start: Option<Place>) -> Self {
        let unread = |input| ScriptEntry { input, line: 0 };
        let jump = start.filter(|&start| start != Place::default()).map(Input::Jump);
        let opening = jump.map(|jump| (Position::default(), unread(jump)));
        let mut results = self.results.clone();
        if results.is_empty() {
            results.extend(settings.outcome.map(|outcome| vec![unread(Input::Outcome(outcome))]));
        }
        let mut pilot = settings.pilot.clone();
        // The replay names no start, and must not resume where this run did not.
        if let (Pilot::Saved(pilot), Some(_)) = (&mut pilot, start) {
            (pilot.calls, pilot.place) = (Vec::new(), None);
        }
        Self {
            entries: opening.into_iter().chain(self.entries.iter().cloned()).collect(),
            results,
            language: Some(settings.locale()),
            tick: Some(settings.tick),
            pilot: Some(pilot),
            variables: settings.variables.clone(),
            refresh: Some(settings.refresh).filter(|&refresh| refresh != Refresh::VGA),
            last: settings.last,
            unattended: settings.unattended,
            pauses: settings.timing.pauses().map(|(node, pause)| (node.into(), pause)).collect(),
            header: FindingHeader {
                program: self.header.program.clone(),
                ..FindingHeader::default()
            },
            ..self.clone()
        }
    }

    /// Finds a wrong variable or value at once, and not when playback comes to it.
    pub(super) fn check(&self, machine: &Machine) -> Result<()> {
        let mut trial = machine.clone();
        let all = self.entries.iter().map(|(_, entry)| entry).chain(self.results.iter().flatten());
        all.filter(|entry| matches!(entry.input, Input::Set(..) | Input::Load(_)))
            .try_for_each(|entry| self.apply(entry, &mut trial))
    }

    pub(super) fn apply(&self, entry: &ScriptEntry, machine: &mut Machine) -> Result<()> {
        entry.input.apply(machine).map_err(|error| locate(error, &self.name, entry.line))
    }
}

fn stray(wanted: &str) -> Error {
    Error::script(format!("this answer falls where there is no {wanted}")).with_hint(
        "a recording replays only with the game, program and options that it was made with",
    )
}

fn locate(error: Error, name: &str, line: usize) -> Error {
    error.within(format_args!("{name}: line {line}"))
}
