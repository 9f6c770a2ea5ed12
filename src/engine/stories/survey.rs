//! Skimming a function to see what it flies and shows.

use std::collections::BTreeSet;

use crate::engine::machine::{Machine, Request, Value};
use crate::formats::graph::{Op, Place};

/// Several times what the real game's longest campaign takes.
const MOST_MOVES: usize = 50_000;

/// What a machine came by on its way to the end.
#[derive(Default)]
pub(super) struct Survey {
    /// The machine at each launch, with the mission's number.
    pub(super) flights: Vec<(u32, Machine)>,
    pub(super) commands: Vec<String>,
    /// The machine on first coming to each function of the outermost graph.
    pub(super) entries: Vec<Machine>,
    /// The functions that showed a scene or ran another graph.
    pub(super) showing: BTreeSet<usize>,
    pub(super) moves: usize,
}

impl Survey {
    /// Skims an unattended machine to its end, or to the last of `most_flights`.
    /// Gives none if it fails, or goes on for ever.
    pub(super) fn of(mut machine: Machine, most_flights: usize) -> Option<Self> {
        let mut survey = Self::default();
        while !machine.has_ended() && survey.flights.len() < most_flights {
            survey.moves += 1;
            if survey.moves > MOST_MOVES {
                return None;
            }
            survey.note_statement(&machine);
            machine.skim().ok()?;
            match machine.request() {
                Some(Request::Mission(number)) => {
                    survey.flights.push((number.parse().unwrap_or_default(), machine.clone()));
                }
                Some(Request::Command(name)) => survey.commands.push(name.to_ascii_lowercase()),
                _ => {}
            }
            machine.answer_as_usual();
        }
        Some(survey)
    }

    fn note_statement(&mut self, machine: &Machine) {
        let at = place(machine);
        if !self.has_entered(at.function) {
            self.entries.push(machine.clone());
        }
        let op = machine.graphs()[0].graph.statement(at).map(|statement| &statement.op);
        if matches!(op, Some(Op::Scene(_) | Op::Run(_))) {
            self.showing.insert(at.function);
        }
    }

    pub(super) fn has_entered(&self, function: usize) -> bool {
        self.entries.iter().any(|entry| place(entry).function == function)
    }

    pub(super) fn missions(&self) -> Vec<u32> {
        self.flights.iter().map(|&(number, _)| number).collect()
    }

    /// Whether a flight was made with the variable of this mode set.
    pub(super) fn flies_in(&self, mode: &str) -> bool {
        self.flights.iter().any(|(_, it)| matches!(it.variable(mode), Some(Value::Number(1..))))
    }

    pub(super) fn is_training(&self) -> bool {
        self.flies_in("training") || self.commands.iter().any(|name| name == "strain")
    }
}

/// Where the outermost graph is.
pub(super) fn place(machine: &Machine) -> Place {
    machine.graphs()[0].place
}
