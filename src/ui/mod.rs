//! Every screen, as egui over a session's view. Devices and threads are the host's.

mod action;
mod app;
mod bindings;
mod browser;
mod browser_keys;
mod choices;
mod clicks;
mod comparison;
mod debugger;
mod framing;
mod kit;
mod library;
mod overlay;
pub(crate) mod picture;
pub(crate) mod platform;
pub(crate) mod playlist;
pub(crate) mod preferences;
mod reload;
mod resume;
mod setting_list;
pub(crate) mod task;
#[cfg(test)]
mod tests;
pub(crate) mod trigger;
mod viewer;

pub(crate) use app::{App, Launch, Opening};
#[cfg(not(target_family = "wasm"))]
pub(crate) use library::pending::{OpenedPath, PendingPath};
pub(crate) use viewer::Layer;
#[cfg(target_family = "wasm")]
pub(crate) use {action::Action, overlay::clock_time};
