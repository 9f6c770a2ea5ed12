//! Pacing, skipped frames and audio lead.

use std::time::Duration;

use egui::{Align2, Area, Context, Grid, Id, Rect, vec2};

use super::tick_text;
use crate::engine::session::{Activity, View};
use crate::ui::kit::plate;
use crate::ui::picture::{Choice, Motion};
use crate::ui::platform::Stats;

const REFRESH: Duration = Duration::from_millis(250);

pub(crate) fn ui(ctx: &Context, space: Rect, view: &View, stats: Stats, motion: Motion) {
    if view.activity == Activity::Playing {
        ctx.request_repaint_after(REFRESH);
    }
    let (machine, retraces) = (&view.machine, stats.pacing.retraces);
    let skipped = retraces.saturating_sub(stats.presented);
    let rows = [
        (
            "Retrace",
            format!("{} at {:.4} Hz", machine.position().shown(), machine.refresh().hertz()),
        ),
        ("Tick", tick_text(stats.tick)),
        ("Motion", motion.label().into()),
        ("Skipped frames", format!("{skipped} of {retraces}")),
        ("Drift", format!("{:.2} retraces", stats.pacing.drift_retraces)),
        ("Lateness, 99th percentile", format!("{:.2} ms", stats.pacing.late_p99_ms)),
        ("Slowest step", format!("{:.2} ms", stats.slowest_step_ms)),
        ("Audio lead", format!("{:.0} ms", stats.audio_lead_ms)),
        ("Audio underruns", stats.audio_underruns.to_string()),
    ];
    let area = Area::new(Id::new("statistics")).interactable(false).fade_in(false);
    // Below the sign of a pause.
    let corner = space.right_top() + vec2(-12.0, 64.0);
    area.pivot(Align2::RIGHT_TOP).fixed_pos(corner).show(ctx, |ui| {
        plate().show(ui, |ui| {
            Grid::new("figures").show(ui, |ui| {
                for (name, value) in rows {
                    ui.label(name);
                    ui.strong(value);
                    ui.end_row();
                }
            });
        });
    });
}
