//! Pacing, skipped frames and audio lead.

use std::time::Duration;

use egui::{Align2, Area, Context, Grid, Id, Rect, vec2};

use super::{plate, tick_text};
use crate::player::engine::{Stats, Status};
use crate::player::picture::{Choice, Motion};

const REFRESH: Duration = Duration::from_millis(250);

pub(in crate::player) fn ui(
    ctx: &Context,
    space: Rect,
    status: &Status,
    stats: Stats,
    motion: Motion,
) {
    if !status.is_paused {
        ctx.request_repaint_after(REFRESH);
    }
    let rows = [
        ("Retrace", format!("{} at {:.4} Hz", status.position.shown(), status.refresh.hertz())),
        ("Tick", tick_text(stats.tick)),
        ("Motion", motion.label().into()),
        (
            "Skipped frames",
            format!("{} of {}", stats.retraces.saturating_sub(stats.presented), stats.retraces),
        ),
        ("Drift", format!("{:.2} retraces", stats.drift_retraces)),
        ("Lateness, 99th percentile", format!("{:.2} ms", stats.late_p99_ms)),
        ("Slowest step", format!("{:.2} ms", stats.slowest_step_ms)),
        ("Audio lead", format!("{:.0} ms", stats.audio_lead_ms)),
        ("Audio underruns", stats.audio_underruns.to_string()),
    ];
    let area = Area::new(Id::new("statistics")).interactable(false).fade_in(false);
    area.pivot(Align2::RIGHT_TOP).fixed_pos(space.right_top() + vec2(-12.0, 12.0)).show(
        ctx,
        |ui| {
            plate().show(ui, |ui| {
                Grid::new("figures").show(ui, |ui| {
                    for (name, value) in rows {
                        ui.label(name);
                        ui.strong(value);
                        ui.end_row();
                    }
                });
            });
        },
    );
}
