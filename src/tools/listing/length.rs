//! How long something plays when it is left alone.

use std::collections::HashSet;
use std::fmt::{self, Display};

use crate::Result;
use crate::engine::flow::results;
use crate::engine::machine::{Machine, Refresh, Request};
use crate::engine::timeline::{Halt, Playback};

/// How a run without input goes. It prints as `3:07`, as `over 60:00`, or as a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    /// It ends, and its trace has this many rows.
    Retraces(u64),
    /// It comes to a menu, a mission or a scene that waits for a key.
    Interactive,
    /// It goes round for ever.
    Endless,
    /// It was given up after this many retraces, and may or may not end.
    Over(u64),
}

impl Length {
    /// Plays as far as it goes alone, showing the machine to `watch` after each retrace.
    pub(crate) fn of(mut playback: Playback, mut watch: impl FnMut(&Machine)) -> Result<Self> {
        // What a command's results are takes a search of the graphs, which a loop must not repeat.
        let mut passed = HashSet::new();
        let needs_an_answer = |machine: &Machine| {
            let stack = machine.graphs().iter().map(|it| (it.node(), it.calls.clone()));
            match machine.request() {
                _ if machine.is_unattended() => false,
                Some(Request::Command(_)) => {
                    passed.insert(stack.collect::<Vec<_>>())
                        && results(machine).iter().any(|result| !result.kept_by_graph)
                }
                _ => true,
            }
        };
        let halt = playback.play(needs_an_answer, |playback| watch(playback.machine()))?;
        let played = playback.machine().position().retrace.0;
        Ok(match halt {
            Halt::Ended => Self::Retraces(played),
            Halt::Menu | Halt::Key | Halt::Question => Self::Interactive,
            Halt::Loop => Self::Endless,
            Halt::Limit | Halt::OutOfRetraces | Halt::OutOfStatements => Self::Over(played),
        })
    }

    pub(crate) fn retraces(self) -> Option<u64> {
        if let Self::Retraces(retraces) = self { Some(retraces) } else { None }
    }

    pub(crate) fn seconds(self) -> Option<f64> {
        self.retraces().map(|retraces| Refresh::VGA.duration(retraces).as_secs_f64())
    }
}

impl Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |retraces| Refresh::VGA.duration(retraces).as_secs_f64();
        let clock = |seconds: f64| format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60);
        match *self {
            Self::Retraces(retraces) => f.pad(&clock(seconds(retraces).round())),
            Self::Over(retraces) => f.pad(&format!("over {}", clock(seconds(retraces)))),
            Self::Interactive => f.pad("interactive"),
            Self::Endless => f.pad("endless"),
        }
    }
}
