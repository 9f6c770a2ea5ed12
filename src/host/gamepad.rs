//! Gamepads, which may be plugged in and out at any time.

use std::collections::HashMap;

use gilrs::{Axis, Button, Event, EventType, Gilrs};

use crate::engine::session::Heading;
use crate::tools::parallel;
use crate::ui::trigger::PadButton;

/// A stick counts as pushed past the first, and must come back within the second to count again.
const PUSHED: f32 = 0.7;
const CENTRED: f32 = 0.35;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum PadEvent {
    Pressed(PadButton),
    /// One was connected or disconnected, as this says.
    Plugged(String),
}

/// Reports events from a thread of its own, until `report` gives false.
#[cfg(not(target_family = "wasm"))]
pub(super) fn listen(report: impl Fn(PadEvent) -> bool + Send + 'static) {
    parallel::spawn(move || {
        // A system without gamepad support has none to report.
        let Ok(mut gilrs) = Gilrs::new() else { return };
        let mut pads = Pads::default();
        loop {
            let Some(Event { id, event, .. }) = gilrs.next_event_blocking(None) else { continue };
            let event = pads.interpret(id.into(), gilrs.gamepad(id).name(), event);
            if event.is_some_and(|event| !report(event)) {
                return;
            }
        }
    });
}

/// A browser has no thread to wait on, so its event loop asks.
#[cfg(target_family = "wasm")]
pub(super) struct PadPoller(Gilrs, Pads);

#[cfg(target_family = "wasm")]
impl PadPoller {
    pub(super) fn new() -> Option<Self> {
        Some(Self(Gilrs::new().ok()?, Pads::default()))
    }

    pub(super) fn events(&mut self) -> Vec<PadEvent> {
        let (Self(gilrs, pads), mut events) = (self, Vec::new());
        while let Some(Event { id, event, .. }) = gilrs.next_event() {
            events.extend(pads.interpret(id.into(), gilrs.gamepad(id).name(), event));
        }
        events
    }
}

/// Where the sticks of the connected pads stand, by pad and axis.
#[derive(Default)]
struct Pads(HashMap<(usize, Axis), Stick>);

impl Pads {
    fn interpret(&mut self, pad: usize, name: &str, event: EventType) -> Option<PadEvent> {
        match event {
            EventType::ButtonPressed(button, _) => pad_button(button).map(PadEvent::Pressed),
            EventType::AxisChanged(axis, value, _) => {
                self.0.entry((pad, axis)).or_default().moved(axis, value)
            }
            EventType::Connected => Some(PadEvent::Plugged(format!("{name} connected"))),
            EventType::Disconnected => {
                self.0.retain(|(owner, _), _| *owner != pad);
                Some(PadEvent::Plugged(format!("{name} disconnected")))
            }
            _ => None,
        }
    }
}

/// One axis of a stick.
#[derive(Default)]
struct Stick {
    is_pushed: bool,
}

impl Stick {
    fn moved(&mut self, axis: Axis, value: f32) -> Option<PadEvent> {
        let was_pushed = self.is_pushed;
        self.is_pushed = value.abs() > if was_pushed { CENTRED } else { PUSHED };
        let heading = match (axis, value > 0.0) {
            (Axis::LeftStickX, false) => Heading::Left,
            (Axis::LeftStickX, true) => Heading::Right,
            (Axis::LeftStickY, false) => Heading::Down,
            (Axis::LeftStickY, true) => Heading::Up,
            _ => return None,
        };
        (self.is_pushed && !was_pushed).then_some(PadEvent::Pressed(PadButton::Stick(heading)))
    }
}

fn pad_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::Start => PadButton::Start,
        Button::Select => PadButton::Select,
        Button::LeftTrigger => PadButton::LeftShoulder,
        Button::RightTrigger => PadButton::RightShoulder,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::DPadLeft => PadButton::DPad(Heading::Left),
        Button::DPadRight => PadButton::DPad(Heading::Right),
        Button::DPadUp => PadButton::DPad(Heading::Up),
        Button::DPadDown => PadButton::DPad(Heading::Down),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_that_drifts_or_trembles_flicks_once_at_most() {
        let mut stick = Stick::default();
        let values = [0.1, 0.3, 0.5, 0.75, 0.65, 0.8, 1.0, 0.2, -0.9];
        let flicks: Vec<_> =
            values.iter().filter_map(|&x| stick.moved(Axis::LeftStickX, x)).collect();
        assert_eq!(
            flicks,
            [Heading::Right, Heading::Left].map(PadButton::Stick).map(PadEvent::Pressed)
        );
    }

    #[test]
    fn a_pad_unplugged_with_its_stick_pushed_comes_back_centred() {
        let code = Button::South.to_nec().unwrap();
        let push = EventType::AxisChanged(Axis::LeftStickY, 1.0, code);
        let events = [push, push, EventType::Disconnected, EventType::Connected, push];
        let mut pads = Pads::default();
        let seen: Vec<_> =
            events.into_iter().filter_map(|event| pads.interpret(0, "Pad", event)).collect();
        let (up, notice) = (PadEvent::Pressed(PadButton::Stick(Heading::Up)), |it: &str| {
            PadEvent::Plugged(it.into())
        });
        assert_eq!(seen, [up.clone(), notice("Pad disconnected"), notice("Pad connected"), up]);
    }
}
