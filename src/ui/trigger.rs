//! The keys and buttons that can be bound, whichever library reported them.

use std::fmt::{self, Display};

use egui::{Key, Modifiers};

use crate::engine::session::Heading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    Plain(Key),
    Shift(Key),
    Alt(Key),
    /// Ctrl, or Cmd on a Mac.
    Command(Key),
    MediaPlay,
    Pad(PadButton),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PadButton {
    South,
    East,
    West,
    North,
    Start,
    Select,
    LeftShoulder,
    RightShoulder,
    LeftTrigger,
    RightTrigger,
    DPad(Heading),
    /// A push of the left stick.
    Stick(Heading),
}

impl Trigger {
    /// What a key press may stand for, the closest first.
    pub(super) fn of(key: Key, modifiers: Modifiers) -> Vec<Self> {
        // Many layouts type brackets with Option, or with AltGr, which may come as Ctrl and Alt.
        let is_bracket = matches!(key, Key::OpenBracket | Key::CloseBracket);
        match modifiers {
            Modifiers { ctrl: true, alt: false, .. } | Modifiers { mac_cmd: true, .. } => {
                vec![Self::Command(key)]
            }
            Modifiers { ctrl: false, alt: true, .. } if !is_bracket => vec![Self::Alt(key)],
            Modifiers { shift: true, .. } => vec![Self::Shift(key), Self::Plain(key)],
            _ => vec![Self::Plain(key)],
        }
    }
}

impl Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name =
            |key: &Key| Some(key.symbol_or_name()).filter(|it| it.is_ascii()).unwrap_or(key.name());
        let way = |heading: &Heading| ["left", "right", "up", "down"][*heading as usize];
        match self {
            Self::Plain(key) => f.write_str(name(key)),
            Self::Shift(key) => write!(f, "Shift+{}", name(key)),
            Self::Alt(key) => write!(f, "Alt+{}", name(key)),
            Self::Command(key) => write!(f, "Ctrl+{}", name(key)),
            Self::MediaPlay => f.write_str("Play"),
            Self::Pad(PadButton::South) => f.write_str("South"),
            Self::Pad(PadButton::East) => f.write_str("East"),
            Self::Pad(PadButton::West) => f.write_str("West"),
            Self::Pad(PadButton::North) => f.write_str("North"),
            Self::Pad(PadButton::Start) => f.write_str("Start"),
            Self::Pad(PadButton::Select) => f.write_str("Select"),
            Self::Pad(PadButton::LeftShoulder) => f.write_str("Left shoulder"),
            Self::Pad(PadButton::RightShoulder) => f.write_str("Right shoulder"),
            Self::Pad(PadButton::LeftTrigger) => f.write_str("Left trigger"),
            Self::Pad(PadButton::RightTrigger) => f.write_str("Right trigger"),
            Self::Pad(PadButton::DPad(heading)) => write!(f, "D-pad {}", way(heading)),
            Self::Pad(PadButton::Stick(heading)) => write!(f, "Stick {}", way(heading)),
        }
    }
}
