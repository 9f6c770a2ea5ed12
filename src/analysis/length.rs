//! How long something plays when it is left alone.

use std::fmt::{self, Display};
use std::time::Duration;

use super::results;
use crate::Result;
use crate::machine::{LoopDetector, Machine, Refresh, Request};

/// What has not ended by now is taken never to end.
const LONGEST: Duration = Duration::from_secs(3600);

/// How a run without input goes. It prints as `3:07`, or as a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    /// It ends, and its trace has this many rows.
    Retraces(u64),
    /// It comes to a menu, a mission or a scene that waits for a key.
    Interactive,
    /// It goes round for ever.
    Endless,
}

impl Length {
    /// Plays `machine` as far as it goes alone, showing it to `watch` after each retrace.
    pub(crate) fn of(mut machine: Machine, mut watch: impl FnMut(&Machine)) -> Result<Self> {
        let longest = machine.refresh().retraces_in(LONGEST);
        let mut loops = LoopDetector::default();
        while !machine.has_ended() {
            machine.advance()?;
            if needs_an_answer(&machine) {
                return Ok(Self::Interactive);
            }
            if machine.position().moves > 0 {
                continue;
            }
            watch(&machine);
            if machine.waits_for_input() {
                return Ok(Self::Interactive);
            }
            if loops.has_looped(&machine) || machine.retrace().0 > longest {
                return Ok(Self::Endless);
            }
        }
        Ok(Self::Retraces(machine.retrace().0 + 1))
    }

    pub(crate) fn retraces(self) -> Option<u64> {
        if let Self::Retraces(retraces) = self { Some(retraces) } else { None }
    }

    pub(crate) fn seconds(self) -> Option<f64> {
        self.retraces().map(|retraces| Refresh::VGA.duration(retraces).as_secs_f64())
    }
}

fn needs_an_answer(machine: &Machine) -> bool {
    match machine.request() {
        Some(Request::Command(_)) => results(machine).iter().any(|result| !result.kept_by_graph),
        request => request.is_some(),
    }
}

impl Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds().map(|seconds| seconds.round() as u64) {
            Some(seconds) => f.pad(&format!("{}:{:02}", seconds / 60, seconds % 60)),
            None if *self == Self::Interactive => f.pad("interactive"),
            None => f.pad("endless"),
        }
    }
}
