//! Playing ahead on a thread of its own.
//!
//! That one job decodes the coming scenes before they are due, finds the length and the chapters
//! for the seek bar, and leaves checkpoints that make a seek forward as quick as one back.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::machine::Position;
use crate::timeline::Timeline;

/// How far ahead it goes in a graph that does not come to rest: about a quarter of an hour.
const REACH: u64 = 1 << 16;

pub(super) struct Scout {
    trips: Sender<(Timeline, Position)>,
    findings: Receiver<Timeline>,
    /// The future that is wanted. A trip along any other is given up.
    wanted: Arc<AtomicU64>,
    /// The future and the horizon of the last trip.
    last_trip: Option<(u64, Position)>,
    is_away: bool,
}

impl Scout {
    pub(super) fn start() -> Self {
        let (trips, orders) = channel::<(Timeline, Position)>();
        let (reports, findings) = channel();
        let wanted = Arc::new(AtomicU64::new(0));
        let shared = wanted.clone();
        std::thread::spawn(move || {
            for (mut timeline, horizon) in orders {
                let future = timeline.future();
                // An error ahead is for playback to report, when it gets there.
                let _ = timeline.explore(horizon, || shared.load(Relaxed) == future);
                if reports.send(timeline).is_err() {
                    return;
                }
            }
        });
        Self { trips, findings, wanted, last_trip: None, is_away: false }
    }

    pub(super) fn is_away(&self) -> bool {
        self.is_away
    }

    /// Gives the timeline what has been found, and sets out again if there is more to find.
    /// Tells whether the scout came back.
    pub(super) fn serve(&mut self, timeline: &mut Timeline) -> bool {
        self.wanted.store(timeline.future(), Relaxed);
        let has_returned =
            self.findings.try_recv().map(|mut found| timeline.adopt(&mut found)).is_ok();
        self.is_away &= !has_returned;
        let now = timeline.machine().position().retrace;
        let is_explored = self.last_trip.is_some_and(|(future, horizon)| {
            future == timeline.future() && horizon.retrace > now + REACH / 2
        });
        if !self.is_away && !is_explored && !timeline.is_at_rest() {
            let horizon = Position::start_of(now + REACH);
            self.last_trip = Some((timeline.future(), horizon));
            self.is_away = self.trips.send((timeline.clone(), horizon)).is_ok();
        }
        has_returned
    }
}

impl Drop for Scout {
    fn drop(&mut self) {
        self.wanted.store(u64::MAX, Relaxed);
    }
}
