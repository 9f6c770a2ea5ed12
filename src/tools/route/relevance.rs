//! What of a machine's state can still decide where it goes.
//!
//! Careers are without number: flights are counted, ranks rise, and a fate leaves its calls pending.
//! But two states have the same future if they differ only in variables that are written before
//! they are next tested, in counters that are past every value that is tested for, and in calls that
//! are never returned to. Leaving those out makes the search finite without making it inexact.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Game;
use crate::engine::machine::{Machine, Value, is_mission, with_those_it_runs};
use crate::formats::graph::{Branch, Graph, Op, Place};

/// A bit for each variable that is read. Any past the last bit count as live everywhere.
type LiveSet = u128;
/// The bit of what `slog` has kept.
const LOG: LiveSet = 1 << 127;
/// A bit that nothing writes, so that it is kept wherever a return can be reached.
const RETURN: LiveSet = 1 << 126;
const VARIABLES: LiveSet = RETURN - 1;
/// What every flight writes.
const FLOWN: [&str; 3] = ["outcome", "status", "miss_val"];

/// A variable that a branch tests or a launch names.
#[derive(Default)]
struct ReadVariable {
    tested: Vec<i32>,
    is_launched: bool,
    rises: bool,
    falls: bool,
}

impl ReadVariable {
    /// One value for all those from which counting can never come to a tested one.
    fn class_of(&self, value: u32) -> u32 {
        let value = value.cast_signed();
        let is_spent = match (self.rises, self.falls) {
            _ if self.is_launched => false,
            (true, true) => false,
            (true, false) => self.tested.iter().all(|&tested| value > tested),
            (false, true) => self.tested.iter().all(|&tested| value < tested),
            (false, false) => !self.tested.contains(&value),
        };
        let spare = (0..).map(|below| i32::MAX - below).find(|it| !self.tested.contains(it));
        spare.filter(|_| is_spent).unwrap_or(value).cast_unsigned()
    }
}

/// What holds from a statement of the outermost graph on, until its call returns.
#[derive(Clone, Copy, Default, PartialEq)]
struct Prospect {
    /// What may be read before it is written.
    live: LiveSet,
    /// What may come to the return unwritten, so that the caller decides whether it is live.
    kept: LiveSet,
}

impl Prospect {
    fn or(self, other: Self) -> Self {
        Self { live: self.live | other.live, kept: self.kept | other.kept }
    }

    /// This, and after its return the caller's.
    fn then(self, caller: Self) -> Self {
        Self { live: self.live | self.kept & caller.live, kept: self.kept & caller.kept }
    }

    fn after_writing(self, written: LiveSet) -> Self {
        Self { live: self.live & !written, kept: self.kept & !written }
    }
}

/// A state, less all that makes no difference.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Situation {
    /// Each running graph's place, followed by the calls that it may return to.
    pub(super) site: Vec<Vec<Place>>,
    pub(super) values: Vec<u32>,
    log: Option<Arc<Situation>>,
}

pub(super) struct Relevance {
    variables: BTreeMap<String, ReadVariable>,
    prospects: Vec<Vec<Prospect>>,
    /// What nested graphs read, which are not analysed.
    always_live: LiveSet,
    /// What holds after any `rlog`.
    restored: Prospect,
}

impl Relevance {
    pub(super) fn of(game: &Game, program: &str) -> Self {
        let graphs: Vec<_> = with_those_it_runs(game, program).map(|(_, graph)| graph).collect();
        let variables = read_variables(&graphs);
        let mut this = Self {
            variables,
            prospects: Vec::new(),
            always_live: 0,
            restored: Prospect::default(),
        };
        let runs_itself = graphs.iter().flat_map(|graph| graph.statements()).any(|(_, it)| {
            matches!(&it.op, Op::Run(name) if game.graph(name).is_ok_and(|it| it == graphs[0]))
        });
        for graph in graphs.iter().skip(usize::from(!runs_itself)) {
            for (_, statement) in graph.statements() {
                let is_log =
                    is_launch_of(&statement.op, "slog") || is_launch_of(&statement.op, "rlog");
                let read = if is_log { LiveSet::MAX } else { this.read_by(&statement.op, graph) };
                this.always_live |= read;
            }
        }
        graphs.first().inspect(|graph| this.analyse(game, graph));
        this
    }

    /// The situation of a machine that waits at a menu or has just launched a mission.
    pub(super) fn situation(&self, machine: &Machine, log: &Option<Arc<Situation>>) -> Situation {
        let mut place = machine.graphs()[0].place;
        place.statement -= usize::from(machine.graphs().len() == 1 && machine.request().is_some());
        self.projection(machine, self.before(place), log.as_ref())
    }

    /// What counts of the log that a machine has just kept.
    pub(super) fn log(&self, machine: &Machine) -> Situation {
        self.projection(machine, self.restored, None)
    }

    fn projection(
        &self,
        machine: &Machine,
        mut prospect: Prospect,
        log: Option<&Arc<Situation>>,
    ) -> Situation {
        let mut site = Vec::new();
        for (depth, graph) in machine.graphs().iter().enumerate() {
            let mut places = vec![graph.place];
            for &call in graph.calls.iter().rev() {
                if depth == 0 && (prospect.kept | self.always_live) & RETURN == 0 {
                    break;
                } else if depth == 0 {
                    prospect = prospect.then(self.before(call.next()));
                }
                places.push(call);
            }
            site.push(places);
        }
        let live = prospect.live | self.always_live;
        let values = self.variables.iter().enumerate().map(|(number, (name, variable))| {
            let is_live = bit(number) == 0 || bit(number) & live != 0;
            match is_live.then(|| machine.variable(name)) {
                Some(Some(&Value::Number(value))) => variable.class_of(value),
                _ => 0,
            }
        });
        Situation { values: values.collect(), site, log: log.filter(|_| live & LOG != 0).cloned() }
    }

    fn before(&self, place: Place) -> Prospect {
        let function = self.prospects.get(place.function);
        function.and_then(|it| it.get(place.statement)).copied().unwrap_or_default()
    }

    /// Works backwards until nothing changes.
    fn analyse(&mut self, game: &Game, graph: &Graph) {
        let blank = |length| vec![Prospect::default(); length];
        self.prospects = graph.functions.iter().map(|it| blank(it.statements.len())).collect();
        let statements: Vec<_> = (graph.statements())
            .map(|(at, it)| {
                (at, &it.op, self.read_by(&it.op, graph), self.written_by(&it.op, graph, game))
            })
            .collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            let restored = self.restored;
            for &(place, op, read, written) in statements.iter().rev() {
                let next = self.before(place.next());
                let mut prospect = match *op {
                    Op::Quit => Prospect::default(),
                    Op::Return => Prospect { live: 0, kept: LiveSet::MAX },
                    Op::Branch(Branch { test, call, target }) => {
                        let taken = self.before(target);
                        let taken = if call { taken.then(next) } else { taken };
                        if test.is_some() { taken.or(next) } else { taken }
                    }
                    _ if is_launch_of(op, "slog") => next.or(restored).after_writing(LOG),
                    _ if is_launch_of(op, "rlog") => {
                        self.restored = self.restored.or(next);
                        next.or(Prospect { live: LOG, kept: 0 })
                    }
                    _ => next.after_writing(written),
                };
                prospect.live |= read;
                let known = &mut self.prospects[place.function][place.statement];
                has_changed |= std::mem::replace(known, prospect) != prospect;
            }
            has_changed |= restored != self.restored;
        }
    }

    fn bit_of(&self, name: &str) -> LiveSet {
        self.variables.keys().position(|known| known.eq_ignore_ascii_case(name)).map_or(0, bit)
    }

    fn read_by(&self, op: &Op, graph: &Graph) -> LiveSet {
        match op {
            Op::Branch(Branch { test: Some(test), .. }) => {
                self.bit_of(&graph.variables[test.variable].name)
            }
            Op::Launch(name) => name.strip_prefix('%').map_or(0, |name| self.bit_of(name)),
            _ => 0,
        }
    }

    /// Those whose earlier value is sure to be lost.
    fn written_by(&self, op: &Op, graph: &Graph, game: &Game) -> LiveSet {
        let all =
            |names: &mut dyn Iterator<Item = &str>| names.fold(0, |set, it| set | self.bit_of(it));
        match op {
            Op::Assign(it) if it.operation == 0 => self.bit_of(&graph.variables[it.variable].name),
            Op::Launch(_) if is_launch_of(op, "enrol") => VARIABLES,
            Op::Launch(name) if is_mission(name) || name.eq_ignore_ascii_case("%mission") => {
                all(&mut FLOWN.into_iter())
            }
            Op::Menu(name) => game.menu(name).map_or(0, |menu| {
                let blocks = menu.boxes.iter().map(|it| &menu.assignments[it.block.clone()]);
                blocks.fold(VARIABLES, |set, it| {
                    set & all(&mut it.iter().map(|it| it.variable.as_str()))
                })
            }),
            _ => 0,
        }
    }
}

fn bit(number: usize) -> LiveSet {
    if number < VARIABLES.count_ones() as usize { 1 << number } else { 0 }
}

fn is_launch_of(op: &Op, command: &str) -> bool {
    matches!(op, Op::Launch(name) if name.eq_ignore_ascii_case(command))
}

fn read_variables(graphs: &[Arc<Graph>]) -> BTreeMap<String, ReadVariable> {
    let mut all = BTreeMap::<_, ReadVariable>::new();
    for counter in ["num_hours", "num_miss"] {
        all.entry(counter.to_owned()).or_default().rises = true;
    }
    for graph in graphs {
        let name = |variable: usize| graph.variables[variable].name.to_ascii_lowercase();
        for (_, statement) in graph.statements() {
            match &statement.op {
                Op::Branch(Branch { test: Some(test), .. }) => {
                    all.entry(name(test.variable))
                        .or_default()
                        .tested
                        .push(test.value.cast_signed());
                }
                Op::Assign(change) if change.operation != 0 => {
                    let (variable, step) =
                        (all.entry(name(change.variable)).or_default(), change.apply(0));
                    variable.rises |= step.cast_signed() > 0;
                    variable.falls |= step.cast_signed() < 0;
                }
                Op::Launch(name) if name.starts_with('%') => {
                    all.entry(name[1..].to_ascii_lowercase()).or_default().is_launched = true;
                }
                _ => {}
            }
        }
    }
    all.retain(|_, variable| variable.is_launched || !variable.tested.is_empty());
    all
}
