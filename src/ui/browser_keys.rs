//! The keys that take the place of those that a browser keeps for itself.

use egui::Key;

use super::trigger::Trigger::{self, Command, Plain, Shift};

/// What a binding's trigger becomes on this host.
pub(super) fn on_this_host(trigger: Trigger) -> Vec<Trigger> {
    if cfg!(target_family = "wasm") { in_a_browser(trigger) } else { vec![trigger] }
}

pub(super) fn in_a_browser(trigger: Trigger) -> Vec<Trigger> {
    match trigger {
        Plain(Key::F12) => vec![Plain(Key::F2)],
        // The browser takes it only to leave full-screen.
        Plain(Key::Escape) => vec![trigger, Plain(Key::F3)],
        Plain(Key::F5) => vec![Plain(Key::F4)],
        Shift(Key::F5) => vec![Shift(Key::F4)],
        // Full-screen has other keys already, and a page is left by closing its tab.
        Plain(Key::F11) | Command(Key::Q) => Vec::new(),
        _ => vec![trigger],
    }
}
