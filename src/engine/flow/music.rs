//! Which tune is playing where, worked out from the graphs alone.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Display};
use std::sync::Arc;

use super::explore::{Site, alone, explore};
use crate::engine::machine::{Node, Settings, is_mission};
use crate::engine::sound::{AudioEffect, TuneChoice, TuneLists};
use crate::formats::graph::{Graph, Op, Place};
use crate::formats::osl::Device;
use crate::game::{Game, program_name};

/// The tune to start with when `settings` plays a graph, a function or a group without its caller:
/// the one that the game has playing there, if that is certain.
pub(crate) fn inherited_tune(game: &Game, settings: &Settings) -> Option<u8> {
    let function = match &settings.function {
        Some(name) => game.graph(&settings.program).ok()?.function_named(name)?,
        None => 0,
    };
    let place = settings.start.unwrap_or(Place { function, statement: 0 });
    MusicMap::of(game).inherited(&Node { program: program_name(&settings.program).into(), place })
}

/// The tunes, and with `None` the silence, that may be playing at some statement.
type Possible = BTreeSet<Option<u8>>;

/// What may be playing at each statement that the game's flow reaches.
pub(crate) struct MusicMap<'a> {
    game: &'a Game,
    lists: TuneLists,
    in_game: Reached,
    /// For what the game's flow does not reach.
    in_programs: RefCell<HashMap<Arc<str>, Reached>>,
}

#[derive(Default)]
struct Reached {
    always: HashMap<Node, Possible>,
    /// Only on arrival from another function, which leaves out a function's loops to its own start.
    on_entry: HashMap<Node, Possible>,
}

impl Reached {
    fn from_start_of(game: &Game, program: &str) -> Self {
        let mut reached = Self::default();
        let start = alone(game, program, Place::default());
        let is_complete = explore(game, &start, Synthesiser::default(), |site, state| {
            let node = Node { program: site.program.clone(), place: site.place };
            if site.entered {
                reached.on_entry.entry(node.clone()).or_default().insert(state.playing);
            }
            reached.always.entry(node).or_default().insert(state.playing);
            Some(state.after(game, site))
        });
        if is_complete { reached } else { Self::default() }
    }

    fn at(&self, node: &Node) -> Option<&Possible> {
        let on_entry = self.on_entry.get(node).filter(|_| node.place.statement == 0);
        on_entry.or_else(|| self.always.get(node))
    }
}

impl<'a> MusicMap<'a> {
    pub(crate) fn of(game: &'a Game) -> Self {
        let start = game.start_program();
        let in_game = start.map(|start| Reached::from_start_of(game, &start)).unwrap_or_default();
        Self { game, lists: TuneLists::of(game), in_game, in_programs: RefCell::default() }
    }

    /// What the game may have playing on arrival at `node`. Where its flow does not lead there,
    /// what the node's own program may.
    fn possible(&self, node: &Node) -> Possible {
        let in_program = || {
            let mut known = self.in_programs.borrow_mut();
            let entry = known.entry(node.program.clone());
            entry
                .or_insert_with(|| Reached::from_start_of(self.game, &node.program))
                .at(node)
                .cloned()
        };
        self.in_game.at(node).cloned().or_else(in_program).unwrap_or_default()
    }

    fn inherited(&self, node: &Node) -> Option<u8> {
        let possible = self.possible(node);
        *possible.first().filter(|_| possible.len() == 1)?
    }

    /// The music heard when playing from `start`, to the end or else to the statement `last`.
    pub(crate) fn soundtrack(&self, start: &Node, last: Option<Place>) -> Soundtrack {
        let (mut own, mut hears_caller) = (Vec::new(), false);
        let mut cd_tracks = Vec::new();
        let stack = alone(self.game, &start.program, start.place);
        explore(self.game, &stack, Synthesiser::default(), |site, state| {
            match site.op {
                Op::Scene(_) | Op::Menu(_) if !state.was_changed => hears_caller = true,
                Op::Scene(_) | Op::Menu(_) => push_new(&mut own, state.playing),
                &Op::Audio(audio) => {
                    if let Some(AudioEffect::PlayTrack(track)) = { state.choice }.follow(audio) {
                        push_new(&mut cd_tracks, Some(track));
                    }
                }
                _ => {}
            }
            (Some(site.place) != last).then(|| state.after(self.game, site))
        });
        let from_caller = if hears_caller { self.possible(start) } else { Possible::new() };
        let is_certain = from_caller.len() == 1;
        let tunes: Vec<_> = from_caller.into_iter().flatten().map(|n| self.tune(n)).collect();
        let (mut inherited, conditional) =
            if is_certain { (tunes, vec![]) } else { (vec![], tunes) };
        let tunes = own.into_iter().map(|number| self.tune(number)).collect();
        Soundtrack { inherited: inherited.pop(), conditional, tunes, cd_tracks }
    }

    fn tune(&self, number: u8) -> NamedTune {
        let path = self.lists.paths(Device::Fm).get(usize::from(number));
        let stem = path.and_then(|path| path.rsplit('\\').next()?.split('.').next());
        NamedTune { number, name: stem.map_or_else(|| format!("tune {number}"), str::to_lowercase) }
    }
}

fn push_new(list: &mut Vec<u8>, item: Option<u8>) {
    list.extend(item.filter(|item| !list.contains(item)));
}

/// What of the synthesiser's state decides which tune plays (`docs/formats/audio.md`, 1.1).
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Synthesiser {
    playing: Option<u8>,
    choice: TuneChoice,
    /// Whether anything has started or stopped a tune yet.
    was_changed: bool,
}

impl Synthesiser {
    fn after(mut self, game: &Game, site: &Site) -> Self {
        let playing = match *site.op {
            Op::Audio(audio) => match self.choice.follow(audio) {
                Some(AudioEffect::PlayTune(number)) => Some(number),
                Some(AudioEffect::StopTune) => None,
                _ => return self,
            },
            Op::Launch(ref name) if is_flight(game, site.graph, name) => {
                return Self { was_changed: true, ..Self::default() };
            }
            _ => return self,
        };
        Self { playing, was_changed: true, ..self }
    }
}

/// Values are not followed, so any number is taken for a mission's.
fn is_flight(game: &Game, graph: &Graph, launch: &str) -> bool {
    let Some(name) = launch.strip_prefix('%') else { return is_mission(launch) };
    let is_number = |graph: &Graph| {
        graph.variables.iter().find(|it| it.name.eq_ignore_ascii_case(name)).map(|it| !it.is_text)
    };
    let shared = || game.main_graph()?.1.ok();
    is_number(graph).or_else(|| is_number(&*shared()?)) == Some(true)
}

/// A tune's number in the launcher's lists, and the stem of its file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct NamedTune {
    pub(crate) number: u8,
    pub(crate) name: String,
}

/// The music of a presentation or a group.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Soundtrack {
    /// The tune that it opens with because it is certain to be playing already.
    pub(crate) inherited: Option<NamedTune>,
    /// The tunes that may be playing already, where that depends on the way there.
    pub(crate) conditional: Vec<NamedTune>,
    /// The tunes that it starts itself.
    pub(crate) tunes: Vec<NamedTune>,
    pub(crate) cd_tracks: Vec<u8>,
}

impl Display for Soundtrack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let conditional: Vec<_> = self.conditional.iter().map(|tune| &*tune.name).collect();
        let mut parts =
            Vec::from_iter(self.inherited.iter().map(|it| it.name.clone() + " (inherited)"));
        if !conditional.is_empty() {
            parts.push(conditional.join(" or ") + " (conditional)");
        }
        parts.extend(self.tunes.iter().map(|tune| tune.name.clone()));
        parts.extend(self.cd_tracks.iter().map(|track| format!("CD track {track}")));
        f.pad(&if parts.is_empty() { "no music".into() } else { parts.join(", ") })
    }
}
