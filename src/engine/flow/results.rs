//! What a mission or a command may leave behind, told from what the graphs go on to test.

use std::collections::{BTreeMap, BTreeSet};

use super::explore::{Site, explore};
use crate::engine::machine::{Activation, Machine};
use crate::formats::Graph;
use crate::formats::graph::{Branch, Op, Place, Test};
use crate::game::{Game, program_name};

/// Where the game leaves a mission's chief result.
const CHIEF_RESULT: &str = "miss_val";
/// The commands that only save or show something, so that an earlier result outlives them.
const RECORDING_COMMANDS: [&str; 5] = ["slog", "spos", "sscore", "vscore", "strain"];

/// A variable that the graphs test before they write it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ResultVariable {
    pub(crate) name: String,
    /// The values that are tested for, rising, and then one that fails every test.
    pub(crate) choices: Vec<ResultChoice>,
    /// Whether the graphs count with it or give it values of their own, as they do with the number
    /// of the campaign. If so, it is probably not the game's to set.
    pub(crate) kept_by_graph: bool,
}

/// A value for a [`ResultVariable`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ResultChoice {
    pub(crate) value: u32,
    /// False for the value that stands for all others.
    pub(crate) is_tested: bool,
    /// The graph or function that its test leads to, where that has a name of its own.
    pub(crate) leads_to: Option<String>,
}

/// The possible results of the request that `machine` has just made, the likeliest first.
pub(crate) fn results(machine: &Machine) -> Vec<ResultVariable> {
    let (game, stack) = (machine.game(), machine.graphs());
    let mut tested = BTreeSet::new();
    explore(game, stack, (), |site, ()| {
        tested.extend(test_at(site).map(|(name, ..)| name));
        (!hands_over(site.op)).then_some(())
    });
    let mut results: Vec<_> = tested.into_iter().filter_map(|it| result(game, stack, it)).collect();
    results.sort_by_key(|result| (result.name != CHIEF_RESULT, result.kept_by_graph));
    results
}

fn result(game: &Game, stack: &[Activation], name: String) -> Option<ResultVariable> {
    let mut tests = BTreeMap::new();
    explore(game, stack, (), |site, ()| {
        if let Some((_, value, target)) = test_at(site).filter(|(tested, ..)| *tested == name) {
            tests.entry(value).or_insert_with(|| destination(site, target));
        }
        (!hands_over(site.op) && !writes(game, site, &name)).then_some(())
    });
    let other = (0..).find(|value| !tests.contains_key(value)).filter(|_| !tests.is_empty())?;
    let tested = tests.into_iter();
    let tested = tested.map(|(value, leads_to)| ResultChoice { value, is_tested: true, leads_to });
    let choices = tested.chain([ResultChoice { value: other, is_tested: false, leads_to: None }]);
    let kept_by_graph = name != CHIEF_RESULT && stack.iter().any(|it| keeps(&it.graph, &name));
    Some(ResultVariable { name, choices: choices.collect(), kept_by_graph })
}

/// The variable and the value that a statement tests, and where it goes if they are equal.
fn test_at(site: &Site) -> Option<(String, u32, Place)> {
    let &Op::Branch(Branch { test: Some(Test { variable, value, .. }), target, .. }) = site.op
    else {
        return None;
    };
    let variable = site.graph.variables.get(variable).filter(|variable| !variable.is_text)?;
    Some((variable.name.to_ascii_lowercase(), value, target))
}

/// Whether a command is known to write no variable that is the viewer's to choose.
pub(crate) fn leaves_no_result(command: &str) -> bool {
    only_records(command) || command.eq_ignore_ascii_case("rlog")
}

fn only_records(command: &str) -> bool {
    RECORDING_COMMANDS.iter().any(|it| it.eq_ignore_ascii_case(command))
}

/// Whether the game takes over again, so that later tests are of what it leaves then.
fn hands_over(op: &Op) -> bool {
    matches!(op, Op::Launch(name) if !only_records(name))
}

fn writes(game: &Game, site: &Site, name: &str) -> bool {
    match site.op {
        Op::Assign(assignment) => is_named(site.graph, assignment.variable, name),
        Op::Menu(menu) => game.menu(menu).is_ok_and(|menu| {
            menu.assignments.iter().any(|assignment| assignment.variable == name)
        }),
        _ => false,
    }
}

/// Clearing a variable does not count, since a graph may well do so before the game fills it.
fn keeps(graph: &Graph, name: &str) -> bool {
    graph.statements().any(|(_, statement)| match statement.op {
        Op::Assign(it) => it.value != 0 && is_named(graph, it.variable, name),
        _ => false,
    })
}

fn is_named(graph: &Graph, variable: usize, name: &str) -> bool {
    graph.variables.get(variable).is_some_and(|variable| variable.name.eq_ignore_ascii_case(name))
}

/// The graph that is run straight from `target`, or else the function if it is another.
fn destination(site: &Site, target: Place) -> Option<String> {
    let function = site.graph.functions.get(target.function)?;
    let mut ops = function.statements.iter().skip(target.statement).map(|statement| &statement.op);
    match ops.find(|op| matches!(op, Op::Run(_) | Op::Branch(_) | Op::Return | Op::Quit)) {
        Some(Op::Run(name)) => Some(program_name(name)),
        _ => (target.function != site.place.function).then(|| function.name.clone()),
    }
}
