//! Shares the devices' events out between the shell's actions and egui.

use std::time::Instant;

use egui::{Pos2, pos2};
use winit::event::{KeyEvent, MouseButton, WindowEvent};
use winit::keyboard::ModifiersState;

use crate::machine::Button;
use crate::player::input::gamepad::PadEvent;
use crate::player::input::mouse::Mouse;
use crate::player::input::{Context, keyboard};
use crate::player::shell::Shell;

#[derive(Default)]
pub(super) struct Devices {
    modifiers: ModifiersState,
    mouse: Mouse,
    /// In the display's pixels.
    pointer: Pos2,
}

impl Devices {
    /// Acts on an event, and tells whether egui should have it too.
    pub(super) fn window_event(
        &mut self,
        event: &WindowEvent,
        shell: &mut Shell,
        ctx: &egui::Context,
    ) -> bool {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            // These stand for keys that were already down when the window got the focus.
            WindowEvent::KeyboardInput { is_synthetic: true, event, .. } => {
                return !event.state.is_pressed();
            }
            WindowEvent::KeyboardInput { event, .. } => return self.key(event, shell),
            WindowEvent::Focused(has_focus) => {
                let releases = self.mouse.focus(*has_focus, Instant::now());
                releases.into_iter().for_each(|order| shell.act(order.into()));
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = pos2(position.x as f32, position.y as f32);
                if let Some(viewer) = shell.viewer().filter(|_| !self.is_over_overlay(ctx, shell)) {
                    viewer.move_pointer(self.pointer);
                }
            }
            WindowEvent::MouseInput {
                state,
                button: button @ (MouseButton::Left | MouseButton::Right),
                ..
            } => {
                let button =
                    if *button == MouseButton::Left { Button::Left } else { Button::Right };
                // A click that only leaves a text field, or misses a card, is the overlay's too.
                let is_for_script = matches!(shell.input_context(), Context::Scene | Context::Menu)
                    && !self.is_over_overlay(ctx, shell);
                let order = match state.is_pressed() {
                    true if is_for_script => self.mouse.press(button, Instant::now()),
                    true => None,
                    false => self.mouse.release(button),
                };
                order.into_iter().for_each(|order| shell.act(order.into()));
            }
            _ => {}
        }
        true
    }

    fn key(&self, event: &KeyEvent, shell: &mut Shell) -> bool {
        if !event.state.is_pressed() {
            return true;
        }
        let context = shell.input_context();
        match keyboard::bind(&event.logical_key, self.modifiers, event.repeat, context) {
            Some(action) => shell.act(action),
            // Otherwise Tab could put the focus on a button, which Space would then press.
            None => {
                return matches!(context, Context::Interface | Context::Card)
                    && !is_held_choice(event);
            }
        }
        false
    }

    /// By the pointer's latest place: egui's own may be a frame old.
    fn is_over_overlay(&self, ctx: &egui::Context, shell: &Shell) -> bool {
        let point = self.pointer / ctx.pixels_per_point();
        let is_over_area =
            ctx.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background);
        let is_over_panel = shell.viewer().is_none_or(|viewer| !viewer.space().contains(point));
        is_over_area || is_over_panel || ctx.is_using_pointer()
    }

    /// Acts on a gamepad's event, and gives the key events that it amounts to for egui.
    pub(super) fn pad_event(&self, event: PadEvent, shell: &mut Shell) -> Vec<egui::Event> {
        let context = shell.input_context();
        match (event.action(context), event.interface_key(), event) {
            (Some(action), ..) => shell.act(action),
            (.., PadEvent::Notice(text)) => shell.tell(text),
            (_, Some(key), _) if matches!(context, Context::Interface | Context::Card) => {
                let modifiers = egui::Modifiers::NONE;
                let event = |pressed| egui::Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                };
                return vec![event(true), event(false)];
            }
            _ => {}
        }
        Vec::new()
    }
}

/// A key still held from skipping through the scenes must not also choose on the screen that follows.
fn is_held_choice(event: &KeyEvent) -> bool {
    use winit::keyboard::{Key, NamedKey};
    event.repeat && matches!(event.logical_key, Key::Named(NamedKey::Enter | NamedKey::Escape))
}
