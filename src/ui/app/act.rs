//! What each action does.

use egui::{Event, Key, Modifiers, ViewportCommand};

use super::{App, AppScreen};
use crate::engine::machine;
use crate::engine::session::Order;
use crate::ui::action::Action;
use crate::ui::viewer::Viewer;

impl App {
    pub(crate) fn quit(&mut self) {
        self.show(AppScreen::Closed);
    }

    pub(super) fn act(&mut self, action: Action) {
        match action {
            // The help takes the key that closes it.
            Action::Order(Order::Key(machine::Key::Escape)) | Action::Navigate(Key::Escape)
                if self.shows_help =>
            {
                self.shows_help = false;
            }
            // The session says when there is something new to draw.
            Action::Order(order) => return self.viewer_mut().map_or((), |it| it.order(order)),
            Action::Navigate(key) => {
                let modifiers = Modifiers::NONE;
                self.devices.for_egui.extend([true, false].map(|pressed| Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                }));
            }
            Action::Menu => self.toggle_menu(),
            Action::Chapter(start) => {
                self.toggle_menu();
                self.act(Order::SeekTo(start).into());
            }
            Action::VolumeUp => self.change_volume(u8::saturating_add),
            Action::VolumeDown => self.change_volume(u8::saturating_sub),
            Action::Mute => {
                self.choices.is_muted ^= true;
                self.send_volume();
                self.tell(if self.choices.is_muted { "Muted" } else { "Sound on" });
            }
            Action::Fullscreen => {
                let is_full = self.ctx.input(|input| input.viewport().fullscreen) == Some(true);
                self.ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
            }
            Action::NextAspect => {
                self.toasts.feedback(self.choices.cycle(|it| &mut it.aspect).into())
            }
            Action::NextFilter => {
                self.toasts.feedback(self.choices.cycle(|it| &mut it.filter).into())
            }
            Action::NextMotion => {
                self.toasts.feedback(self.choices.cycle(|it| &mut it.motion).into())
            }
            Action::WholePixels => {
                let is_on = !self.choices.picture.whole_pixels;
                self.choices.choose(|picture| &mut picture.whole_pixels, is_on);
                self.tell(if is_on { "Whole pixels" } else { "Fill the window" });
            }
            Action::Screenshot(size) => {
                match self.viewer().and_then(|it| it.screenshot(&*self.platform, size)) {
                    Some(Ok(path)) => self.tell(format!("Saved {}", path.display())),
                    Some(Err(error)) => self.complain(error.to_string()),
                    None => {}
                }
            }
            Action::SaveFinding => self.save_finding(),
            Action::Item(direction) => self.skip_item(direction),
            Action::Library => self.show(AppScreen::Library),
            Action::Debugger => self.toggle_debugger(),
            Action::Statistics => self.shows_statistics ^= true,
            Action::Help => self.shows_help ^= true,
            Action::NextComparisonView => {
                if let Some(comparison) = self.viewer_mut().and_then(|it| it.comparison.as_mut()) {
                    let name = comparison.next_view();
                    self.tell(name);
                }
            }
            Action::NextDifference => {
                if self.viewer_mut().and_then(Viewer::show_next_difference) == Some(false) {
                    self.tell("No difference found");
                }
            }
            Action::Quit => self.quit(),
        }
        self.ctx.request_repaint();
    }

    fn toggle_debugger(&mut self) {
        let AppScreen::Viewer(viewer) = &mut self.screen else { return };
        viewer.toggle_debugger();
        let (is_debugging, size) = (viewer.is_debugging(), self.ctx.content_rect().size());
        let roomy = size.max(self.size_on(self.ctx.input(|input| input.viewport().monitor_size)));
        if is_debugging && roomy != size {
            self.ctx.send_viewport_cmd(ViewportCommand::InnerSize(roomy));
        }
    }

    fn change_volume(&mut self, change: fn(u8, u8) -> u8) {
        let volume = self.choices.change_volume(change);
        self.send_volume();
        self.tell(format!("Volume {volume}%"));
    }

    fn send_volume(&mut self) {
        if let AppScreen::Viewer(viewer) = &mut self.screen {
            self.choices.send_to(&mut *viewer.player);
        }
    }
}
