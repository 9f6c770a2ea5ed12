//! A browser's stand-in for `window/screensaver.rs`.

use crate::host::web::page;

/// Keeps the screen on until it is dropped.
pub(super) struct Awake;

impl Awake {
    pub(super) fn new() -> Self {
        page::stay_awake(true);
        Self
    }
}

impl Drop for Awake {
    fn drop(&mut self) {
        page::stay_awake(false);
    }
}
