//! What happened when, for the seek bar's chapters and the debugger's timeline.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::engine::machine::{Event, Machine, Node, Phase, Position, Retrace};
use crate::formats::graph::Audio;

/// Values in order of retrace. Each is an instant, or holds until the next.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lane<T>(Vec<(Retrace, T)>);

impl<T> Default for Lane<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Lane<T> {
    pub(crate) fn marks(&self) -> &[(Retrace, T)] {
        &self.0
    }

    /// The last mark that is not after `retrace`.
    pub(crate) fn at(&self, retrace: Retrace) -> Option<&(Retrace, T)> {
        self.0[..self.count_before(retrace + 1)].last()
    }

    /// Each value that holds at some time in `range`, with the retraces that it holds for, cut at its end.
    pub(crate) fn spans(
        &self,
        range: Range<Retrace>,
    ) -> impl Iterator<Item = (Range<Retrace>, &T)> {
        let first = self.count_before(range.start + 1).saturating_sub(1);
        (first..self.count_before(range.end)).map(move |number| {
            let end = self.0.get(number + 1).map_or(range.end, |&(next, _)| next.min(range.end));
            (self.0[number].0..end, &self.0[number].1)
        })
    }

    fn last(&self) -> Option<&T> {
        self.0.last().map(|(_, value)| value)
    }

    fn count_before(&self, retrace: Retrace) -> usize {
        self.0.partition_point(|&(at, _)| at < retrace)
    }

    fn forget_from(&mut self, retrace: Retrace) {
        self.0.truncate(self.count_before(retrace));
    }
}

/// One showing of a scene or a menu. A story's flight takes no time, so it names the chapter that follows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chapter {
    pub(crate) node: Node,
    /// The start of the scene's title.
    pub(crate) title: Arc<str>,
    /// Its count among the scenes and menus started.
    pub(crate) number: u64,
}

impl Chapter {
    const LONGEST_TITLE: usize = 80;

    fn of(machine: &Machine) -> Self {
        let flight = machine.flights().last().filter(|_| machine.is_unattended());
        let title = flight.map_or_else(|| machine.scene_title(), |it| format!("Mission {it}"));
        let title: String = title.chars().take(Self::LONGEST_TITLE).collect();
        let node = machine.innermost().node();
        Self { node, title: title.into(), number: machine.scenes_started() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Lanes {
    pub(crate) chapters: Lane<Chapter>,
    pub(crate) phases: Lane<Phase>,
    /// The frame that a scene's animation shows, from 0.
    pub(crate) frames: Lane<Option<u16>>,
    /// Whether characters are being revealed.
    pub(crate) reveals: Lane<bool>,
    pub(crate) audio: Lane<Audio>,
    /// The number of each mission launched.
    pub(crate) flights: Lane<Arc<str>>,
    /// The position just after each statement first ran.
    first_runs: BTreeMap<Node, Position>,
}

impl Lanes {
    /// Marks what changed in a retrace that has been completed for the first time.
    /// The lanes are copied only if something did, since a window may be reading them.
    pub(super) fn note_retrace(lanes: &mut Arc<Self>, machine: &Machine) {
        let (at, scene, phase) = (machine.retrace(), machine.scene(), machine.phase());
        for number in machine.flights() {
            Arc::make_mut(lanes).flights.0.push((at, number.into()));
        }
        let has_flown =
            machine.flights().next().is_some() && machine.is_unattended() && !machine.has_ended();
        let scenes_marked = lanes.chapters.last().map_or(0, |chapter| chapter.number);
        if has_flown || scenes_marked != machine.scenes_started() {
            Arc::make_mut(lanes).chapters.0.push((at, Chapter::of(machine)));
        }
        if lanes.phases.last() != Some(&phase) {
            Arc::make_mut(lanes).phases.0.push((at, phase));
        }
        let frame = scene.and_then(|scene| scene.frame()).map(|(frame, _)| frame as u16);
        if lanes.frames.last() != Some(&frame) {
            Arc::make_mut(lanes).frames.0.push((at, frame));
        }
        let is_revealing =
            phase == Phase::Content && scene.is_some_and(|it| it.visible() < it.total());
        if lanes.reveals.last() != Some(&is_revealing) {
            Arc::make_mut(lanes).reveals.0.push((at, is_revealing));
        }
        for event in machine.events() {
            if let Event::Audio(audio) = event {
                Arc::make_mut(lanes).audio.0.push((at, *audio));
            }
        }
    }

    pub(super) fn note_statement(lanes: &mut Arc<Self>, node: Node, done_at: Position) {
        if !lanes.first_runs.contains_key(&node) {
            Arc::make_mut(lanes).first_runs.insert(node, done_at);
        }
    }

    /// Whether a statement has run by a position.
    pub(crate) fn has_run(&self, node: &Node, by: Position) -> bool {
        self.first_runs.get(node).is_some_and(|&first| first <= by)
    }

    pub(super) fn forget_after(&mut self, position: Position) {
        self.chapters.forget_from(position.retrace);
        self.phases.forget_from(position.retrace);
        self.frames.forget_from(position.retrace);
        self.reveals.forget_from(position.retrace);
        self.audio.forget_from(position.retrace);
        self.flights.forget_from(position.retrace);
        self.first_runs.retain(|_, first| *first <= position);
    }
}
