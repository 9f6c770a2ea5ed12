//! The library's colours, and the few shapes that its pages are made of.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, Context, CursorIcon, FontId, Id, LayerId, Order, Pos2, Rect, Response,
    RichText, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2,
};

use crate::error::printable;

pub(crate) const PAGE: Color32 = Color32::from_rgb(0x11, 0x16, 0x20);
pub(crate) const BAR: Color32 = Color32::from_rgb(0x0a, 0x0d, 0x14);
pub(crate) const TILE: Color32 = Color32::from_rgb(0x1b, 0x23, 0x31);
pub(crate) const LIT_TILE: Color32 = Color32::from_rgb(0x27, 0x32, 0x46);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xec, 0xf0, 0xf6);
pub(crate) const DIM: Color32 = Color32::from_rgb(0x97, 0xa3, 0xb8);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb8, 0x4d);
pub(crate) const TROUBLE: Color32 = Color32::from_rgb(0xff, 0x8f, 0x85);

pub(super) const RADIUS: u8 = 6;
pub(super) const GAP: f32 = 12.0;
/// Lists of plain rows are hard to read across a wide screen.
pub(super) const WIDEST_LIST: f32 = 760.0;

/// A size and a colour of text.
#[derive(Clone, Copy)]
pub(super) struct Type(pub(super) f32, pub(super) Color32);

pub(super) const TITLE: Type = Type(16.0, TEXT);
pub(super) const DETAIL: Type = Type(13.0, DIM);

/// Something that can be clicked, and that screen readers know by `label`. It never takes egui's
/// own focus, which would compete with the cursor for the arrow keys.
pub(super) fn clickable(ui: &Ui, rect: Rect, id: impl std::hash::Hash, label: &str) -> Response {
    let response = ui.interact(rect, ui.id().with(id), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// The plate behind an item.
pub(super) fn plate(ui: &Ui, response: &Response, is_current: bool) {
    let fill = if is_current || response.hovered() { LIT_TILE } else { TILE };
    ui.painter().rect_filled(response.rect, RADIUS, fill);
    if is_current {
        outline(ui, response.rect);
    }
}

/// Marks where the keys act.
pub(crate) fn outline(ui: &Ui, rect: Rect) {
    ui.painter().rect_stroke(rect, RADIUS, Stroke::new(2.0, ACCENT), StrokeKind::Outside);
}

/// One line of text, cut with an ellipsis at `width`. Gives the room that it took.
pub(super) fn line(ui: &Ui, at: Pos2, anchor: Align2, width: f32, text: &str, kind: Type) -> Rect {
    let Type(size, colour) = kind;
    let mut job = LayoutJob::simple_singleline(printable(text), FontId::proportional(size), colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    let galley = ui.painter().layout_job(job);
    let rect = anchor.anchor_size(at, galley.size());
    ui.painter().galley(rect.min, galley, colour);
    rect
}

/// Lines of text, one below the other, about the middle of `rect`.
pub(super) fn lines(ui: &Ui, rect: Rect, lines: &[(&str, Type)]) {
    let lines = lines.iter().filter(|(text, _)| !text.is_empty());
    let height = |Type(size, _)| size + 6.0;
    let mut y = rect.center().y - lines.clone().map(|&(_, kind)| height(kind)).sum::<f32>() / 2.0;
    for &(text, kind) in lines {
        let at = Pos2::new(rect.left(), y + height(kind) / 2.0);
        line(ui, at, Align2::LEFT_CENTER, rect.width(), text, kind);
        y += height(kind);
    }
}

/// A page's title, and what is to be said below it.
pub(super) fn heading(ui: &mut Ui, title: &str, detail: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 50.0));
    lines(ui, rect, &[(title, Type(22.0, TEXT)), (detail, DETAIL)]);
}

pub(super) fn trouble(ui: &mut Ui, message: &str) {
    ui.label(RichText::new(printable(message)).size(14.0).color(TROUBLE));
}

/// A message in place of a page.
pub(crate) fn notice(ui: &mut Ui, message: &str) {
    ui.centered_and_justified(|ui| ui.label(RichText::new(message).size(16.0).color(DIM)));
}

/// Covers the window while a file is dragged over it.
pub(super) fn drop_target(ctx: &Context) {
    let painter = ctx.layer_painter(LayerId::new(Order::Foreground, Id::new("drop target")));
    let rect = ctx.content_rect();
    painter.rect_filled(rect, 0, Color32::from_black_alpha(210));
    painter.rect_stroke(rect.shrink(24.0), RADIUS, Stroke::new(2.0, ACCENT), StrokeKind::Inside);
    let font = FontId::proportional(24.0);
    painter.text(rect.center(), Align2::CENTER_CENTER, "Drop to open this game", font, TEXT);
}
