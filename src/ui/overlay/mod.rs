//! What is drawn over the picture for a viewer.

pub(super) mod card;
pub(super) mod flight;
pub(super) mod help;
pub(super) mod menu;
pub(super) mod seek_bar;
pub(super) mod statistics;
pub(super) mod subtitles;
mod thumbnail;
pub(super) mod toasts;

use egui::{
    Align2, Area, Button, Context, Id, Rect, RichText, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::kit::{TEXT, plate};
use crate::engine::machine::{Refresh, Retrace, Tick};

/// A button that is only a sign, and large enough for a finger. Tells whether it was clicked.
fn icon(ui: &mut Ui, sign: &str, name: &str) -> bool {
    let button = Button::new(RichText::new(sign).size(18.0)).frame_when_inactive(false);
    let response = ui.add_sized(Vec2::splat(32.0), button.sense(egui::Sense::CLICK));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    response.on_hover_text(name).clicked()
}

/// Says so for as long as playback is paused.
pub(super) fn pause_sign(ctx: &Context, space: Rect) {
    let area = Area::new(Id::new("paused")).interactable(false).fade_in(false);
    area.pivot(Align2::RIGHT_TOP).fixed_pos(space.right_top() + vec2(-12.0, 12.0)).show(
        ctx,
        |ui| {
            let sign = egui::Label::new(RichText::new("⏸ Paused").size(18.0).color(TEXT));
            plate().show(ui, |ui| ui.add(sign.extend()));
        },
    );
}

/// A tick's name and rate.
pub(super) fn tick_text(tick: Tick) -> String {
    format!("{tick}, {:.2} Hz", tick.hertz())
}

/// A retrace's time as minutes and seconds.
pub(crate) fn clock_time(refresh: Refresh, retrace: Retrace) -> String {
    let seconds = refresh.duration(retrace.0).as_secs();
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
