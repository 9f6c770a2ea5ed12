//! All that touches a device: the window, the sound card, MIDI ports and gamepads.

pub(crate) mod audio;
pub(crate) mod desktop;
mod gamepad;
mod mailbox;
mod midi;
mod wall_time;
mod window;
