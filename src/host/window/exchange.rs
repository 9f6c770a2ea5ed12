//! What passes between the window and other programs: the clipboard's text, and links.

use egui::{OutputCommand, PlatformOutput};
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

pub(super) struct Exchange {
    /// None on Wayland, whose clipboard egui-winit reaches by itself.
    clipboard: Option<arboard::Clipboard>,
}

impl Exchange {
    pub(super) fn new(window: &Window) -> Self {
        let display = window.display_handle().map(|handle| handle.as_raw());
        let is_wayland = matches!(display, Ok(RawDisplayHandle::Wayland(_)));
        Self { clipboard: if is_wayland { None } else { arboard::Clipboard::new().ok() } }
    }

    /// Gives egui-winit the system's text, if `key` may be one that pastes.
    pub(super) fn before_key(
        &mut self,
        key: &winit::event::KeyEvent,
        egui: &mut egui_winit::State,
    ) {
        use winit::keyboard::{KeyCode, NamedKey};
        let is_v = key.physical_key == KeyCode::KeyV
            || key.logical_key.to_text().is_some_and(|text| text.eq_ignore_ascii_case("v"));
        let may_paste = (is_v && egui.egui_input().modifiers.command)
            || key.logical_key == NamedKey::Insert
            || key.logical_key == NamedKey::Paste;
        if let Some(clipboard) = &mut self.clipboard
            && may_paste
            && key.state.is_pressed()
        {
            egui.set_clipboard_text(clipboard.get_text().unwrap_or_default());
        }
    }

    /// Copies the text and opens the links that a frame asked for.
    pub(super) fn after_frame(&mut self, output: &PlatformOutput) {
        for command in &output.commands {
            match (command, &mut self.clipboard) {
                (OutputCommand::CopyText(text), Some(clipboard)) => _ = clipboard.set_text(text),
                (OutputCommand::OpenUrl(link), _) => _ = open::that_detached(&link.url),
                _ => {}
            }
        }
    }
}
