//! Finding the stories and fates of one program, by trying each function and each outcome.

use std::sync::Arc;

use super::survey::{Survey, place};
use super::{Story, StoryKind, titles};
use crate::Game;
use crate::engine::machine::{Machine, Outcome, Settings, Unattended, Value, is_mission};
use crate::formats::Graph;
use crate::formats::graph::{Op, Place};

/// What the game's menus would have set, with which the real campaigns are known to play through.
pub(crate) const OPENING_VALUES: [(&str, u32); 4] =
    [("lives", 3), ("miss_val", 1), ("sqd_val", 3), ("soap_val", 1)];

/// Far more than a campaign has. One that comes to this many goes round for ever.
const MOST_FLIGHTS: usize = 500;

struct Campaign {
    function: usize,
    settings: Settings,
    survey: Survey,
}

pub(super) struct StorySearch<'a> {
    game: &'a Game,
    program: &'a str,
    graph: Arc<Graph>,
}

impl<'a> StorySearch<'a> {
    /// None if the program cannot be read, or launches nothing.
    pub(super) fn new(game: &'a Game, program: &'a str) -> Option<Self> {
        let graph = game.graph(program).ok()?;
        let launches = graph.statements().any(|(_, it)| matches!(it.op, Op::Launch(_)));
        launches.then_some(Self { game, program, graph })
    }

    pub(super) fn stories(&self) -> Vec<Story> {
        let tried: Vec<_> =
            (0..self.graph.functions.len()).filter_map(|it| self.campaign(it)).collect();
        let mut campaigns: Vec<_> =
            tried.iter().filter(|it| !tried.iter().any(|other| other.stands_for(it))).collect();
        let mut stories: Vec<_> = (campaigns.iter())
            .map(|it| self.story(it.function, it.survey.missions(), it.settings.clone()))
            .collect();
        // A mishap in training may be forgiven, so the fates are taken from the others first.
        campaigns.sort_by_key(|it| it.survey.is_training());
        stories.extend(self.fates(&campaigns));
        stories
    }

    fn campaign(&self, function: usize) -> Option<Campaign> {
        let at_rank = |rank| {
            let values = OPENING_VALUES.into_iter().chain([("rank", rank)]);
            let start = Place { function, statement: 0 };
            let settings = self.settings(start, Unattended::ThroughFlights, values);
            let survey = Survey::of(Machine::new(self.game, &settings).ok()?, MOST_FLIGHTS)?;
            self.is_campaign(function, &survey).then_some(Campaign { function, settings, survey })
        };
        match at_rank(1) {
            Some(qualified) if !qualified.survey.is_training() => Some(qualified),
            qualified => at_rank(0).or(qualified),
        }
    }

    fn is_campaign(&self, function: usize, survey: &Survey) -> bool {
        let is_flight = |op: &Op| matches!(op, Op::Launch(name) if is_mission(name));
        let statements = &self.graph.functions[function].statements;
        let on_offer = statements.iter().filter(|it| is_flight(&it.op)).count();
        match survey.missions()[..] {
            // With mission 0, it only launches what its caller has chosen.
            [] | [0, ..] => false,
            // It picks one flight from several, as the Simulator does for each weather.
            [_] if on_offer > 1 => false,
            ref missions => {
                missions.len() < MOST_FLIGHTS
                    && !survey.flies_in("arcade")
                    && !survey.flies_in("simulator")
            }
        }
    }

    /// The functions that a flight's other outcomes lead to, and that no story shows.
    fn fates(&self, campaigns: &[&Campaign]) -> Vec<Story> {
        let is_shown = |function| campaigns.iter().any(|it| it.survey.has_entered(function));
        let mut fates: Vec<(usize, Settings)> = Vec::new();
        for (_, at_launch) in campaigns.iter().filter_map(|it| it.survey.flights.first()) {
            for outcome in Outcome::ALL {
                let mut machine = at_launch.clone();
                machine.fly(outcome);
                let Some(after) = Survey::of(machine, 1) else { continue };
                let entry = after.entries.iter().find(|entry| {
                    let function = place(entry).function;
                    function != 0 && !is_shown(function) && after.showing.contains(&function)
                });
                fates.extend(entry.map(|it| (place(it).function, self.going_on_from(it))));
            }
        }
        // The real game comes to some only on conditions that are not published.
        for (function, named) in self.graph.functions.iter().enumerate() {
            let is_known = titles::fate_in_words(&named.name).is_some();
            if is_known && !campaigns.is_empty() && !is_shown(function) {
                let start = Place { function, statement: 0 };
                fates.push((
                    function,
                    self.settings(start, Unattended::UntilFlight, OPENING_VALUES),
                ));
            }
        }
        fates.sort_by_key(|&(function, _)| function);
        fates.dedup_by_key(|&mut (function, _)| function);
        fates.retain(|(_, settings)| {
            let survey = Machine::new(self.game, settings).ok().and_then(|it| Survey::of(it, 1));
            survey.is_some_and(|it| !it.showing.is_empty())
        });
        fates.into_iter().map(|(function, it)| self.story(function, Vec::new(), it)).collect()
    }

    /// Starts where `machine` is, with its numbers.
    fn going_on_from(&self, machine: &Machine) -> Settings {
        let numbers = machine.variables().iter().filter_map(|(name, value)| match *value {
            Value::Number(number) if number != 0 || name == "rank" => Some((name, number)),
            _ => None,
        });
        self.settings(place(machine), Unattended::UntilFlight, numbers)
    }

    /// Those of `values` that the program has no number for are left out.
    fn settings<'n>(
        &self,
        start: Place,
        unattended: Unattended,
        values: impl IntoIterator<Item = (&'n str, u32)>,
    ) -> Settings {
        let is_number = |name: &str| {
            self.graph.variables.iter().any(|it| !it.is_text && it.name.eq_ignore_ascii_case(name))
        };
        let values = values.into_iter().filter(|(name, _)| is_number(name));
        Settings {
            start: Some(start),
            outcome: Some(Outcome::Success),
            variables: values.map(|(name, value)| (name.into(), value.to_string())).collect(),
            unattended: Some(unattended),
            ..Settings::new(self.program)
        }
    }

    fn story(&self, function: usize, missions: Vec<u32>, settings: Settings) -> Story {
        // The first function is the program itself, and is mostly just called `main`.
        let name = if function == 0 { self.program } else { &self.graph.functions[function].name };
        let name = name.to_ascii_lowercase();
        let kind = if missions.is_empty() { StoryKind::Fate } else { StoryKind::Story };
        Story { title: titles::title(&name), name, kind, missions, settings }
    }
}

impl Campaign {
    /// Whether `other` is only a part of this one, or only a way into it.
    fn stands_for(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.survey.missions(), other.survey.missions());
        if mine == theirs {
            other.survey.has_entered(self.function) && self.survey.moves < other.survey.moves
        } else {
            self.survey.has_entered(other.function) && theirs.iter().all(|it| mine.contains(it))
        }
    }
}
