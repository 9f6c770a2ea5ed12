//! What the rest of the game does to the pilot at a launch (`docs/formats/campaign.md`).

use std::sync::Arc;

use super::{Machine, Outcome, Pilot, Request, Runner, Settings, Value, Variables};
use crate::formats::graph::Place;
use crate::formats::pilot::SavedPilot;
use crate::{Error, Result};

/// What the game gives a pilot who leaves the fields empty.
const DEFAULT_NAMES: [(&str, &str); 3] =
    [("firstname", "DIRK"), ("pilotname", "LOOSE CANNON"), ("callsign", "INFERNO")];
/// The lowest that opens the Tours of Duty and the Flash Points.
const QUALIFIED_RANK: u32 = 1;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Career {
    has_pilot: bool,
    /// Whether the outermost graph is the one that saved places refer to.
    is_in_main: bool,
    usual_outcome: Option<Outcome>,
    /// The user's settings, which outlive a change of pilot.
    own_values: Arc<[(String, Value)]>,
    log: Option<Arc<Log>>,
}

/// What `slog` keeps for `rlog`.
#[derive(PartialEq)]
struct Log {
    variables: Variables,
    calls: Vec<Place>,
}

impl Machine {
    /// Gives a machine that has yet to move its pilot, and then the user's settings.
    pub(super) fn start_career(&mut self, settings: &Settings, is_in_main: bool) -> Result<()> {
        let has_pilot = settings.pilot != Pilot::None;
        let usual_outcome = settings.outcome.or(has_pilot.then_some(Outcome::Success));
        self.career = Career { has_pilot, is_in_main, usual_outcome, ..Career::default() };
        match &settings.pilot {
            Pilot::Default => self.enrol(),
            Pilot::None => {}
            Pilot::Saved(pilot) if settings.names_a_start() => self.take_values_of(pilot),
            Pilot::Saved(pilot) => self.load_pilot(pilot)?,
        }
        let mut own_values = Vec::new();
        for (name, text) in &settings.variables {
            self.set_variable(name, text)?;
            own_values.extend(self.variable(name).map(|value| (name.clone(), value.clone())));
        }
        self.career.own_values = own_values.into();
        Ok(())
    }

    /// Writes what a flight that ended so leaves in the variables. This answers a [`Request::Mission`].
    pub fn fly(&mut self, outcome: Outcome) {
        outcome.write(&mut self.world.variables);
    }

    /// Flies a waiting mission to the settings' outcome, or else to success if there is a pilot.
    pub(crate) fn answer_as_usual(&mut self) {
        if let (Some(Request::Mission(_)), Some(outcome)) =
            (&self.request, self.career.usual_outcome)
        {
            self.fly(outcome);
        }
    }

    /// Takes a saved pilot's variables. The game's main graph also goes on from where it was saved.
    pub(crate) fn load_pilot(&mut self, pilot: &SavedPilot) -> Result<()> {
        if self.career.is_in_main {
            let fits = pilot.check_places(&self.graphs[0].graph);
            fits.map_err(|cause| Error::format("the saved pilot", cause))?;
            self.graphs[0].calls = pilot.calls.clone();
            if let Some(place) = pilot.place {
                self.graphs.truncate(1);
                self.graphs[0].place = place.next();
                self.runner = Runner::Statements;
            }
        }
        self.take_values_of(pilot);
        Ok(())
    }

    /// Whether `enrol` and the other commands take effect.
    pub(crate) fn has_pilot(&self) -> bool {
        self.career.has_pilot
    }

    /// Whether the graphs have the real game's variables, in which an [`Outcome`] shows.
    pub(crate) fn knows_outcomes(&self) -> bool {
        Outcome::can_be_told_in(&self.world.variables)
    }

    pub(super) fn run_command(&mut self, name: &str) {
        match name.to_ascii_lowercase().as_str() {
            _ if !self.has_pilot() => {}
            "enrol" => self.enrol(),
            "slog" => {
                let (variables, calls) =
                    (self.world.variables.clone(), self.graphs[0].calls.clone());
                self.career.log = Some(Arc::new(Log { variables, calls }));
            }
            "rlog" => {
                if let Some(log) = &self.career.log {
                    self.world.variables.restore(&log.variables);
                    self.graphs[0].calls = log.calls.clone();
                }
            }
            _ => {}
        }
    }

    fn enrol(&mut self) {
        let variables = &mut self.world.variables;
        variables.zero_numbers();
        variables.update_number("rank", |_| QUALIFIED_RANK);
        for (name, text) in DEFAULT_NAMES {
            variables.overwrite(name, Value::Text(text.into()));
        }
        self.apply_own_values();
    }

    fn take_values_of(&mut self, pilot: &SavedPilot) {
        for (name, text) in &pilot.texts {
            self.world.variables.overwrite(name, Value::Text(text.as_str().into()));
        }
        for (name, &number) in &pilot.numbers {
            self.world.variables.overwrite(name, Value::Number(number));
        }
        self.apply_own_values();
    }

    fn apply_own_values(&mut self) {
        for (name, value) in self.career.own_values.iter() {
            self.world.variables.insert(name, value.clone());
        }
    }
}
