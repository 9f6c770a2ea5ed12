//! Playing ahead of the viewer.

use crate::engine::machine::{Position, Retrace};
use crate::engine::timeline::Timeline;

/// How far ahead it goes in a graph that does not come to rest: about a quarter of an hour.
const REACH: u64 = 1 << 16;

/// How many moves a slice of work may make. A move takes some microseconds, unless it loads a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(pub u32);

/// Whether a slice found anything to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It did, and there may be more.
    Busy,
    /// There is nothing, until the next order or tick.
    Idle,
}

/// A copy of the run that plays ahead. That one job decodes the coming scenes before they are due,
/// finds the length and the chapters, and leaves checkpoints that make a seek forward quick.
#[derive(Clone)]
pub struct Lookahead {
    timeline: Timeline,
    horizon: Retrace,
    /// Whether it has come to an end, a choice or an error.
    has_stopped: bool,
    /// Whether the run is to be played further, and not only the disc made ready.
    is_exploring: bool,
}

impl Lookahead {
    pub(super) fn of(timeline: &Timeline) -> Self {
        Self {
            timeline: timeline.clone(),
            horizon: Retrace(0),
            has_stopped: false,
            is_exploring: true,
        }
    }

    /// Tells whether there is more to do for the run that the viewer is in.
    pub(super) fn prepare(&mut self, run: &Timeline) -> bool {
        self.is_exploring = self.follow(run);
        self.is_exploring || !self.timeline.machine().game().source().is_prepared()
    }

    /// Follows that run, and tells whether there is more to find along it.
    fn follow(&mut self, run: &Timeline) -> bool {
        if run.is_at_rest() {
            return false;
        }
        let is_overtaken = !self.has_stopped && run.frontier() > self.timeline.frontier();
        if run.future() != self.timeline.future() || is_overtaken {
            *self = Self::of(run);
        }
        let now = run.machine().position().retrace;
        if self.horizon < now + REACH / 2 {
            self.horizon = now + REACH;
        }
        !self.has_stopped && self.timeline.frontier() < Position::start_of(self.horizon)
    }

    /// Plays a slice further, and brings the CD tracks a slice nearer to starting at once.
    pub fn work(&mut self, Budget(moves): Budget) {
        self.timeline.machine().game().source().prepare_tracks();
        if !self.is_exploring {
            return;
        }
        // An error ahead is for playback to report, when it gets there.
        self.has_stopped = self.timeline.explore(moves).is_err() || self.timeline.is_at_rest();
    }

    pub(super) fn findings(&self) -> &Timeline {
        &self.timeline
    }
}
