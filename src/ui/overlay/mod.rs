//! What is drawn over the picture for a viewer.

pub(super) mod card;
pub(super) mod help;
pub(super) mod seek_bar;
pub(super) mod statistics;
pub(super) mod toasts;

use crate::engine::machine::{Refresh, Retrace, Tick};

/// A tick's name and rate.
pub(super) fn tick_text(tick: Tick) -> String {
    format!("{tick}, {:.2} Hz", tick.hertz())
}

/// A retrace's time as minutes and seconds.
pub(super) fn clock_time(refresh: Refresh, retrace: Retrace) -> String {
    let seconds = refresh.duration(retrace.0).as_secs();
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
