//! What a session shows.

use std::sync::Arc;

use super::{Pacing, TimedFrame};
use crate::Error;
use crate::engine::machine::{Frame, Machine, Retrace, Settings};
use crate::engine::sound::Music;
use crate::engine::timeline::{Breakpoint, FindingHeader, InputScript, Lanes};
use crate::formats::graph::Place;

/// A session at one instant. It borrows nothing, so another thread can draw it.
#[derive(Clone)]
pub struct View {
    /// The frame whose sound is being heard.
    pub picture: TimedFrame,
    /// What the session is doing.
    pub activity: Activity,
    /// The machine, which is ahead of the picture by the sound's latency.
    pub machine: Machine,
    /// The music, at the machine's position.
    pub music: Music,
    /// The last retrace known to come.
    pub last: Retrace,
    /// How well it has kept time.
    pub pacing: Pacing,
    /// What has happened since the last view, in order.
    pub notices: Vec<Notice>,
    /// The retrace that [`Order::Glimpse`](super::Order::Glimpse) last asked for, and a frame at or near it.
    pub glimpse: Option<(Retrace, Frame)>,
    /// Whether the log holds input that has yet to be applied.
    pub(crate) is_replaying: bool,
    /// The run's settings, and the statement that they name to start at.
    pub(crate) origin: (Arc<Settings>, Option<Place>),
    pub(crate) lanes: Arc<Lanes>,
    pub(crate) script: Arc<InputScript>,
    pub(crate) breakpoints: Arc<[Breakpoint]>,
}

impl View {
    /// Whether a screen that shows `earlier` is out of date. Counters that run in play do not count.
    pub fn needs_drawing(&self, earlier: &Self) -> bool {
        let outline = |view: &Self| {
            let place =
                (view.activity != Activity::Playing).then(|| (view.machine.position(), view.last));
            let glimpsed = view.glimpse.as_ref().map(|&(retrace, _)| retrace);
            (view.picture.serial, view.machine.menu().is_some(), place, glimpsed)
        };
        !self.notices.is_empty()
            || self.activity != earlier.activity
            || outline(self) != outline(earlier)
    }

    /// The run as a finding that opens at this position. It has yet to be given the game's hash.
    pub(crate) fn finding(&self, note: &str) -> InputScript {
        let (settings, start) = &self.origin;
        let mut script = self.script.with_settings(settings, *start);
        script.header = FindingHeader {
            game: None,
            program: Some(settings.program.clone()),
            position: Some(self.machine.position()),
            breakpoints: self.breakpoints.iter().map(Breakpoint::form).collect(),
            notes: note.lines().map(String::from).collect(),
        };
        script
    }

    /// The title of the scene at a retrace, if that is known.
    pub(crate) fn title_at(&self, retrace: Retrace) -> &str {
        self.lanes.chapters.at(retrace).map_or("", |(_, chapter)| &chapter.title)
    }
}

/// What a session is doing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Activity {
    /// Time passes.
    Playing,
    /// The viewer or a breakpoint has stopped it.
    Paused,
    /// The machine's request waits for an [`Order::Answer`](super::Order::Answer).
    AtCard,
    /// A long seek or a step is under way, and needs [work](super::Session::work).
    Searching,
    /// The last picture has been shown. It can still go back.
    Ended,
    /// The next move cannot be made. It can still go back.
    Failed(Error),
}

/// Something to tell the viewer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// The viewer paused.
    Paused,
    /// The viewer played on.
    Resumed,
    /// The speed is now this many times the game's own.
    Speed(f64),
    /// A seek or a step is over.
    Arrived(Arrival),
    /// A new order took the place of a search.
    SearchCancelled,
    /// This stopped play.
    Breakpoint(Breakpoint),
    /// An order could not be obeyed.
    Refused(Error),
    /// Playback has gone on from trouble. It may come again each time that its cause is met.
    Warning(Error),
}

/// Where a search came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrival {
    /// A seek came to this retrace.
    Sought(Retrace),
    /// A step met its goal in this retrace.
    Stepped(Retrace),
    /// A step back found nothing.
    Start,
    /// A step forward found nothing before the end.
    End,
    /// A step forward came to a menu or a card first.
    Choice,
    /// A step forward gave up after a quarter of an hour of play.
    Horizon,
}
