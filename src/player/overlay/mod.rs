//! What is drawn over the picture for a viewer.

pub(super) mod card;
pub(super) mod help;
pub(super) mod seek_bar;
pub(super) mod statistics;
pub(super) mod toasts;

use egui::{Color32, Context, FontId, Frame, TextStyle, Theme};

/// The colour of whatever is current or chosen.
pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 190, 70);

/// Sets the look of every screen.
pub(super) fn set_style(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.style_mut(|style| {
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        style.interaction.selectable_labels = false;
    });
}

/// A dark plate on which text is legible over any picture.
fn plate() -> Frame {
    Frame::new().fill(Color32::from_black_alpha(245)).corner_radius(6).inner_margin(10)
}
