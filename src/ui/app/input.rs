//! Shares the devices' events out between actions and egui.

use std::collections::HashSet;
use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, TouchPhase};

use super::{App, AppScreen};
use crate::engine::machine::Button;
use crate::ui::action::Action;
use crate::ui::bindings::{Focus, action_of};
use crate::ui::clicks::Clicks;
use crate::ui::trigger::Trigger;

#[derive(Default)]
pub(super) struct Devices {
    /// What the widgets get in the next frame.
    pub(super) for_egui: Vec<Event>,
    held_keys: HashSet<Key>,
    clicks: Clicks,
    /// Whether the next press of the pointer is that of a finger which only calls up the controls.
    is_waking: bool,
}

impl App {
    /// Acts on an event at once, whether or not a frame follows.
    pub(crate) fn event(&mut self, event: Event, now: Duration) {
        let is_for_egui = match event {
            Event::Key { key, pressed: true, modifiers, .. } => self.key(key, modifiers),
            Event::Key { key, .. } => {
                self.devices.held_keys.remove(&key);
                true
            }
            Event::Text(_) => self.focus().takes_text(),
            Event::WindowFocused(has_focus) => {
                self.devices.held_keys.clear();
                let releases = self.devices.clicks.focus(has_focus, now);
                releases.into_iter().for_each(|order| self.act(order.into()));
                true
            }
            Event::Touch { phase: TouchPhase::Start, .. } => {
                let was_asleep = self.viewer_mut().is_some_and(|viewer| viewer.wake(now));
                self.devices.is_waking = was_asleep && self.focus() == Focus::Scene;
                true
            }
            Event::PointerMoved(point) => {
                let (is_on_picture, scale) =
                    (self.is_on_picture(point), self.ctx.pixels_per_point());
                if let Some(viewer) = self.viewer_mut().filter(|_| is_on_picture) {
                    viewer.move_pointer(point * scale);
                }
                true
            }
            Event::PointerButton { pos, button, pressed, .. } => {
                self.click(pos, button, pressed, now);
                true
            }
            _ => true,
        };
        self.devices.for_egui.extend(is_for_egui.then_some(event));
    }

    /// Acts on a button that egui knows nothing of.
    pub(crate) fn trigger(&mut self, trigger: Trigger) {
        action_of(trigger, self.focus()).into_iter().for_each(|action| self.act(action));
    }

    /// Tells whether the widgets should have the key.
    fn key(&mut self, key: Key, modifiers: Modifiers) -> bool {
        // A mouse that was left lying on a card would otherwise keep its tooltip up.
        if matches!(self.screen, AppScreen::Library) {
            self.devices.for_egui.push(Event::PointerGone);
        }
        let (is_repeat, focus) = (!self.devices.held_keys.insert(key), self.focus());
        match Trigger::of(key, modifiers).into_iter().find_map(|it| action_of(it, focus)) {
            // A key still held from skipping the scenes must not also choose on the next screen.
            Some(action) if is_repeat && !action.repeats() => false,
            Some(Action::Navigate(meant)) if meant == key && !self.shows_help => true,
            Some(action) => {
                self.act(action);
                false
            }
            // Otherwise Tab could put the focus on a button, which Space would then press.
            None => !focus.reaches_script(),
        }
    }

    fn click(&mut self, point: Pos2, button: PointerButton, is_pressed: bool, now: Duration) {
        let button = match button {
            PointerButton::Primary => Button::Left,
            PointerButton::Secondary => Button::Right,
            _ => return,
        };
        // A click that only leaves a text field, or misses a card, is the overlay's too.
        let is_waking = std::mem::take(&mut self.devices.is_waking);
        let is_for_script =
            !is_waking && self.focus().reaches_script() && self.is_on_picture(point);
        let order = match is_pressed {
            true if is_for_script => self.devices.clicks.press(button, now),
            true => None,
            false => self.devices.clicks.release(button),
        };
        order.into_iter().for_each(|order| self.act(order.into()));
    }

    /// By the pointer's latest place: egui's own may be a frame old.
    fn is_on_picture(&self, point: Pos2) -> bool {
        let is_covered =
            self.ctx.layer_id_at(point).is_some_and(|it| it.order != egui::Order::Background);
        let is_inside = self.viewer().is_some_and(|viewer| viewer.space().contains(point));
        is_inside && !is_covered && !self.ctx.is_using_pointer()
    }
}
