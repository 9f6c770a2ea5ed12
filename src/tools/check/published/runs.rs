//! Repeating the runs that were made with the game's own interpreter.

use super::Figure;
use super::facts::{MissionRun, Step};
use crate::engine::machine::{Machine, Request, Settings, Unattended, Value};
use crate::engine::stories::{OPENING_VALUES, in_ranges};
use crate::formats::Menu;
use crate::formats::graph::{Op, Place};
use crate::{ErrorKind, Game, Result};

/// A run ends within this many statements other than branches, assignments and returns.
const LONGEST_RUN: u32 = 12_000;
/// A bound on statements of all types, for a loop of nothing but those three.
const MOST_STATEMENTS: u64 = 200_000;

const SET_BY_A_FLIGHT: [(&str, u32); 4] =
    [("outcome", 0), ("status", 0), ("miss_val", 1), ("safe", 1)];
const ADDED_BY_A_FLIGHT: [(&str, u32); 5] =
    [("score", 137), ("num_hours", 3), ("a2akills", 1), ("a2gkills", 1), ("num_miss", 1)];

pub(super) fn all_successes(game: &Game, main: &str, run: &MissionRun) -> Figure {
    let flown = fly_all(game, main, run).map(|missions| in_ranges(&missions));
    let published: Vec<_> = run.missions.clone().collect();
    Figure::new(format!("run of {}", run.function), flown, in_ranges(&published))
}

fn fly_all(game: &Game, main: &str, run: &MissionRun) -> Result<Vec<u32>> {
    // The default pilot has every number but `rank` at 0.
    let settings = Settings::new(&format!("{main}:{}", run.function));
    let unattended = Some(Unattended::ThroughFlights);
    let mut machine = Machine::new(game, &Settings { unattended, ..settings })?;
    for (name, value) in OPENING_VALUES.into_iter().chain([("rank", run.rank)]) {
        set(&mut machine, name, value)?;
    }
    let graph = game.graph(main)?;
    let (mut flown, mut length) = (Vec::new(), 0);
    for _ in 0..MOST_STATEMENTS {
        let place = machine.innermost().place;
        let Some(op) = graph.statement(place).map(|it| &it.op) else { return Ok(flown) };
        length += u32::from(!matches!(op, Op::Branch(_) | Op::Assign(_) | Op::Return));
        match op {
            _ if length > LONGEST_RUN => break,
            _ if machine.has_ended() => return Ok(flown),
            Op::Launch(name) if name.eq_ignore_ascii_case("%mission") => {
                machine.skim()?;
                flown.push(number(&machine, "mission")?);
                succeed(&mut machine)?;
            }
            Op::Run(_) if graph.statement(place.next()).is_none() => return Ok(flown),
            Op::Run(_) => machine.jump(place.next())?,
            _ => machine.skim()?,
        }
    }
    Err(ErrorKind::Limit.error("it was given up before it came to an end"))
}

fn succeed(machine: &mut Machine) -> Result<()> {
    for (name, value) in SET_BY_A_FLIGHT {
        set(machine, name, value)?;
    }
    for (name, gain) in ADDED_BY_A_FLIGHT {
        set(machine, name, number(machine, name)?.wrapping_add(gain))?;
    }
    Ok(())
}

pub(super) fn clicks(game: &Game, main: &str, start: Place, steps: &[Step]) -> Figure {
    let points = steps.iter().filter_map(|step| match step {
        Step::Click(x, y) => Some(format!("{x},{y}")),
        _ => None,
    });
    let what = format!("clicks at {}", points.collect::<Vec<_>>().join(" "));
    let published: Vec<_> = steps.iter().filter_map(expectation).collect();
    let settings = Settings { start: Some(start), ..Settings::new(main) };
    let found = Machine::new(game, &settings).and_then(|machine| {
        let mut viewer = ScriptedPlayer { machine, last_menu: None, budget: MOST_STATEMENTS };
        let mut found = Vec::new();
        for step in steps {
            let seen = viewer.take(step)?;
            let is_astray = seen != expectation(step);
            found.extend(seen);
            if is_astray {
                break;
            }
        }
        Ok(found.join(", "))
    });
    Figure::new(what, found, published.join(", "))
}

/// What a [`ScriptedPlayer`] should see at a step.
fn expectation(step: &Step) -> Option<String> {
    Some(match step {
        Step::Click(..) | Step::Set(..) => return None,
        Step::Holds(name, value) => format!("{name} {value}"),
        Step::Flight(mission) => format!("flight {mission}"),
        Step::Command(name) => (*name).into(),
        Step::Route => ROUTE.into(),
        Step::MenuIn(function) => format!("a menu in {function}"),
        Step::SameMenu => SAME_MENU.into(),
    })
}

const ROUTE: &str = "a route review";
const SAME_MENU: &str = "that menu again";

struct ScriptedPlayer {
    machine: Machine,
    last_menu: Option<Menu>,
    budget: u64,
}

impl ScriptedPlayer {
    /// Gives what it saw, in the words of [`expectation`] if that is what was expected.
    fn take(&mut self, step: &Step) -> Result<Option<String>> {
        match *step {
            Step::Set(name, value) => set(&mut self.machine, name, value).map(|()| None),
            Step::Holds(name, _) => Ok(Some(format!("{name} {}", number(&self.machine, name)?))),
            Step::Click(x, y) => {
                let seen = self.watch_for(step)?;
                let Some(menu) = self.machine.menu() else { return Ok(Some(seen)) };
                let Some(chosen) = menu.box_at(x, y) else {
                    return Ok(Some(format!("no box at {x},{y}")));
                };
                self.last_menu = Some(menu.clone());
                self.machine.choose(chosen);
                Ok(None)
            }
            _ => self.watch_for(step).map(Some),
        }
    }

    /// Goes on to what is awaited, or else to a flight, a menu or the end.
    fn watch_for(&mut self, awaited: &Step) -> Result<String> {
        while self.budget > 0 {
            self.machine.run_to_choice(&mut self.budget)?;
            match (self.machine.request(), self.machine.menu(), awaited) {
                (Some(Request::Mission(mission)), ..) => return Ok(format!("flight {mission}")),
                (Some(Request::Route(_)), _, Step::Route) => return Ok(ROUTE.into()),
                (Some(Request::Command(found)), _, &Step::Command(name))
                    if found.eq_ignore_ascii_case(name) =>
                {
                    return Ok(name.into());
                }
                (_, menu @ Some(_), Step::SameMenu) if menu == self.last_menu.as_ref() => {
                    return Ok(SAME_MENU.into());
                }
                (_, Some(_), _) => {
                    let current = self.machine.innermost();
                    let function = &current.graph.functions[current.place.function].name;
                    return Ok(format!("a menu in {}", function.to_ascii_lowercase()));
                }
                _ if self.machine.has_ended() => return Ok("the end".into()),
                _ => {}
            }
        }
        Err(ErrorKind::Limit.error("it was given up before it came to an end"))
    }
}

fn set(machine: &mut Machine, name: &str, value: u32) -> Result<()> {
    machine.set_variable(name, &value.to_string())
}

fn number(machine: &Machine, name: &str) -> Result<u32> {
    match machine.variable(name) {
        Some(&Value::Number(number)) => Ok(number),
        _ => Err(ErrorKind::Missing.error(format!("there is no number \"{name}\""))),
    }
}
