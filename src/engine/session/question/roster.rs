//! The pilots on offer at `enrol`: two new ones, and those saved with the game.

use super::Answer;
use crate::engine::machine::{Machine, Value};
use crate::engine::timeline::Input;
use crate::formats::pilot::SavedPilot;

const QUALIFIED: usize = 0;
const RECRUIT: usize = 1;

/// Whether `enrol` makes a pilot here whose rank can be chosen.
pub(super) fn is_open(machine: &Machine) -> bool {
    machine.has_pilot() && rank(machine).is_some()
}

/// The qualified pilot, unless the user has set the rank to 0.
pub(super) fn suggested(machine: &Machine) -> usize {
    if rank(machine) == Some(0) { RECRUIT } else { QUALIFIED }
}

pub(super) fn answers(machine: &Machine) -> Vec<Answer> {
    let new_pilot = |kind: &str, wanted: u32| {
        let change = Input::Set("rank".into(), wanted.to_string());
        let label = format!("{kind}, rank {}", wanted.cast_signed());
        Answer::new(label, (rank(machine) != Some(wanted)).then_some(change))
    };
    let qualified = new_pilot("A qualified pilot", rank(machine).unwrap_or(1).max(1));
    let recruit = new_pilot("A recruit who has yet to train", 0);
    let saves = machine.game().saved_pilots().into_iter().map(|(file, pilot)| match pilot {
        Ok(pilot) => saved(&file, pilot),
        Err(error) => Answer::refused(format!("{file} cannot be read"), error.message().into()),
    });
    [qualified, recruit].into_iter().chain(saves).collect()
}

fn rank(machine: &Machine) -> Option<u32> {
    match machine.variable("rank")? {
        &Value::Number(rank) => Some(rank),
        Value::Text(_) => None,
    }
}

fn saved(file: &str, pilot: SavedPilot) -> Answer {
    let [first, last] = ["firstname", "pilotname"].map(|it| pilot.text(it).unwrap_or_default());
    let [rank, score, status] =
        ["rank", "score", "status"].map(|it| pilot.number(it).unwrap_or(0).cast_signed());
    let label = format!("{first} {last}, rank {rank}, score {score} ({file})");
    let fate = match status {
        0 => return Answer::new(label, [Input::Load(pilot)]),
        1 => "Suffered a critical loss",
        2 => "Dismissed",
        3 => "Missing in action",
        4 => "Killed",
        _ => "Not on active duty",
    };
    Answer::refused(label, format!("{fate}, and cannot fly again"))
}
