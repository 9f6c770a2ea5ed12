//! What is drawn over the picture for a viewer.

pub(super) mod card;
pub(super) mod help;
pub(super) mod seek_bar;
pub(super) mod statistics;
pub(super) mod toasts;

use egui::{Color32, Context, FontId, Frame, TextStyle, Theme};

use crate::engine::machine::{Refresh, Retrace, Tick};

/// The colour of whatever is current or chosen.
pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 190, 70);

/// Sets the look of every screen.
pub(super) fn set_style(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    // Ctrl and the digits are not for egui: `scale_to_window` sets the zoom.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.style_mut(|style| {
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        style.interaction.selectable_labels = false;
    });
}

/// Enlarges everything in a large window, which may be watched from across a room.
pub(super) fn scale_to_window(ctx: &Context) {
    const COMFORTABLE: egui::Vec2 = egui::vec2(1400.0, 900.0);
    let size = ctx.content_rect().size() * ctx.zoom_factor();
    // In steps, so that dragging the window's corner does not rebuild the fonts at every pixel.
    ctx.set_zoom_factor((((size / COMFORTABLE).min_elem() * 8.0).floor() / 8.0).max(1.0));
}

/// A tick's name and rate.
pub(super) fn tick_text(tick: Tick) -> String {
    format!("{tick}, {:.2} Hz", tick.hertz())
}

/// A dark plate on which text is legible over any picture.
fn plate() -> Frame {
    Frame::new().fill(Color32::from_black_alpha(245)).corner_radius(6).inner_margin(10)
}

/// A retrace's time as minutes and seconds.
pub(super) fn clock_time(refresh: Refresh, retrace: Retrace) -> String {
    let seconds = refresh.duration(retrace.0).as_secs();
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
