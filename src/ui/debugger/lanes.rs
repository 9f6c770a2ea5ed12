//! The zoomable timeline. The wheel zooms, a drag moves it, and a click seeks.

use std::ops::Range;

use egui::{Align2, Color32, FontId, Painter, Rect, Response, Sense, Ui, WidgetInfo, pos2, vec2};

use super::DebugScope;
use crate::engine::machine::{Phase, Retrace};
use crate::engine::session::Order;
use crate::formats::script::audio_text;
use crate::ui::kit::{self, ACCENT};
use crate::ui::overlay::clock_time;

const NAMES: [&str; 8] = ["", "Scenes", "Fades", "Frames", "Reveal", "Audio", "Input", "Differs"];
const LANE_HEIGHT: f32 = 16.0;
const NAME_WIDTH: f32 = 52.0;
const FONT: FontId = FontId::proportional(11.0);
/// In retraces.
const NARROWEST_VIEW: f64 = 20.0;
const SCENE_COLOURS: [Color32; 2] =
    [Color32::from_rgb(50, 85, 130), Color32::from_rgb(65, 110, 160)];

#[derive(Default)]
pub(super) struct LanesPanel {
    /// The retraces in view. Without a zoom, all of them.
    zoom: Option<Range<f64>>,
    /// The retrace that was current at the last frame.
    followed: Retrace,
}

impl LanesPanel {
    pub(super) fn ui(&mut self, ui: &mut Ui, scope: &mut DebugScope) {
        let count = NAMES.len() - usize::from(scope.differences.is_none());
        let size = vec2(ui.available_width(), count as f32 * LANE_HEIGHT);
        let (whole, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let now = scope.machine().retrace();
        response.widget_info(|| WidgetInfo::slider(true, now.0 as f64, "Timeline"));
        for (number, name) in NAMES[..count].iter().enumerate() {
            let at = whole.min + vec2(0.0, (number as f32 + 0.5) * LANE_HEIGHT);
            ui.painter().text(at, Align2::LEFT_CENTER, name, FONT, kit::DIM);
        }

        let area = whole.with_min_x(whole.left() + NAME_WIDTH);
        let length = (scope.view.last.0 as f64 + 1.0).max(NARROWEST_VIEW);
        let view = self.adjust_view(ui, &response, area, length, now);
        let plot = Plot { painter: ui.painter_at(area), area, view, last: scope.view.last };
        plot.painter.rect_filled(area, 0, kit::BAR);
        plot.ruler(scope);
        plot.lanes(scope);
        plot.painter.vline(plot.x_of(now.0 as f64 + 0.5), area.y_range(), (1.5, ACCENT));

        let Some(pointer) = response.hover_pos().filter(|&at| area.contains(at)) else { return };
        let retrace = Retrace(plot.time_at(pointer.x) as u64);
        if response.clicked() {
            scope.order(Order::SeekTo(retrace));
        }
        let chapter = scope.view.lanes.chapters.at(retrace);
        let chapter =
            chapter.map(|(_, it)| format!("\n{} {}", it.node, it.title)).unwrap_or_default();
        response.on_hover_text_at_pointer(format!("Retrace {retrace}{chapter}"));
    }

    fn adjust_view(
        &mut self,
        ui: &Ui,
        response: &Response,
        area: Rect,
        length: f64,
        now: Retrace,
    ) -> Range<f64> {
        let Range { mut start, end } = self.zoom.clone().unwrap_or(0.0..length);
        let mut span = end - start;
        let width = f64::from(area.width().max(1.0));
        start -= f64::from(response.drag_delta().x) * span / width;
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|it| (it.smooth_scroll_delta.y / 150.0).exp() * it.zoom_delta());
            let zoomed = (span / f64::from(factor)).max(NARROWEST_VIEW);
            start += (span - zoomed) * f64::from(pointer.x - area.left()) / width;
            span = zoomed;
        }
        let has_moved = std::mem::replace(&mut self.followed, now) != now;
        if has_moved && !(start..start + span).contains(&(now.0 as f64)) {
            start = now.0 as f64 - span / 4.0;
        }
        self.zoom = (span < length).then(|| {
            let start = start.clamp(0.0, length - span);
            start..start + span
        });
        self.zoom.clone().unwrap_or(0.0..length)
    }
}

struct Plot {
    painter: Painter,
    area: Rect,
    view: Range<f64>,
    last: Retrace,
}

impl Plot {
    fn x_of(&self, time: f64) -> f32 {
        let fraction = (time - self.view.start) / (self.view.end - self.view.start);
        self.area.left() + (fraction * f64::from(self.area.width())) as f32
    }

    fn time_at(&self, x: f32) -> f64 {
        let fraction = f64::from((x - self.area.left()) / self.area.width());
        self.view.start + fraction * (self.view.end - self.view.start)
    }

    /// A lane's box for some retraces, at least a pixel wide.
    fn bar(&self, lane: usize, retraces: &Range<Retrace>) -> Rect {
        let [left, right] = [retraces.start, retraces.end].map(|it| self.x_of(it.0 as f64));
        let top = self.area.top() + lane as f32 * LANE_HEIGHT;
        Rect::from_min_max(
            pos2(left, top + 1.0),
            pos2(right.max(left + 1.0), top + LANE_HEIGHT - 1.0),
        )
    }

    fn write(&self, room: Rect, text: &str) {
        let room = room.intersect(self.area);
        if room.width() > 20.0 {
            let painter = self.painter.with_clip_rect(room.shrink2(vec2(2.0, 0.0)));
            painter.text(
                room.left_center() + vec2(4.0, 0.0),
                Align2::LEFT_CENTER,
                text,
                FONT,
                kit::TEXT,
            );
        }
    }

    fn ruler(&self, scope: &DebugScope) {
        let wanted =
            (self.view.end - self.view.start) * 110.0 / f64::from(self.area.width().max(1.0));
        let round_steps = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = round_steps.into_iter().find(|&step| step as f64 >= wanted).unwrap_or(u64::MAX);
        for tick in (self.view.start as u64 / step..=self.view.end as u64 / step)
            .map(|it| Retrace(it * step))
        {
            let room = self.bar(0, &(tick..tick + step));
            self.painter.vline(room.left(), self.area.y_range(), (1.0, kit::LIT_TILE));
            self.write(
                room,
                &format!("{tick} ({})", clock_time(scope.view.machine.refresh(), tick)),
            );
        }
    }

    fn lanes(&self, scope: &DebugScope) {
        let lanes = &scope.view.lanes;
        let range =
            Retrace(self.view.start as u64)..Retrace(self.view.end as u64).min(self.last) + 1;
        for (retraces, chapter) in lanes.chapters.spans(range.clone()) {
            let bar = self.bar(1, &retraces);
            self.painter.rect_filled(bar, 0, SCENE_COLOURS[chapter.number as usize % 2]);
            self.write(bar, &chapter.title);
        }
        for (retraces, phase) in lanes.phases.spans(range.clone()) {
            let bar = self.bar(2, &retraces);
            let corners = match phase {
                Phase::FadeIn => vec![bar.left_bottom(), bar.right_top(), bar.right_bottom()],
                Phase::FadeOut => vec![bar.left_bottom(), bar.left_top(), bar.right_bottom()],
                _ => continue,
            };
            self.painter.add(egui::Shape::convex_polygon(corners, kit::DIM, egui::Stroke::NONE));
        }
        let frames = lanes.frames.spans(range.clone());
        self.instants(
            3,
            frames.filter_map(|(retraces, frame)| Some((retraces.start, (*frame)? + 1))),
        );
        for (retraces, _) in lanes.reveals.spans(range.clone()).filter(|(_, is_on)| **is_on) {
            self.painter.rect_filled(self.bar(4, &retraces), 0, Color32::from_rgb(90, 160, 105));
        }
        self.instants(
            5,
            lanes.audio.spans(range.clone()).map(|(at, &audio)| (at.start, audio_text(audio))),
        );
        let inputs = scope.view.script.inputs().map(|(position, input)| (position.retrace, input));
        self.instants(6, inputs.filter(|(at, _)| range.contains(at)));
        for retraces in scope.differences.unwrap_or_default() {
            let bar = self.bar(7, &(Retrace(retraces.start)..Retrace(retraces.end)));
            self.painter.rect_filled(bar, 0, kit::BREAKPOINT);
        }
    }

    /// Marks each instant, and labels it if there is room before the next.
    fn instants(&self, lane: usize, marks: impl Iterator<Item = (Retrace, impl ToString)>) {
        let mut marks = marks.peekable();
        let mut drawn_to = f32::MIN;
        while let Some((at, label)) = marks.next() {
            let room = self.bar(lane, &(at..marks.peek().map_or(self.last + 1, |&(next, _)| next)));
            if room.left() >= drawn_to {
                self.painter.vline(room.left(), room.y_range(), (1.0, kit::DIM));
                drawn_to = room.left() + 2.0;
            }
            if room.width() > 20.0 {
                self.write(room, &label.to_string());
            }
        }
    }
}
