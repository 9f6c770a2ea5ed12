//! All that touches a device: the window, the sound card, MIDI ports and gamepads.

pub(crate) mod audio;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod desktop;
mod gamepad;
mod mailbox;
#[cfg_attr(target_family = "wasm", path = "web/no_midi.rs")]
mod midi;
mod wall_time;
#[cfg(target_family = "wasm")]
mod web;
mod window;
