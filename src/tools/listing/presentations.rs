//! What there is to watch: whole programs, and the visual groups inside them.

use std::sync::Arc;

use super::Length;
use crate::Result;
use crate::engine::flow::{MusicMap, Soundtrack};
use crate::engine::machine::{Machine, Node, Settings};
use crate::engine::timeline::{InputScript, Playback};
use crate::formats::Graph;
use crate::formats::graph::{Op, Place, Statement};
use crate::game::{Game, programs};

/// A program, as far as it can be described without playing it.
#[derive(Clone, Debug)]
pub(crate) struct Presentation {
    pub(crate) program: String,
    /// What a program of this name shows in the real game.
    pub(crate) subject: Option<&'static str>,
    /// The scene statements of its own graph.
    pub(crate) scenes: usize,
    pub(crate) music: Soundtrack,
    pub(crate) groups: Vec<VisualGroup>,
}

/// A run of scenes between control-flow or game statements.
#[derive(Clone, Debug)]
pub(crate) struct VisualGroup {
    /// Where it starts, which takes in the assignments and audio statements before its first scene.
    pub(crate) start: Node,
    /// Its last scene.
    pub(crate) last: Place,
    pub(crate) function: String,
    /// Of its first scene in the graph's file.
    pub(crate) offset: usize,
    pub(crate) scenes: usize,
    pub(crate) music: Soundtrack,
}

impl VisualGroup {
    /// The settings that play this group alone.
    pub(crate) fn settings(&self) -> Settings {
        let whole = Settings::new(&self.start.program);
        Settings { start: Some(self.start.place), last: Some(self.last), ..whole }
    }
}

/// Describes each of `programs`. One that cannot be read has no scenes.
pub(crate) fn presentations(game: &Game, programs: &[String]) -> Vec<Presentation> {
    let music = MusicMap::of(game);
    let describe = |program: &String| {
        let start = Node { program: program.as_str().into(), place: Place::default() };
        let graph = game.graph(program);
        let groups = graph.iter().flat_map(|graph| visual_groups(&start.program, graph, &music));
        let groups: Vec<_> = groups.collect();
        Presentation {
            program: program.clone(),
            subject: programs::subject(program),
            scenes: groups.iter().map(|group| group.scenes).sum(),
            music: music.soundtrack(&start, None),
            groups,
        }
    };
    programs.iter().map(describe).collect()
}

fn visual_groups(program: &Arc<str>, graph: &Graph, music: &MusicMap) -> Vec<VisualGroup> {
    let statements: Vec<_> = graph.statements().collect();
    let functions = statements.chunk_by(|(a, _), (b, _)| a.function == b.function);
    let runs = functions.flat_map(|function| function.split(|(_, it)| ends_a_group(&it.op)));
    let group = |run: &[(Place, &Statement)]| {
        let scenes: Vec<_> = run.iter().filter(|(_, it)| matches!(it.op, Op::Scene(_))).collect();
        let (offset, last) = (scenes.first()?.1.span.start, scenes.last()?.0);
        let start = Node { program: program.clone(), place: run[0].0 };
        let function = graph.functions[last.function].name.clone();
        let music = music.soundtrack(&start, Some(last));
        Some(VisualGroup { start, last, function, offset, scenes: scenes.len(), music })
    };
    runs.filter_map(group).collect()
}

fn ends_a_group(op: &Op) -> bool {
    !matches!(op, Op::Scene(_) | Op::Assign(_) | Op::Audio(_) | Op::ResetSkip)
}

/// What playing something to its end shows.
#[derive(Clone, Debug)]
pub(crate) struct Viewing {
    pub(crate) length: Length,
    /// Each caption on one line, in order, without immediate repeats.
    pub(crate) captions: Vec<String>,
}

impl Viewing {
    /// Plays `settings` without input, showing the machine to `watch` after each retrace.
    pub(crate) fn of(
        game: &Game,
        settings: &Settings,
        mut watch: impl FnMut(&Machine),
    ) -> Result<Self> {
        const MOST_CAPTIONS: usize = 256;
        let (mut captions, mut scenes_seen) = (Vec::new(), 0);
        let playback = Playback::new(game, settings, InputScript::default())?;
        let length = Length::of(playback, |machine| {
            if std::mem::replace(&mut scenes_seen, machine.scenes_started()) != scenes_seen
                && captions.len() < MOST_CAPTIONS
                && let Some(caption) = machine.scene().and_then(|scene| scene.caption())
            {
                captions
                    .push(caption.as_written().split_whitespace().collect::<Vec<_>>().join(" "));
            }
            watch(machine);
        })?;
        captions.retain(|caption| !caption.is_empty());
        captions.dedup();
        Ok(Self { length, captions })
    }
}
