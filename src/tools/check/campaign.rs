//! Playing the campaign through: every box of every menu, and every outcome of every mission.
//!
//! Careers are without number, since flights are counted. So a choice that is met again is tried
//! again only if something there is new: its caller, or the value of a variable that a branch tests.
//! The shortest careers come first.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::{self, Display};

use super::first_of;
use crate::engine::machine::{Activation, Machine, Node, Outcome, Settings, Value};
use crate::formats::graph::{Branch, Op, Place};
use crate::tools::counted;
use crate::tools::route::{Fork, LONGEST_STRETCH};
use crate::{Error, Game, Result};

/// The values of one variable that count as new at one choice.
const MOST_VALUES: usize = 8;
/// The callers that do. A graph may leave its calls pending for ever, so not all are real ones.
const MOST_CALLERS: usize = 32;
/// These two bound the time and the memory, whatever the graphs.
const MOST_STATEMENTS: u64 = 20_000_000;
const MOST_FORKS: usize = 50_000;

/// How far the campaign was played.
#[derive(Default)]
pub(super) struct CampaignCoverage {
    /// Those that were flown to each outcome.
    pub(super) missions: BTreeSet<String>,
    boxes: HashSet<(Node, usize)>,
    choices: usize,
    /// Each error, with the first choice that led to it.
    pub(super) errors: Vec<(Error, String)>,
    /// What was left unplayed.
    pub(super) gaps: Vec<String>,
}

impl Display for CampaignCoverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (missions, outcomes) = (counted(self.missions.len(), "mission"), Outcome::ALL.len());
        let (boxes, choices) = (counted(self.boxes.len(), "menu item"), self.choices);
        write!(
            f,
            "{missions} with {outcomes} outcomes each, {boxes}, {}",
            counted(choices, "choice")
        )
    }
}

/// Gives nothing if the game has no main program that can be started.
pub(super) fn play_through(game: &Game, programs: &[String]) -> Option<CampaignCoverage> {
    play_within(game, programs, MOST_STATEMENTS)
}

fn play_within(game: &Game, programs: &[String], budget: u64) -> Option<CampaignCoverage> {
    let main = game.main_program()?;
    let machine = Machine::new(game, &Settings::new(&main)).ok()?;
    let mut explorer =
        Explorer { tested: tested_variables(game, programs), budget, ..Explorer::default() };
    explorer.follow(machine, || "from the start".into());
    while let Some((machine, fork)) = explorer.waiting.pop_front() {
        explorer.try_each_way(&machine, &fork);
        if explorer.is_spent() {
            explorer.coverage.gaps.push("the campaign is too large to be played through".into());
            break;
        }
    }
    explorer.note_unreached(game, &main);
    Some(explorer.coverage)
}

fn tested_variables(game: &Game, programs: &[String]) -> BTreeSet<String> {
    let mut tested = BTreeSet::new();
    for graph in programs.iter().filter_map(|program| game.graph(program).ok()) {
        for (_, statement) in graph.statements() {
            if let Op::Branch(Branch { test: Some(test), .. }) = statement.op {
                tested.insert(graph.variables[test.variable].name.to_ascii_lowercase());
            }
        }
    }
    tested
}

/// How things have stood at one fork.
#[derive(Default)]
struct ForkHistory {
    callers: Vec<Option<Place>>,
    /// For each tested variable.
    values: Vec<Vec<Value>>,
}

#[derive(Default)]
struct Explorer {
    tested: BTreeSet<String>,
    /// By a fork, and the place in each running graph.
    seen: HashMap<(Fork, Vec<Node>), ForkHistory>,
    waiting: VecDeque<(Machine, Fork)>,
    forks: usize,
    budget: u64,
    /// The menus, launches and routes that were come to.
    stops: HashSet<Node>,
    has_looped: bool,
    coverage: CampaignCoverage,
}

impl Explorer {
    fn is_spent(&self) -> bool {
        self.budget == 0 || self.forks > MOST_FORKS
    }

    fn try_each_way(&mut self, before: &Machine, fork: &Fork) {
        match fork {
            Fork::Menu(node, boxes) => {
                for number in 0..*boxes {
                    if self.is_spent() {
                        return;
                    }
                    let mut machine = before.clone();
                    machine.choose(number);
                    self.coverage.boxes.insert((node.clone(), number));
                    self.follow(machine, || format!("after box {} of {node}", number + 1));
                }
            }
            Fork::Mission(mission) => {
                for outcome in Outcome::ALL {
                    let mut machine = before.clone();
                    machine.fly(outcome);
                    self.follow(machine, || format!("after mission {mission} ends as {outcome}"));
                }
                self.coverage.missions.insert(mission.clone());
            }
            Fork::Roster => {
                self.follow(before.clone(), || "after enrolling".into());
                let mut recruit = before.clone();
                if recruit.set_variable("rank", "0").is_ok() {
                    self.follow(recruit, || "after enrolling as a recruit".into());
                }
            }
        }
    }

    /// Plays on from a choice to the next fork.
    fn follow(&mut self, mut machine: Machine, choice: impl Fn() -> String) {
        let mut budget = LONGEST_STRETCH;
        let fork = self.next_fork(&mut machine, &mut budget);
        self.budget = self.budget.saturating_sub(LONGEST_STRETCH - budget);
        self.coverage.choices += 1;
        let errors = &mut self.coverage.errors;
        match fork {
            Ok(Some(fork)) => self.arrive(machine, fork),
            Ok(None) if machine.has_ended() || self.has_looped => {}
            Ok(None) => {
                self.has_looped = true;
                let gap = format!(
                    "within 20,000 statements, the campaign comes to no choice and no end {}",
                    choice()
                );
                self.coverage.gaps.push(gap);
            }
            Err(error) if errors.iter().any(|(known, _)| *known == error) => {}
            Err(error) => errors.push((error, choice())),
        }
    }

    fn next_fork(&mut self, machine: &mut Machine, budget: &mut u64) -> Result<Option<Fork>> {
        while *budget > 0 {
            machine.run_to_choice(budget)?;
            let Some(mut node) = machine.node() else { return Ok(None) };
            if machine.request().is_none() && machine.menu().is_none() {
                break;
            }
            let fork = Fork::at(machine);
            // A request is made once its statement is done.
            node.place.statement -= usize::from(machine.request().is_some());
            self.stops.insert(node);
            if fork.is_some() {
                return Ok(fork);
            }
        }
        // Going round for ever is an error only if it shows nothing, which real playback tells.
        if machine.jump(machine.innermost().place).is_ok() {
            machine.step()?;
            self.budget = self.budget.saturating_sub(LONGEST_STRETCH);
        }
        Ok(None)
    }

    fn arrive(&mut self, machine: Machine, fork: Fork) {
        let key = (fork.clone(), machine.graphs().iter().map(Activation::node).collect());
        let ForkHistory { callers, values } = self.seen.entry(key).or_default();
        values.resize(self.tested.len(), Vec::new());
        let mut is_new =
            remember(callers, &machine.innermost().calls.last().copied(), MOST_CALLERS);
        for (name, values) in self.tested.iter().zip(values) {
            is_new |= machine.variable(name).is_some_and(|it| remember(values, it, MOST_VALUES));
        }
        if is_new {
            self.waiting.push_back((machine, fork));
            self.forks += 1;
        }
    }

    fn note_unreached(&mut self, game: &Game, main: &str) {
        let Ok(graph) = game.graph(main) else { return };
        let stops = graph.statements().filter(|(_, statement)| {
            matches!(statement.op, Op::Menu(_) | Op::Launch(_) | Op::Planner { .. })
        });
        let stops = stops.map(|(place, _)| Node { program: main.into(), place });
        let unreached = stops.filter(|node| !self.stops.contains(node));
        if let Some(nodes) = first_of(&unreached.collect::<Vec<_>>()) {
            let gap = format!("the campaign never came to the menu, launch or route at {nodes}");
            self.coverage.gaps.push(gap);
        }
    }
}

/// Adds an item if it is new and there is room, and tells whether it did.
fn remember<T: Clone + PartialEq>(items: &mut Vec<T>, item: &T, most: usize) -> bool {
    let is_new = items.len() < most && !items.contains(item);
    items.extend(is_new.then(|| item.clone()));
    is_new
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In the script, `|` ends a line.
    fn play(script: &str) -> CampaignCoverage {
        let numbers = ["mission", "outcome", "status", "safe", "miss_val", "rank", "count"];
        let variables = numbers.map(|name| format!("variable {name}|")).concat();
        let script = format!("{variables}function main|{script}").replace('|', "\n");
        let graph = crate::formats::script::parse(&script).unwrap().to_bytes().unwrap();
        let menu = "clickbox 0,0,9,9,a\nclickbox 0,10,9,19,b\ndisplay\n\
                    a:\nmiss_val = 1\nreturn\nb:\nmiss_val = 2\nreturn\neof\n";
        let files = [("tfx.par".into(), graph), ("lev\\pick.opt".into(), menu.into())];
        play_within(&Game::from_files("test", files.into()).unwrap(), &["tfx".into()], 200_000)
            .unwrap()
    }

    #[test]
    fn an_error_is_found_behind_each_kind_of_choice() {
        for (script, choice) in [
            ("menu pick|if miss_val = 2 goto bad", "after box 2 of tfx:0:0"),
            ("launch enrol|if rank = 0 goto bad", "after enrolling as a recruit"),
            ("launch 1|launch 2|if miss_val = 1 goto bad", "2 ends as success"),
            ("launch 1|if miss_val = 0 goto bad", "1 ends as failure"),
            ("launch 1|if status = 4 goto bad", "killed"),
            ("launch 1|if outcome = 2 goto bad", "busted"),
            ("launch 1|if safe = 1 goto bad", "rescued"),
            ("launch 1|if outcome = 2 goto end|if status = 2 goto bad", "dismissed"),
            ("launch 1|if status = 3 goto bad", "missing"),
            ("launch 1|if outcome = 99 goto bad", "defeat"),
            ("on:|launch 1|set count += 1|if count = 4 goto bad|if status = 4 goto on", "success"),
            ("call ask|call ask|goto bad|ask:|menu pick|return", "after box 1 of tfx:0:3"),
        ] {
            let CampaignCoverage { errors, .. } = play(&format!("{script}|end:|quit|bad:|return"));
            let [(error, found)] = &errors[..] else { panic!("{script}: {errors:?}") };
            assert!(error.message().ends_with("no caller") && found.ends_with(choice), "{found}");
        }
    }

    #[test]
    fn calls_that_never_return_are_no_error() {
        let played =
            play("top:|menu pick|call fly|goto top|fly:|launch 7|if status = 4 goto top|return");
        assert!(played.errors.is_empty() && played.gaps.is_empty());
        assert!(played.to_string().starts_with("1 mission with 8 outcomes each, 2 menu items"));
    }

    #[test]
    fn a_loop_is_an_error_only_if_it_shows_nothing() {
        let silent = play("launch 1|on:|if status = 1 goto on");
        assert!(silent.errors[0].0.message().ends_with("the graph never ends"));
        let shown = play("launch 1|on:|text wait 5|caption \"END\"|if status = 1 goto on");
        assert!(shown.errors.is_empty());
        assert!(shown.gaps[0].ends_with("no end after mission 1 ends as defeat"));
    }

    #[test]
    fn what_was_not_played_is_told() {
        assert!(play("launch 1|quit|launch 2|menu pick").gaps[0].ends_with("tfx:0:2 and 1 more"));
        let endless = play("on:|set mission += 1|launch %mission|goto on");
        assert_eq!(endless.gaps, ["the campaign is too large to be played through"]);
    }
}
