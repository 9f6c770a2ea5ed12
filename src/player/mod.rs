//! All that touches a device.

pub(crate) mod audio;
pub(crate) mod browser;
pub(crate) mod comparison;
pub(crate) mod library;
pub(crate) mod picture;
pub(crate) mod preferences;
mod task;
