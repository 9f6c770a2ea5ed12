//! Where an answer leads, found by giving it to a copy of the machine and skimming ahead.

use super::{Question, is_enrol};
use crate::Result;
use crate::engine::machine::{Activation, Machine, Request};
use crate::engine::stories::fate_in_words;
use crate::engine::timeline::Input;

/// Several times all the statements of the real game.
const MOST_MOVES: usize = 10_000;

/// The way from an answer to the viewer's next choice.
struct Course {
    /// The functions and graphs entered, in order.
    entered: Vec<String>,
    /// None if it lies too far ahead.
    end: Option<String>,
}

/// Says where each of several ways to answer the waiting request leads.
pub(super) fn destinations(machine: &Machine, answers: &[Vec<Input>]) -> Vec<String> {
    let courses: Vec<_> = answers.iter().map(|inputs| Course::of(machine, inputs)).collect();
    // What every answer passes through says nothing about one of them.
    let is_common = |name: &String| courses.iter().all(|course| course.entered.contains(name));
    let describe = |course: &Course| {
        let mut stops: Vec<_> = course.entered.iter().filter_map(|name| fate(name)).collect();
        if stops.is_empty() {
            stops.extend(course.entered.iter().find(|name| !is_common(name)).cloned());
        }
        stops.extend(course.end.clone());
        if stops.is_empty() { String::new() } else { format!("Next: {}", stops.join(", then ")) }
    };
    courses.iter().map(describe).collect()
}

fn fate(function: &str) -> Option<String> {
    Some(format!("{} ({})", fate_in_words(function)?, function.to_ascii_lowercase()))
}

impl Course {
    fn of(start: &Machine, inputs: &[Input]) -> Self {
        let mut entered = Vec::new();
        let end = follow(start, inputs, &mut entered);
        Self { entered, end: end.unwrap_or_else(|it| Some(format!("an error: {}", it.message()))) }
    }
}

/// Skims to the next choice and names it, noting what is entered on the way.
fn follow(start: &Machine, inputs: &[Input], entered: &mut Vec<String>) -> Result<Option<String>> {
    let mut machine = start.clone();
    inputs.iter().try_for_each(|input| input.apply(&mut machine))?;
    // To come back to one of these is only to go on.
    let mut known: Vec<_> = machine.graphs().iter().flat_map(open_functions).collect();
    for _ in 0..MOST_MOVES {
        let depth = machine.graphs().len();
        machine.skim()?;
        let Activation { program, graph, place, .. } = machine.innermost();
        let name = graph.functions.get(place.function).map(|function| &function.name);
        if let Some(end) = stop(start, &machine) {
            // The function that holds the next choice adds nothing to its name.
            entered.retain(|it| Some(it) != name || fate(it).is_some());
            return Ok(Some(end));
        }
        let function = (program.to_string(), place.function);
        if !known.contains(&function) {
            known.push(function);
            let is_new_graph = machine.graphs().len() > depth;
            entered.extend(if is_new_graph { Some(program.to_string()) } else { name.cloned() });
        }
    }
    Ok(None)
}

/// The functions that a graph is in or has yet to return to.
fn open_functions(graph: &Activation) -> impl Iterator<Item = (String, usize)> {
    graph.calls.iter().chain([&graph.place]).map(|at| (graph.program.to_string(), at.function))
}

/// Names the place that `machine` has come to, if it is the end or the viewer has a choice there.
fn stop(start: &Machine, machine: &Machine) -> Option<String> {
    Some(match machine.request().filter(|_| Question::arises(machine)) {
        Some(Request::Mission(_)) if machine.request() == start.request() => {
            "this mission again".into()
        }
        Some(Request::Mission(number)) => format!("mission {number}"),
        Some(Request::Command(name)) if is_enrol(name) => "the roster".into(),
        Some(Request::Command(name) | Request::Route(name)) => format!("the command \"{name}\""),
        None if machine.menu().is_some() => "a menu".into(),
        None if machine.has_ended() => "the end".into(),
        None => return None,
    })
}
