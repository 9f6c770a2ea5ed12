//! The ways in which a flight can end (`docs/formats/campaign.md`, section 3).

use std::fmt::{self, Display};
use std::str::FromStr;

use super::{Variables, one_of};
use crate::{Error, Result};

/// How a flight ended. It prints as an input script spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The mission was passed.
    Success,
    /// The pilot came home without passing it.
    Failure,
    /// The aircraft was lost with its pilot.
    Killed,
    /// Orders were broken.
    Busted,
    /// The pilot ejected and was rescued.
    Rescued,
    /// The pilot ejected from an undamaged aircraft, and was rescued.
    Dismissed,
    /// The pilot ejected and is missing.
    Missing,
    /// A critical loss.
    Defeat,
}

impl Outcome {
    /// Success first.
    pub const ALL: [Self; 8] = [
        Self::Success,
        Self::Failure,
        Self::Killed,
        Self::Busted,
        Self::Rescued,
        Self::Dismissed,
        Self::Missing,
        Self::Defeat,
    ];

    /// Its name in `result` lines and `--outcome`.
    pub fn name(self) -> &'static str {
        ["success", "failure", "killed", "busted", "rescued", "dismissed", "missing", "defeat"]
            [self as usize]
    }

    /// Whether a table has the variables that tell the outcomes apart.
    pub(super) fn can_be_told_in(variables: &Variables) -> bool {
        variables.number("miss_val").is_ok()
            && ["outcome", "status"].iter().any(|name| variables.number(name).is_ok())
    }

    pub(super) fn write(self, variables: &mut Variables) {
        let (outcome, status, is_safe) = match self {
            Self::Success | Self::Failure => (0, 0, None),
            Self::Killed => (1, 4, None),
            Self::Busted => (2, 2, None),
            Self::Rescued => (3, 0, Some(true)),
            Self::Dismissed => (3, 2, Some(true)),
            Self::Missing => (3, 3, Some(false)),
            Self::Defeat => (99, 1, None),
        };
        let passed = u32::from(self == Self::Success);
        variables.update_number("outcome", |_| outcome);
        variables.update_number("status", |_| status);
        variables.update_number("safe", |before| is_safe.map_or(before, u32::from));
        variables.update_number("miss_val", |_| passed);
        variables.update_number("num_hours", |flights| flights.wrapping_add(1));
        variables.update_number("num_miss", |missions| missions.wrapping_add(passed));
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Outcome {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        one_of(text, &Self::ALL)
    }
}
