//! The colours, measures and type of every screen.

#[cfg(any(test, target_family = "wasm"))]
mod page_fonts;

use egui::{Color32, Context, FontId, TextStyle, Theme};

pub(crate) const PAGE: Color32 = Color32::from_rgb(0x11, 0x16, 0x20);
pub(crate) const BAR: Color32 = Color32::from_rgb(0x0a, 0x0d, 0x14);
pub(crate) const TILE: Color32 = Color32::from_rgb(0x1b, 0x23, 0x31);
pub(crate) const LIT_TILE: Color32 = Color32::from_rgb(0x27, 0x32, 0x46);
/// Lines, grooves and edges.
pub(crate) const RULE: Color32 = Color32::from_rgb(0x3d, 0x49, 0x5d);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xec, 0xf0, 0xf6);
pub(crate) const BODY: Color32 = Color32::from_rgb(0xc8, 0xd0, 0xde);
pub(crate) const DIM: Color32 = Color32::from_rgb(0x97, 0xa3, 0xb8);
/// Whatever is current or chosen.
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb8, 0x4d);
pub(crate) const TROUBLE: Color32 = Color32::from_rgb(0xff, 0x8f, 0x85);
pub(crate) const BREAKPOINT: Color32 = Color32::from_rgb(0xeb, 0x50, 0x46);

pub(crate) const RADIUS: u8 = 6;
pub(crate) const GAP: f32 = 12.0;
/// The height of a small button on what may be a touch screen.
pub(crate) const FINGER: f32 = 30.0;
/// Lists of plain rows are hard to read across a wide screen.
pub(crate) const WIDEST_LIST: f32 = 760.0;

/// A size and a colour of text.
#[derive(Clone, Copy)]
pub(crate) struct Type(pub(crate) f32, pub(crate) Color32);

pub(crate) const TITLE: Type = Type(16.0, TEXT);
pub(crate) const DETAIL: Type = Type(13.0, DIM);

/// Puts the theme on egui's own widgets.
pub(crate) fn set_style(ctx: &Context) {
    #[cfg(target_family = "wasm")]
    ctx.set_fonts(page_fonts::definitions());
    ctx.set_theme(Theme::Dark);
    // Ctrl and the digits are not for egui: `scale_to_window` sets the zoom.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.style_mut(|style| {
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PAGE, TILE, BAR);
        (visuals.hyperlink_color, visuals.warn_fg_color) = (ACCENT, ACCENT);
        (visuals.error_fg_color, visuals.weak_text_color) = (TROUBLE, Some(DIM));
        visuals.selection.bg_fill = ACCENT.gamma_multiply(0.45);
        visuals.selection.stroke.color = TEXT;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LIT_TILE;
        widgets.noninteractive.fg_stroke.color = BODY;
        for (widget, fill) in [
            (&mut widgets.inactive, LIT_TILE),
            (&mut widgets.hovered, RULE),
            (&mut widgets.active, RULE),
            (&mut widgets.open, RULE),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
        }
    });
}

/// Enlarges everything in a large window, which may be watched from across a room.
/// On a phone, which is held close, it shrinks everything a little.
pub(crate) fn scale_to_window(ctx: &Context) {
    const COMFORTABLE: egui::Vec2 = egui::vec2(1400.0, 900.0);
    let size = ctx.content_rect().size() * ctx.zoom_factor();
    // In steps, so that dragging the window's corner does not rebuild the fonts at every pixel.
    let fitting = ((size / COMFORTABLE).min_elem() * 8.0).floor() / 8.0;
    let is_phone = cfg!(target_family = "wasm") && size.min_elem() < 440.0;
    ctx.set_zoom_factor(fitting.max(if is_phone { 0.8 } else { 1.0 }));
}
