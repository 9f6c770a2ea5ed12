//! The few shapes that the screens are made of.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, Context, CursorIcon, FontId, Frame, Id, Label, LayerId, Margin, Order, Pos2,
    Rect, Response, RichText, Sense, Stroke, StrokeKind, TopBottomPanel, Ui, WidgetInfo,
    WidgetType, vec2,
};

use super::theme::{ACCENT, BAR, DETAIL, DIM, PAGE, RADIUS, RULE, TEXT, TROUBLE, Type};
use crate::error::printable;

/// A screen's header or footer.
pub(crate) fn bar<R>(
    ctx: &Context,
    panel: TopBottomPanel,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    let frame = Frame::new().fill(BAR).inner_margin(Margin::symmetric(20, 10));
    panel.frame(frame).show_separator_line(false).show(ctx, contents).inner
}

/// A dark plate on which text is legible over any picture.
pub(crate) fn plate() -> Frame {
    Frame::new().fill(BAR.gamma_multiply(0.96)).corner_radius(RADIUS).inner_margin(10)
}

/// What lies over a screen until it is answered or closed.
pub(crate) fn dialog() -> Frame {
    plate().fill(PAGE).stroke((1.0, RULE)).inner_margin(18)
}

/// A footer's line about the keys.
pub(crate) fn hints(ui: &mut Ui, hints: Vec<String>) {
    ui.add(Label::new(RichText::new(dotted(hints)).color(DIM)).truncate());
}

pub(crate) fn dotted(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join("  ·  ")
}

/// Something that can be clicked, and that screen readers know by `label`. It never takes egui's
/// own focus, which would compete with ours for the arrow keys.
pub(crate) fn clickable(ui: &Ui, rect: Rect, id: impl std::hash::Hash, label: &str) -> Response {
    let response = ui.interact(rect, ui.id().with(id), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// Marks where the keys act.
pub(crate) fn outline(ui: &Ui, rect: Rect) {
    ui.painter().rect_stroke(rect, RADIUS, Stroke::new(2.0, ACCENT), StrokeKind::Outside);
}

/// One line of text, cut with an ellipsis at `width`. Gives the room that it took.
pub(crate) fn line(ui: &Ui, at: Pos2, anchor: Align2, width: f32, text: &str, kind: Type) -> Rect {
    let Type(size, colour) = kind;
    let mut job = LayoutJob::simple_singleline(printable(text), FontId::proportional(size), colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    let galley = ui.painter().layout_job(job);
    let rect = anchor.anchor_size(at, galley.size());
    ui.painter().galley(rect.min, galley, colour);
    rect
}

/// A small label about the middle of `rect`.
pub(crate) fn tag(ui: &Ui, rect: Rect, text: &str, colour: Color32) {
    line(ui, rect.center(), Align2::CENTER_CENTER, rect.width(), text, Type(11.0, colour));
}

/// Lines of text, one below the other, about the middle of `rect`.
pub(crate) fn lines(ui: &Ui, rect: Rect, lines: &[(&str, Type)]) {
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
pub(crate) fn heading(ui: &mut Ui, title: &str, detail: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 50.0));
    lines(ui, rect, &[(title, Type(22.0, TEXT)), (detail, DETAIL)]);
}

pub(crate) fn trouble(ui: &mut Ui, message: &str) {
    ui.label(RichText::new(printable(message)).size(14.0).color(TROUBLE));
}

/// A message in place of a page.
pub(crate) fn notice(ui: &mut Ui, message: &str) {
    ui.centered_and_justified(|ui| ui.label(RichText::new(message).size(16.0).color(DIM)));
}

/// Covers the window while a file is dragged over it.
pub(crate) fn drop_target(ctx: &Context) {
    let painter = ctx.layer_painter(LayerId::new(Order::Foreground, Id::new("drop target")));
    let rect = ctx.content_rect();
    painter.rect_filled(rect, 0, Color32::from_black_alpha(210));
    painter.rect_stroke(rect.shrink(24.0), RADIUS, Stroke::new(2.0, ACCENT), StrokeKind::Inside);
    let font = FontId::proportional(24.0);
    painter.text(rect.center(), Align2::CENTER_CENTER, "Drop to open this game", font, TEXT);
}
