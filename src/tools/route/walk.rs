//! Trying every decision at every fork, breadth first, so that the fewest decisions come first.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::fork::{Decision, Fork, LONGEST_STRETCH};
use super::relevance::{Relevance, Situation};
use crate::engine::machine::{Machine, Node, Outcome, Phase, Request};
use crate::engine::session::point_in_box;
use crate::formats::graph::Place;

/// These two bound the time and the memory of a walk, whatever the graphs.
pub(super) const MOST_FORKS: usize = 20_000;
const MOST_STATEMENTS: u64 = 5_000_000;
/// The values of one variable that count as new at one site, in a sparing walk.
const MOST_VALUES: usize = 256;

/// When a fork that is met again is tried again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Thoroughness {
    /// In every new situation, so that nothing is missed.
    Complete,
    /// Only if some variable has a value that it has not had there, which misses combinations.
    Sparing,
}

/// Who is shown what a walk comes by.
pub(super) trait Onlooker {
    /// A stretch starts at the fork that `from` waits at.
    fn decide(&mut self, _from: &Machine, _decision: Decision) {}

    /// Before each statement. A break ends the walk.
    fn pass(&mut self, machine: &Machine) -> ControlFlow<()>;
}

pub(super) enum WalkEnd {
    /// The onlooker stopped it after these.
    Stopped(Vec<Decision>),
    /// Every way was followed to its end.
    Exhausted,
    /// Some were not, since they came to no fork.
    Lost,
    OverLimit,
}

/// A machine on its way.
#[derive(Clone)]
struct Walker {
    machine: Machine,
    log: Option<Arc<Situation>>,
    /// Its latest decision, in the walk's `decisions`.
    latest: Option<usize>,
}

struct ForkWalk<'a> {
    relevance: &'a Relevance,
    thoroughness: Thoroughness,
    situations: HashSet<Situation>,
    values: HashMap<Vec<Vec<Place>>, Vec<HashSet<u32>>>,
    waiting: VecDeque<(Walker, Arc<[Decision]>)>,
    /// Each with the one before it.
    decisions: Vec<(Option<usize>, Decision)>,
    clicks: HashMap<Node, Arc<[Decision]>>,
    forks: usize,
    statements: u64,
    is_lost: bool,
}

pub(super) fn walk(
    start: &Machine,
    relevance: &Relevance,
    thoroughness: Thoroughness,
    onlooker: &mut impl Onlooker,
) -> WalkEnd {
    let (situations, values, waiting, decisions, clicks) = Default::default();
    let (forks, statements, is_lost) = Default::default();
    let mut walk = ForkWalk {
        relevance,
        thoroughness,
        situations,
        values,
        waiting,
        decisions,
        clicks,
        forks,
        statements,
        is_lost,
    };
    match walk.run(Walker { machine: start.clone(), log: None, latest: None }, onlooker) {
        ControlFlow::Break(end) => end,
        ControlFlow::Continue(()) if walk.is_lost => WalkEnd::Lost,
        ControlFlow::Continue(()) => WalkEnd::Exhausted,
    }
}

impl ForkWalk<'_> {
    fn run(&mut self, first: Walker, onlooker: &mut impl Onlooker) -> ControlFlow<WalkEnd> {
        self.follow(first, onlooker)?;
        while let Some((before, decisions)) = self.waiting.pop_front() {
            for &decision in decisions.iter() {
                if self.forks > MOST_FORKS || self.statements > MOST_STATEMENTS {
                    return ControlFlow::Break(WalkEnd::OverLimit);
                }
                let mut walker = Walker { latest: Some(self.decisions.len()), ..before.clone() };
                self.decisions.push((before.latest, decision));
                onlooker.decide(&before.machine, decision);
                decision.take(&mut walker.machine);
                self.follow(walker, onlooker)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Goes on to the next fork. An end or an error is where a way stops.
    fn follow(&mut self, mut walker: Walker, onlooker: &mut impl Onlooker) -> ControlFlow<WalkEnd> {
        for _ in 0..LONGEST_STRETCH {
            let machine = &mut walker.machine;
            self.statements += 1;
            if machine.phase() == Phase::Statements && onlooker.pass(machine).is_break() {
                return ControlFlow::Break(WalkEnd::Stopped(self.decisions_to(walker.latest)));
            }
            if machine.has_ended() || machine.skim().is_err() {
                return ControlFlow::Continue(());
            }
            if matches!(machine.request(), Some(Request::Command(it)) if it.eq_ignore_ascii_case("slog"))
            {
                walker.log = Some(self.relevance.log(machine).into());
            }
            if let Some(decisions) = self.decisions_at(machine) {
                if self.is_new(self.relevance.situation(machine, &walker.log)) {
                    self.forks += 1;
                    self.waiting.push_back((walker, decisions));
                }
                return ControlFlow::Continue(());
            }
        }
        self.is_lost = true;
        ControlFlow::Continue(())
    }

    /// A recruit is made by setting a variable, so the roster is no fork here.
    fn decisions_at(&mut self, machine: &Machine) -> Option<Arc<[Decision]>> {
        match Fork::at(machine)? {
            Fork::Menu(node, boxes) => {
                let menu = machine.menu()?;
                let click = |number| Some(Decision::Click(number, point_in_box(menu, number)?));
                let clicks = || (0..boxes).filter_map(click).collect();
                Some(self.clicks.entry(node).or_insert_with(clicks).clone())
            }
            Fork::Mission(_) => Some(Outcome::ALL.map(Decision::Fly).into()),
            Fork::Roster => None,
        }
    }

    fn is_new(&mut self, situation: Situation) -> bool {
        if self.thoroughness == Thoroughness::Complete {
            return self.situations.insert(situation);
        }
        let is_first = !self.values.contains_key(&situation.site);
        let known = self.values.entry(situation.site).or_default();
        known.resize(situation.values.len(), HashSet::new());
        let pairs = known.iter_mut().zip(situation.values);
        pairs.fold(is_first, |is_new, (known, it)| {
            is_new | (known.len() < MOST_VALUES && known.insert(it))
        })
    }

    fn decisions_to(&self, latest: Option<usize>) -> Vec<Decision> {
        let numbers = std::iter::successors(latest, |&number| self.decisions[number].0);
        let mut decisions: Vec<_> = numbers.map(|number| self.decisions[number].1).collect();
        decisions.reverse();
        decisions
    }
}
