//! What the machine tells its host. These print as they do in a trace.

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::formats::graph::{Audio, Place};

/// A statement of a named graph. It prints as `cdintro:0:2`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    /// The graph's name in lower case, without `.par`.
    pub program: Arc<str>,
    /// The statement's place in it.
    pub place: Place,
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.program, self.place)
    }
}

/// What the next step will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Run statements. This is seen only within a retrace, and before the first.
    Statements,
    /// Hold the picture before a scene. This is seen only with a [`Timing`](super::Timing).
    Loading,
    /// Raise the DAC.
    FadeIn,
    /// Animate, reveal, wait and read input.
    Content,
    /// Lower the DAC.
    FadeOut,
    /// Nothing: playback is over.
    End,
}

impl Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Statements => "statements",
            Self::Loading => "loading",
            Self::FadeIn => "fade-in",
            Self::Content => "content",
            Self::FadeOut => "fade-out",
            Self::End => "end",
        })
    }
}

/// Something that a graph asked of its host.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Start or stop music.
    Audio(Audio),
    /// Fly a mission or run a command. Any `%variable` has been replaced.
    Launch(String),
    /// Review a route: its name and the planner's mode.
    Planner(String, u16),
    /// A menu opened.
    Menu(String),
    /// A quit statement ran.
    Quit,
    /// A statement of this type was passed over.
    Unsupported(u8),
    /// Playback ended, so all sound stops. A trace shows this by its phase instead.
    End,
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Audio(Audio { device, operation, index }) => {
                write!(f, "audio {device} {operation} {index}")
            }
            Self::Launch(name) => write!(f, "launch {name}"),
            Self::Planner(name, mode) => write!(f, "planner {name} {mode}"),
            Self::Menu(name) => write!(f, "menu {name}"),
            Self::Quit => f.write_str("quit"),
            Self::Unsupported(kind) => write!(f, "unsupported {kind}"),
            Self::End => f.write_str("end"),
        }
    }
}

/// A place where the game itself would take over, and leave its results in variables.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// A flight, by its number.
    Mission(String),
    /// One of the game's other screens, such as `enrol`.
    Command(String),
    /// The route planner, with the route's name.
    Route(String),
}

/// Whether a launch is of a flight, by its name once any `%variable` is replaced.
pub(crate) fn is_mission(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}
