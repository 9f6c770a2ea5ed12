//! Turning decisions into input, by playing them in a real machine.

use super::destination::Destination;
use super::fork::Decision;
use crate::engine::machine::{Button, Control, Key, Machine, Phase, Position, Request};
use crate::engine::timeline::Input;
use crate::{ErrorKind, Result};

/// Four hours of fades, or a few thousand scenes.
const MOST_MOVES: usize = 1_000_000;

#[derive(Clone)]
pub(super) struct Drive<'a> {
    pub(super) machine: Machine,
    pub(super) inputs: Vec<(Position, Input)>,
    decisions: &'a [Decision],
}

impl<'a> Drive<'a> {
    /// Skips all that it can, and yet comes to the destination with scenes being shown.
    pub(super) fn to(
        destination: &Destination,
        start: &Machine,
        decisions: &'a [Decision],
    ) -> Result<Self> {
        let mut drive = Self { machine: start.clone(), inputs: Vec::new(), decisions };
        match drive.go(destination, Key::Escape)? {
            // The last skip would pass over the destination too.
            Some(mut before_skip) if drive.machine.is_skipping() => {
                before_skip.go(destination, Key::Space).map(|_| before_skip)
            }
            _ => Ok(drive),
        }
    }

    /// Ends each scene with `key`. Gives itself as it was before it last pressed that.
    fn go(&mut self, destination: &Destination, key: Key) -> Result<Option<Self>> {
        let mut before_key = None;
        for _ in 0..MOST_MOVES {
            let is_at_mission = matches!(self.machine.request(), Some(Request::Mission(_)));
            if let (true, [Decision::Fly(outcome), rest @ ..]) = (is_at_mission, self.decisions) {
                self.decisions = rest;
                self.give(Input::Outcome(*outcome))?;
            }
            if self.decisions.is_empty() && destination.is_next(&self.machine) {
                return Ok(before_key);
            }
            let controls = self.machine.controls();
            match (self.machine.phase(), self.machine.menu().is_some(), self.decisions) {
                (Phase::Content, true, _) if controls.left => {
                    self.give(Input::Control(Control::Release(Button::Left)))?;
                }
                (Phase::Content, true, &[Decision::Click(_, (x, y)), ref rest @ ..]) => {
                    self.decisions = rest;
                    self.give(Input::Control(Control::Pointer(x, y)))?;
                    self.give(Input::Control(Control::Press(Button::Left)))?;
                }
                (Phase::Content, true, _) | (Phase::End, ..) => break,
                (Phase::Content, false, _) if controls.latch.is_none() => {
                    before_key = Some(self.clone());
                    self.give(Input::Control(Control::Key(key)))?;
                }
                _ => {}
            }
            self.machine.advance()?;
        }
        Err(ErrorKind::Limit.error("the way there is too long to be played"))
    }

    fn give(&mut self, input: Input) -> Result<()> {
        input.apply(&mut self.machine)?;
        self.inputs.push((self.machine.position(), input));
        Ok(())
    }
}
