//! Gamepads, which may be plugged in and out at any time.

use std::collections::HashMap;

use gilrs::{Axis, Button, Event, EventType, Gilrs};

use super::Context;
use crate::machine::Key;
use crate::player::action::{Action, Heading, Order};
use crate::timeline::Direction::{Back, Forward};

/// A stick counts as pushed past the first, and must come back within the second to count again.
const PUSHED: f32 = 0.7;
const CENTRED: f32 = 0.35;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::player) enum PadEvent {
    Pressed(Button),
    /// The left stick was pushed.
    Flicked(Heading),
    /// One was connected or disconnected, as this says.
    Notice(String),
}

/// Reports events from a thread of its own, until `report` gives false.
pub(in crate::player) fn listen(report: impl Fn(PadEvent) -> bool + Send + 'static) {
    std::thread::spawn(move || {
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

/// Where the sticks of the connected pads stand, by pad and axis.
#[derive(Default)]
struct Pads(HashMap<(usize, Axis), Stick>);

impl Pads {
    fn interpret(&mut self, pad: usize, name: &str, event: EventType) -> Option<PadEvent> {
        match event {
            EventType::ButtonPressed(button, _) => Some(PadEvent::Pressed(button)),
            EventType::AxisChanged(axis, value, _) => {
                self.0.entry((pad, axis)).or_default().moved(axis, value)
            }
            EventType::Connected => Some(PadEvent::Notice(format!("{name} connected"))),
            EventType::Disconnected => {
                self.0.retain(|(owner, _), _| *owner != pad);
                Some(PadEvent::Notice(format!("{name} disconnected")))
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
        (self.is_pushed && !was_pushed).then_some(PadEvent::Flicked(heading))
    }
}

impl PadEvent {
    fn heading(&self) -> Option<Heading> {
        match self {
            Self::Flicked(heading) => Some(*heading),
            Self::Pressed(Button::DPadLeft) => Some(Heading::Left),
            Self::Pressed(Button::DPadRight) => Some(Heading::Right),
            Self::Pressed(Button::DPadUp) => Some(Heading::Up),
            Self::Pressed(Button::DPadDown) => Some(Heading::Down),
            _ => None,
        }
    }

    /// Its action. A stick only ever points, so one that drifts does nothing to a scene.
    pub(in crate::player) fn action(&self, context: Context) -> Option<Action> {
        if let (Context::Menu, Some(heading)) = (context, self.heading()) {
            return Some(Order::Point(heading).into());
        }
        let Self::Pressed(button) = self else { return None };
        Some(match button {
            Button::Select => Action::Library,
            _ if context == Context::Interface => return None,
            Button::LeftTrigger => Order::SeekScene(Back).into(),
            _ if context == Context::Card => return None,
            Button::South => Order::Confirm.into(),
            Button::East => Order::Key(Key::Escape).into(),
            Button::Start => Order::TogglePause.into(),
            Button::DPadLeft => Order::SeekSeconds(Back).into(),
            Button::DPadRight => Order::SeekSeconds(Forward).into(),
            Button::RightTrigger => Order::SeekScene(Forward).into(),
            Button::DPadUp => Action::VolumeUp,
            Button::DPadDown => Action::VolumeDown,
            _ => return None,
        })
    }

    /// The key that it stands for in the library, the browser and the campaign's cards.
    pub(in crate::player) fn interface_key(&self) -> Option<egui::Key> {
        Some(match (self.heading(), self) {
            (Some(Heading::Left), _) => egui::Key::ArrowLeft,
            (Some(Heading::Right), _) => egui::Key::ArrowRight,
            (Some(Heading::Up), _) => egui::Key::ArrowUp,
            (Some(Heading::Down), _) => egui::Key::ArrowDown,
            (_, Self::Pressed(Button::South | Button::Start)) => egui::Key::Enter,
            (_, Self::Pressed(Button::East)) => egui::Key::Escape,
            (_, Self::Pressed(Button::LeftTrigger)) => egui::Key::PageUp,
            (_, Self::Pressed(Button::RightTrigger)) => egui::Key::PageDown,
            _ => return None,
        })
    }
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
        assert_eq!(flicks, [Heading::Right, Heading::Left].map(PadEvent::Flicked));
        assert!(flicks.iter().all(|flick| flick.action(Context::Scene).is_none()));
    }

    #[test]
    fn a_pad_unplugged_with_its_stick_pushed_comes_back_centred() {
        let code = Button::South.to_nec().unwrap();
        let push = EventType::AxisChanged(Axis::LeftStickY, 1.0, code);
        let events = [push, push, EventType::Disconnected, EventType::Connected, push];
        let mut pads = Pads::default();
        let seen: Vec<_> =
            events.into_iter().filter_map(|event| pads.interpret(0, "Pad", event)).collect();
        let (up, notice) = (PadEvent::Flicked(Heading::Up), |it: &str| PadEvent::Notice(it.into()));
        assert_eq!(seen, [up.clone(), notice("Pad disconnected"), notice("Pad connected"), up]);
    }

    #[test]
    fn the_pad_means_something_else_in_a_menu_and_on_a_card() {
        let up = PadEvent::Pressed(Button::DPadUp);
        assert_eq!(up.action(Context::Scene), Some(Action::VolumeUp));
        assert_eq!(up.action(Context::Menu), Some(Order::Point(Heading::Up).into()));
        assert_eq!(
            (up.action(Context::Interface), up.interface_key()),
            (None, Some(egui::Key::ArrowUp))
        );
        assert_eq!(
            PadEvent::Pressed(Button::South).action(Context::Menu),
            Some(Order::Confirm.into())
        );
    }
}
