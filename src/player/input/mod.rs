//! From keys, the mouse and gamepads to actions. Times and events are arguments, so no test needs a device.

pub(super) mod gamepad;
pub(super) mod keyboard;
pub(super) mod mouse;

/// What decides the meaning of a key or a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    Scene,
    /// One of a graph's picture menus is open.
    Menu,
    /// A card takes the keys that would reach the script, and the arrows.
    Card,
    /// The library, the browser or a text field takes the keys.
    Interface,
}
