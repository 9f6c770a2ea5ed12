//! The library's colours on egui's own widgets, so that the two screens look like one program.

use std::sync::Arc;

use egui::{Context, Style};

use crate::ui::library::look::{ACCENT, BAR, DIM, LIT_TILE, PAGE, TEXT, TILE, TROUBLE};

/// Draws in the browser's style, and leaves the window's as it was.
pub(super) fn styled<R>(ctx: &Context, draw: impl FnOnce() -> R) -> R {
    let before = ctx.style();
    ctx.set_style(Arc::new(restyle(Style::clone(&before))));
    let result = draw();
    ctx.set_style(before);
    result
}

fn restyle(mut style: Style) -> Style {
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PAGE, TILE, BAR);
    (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) =
        (ACCENT, ACCENT, TROUBLE);
    (visuals.override_text_color, visuals.weak_text_color) = (Some(TEXT), Some(DIM));
    visuals.selection.bg_fill = ACCENT.gamma_multiply(0.45);
    visuals.selection.stroke.color = DIM;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = LIT_TILE;
    let lit = LIT_TILE.lerp_to_gamma(DIM, 0.2);
    for (widget, fill) in [
        (&mut widgets.inactive, LIT_TILE),
        (&mut widgets.hovered, lit),
        (&mut widgets.active, lit),
        (&mut widgets.open, lit),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
    }
    style
}
