//! A browser's stand-in for `window/exchange.rs`: the page copies text and opens links.

use egui::{OutputCommand, PlatformOutput};

use crate::host::web::page;

pub(super) struct Exchange;

impl Exchange {
    pub(super) fn new(_: &winit::window::Window) -> Self {
        Self
    }

    pub(super) fn before_key(&mut self, _: &winit::event::KeyEvent, _: &mut egui_winit::State) {}

    pub(super) fn after_frame(&mut self, output: &PlatformOutput) {
        for command in &output.commands {
            match command {
                OutputCommand::CopyText(text) => page::copy(text),
                OutputCommand::OpenUrl(link) => page::visit(&link.url),
                OutputCommand::CopyImage(_) => {}
            }
        }
    }
}
