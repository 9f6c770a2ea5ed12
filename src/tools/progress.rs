//! How far a tool has come, for a terminal or a window to show.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Any thread may move it on, and any may read it.
#[derive(Default)]
pub(crate) struct ProgressMeter(Mutex<Tally>);

#[derive(Default)]
struct Tally {
    activity: &'static str,
    done: u64,
    total: u64,
}

impl ProgressMeter {
    /// Starts an activity of `total` units of work, which is 0 if that is not known.
    pub(crate) fn begin(&self, activity: &'static str, total: u64) {
        *self.tally() = Tally { activity, done: 0, total };
    }

    pub(crate) fn advance(&self, units: u64) {
        self.tally().done += units;
    }

    /// The activity, which is empty before the first, and the share of it that is done, from 0 to 1.
    pub(crate) fn read(&self) -> (&'static str, f32) {
        let Tally { activity, done, total } = *self.tally();
        (activity, done.min(total) as f32 / total.max(1) as f32)
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
