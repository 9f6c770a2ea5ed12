//! A browser's stand-in for `host/midi`, in which no port ever opens.

use std::ops::Range;

use crate::engine::session::Delivery;
use crate::engine::sound::{Command, Music};
use crate::{ErrorKind, Result};

pub(super) enum Port {}

impl Port {
    pub(super) fn open(_: &str) -> Result<Self> {
        Err(ErrorKind::Unsupported.error("MIDI ports are for the desktop program"))
    }

    pub(super) fn play(&mut self, _: &[Command], _: Range<u64>, _: f64) -> Delivery {
        match *self {}
    }

    pub(super) fn restore(&mut self, _: &Music) {}

    pub(super) fn release_notes(&mut self) {}

    pub(super) fn set_volume(&mut self, _: f32) {}
}
