//! A scene's caption in a modern font, as its author wrote it.

use egui::text::LayoutJob;
use egui::{Align, Color32, Context, FontId, Id, LayerId, Order, Rect, pos2, vec2};

use crate::ui::kit::RADIUS;

/// Lines of text that the picture's height would hold, from the usual size to the smallest.
const LINES: [f32; 5] = [20.0, 24.0, 28.0, 34.0, 42.0];

/// Draws `caption` at the foot of `space`, sized for a picture `height` high.
pub(crate) fn ui(ctx: &Context, space: Rect, height: f32, caption: &str) {
    let text = flowing(caption);
    if text.is_empty() {
        return;
    }
    let painter = ctx.layer_painter(LayerId::new(Order::Background, Id::new("subtitles")));
    let mut galleys = LINES.iter().map(|lines| {
        let font = FontId::proportional((height / lines).round().max(10.0));
        let mut job = LayoutJob::simple(text.clone(), font, Color32::WHITE, 0.88 * space.width());
        job.halign = Align::Center;
        (lines, painter.layout_job(job))
    });
    let fits = |(lines, galley): &(&f32, std::sync::Arc<egui::Galley>)| {
        galley.size().y <= 0.4 * height || Some(*lines) == LINES.last()
    };
    let Some((_, galley)) = galleys.find(fits) else { return };
    let top = (space.bottom() - 0.05 * height - galley.size().y).max(space.top());
    let at = pos2(space.center().x, top);
    let plate = galley.rect.translate(at.to_vec2()).expand2(vec2(0.02, 0.01) * height);
    painter.rect_filled(plate, RADIUS, Color32::from_black_alpha(225));
    painter.galley(at, galley, Color32::WHITE);
}

/// A caption of more than two lines was broken for a screen 320 pixels wide, so only its blank
/// lines are kept as breaks.
fn flowing(caption: &str) -> String {
    let lines: Vec<_> = caption.lines().map(str::trim).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    let joined = paragraphs.map(|lines| lines.join(if lines.len() > 2 { " " } else { "\n" }));
    joined.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_briefing_flows_and_a_title_keeps_its_lines() {
        let caption = "Somalia\n 1993\n\n\nFly north\nand land\nat dawn.\n";
        assert_eq!(super::flowing(caption), "Somalia\n1993\nFly north and land at dawn.");
    }
}
