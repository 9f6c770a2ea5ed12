//! Where a player decides how the campaign goes on.

use std::fmt::{self, Display};

use crate::engine::machine::{Machine, Node, Outcome, Request};

/// Statements from one choice to the next. The real game's programs have 1,173 in all.
pub(crate) const LONGEST_STRETCH: u64 = 20_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Fork {
    /// With the number of its boxes.
    Menu(Node, usize),
    Mission(String),
    /// Between a qualified pilot and a recruit.
    Roster,
}

impl Fork {
    /// The one that a machine waits at.
    pub(crate) fn at(machine: &Machine) -> Option<Self> {
        match (machine.request(), machine.menu()) {
            (_, Some(menu)) => Some(Self::Menu(machine.innermost().node(), menu.boxes.len())),
            (Some(Request::Mission(mission)), _) => Some(Self::Mission(mission.clone())),
            (Some(Request::Command(name)), _) => {
                name.eq_ignore_ascii_case("enrol").then_some(Self::Roster)
            }
            _ => None,
        }
    }
}

/// One way on from a fork.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decision {
    /// A menu's box by its number, and a point that lies in it.
    Click(usize, (i32, i32)),
    Fly(Outcome),
}

impl Decision {
    /// In no time, for a machine that is being skimmed.
    pub(super) fn take(self, machine: &mut Machine) {
        match self {
            Self::Click(number, _) => machine.choose(number),
            Self::Fly(outcome) => machine.fly(outcome),
        }
    }
}

impl Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Click(number, _) => write!(f, "box {}", number + 1),
            Self::Fly(outcome) => outcome.fmt(f),
        }
    }
}
