//! What the page's own controls show, and what its tests and its benchmark read.

use serde::Serialize;

use super::player::LiveSession;
use crate::engine::session::Activity;
use crate::ui::clock_time;
use crate::ui::platform::Stats;

#[derive(Serialize)]
struct PageStatus<'a> {
    playback: Option<PlaybackStatus<'a>>,
}

#[derive(Serialize)]
struct PlaybackStatus<'a> {
    program: &'a str,
    title: &'a str,
    is_playing: bool,
    is_at_card: bool,
    /// That of the picture on the screen.
    retrace: u64,
    time: String,
    last: u64,
    /// As in a trace.
    pixels: String,
    dac: String,
    stats: Stats,
}

pub(super) fn json(live: Option<&LiveSession>) -> String {
    let checksum = |bytes: &[u8]| format!("{:08x}", crc32fast::hash(bytes));
    let playback = live.and_then(|live| {
        let view = live.view()?;
        let (frame, retrace) = (&view.picture.frame, view.picture.retrace);
        Some(PlaybackStatus {
            program: &live.settings.program,
            title: view.title_at(retrace),
            is_playing: live.is_playing(),
            is_at_card: view.activity == Activity::AtCard,
            retrace: retrace.0,
            time: clock_time(view.machine.refresh(), retrace),
            last: view.last.0,
            pixels: checksum(frame.pixels()),
            dac: checksum(frame.dac().levels()),
            stats: live.stats,
        })
    });
    serde_json::to_string(&PageStatus { playback }).expect("plain fields are valid JSON")
}
