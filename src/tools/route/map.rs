//! The campaign as its player meets it: functions, menus, missions and fates, and what leads where.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::fork::{Decision, Fork};
use super::relevance::Relevance;
use super::walk::{Onlooker, Thoroughness, WalkEnd, walk};
use crate::engine::machine::{Machine, Node, Outcome, Settings, is_mission};
use crate::engine::stories::{Story, StoryKind, fate_in_words, stories, title};
use crate::engine::timeline::Onset;
use crate::formats::graph::{Graph, Op, Place};
use crate::formats::script::dot_text;
use crate::formats::text::plain_text;
use crate::{Game, Result};

/// A graph that counts its missions up for ever has no end of them.
const MOST_LANDMARKS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MapSite {
    /// Each with the first statement that was come to.
    Function(Node),
    Fate(Node),
    Menu(Node),
    Mission(String),
}

impl MapSite {
    /// As a route takes it.
    pub(crate) fn target(&self) -> String {
        match self {
            Self::Function(node) | Self::Fate(node) | Self::Menu(node) => node.to_string(),
            Self::Mission(number) => format!("launch {number}"),
        }
    }
}

pub(crate) struct MapLandmark {
    pub(crate) site: MapSite,
    pub(crate) title: String,
    /// The landmark from which it is first reached, which comes before it. A fate has none.
    pub(crate) parent: Option<usize>,
    /// The fates have row 0. Below them a first child shares its parent's row.
    pub(crate) row: usize,
}

#[derive(Default)]
pub(crate) struct CampaignMap {
    pub(crate) landmarks: Vec<MapLandmark>,
    links: BTreeMap<(usize, usize), Vec<Decision>>,
    /// Whether the walk was broken off at a limit.
    pub(crate) is_partial: bool,
}

impl CampaignMap {
    /// Walks `program` from its start, with the default pilot.
    pub(crate) fn of(game: &Game, program: &str) -> Result<Self> {
        let start = Machine::new(game, &Settings::new(program))?;
        let mut mapper = Mapper::new(&start);
        let end = walk(&start, &Relevance::of(game, program), Thoroughness::Sparing, &mut mapper);
        let mut map = Self { is_partial: !matches!(end, WalkEnd::Exhausted), ..mapper.map };
        map.lay_out();
        Ok(map)
    }

    /// The landmarks that one leads to, each with the choices that do so.
    pub(crate) fn links_from(&self, from: usize) -> impl Iterator<Item = (usize, String)> {
        self.links.range((from, 0)..(from + 1, 0)).map(|(&(_, to), choices)| (to, label(choices)))
    }

    /// The choices that lead to a landmark, from wherever.
    pub(crate) fn ways_to(&self, to: usize) -> String {
        let all = self.links.iter().filter(|(ends, _)| ends.1 == to).flat_map(|(_, it)| it);
        let all: Vec<_> = all.collect();
        let outcomes = Outcome::ALL.map(Decision::Fly).into_iter().filter(|it| all.contains(&it));
        label(&outcomes.collect::<Vec<_>>())
    }

    fn lay_out(&mut self) {
        let mut below = vec![0; self.landmarks.len()];
        for (number, landmark) in self.landmarks.iter().enumerate().rev() {
            let height = below[number].max(1);
            landmark.parent.inspect(|&parent| below[parent] += height);
        }
        let mut next_rows = vec![1; self.landmarks.len()];
        for (number, landmark) in self.landmarks.iter_mut().enumerate() {
            landmark.row = landmark.parent.map_or(usize::from(number == 0), |it| next_rows[it]);
            landmark.parent.inspect(|&parent| next_rows[parent] += below[number].max(1));
            next_rows[number] = landmark.row;
        }
    }

    /// For Graphviz. A mission's mishaps are left out where they are those of the one before it.
    pub(crate) fn dot(&self) -> String {
        let mut text = "digraph {\n  rankdir=LR;\n  edge [fontsize=10];\n".to_owned();
        for (number, MapLandmark { site, title, parent, .. }) in self.landmarks.iter().enumerate() {
            let shape = match site {
                MapSite::Function(_) => "box",
                MapSite::Fate(_) => "octagon",
                MapSite::Menu(_) => "tab",
                MapSite::Mission(_) => "ellipse",
            };
            let (title, target) = (dot_text(title), dot_text(&site.target()));
            text +=
                &format!("  n{number} [label=\"{title}\", tooltip=\"{target}\", shape={shape}];\n");
            let before =
                parent.filter(|&it| matches!(self.landmarks[it].site, MapSite::Mission(_)));
            for (to, label) in self.links_from(number) {
                let is_repeated = before.is_some_and(|before| {
                    let same = if to == number { before } else { to };
                    self.links.get(&(before, same)) == self.links.get(&(number, to))
                });
                if !is_repeated {
                    text += &format!("  n{number} -> n{to} [label=\"{label}\"];\n");
                }
            }
        }
        text + "}\n"
    }
}

fn label(choices: &[Decision]) -> String {
    let mishaps =
        choices.iter().filter(|it| matches!(it, Decision::Fly(it) if *it != Outcome::Success));
    match (mishaps.count() + 1 == Outcome::ALL.len(), choices.len() == Outcome::ALL.len()) {
        (true, true) => "any".into(),
        (true, false) => "no success".into(),
        _ => choices.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
    }
}

/// Draws the map as a walk goes along.
struct Mapper {
    map: CampaignMap,
    graph: Arc<Graph>,
    stories: Vec<Story>,
    helpers: BTreeSet<usize>,
    functions: HashMap<usize, usize>,
    forks: HashMap<MapSite, usize>,
    /// The latest landmark but a fate, and the choice that was made there.
    from: (usize, Option<Decision>),
    /// A fate that was passed since, with its function.
    fate: Option<(usize, usize)>,
    /// The outermost graph's latest function, unless it was left by a return.
    function: Option<usize>,
}

impl Mapper {
    fn new(start: &Machine) -> Self {
        let first = start.innermost();
        let mut stories = stories(start.game());
        stories.retain(|story| *story.settings.program == *first.program);
        let (map, functions, forks, from, fate, function) = Default::default();
        let (graph, helpers) = (first.graph.clone(), helpers(&first.graph, &stories));
        let mut mapper =
            Self { map, graph, stories, helpers, functions, forks, from, fate, function };
        mapper.landmark_of(first.node());
        mapper
    }

    fn landmark_of(&mut self, node: Node) -> usize {
        let function = node.place.function;
        *self.functions.entry(function).or_insert_with(|| {
            let story = story_of(&self.stories, function);
            let name = self.graph.functions.get(function).map_or("", |it| &it.name);
            let is_fate = function > 0 && is_fate(&self.graph, &self.stories, function);
            let title = match story {
                Some(story) => story.title.clone(),
                None if is_fate => title(&name.to_ascii_lowercase()),
                None => plain_text(name),
            };
            let parent = (function > 0 && !is_fate).then_some(self.from.0);
            let site = if is_fate { MapSite::Fate(node) } else { MapSite::Function(node) };
            self.map.landmarks.push(MapLandmark { site, title, parent, row: 0 });
            self.map.landmarks.len() - 1
        })
    }

    /// What follows a fate is linked to it only if the fate itself goes there, and does not return.
    fn enter(&mut self, node: Node, left: usize) {
        let (function, to) = (node.place.function, self.landmark_of(node));
        let from_fate = self.fate.filter(|fate| fate.1 == left).map(|(fate, _)| (fate, None));
        self.link(from_fate.unwrap_or(self.from), to);
        match self.map.landmarks[to].site {
            MapSite::Fate(_) => self.fate = Some((to, function)),
            _ => (self.from, self.fate) = ((to, None), None),
        }
    }

    fn come_to(&mut self, site: MapSite, title: &str) {
        let landmarks = &mut self.map.landmarks;
        let to = *self.forks.entry(site).or_insert_with_key(|site| {
            let (site, title, parent) = (site.clone(), plain_text(title), Some(self.from.0));
            landmarks.push(MapLandmark { site, title, parent, row: 0 });
            landmarks.len() - 1
        });
        self.link(self.from, to);
    }

    fn link(&mut self, (from, choice): (usize, Option<Decision>), to: usize) {
        let choices = self.map.links.entry((from, to)).or_default();
        choices.extend(choice.filter(|choice| !choices.contains(choice)));
    }
}

impl Onlooker for Mapper {
    fn decide(&mut self, from: &Machine, decision: Decision) {
        let site = match Fork::at(from) {
            Some(Fork::Mission(number)) => MapSite::Mission(number),
            _ => MapSite::Menu(from.innermost().node()),
        };
        self.from = (self.forks.get(&site).copied().unwrap_or_default(), Some(decision));
        (self.fate, self.function) = (None, Some(from.graphs()[0].place.function));
    }

    fn pass(&mut self, machine: &Machine) -> ControlFlow<()> {
        let (outermost, current) = (&machine.graphs()[0], machine.innermost());
        let function = outermost.place.function;
        if let Some(left) =
            self.function.filter(|&it| it != function && !self.helpers.contains(&function))
        {
            self.enter(outermost.node(), left);
        }
        let op = current.graph.statement(current.place).map(|statement| &statement.op);
        self.function = Some(function).filter(|_| op != Some(&Op::Return));
        match op {
            Some(Op::Menu(name)) => self.come_to(MapSite::Menu(current.node()), name),
            Some(op @ Op::Launch(_)) => match Onset::of(op, machine) {
                Some(Onset::Launch(Some(name))) if is_mission(&name) => {
                    self.come_to(MapSite::Mission(name.clone()), &name);
                }
                _ => {}
            },
            _ => {}
        }
        if self.map.landmarks.len() < MOST_LANDMARKS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

fn story_of(stories: &[Story], function: usize) -> Option<&Story> {
    stories.iter().find(
        |it| matches!(it.settings.start, Some(Place { function: own, .. }) if own == function),
    )
}

/// A promotion is one too, though it is no film of its own where a story shows it.
fn is_fate(graph: &Graph, stories: &[Story], function: usize) -> bool {
    story_of(stories, function).is_some_and(|story| story.kind == StoryKind::Fate)
        || graph.functions.get(function).is_some_and(|it| fate_in_words(&it.name).is_some())
}

/// The functions that are called from all over, such as the one that launches each mission, and
/// those that only they lead to. On a map they would tie everything to everything.
fn helpers(graph: &Graph, stories: &[Story]) -> BTreeSet<usize> {
    let mut entries = BTreeMap::<usize, Vec<(usize, bool)>>::new();
    for (place, statement) in graph.statements() {
        if let Op::Branch(branch) = statement.op
            && branch.target.function != place.function
        {
            entries.entry(branch.target.function).or_default().push((place.function, branch.call));
        }
    }
    entries.retain(|&function, _| {
        function > 0 && story_of(stories, function).is_none() && !is_fate(graph, stories, function)
    });
    let mut helpers = BTreeSet::new();
    while let Some((&function, _)) = entries.iter().find(|(function, entries)| {
        let is_shared = entries.iter().filter(|(_, is_call)| *is_call).count() > 1;
        !helpers.contains(*function)
            && (is_shared || entries.iter().all(|it| helpers.contains(&it.0)))
    }) {
        helpers.insert(function);
    }
    helpers
}
