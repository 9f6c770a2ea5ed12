//! The bar of chapters that appears when the mouse moves, and hides with the pointer.

use std::time::Duration;

use egui::{
    Align2, Area, Button, Context, CursorIcon, Id, Rect, RichText, Sense, Ui, WidgetInfo, vec2,
};

use super::clock_time;
use crate::engine::machine::Retrace;
use crate::engine::session::{Activity, Order, View};
use crate::engine::timeline::Direction;
use crate::ui::action::Action;
use crate::ui::kit::{ACCENT, BAR, RULE, plate};

/// Seconds for which the bar and the pointer outlast the mouse's last move.
const LINGER: f64 = 2.0;
const REFRESH: Duration = Duration::from_millis(100);
const WIDEST: f32 = 1000.0;

#[derive(Default)]
pub(crate) struct SeekBar {
    /// In egui's time.
    hides_at: f64,
    /// The last retrace asked for in a drag that is going on.
    dragged_to: Option<Retrace>,
}

impl SeekBar {
    pub(crate) fn ui(&mut self, ctx: &Context, view: &View, actions: &mut Vec<Action>) {
        let (now, has_moved) =
            ctx.input(|input| (input.time, input.pointer.delta() != egui::Vec2::ZERO));
        if has_moved || self.dragged_to.is_some() {
            self.hides_at = now + LINGER;
        }
        // A menu draws a pointer of its own, and its boxes may lie where the bar would.
        if now >= self.hides_at
            || (view.machine.menu().is_some()
                && view.activity != Activity::Paused
                && self.dragged_to.is_none())
        {
            return ctx.set_cursor_icon(CursorIcon::None);
        }
        ctx.request_repaint_after(REFRESH);
        let area = Area::new(Id::new("seek bar")).fade_in(false);
        let bar = area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -12.0)).show(ctx, |ui| {
            plate().show(ui, |ui| {
                ui.set_width((ctx.content_rect().width() - 44.0).clamp(0.0, WIDEST));
                self.track(ui, view, actions);
                ui.horizontal(|ui| buttons(ui, view, actions));
            });
        });
        if bar.response.contains_pointer() {
            self.hides_at = now + LINGER;
        }
    }

    fn track(&mut self, ui: &mut Ui, view: &View, actions: &mut Vec<Action>) {
        let now = view.machine.position().shown();
        let size = vec2(ui.available_width(), 16.0);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::slider(true, now.0 as f64, "Seek"));
        let length = view.last.0.max(1) as f32;
        let x_of = |retrace: Retrace| rect.lerp_inside(vec2(retrace.0 as f32 / length, 0.0)).x;
        let retrace_at =
            |x: f32| Retrace((((x - rect.left()) / rect.width()).min(1.0) * length) as u64);

        let groove = rect.shrink2(vec2(0.0, 4.0));
        ui.painter().rect_filled(groove, 2, RULE);
        ui.painter().rect_filled(groove.with_max_x(x_of(now)), 2, ACCENT);
        for &(start, _) in view.lanes.chapters.marks().iter().skip(1) {
            let gap = Rect::from_center_size((x_of(start), rect.center().y).into(), vec2(1.5, 8.0));
            ui.painter().rect_filled(gap, 0, BAR);
        }
        ui.painter().circle_filled((x_of(now), rect.center().y).into(), 6.0, ACCENT);

        let target = response.interact_pointer_pos().map(|pointer| retrace_at(pointer.x));
        if let Some(retrace) = target.filter(|_| target != self.dragged_to) {
            actions.push(Order::SeekTo(retrace).into());
        }
        self.dragged_to = target.filter(|_| response.is_pointer_button_down_on());
        if let Some(retrace) = response.hover_pos().map(|pointer| retrace_at(pointer.x)) {
            let time = clock_time(view.machine.refresh(), retrace);
            response.on_hover_text_at_pointer(format!("{time}  {}", view.title_at(retrace)));
        }
    }
}

fn buttons(ui: &mut Ui, view: &View, actions: &mut Vec<Action>) {
    let mut button = |ui: &mut Ui, text: &str, action: Action| {
        if ui.add(Button::new(RichText::new(text).size(16.0)).frame(false)).clicked() {
            actions.push(action);
        }
    };
    button(ui, "⏮", Order::SeekScene(Direction::Back).into());
    let sign = if view.activity == Activity::Paused { "▶" } else { "⏸" };
    button(ui, sign, Order::TogglePause.into());
    button(ui, "⏭", Order::SeekScene(Direction::Forward).into());
    let now = view.machine.position().shown();
    let [time, length] =
        [now, view.last].map(|retrace| clock_time(view.machine.refresh(), retrace));
    ui.strong(format!("{time} / {length}"));
    ui.label(view.title_at(now));
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        button(ui, "⛶", Action::Fullscreen);
        button(ui, "?", Action::Help);
        button(ui, "☰", Action::Library);
    });
}
