//! Playing with nobody at the controls, as a story does.

use super::{Event, Machine, Unattended, is_mission};
use crate::formats::graph::{Op, Place, Scene};

/// A caption that stays for longer than this minute is there until the viewer presses a key.
const LONGEST_WAIT: i16 = 4200;
/// In retraces: three seconds, and then 17 characters a second, which is slower than any reveal.
const TIME_TO_LOOK: usize = 210;
const TIME_FOR_A_CHARACTER: usize = 4;

/// The wait that lets `characters` be read, if the scene would otherwise wait for a key.
pub(super) fn reading_time(scene: &Scene, characters: usize) -> Option<i32> {
    let is_text_alone = scene.backdrop.resource().is_none();
    let waits = (is_text_alone && scene.wait < 0) || (characters > 0 && scene.wait > LONGEST_WAIT);
    waits.then(|| (TIME_TO_LOOK + TIME_FOR_A_CHARACTER * characters) as i32)
}

impl Machine {
    /// Whether nothing is asked of the viewer.
    pub(crate) fn is_unattended(&self) -> bool {
        self.world.unattended.is_some()
    }

    /// The missions that were launched in the latest retrace.
    pub(crate) fn flights(&self) -> impl Iterator<Item = &str> {
        self.events.iter().filter_map(|event| match event {
            Event::Launch(name) if is_mission(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Whether unattended playback ends in place of the next statement.
    pub(super) fn needs_attendance(&self, op: &Op) -> bool {
        let Some(unattended) = self.world.unattended else { return false };
        match op {
            Op::Menu(_) => true,
            Op::Return => self.innermost().calls.is_empty(),
            Op::Launch(name) if name.eq_ignore_ascii_case("enrol") => true,
            Op::Launch(name) => {
                let value = name.strip_prefix('%').and_then(|variable| self.variable(variable));
                let name = value.map_or_else(|| name.clone(), ToString::to_string);
                unattended == Unattended::UntilFlight && is_mission(&name)
            }
            _ => false,
        }
    }

    /// Whether unattended playback ends because a jump has led back to the program's start.
    pub(super) fn is_starting_over(&self) -> bool {
        self.is_unattended() && self.graphs.len() == 1 && self.innermost().place == Place::default()
    }
}
