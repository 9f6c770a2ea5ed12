//! The way to any statement from the game's start, by clicks, outcomes and skips alone.
//!
//! A walk finds the fewest decisions with no scene shown, and a drive then plays them to get the input.

mod destination;
mod drive;
mod fork;
mod map;
mod relevance;
#[cfg(test)]
mod tests;
mod walk;

use std::ops::ControlFlow;

pub(crate) use fork::{Fork, LONGEST_STRETCH};
pub(crate) use map::{CampaignMap, MapLandmark, MapSite};

use crate::engine::machine::{Machine, Settings, with_those_it_runs};
use crate::engine::timeline::InputScript;
use crate::tools::counted;
use crate::{Game, Result};
use destination::Destination;
use drive::Drive;
use relevance::Relevance;
use walk::{MOST_FORKS, Onlooker, Thoroughness, WalkEnd, walk};

pub(crate) enum RouteAnswer {
    /// A finding, whose position is just before the target.
    Found(Box<InputScript>),
    /// Why not, as a sentence.
    NoWay(String),
}

impl Onlooker for Destination {
    fn pass(&mut self, machine: &Machine) -> ControlFlow<()> {
        if self.is_next(machine) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Of `chosen`, a route takes the language, the clocks and the variables.
pub(crate) fn find(game: &Game, target: &str, chosen: &Settings) -> Result<RouteAnswer> {
    let mut settings = Settings {
        tick: chosen.tick,
        refresh: chosen.refresh,
        variables: chosen.variables.clone(),
        ..Settings::new(&start_for(game, target)?)
    };
    settings.set_locale(chosen.locale());
    let (start, program) = (Machine::new(game, &settings)?, &settings.program);
    let mut destination = Destination::parse(target, &start)?;
    let relevance = Relevance::of(game, program);
    let mut end = walk(&start, &relevance, Thoroughness::Complete, &mut destination);
    let is_complete = !matches!(end, WalkEnd::OverLimit);
    if !is_complete {
        end = walk(&start, &relevance, Thoroughness::Sparing, &mut destination);
    }
    let no_way = format!("way to {target} from the start of {program}");
    let decisions = match end {
        WalkEnd::Stopped(decisions) => decisions,
        WalkEnd::Exhausted if is_complete => {
            return Ok(RouteAnswer::NoWay(format!("there is no {no_way}")));
        }
        _ => {
            let limits = format!("{MOST_FORKS} choices, each within {LONGEST_STRETCH} statements");
            return Ok(RouteAnswer::NoWay(format!("no {no_way} was found in {limits}")));
        }
    };
    let Drive { machine, inputs, .. } = Drive::to(&destination, &start, &decisions)?;
    let mut script = InputScript::of_inputs(inputs).with_settings(&settings, None);
    let doubt = if is_complete { "" } else { ", which may not be the fewest" };
    let choices = counted(decisions.len(), "choice");
    script.header.notes = vec![format!("To {} in {choices}{doubt}", machine.innermost().node())];
    script.header.program = Some(settings.program);
    script.header.position = Some(machine.position());
    Ok(RouteAnswer::Found(script.into()))
}

/// The program that the game starts with. One that it never runs is a start of its own.
fn start_for(game: &Game, target: &str) -> Result<String> {
    let named = target.split(':').next().unwrap_or(target).trim();
    let own = game.graph(named).is_ok().then(|| crate::game::program_name(named));
    let leads_there = |start: &String| {
        own.as_ref().is_none_or(|own| with_those_it_runs(game, start).any(|(it, _)| it == *own))
    };
    let starts = [game.start_program(), game.main_program()];
    let start = starts.into_iter().flatten().find(leads_there);
    start.or(own).map_or_else(|| game.intro(), Ok)
}
