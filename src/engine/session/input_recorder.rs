//! The viewer's keys and mouse, on their way into the input log.

use super::{Heading, pointing};
use crate::Result;
use crate::engine::machine::{Button, Control, Key, Phase, Retrace};
use crate::engine::timeline::{Input, Timeline};

#[derive(Clone, Default)]
pub(super) struct InputRecorder {
    /// Where the mouse has moved to, if the machine has yet to be told.
    moved_to: Option<(i32, i32)>,
    /// Each button that the viewer has put down, and before which retrace.
    pressed: Vec<(Button, Retrace)>,
    /// Buttons let go before the machine could see them held.
    tapped: Vec<Button>,
}

impl InputRecorder {
    pub(super) fn move_pointer(&mut self, x: i32, y: i32) {
        self.moved_to = Some((x, y));
    }

    pub(super) fn confirm(&mut self, timeline: &mut Timeline) -> Result<()> {
        let Some(menu) = timeline.machine().menu() else {
            return control(timeline, Control::Key(Key::Space));
        };
        let pointer = self.moved_to.or(timeline.machine().controls().pointer);
        if pointer.and_then(|(x, y)| menu.box_at(x, y)).is_none() {
            return self.point(timeline, Heading::Down);
        }
        // A menu does not read the button while it fades, and the next scene must not get it instead.
        if timeline.machine().phase() == Phase::Content {
            self.press(timeline, Button::Left)?;
            self.release(timeline, Button::Left)?;
        }
        Ok(())
    }

    pub(super) fn point(&mut self, timeline: &mut Timeline, heading: Heading) -> Result<()> {
        let machine = timeline.machine();
        let from = self.moved_to.or(machine.controls().pointer);
        let to = machine.menu().and_then(|menu| pointing::next_box(menu, from, heading));
        self.moved_to = to.or(self.moved_to);
        self.log_pointer(timeline)
    }

    pub(super) fn press(&mut self, timeline: &mut Timeline, button: Button) -> Result<()> {
        self.log_pointer(timeline)?;
        self.tapped.retain(|&tapped| tapped != button);
        self.pressed.retain(|&(pressed, _)| pressed != button);
        self.pressed.push((button, timeline.machine().position().retrace));
        control(timeline, Control::Press(button))
    }

    pub(super) fn release(&mut self, timeline: &mut Timeline, button: Button) -> Result<()> {
        let now = timeline.machine().position().retrace;
        match self.pressed.iter().find(|&&(pressed, _)| pressed == button) {
            Some(&(_, since)) if since == now => self.tapped.push(button),
            Some(_) => {
                self.pressed.retain(|&(pressed, _)| pressed != button);
                control(timeline, Control::Release(button))?;
            }
            None => {}
        }
        Ok(())
    }

    /// Logs what has waited for a retrace to pass.
    pub(super) fn before_retrace(&mut self, timeline: &mut Timeline) -> Result<()> {
        for button in std::mem::take(&mut self.tapped) {
            self.release(timeline, button)?;
        }
        // Moving the mouse, as on the way to the seek bar, is not meant to start a new future.
        if timeline.is_replaying() { Ok(()) } else { self.log_pointer(timeline) }
    }

    /// Plays a menu that stands still just far enough to take a click on one of its boxes, which
    /// would otherwise begin and end with no retrace to see it. Tells whether there was one.
    pub(super) fn deliver_click(&mut self, timeline: &mut Timeline) -> Result<bool> {
        let machine = timeline.machine();
        let pointed = machine.menu().zip(machine.controls().pointer);
        let is_on_a_box = pointed.is_some_and(|(menu, (x, y))| menu.box_at(x, y).is_some());
        if !is_on_a_box || machine.phase() == Phase::FadeOut || !self.tapped.contains(&Button::Left)
        {
            return Ok(false);
        }
        while timeline.machine().phase() == Phase::FadeIn {
            timeline.step()?;
        }
        timeline.step()?;
        self.before_retrace(timeline).map(|()| true)
    }

    /// Lets go of everything, so that no button stays held in the future that a seek leaves behind.
    pub(super) fn before_seek(&mut self, timeline: &mut Timeline) -> Result<()> {
        self.tapped.clear();
        self.pressed
            .drain(..)
            .try_for_each(|(button, _)| control(timeline, Control::Release(button)))
    }

    /// Only a menu reads the pointer, so only there is it logged.
    fn log_pointer(&mut self, timeline: &mut Timeline) -> Result<()> {
        let machine = timeline.machine();
        match self.moved_to.take_if(|_| machine.menu().is_some()) {
            Some((x, y)) if machine.controls().pointer != Some((x, y)) => {
                control(timeline, Control::Pointer(x, y))
            }
            _ => Ok(()),
        }
    }
}

fn control(timeline: &mut Timeline, control: Control) -> Result<()> {
    timeline.input(Input::Control(control))
}
