//! The bar of chapters that appears after a seek or a move of the mouse.

use std::time::Duration;

use egui::{
    Align, Align2, Area, Context, CursorIcon, Id, Label, Layout, Margin, Rect, RichText, Sense, Ui,
    WidgetInfo, pos2, vec2,
};

use super::thumbnail::SeekThumbnail;
use super::{clock_time, icon};
use crate::engine::machine::Retrace;
use crate::engine::session::{Activity, Order, View};
use crate::engine::timeline::Direction;
use crate::ui::action::Action;
use crate::ui::kit::{ACCENT, BAR, RULE, TEXT, plate};

/// Seconds for which the bar and the pointer outlast the mouse's last move.
const LINGER: f64 = 2.0;
const REFRESH: Duration = Duration::from_millis(100);
const WIDEST: f32 = 1000.0;
const MENU: &str = "Chapters and settings";

#[derive(Default)]
pub(crate) struct SeekBar {
    /// When the pointer and its controls hide, in egui's time.
    hides_at: f64,
    /// When a bar that a seek has called up hides. It is set in the first frame after the seek.
    sought: Option<Option<f64>>,
    /// The last retrace asked for in a drag that is going on.
    dragged_to: Option<Retrace>,
    thumbnail: SeekThumbnail,
    /// Whether there are other items to go to.
    has_playlist: bool,
}

impl SeekBar {
    pub(crate) fn new(has_playlist: bool) -> Self {
        Self { has_playlist, ..Self::default() }
    }

    /// Shows the bar for a moment, without the pointer.
    pub(crate) fn show_seek(&mut self) {
        self.sought = Some(None);
    }

    /// Shows the controls as a move of the mouse does. Tells whether they were hidden.
    pub(crate) fn wake(&mut self, now: f64) -> bool {
        now >= std::mem::replace(&mut self.hides_at, now + LINGER)
    }

    /// Gives the top of the bar, if it shows.
    pub(crate) fn ui(
        &mut self,
        ctx: &Context,
        view: &View,
        actions: &mut Vec<Action>,
    ) -> Option<f32> {
        let (now, has_moved) =
            ctx.input(|input| (input.time, input.pointer.delta() != egui::Vec2::ZERO));
        if has_moved || self.dragged_to.is_some() {
            self.wake(now);
        }
        self.sought.take_if(|until| *until.get_or_insert(now + LINGER) <= now);
        let (is_awake, is_at_card) = (now < self.hides_at, view.activity == Activity::AtCard);
        // A menu draws a pointer of its own, and its boxes may lie where the bar would.
        let is_choosing = view.machine.menu().is_some()
            && view.activity != Activity::Paused
            && self.dragged_to.is_none();
        if (!is_awake || is_choosing) && !is_at_card {
            ctx.set_cursor_icon(CursorIcon::None);
        }
        if is_awake || self.sought.is_some() {
            ctx.request_repaint_after(REFRESH);
        }
        if is_at_card || self.sought.is_none() && (!is_awake || is_choosing) {
            self.thumbnail = SeekThumbnail::default();
            actions.extend((is_awake && corner_button(ctx)).then_some(Action::Menu));
            return None;
        }
        let area = Area::new(Id::new("seek bar")).fade_in(false);
        let bar = area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -12.0)).show(ctx, |ui| {
            plate().inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| {
                ui.set_width((ctx.content_rect().width() - 44.0).clamp(0.0, WIDEST));
                ui.spacing_mut().item_spacing.y = 0.0;
                self.track(ui, view, is_awake, actions);
                ui.horizontal(|ui| buttons(ui, view, self.has_playlist, actions));
            });
        });
        if is_awake && bar.response.contains_pointer() {
            self.wake(now);
        }
        Some(bar.response.rect.top())
    }

    fn track(&mut self, ui: &mut Ui, view: &View, is_awake: bool, actions: &mut Vec<Action>) {
        let now = view.machine.position().shown();
        let size = vec2(ui.available_width(), 24.0);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::slider(true, now.0 as f64, "Seek"));
        let length = view.last.0.max(1) as f32;
        let x_of = |retrace: Retrace| rect.lerp_inside(vec2(retrace.0 as f32 / length, 0.0)).x;
        let retrace_at =
            |x: f32| Retrace((((x - rect.left()) / rect.width()).min(1.0) * length) as u64);

        let groove = rect.shrink2(vec2(0.0, 8.0));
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
        match response.interact_pointer_pos().or(response.hover_pos()).filter(|_| is_awake) {
            Some(pointer) => {
                let foot = pos2(rect.x_range().clamp(pointer.x), rect.top() - 10.0);
                actions.extend(self.thumbnail.ui(ui.ctx(), view, retrace_at(pointer.x), foot));
            }
            None => self.thumbnail = SeekThumbnail::default(),
        }
    }
}

/// The way to the menu where the bar cannot show. Tells whether it was clicked.
fn corner_button(ctx: &Context) -> bool {
    let area = Area::new(Id::new("menu button")).fade_in(false);
    let shown = area
        .anchor(Align2::RIGHT_BOTTOM, vec2(-4.0, -4.0))
        .show(ctx, |ui| plate().inner_margin(0).show(ui, |ui| icon(ui, "⚙", MENU)).inner);
    shown.inner
}

fn buttons(ui: &mut Ui, view: &View, has_playlist: bool, actions: &mut Vec<Action>) {
    let mut button = |ui: &mut Ui, sign: &str, name: &str, action: Action| {
        actions.extend(icon(ui, sign, name).then_some(action));
    };
    if has_playlist {
        button(ui, "⏮", "Previous item", Action::Item(Direction::Back));
    }
    button(ui, "⏪", "Previous scene", Order::SeekScene(Direction::Back).into());
    let (sign, name) =
        if view.activity == Activity::Paused { ("▶", "Play") } else { ("⏸", "Pause") };
    button(ui, sign, name, Order::TogglePause.into());
    button(ui, "⏩", "Next scene", Order::SeekScene(Direction::Forward).into());
    if has_playlist {
        button(ui, "⏭", "Next item", Action::Item(Direction::Forward));
    }
    let now = view.machine.position().shown();
    ui.label(RichText::new(time_of_total(view, now)).size(16.0).color(TEXT));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        button(ui, "⛶", "Full-screen", Action::Fullscreen);
        button(ui, "⚙", MENU, Action::Menu);
        button(ui, "?", "Help", Action::Help);
        button(ui, "☰", "Library", Action::Library);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(view.title_at(now)).size(16.0)).truncate());
        });
    });
}

/// Such as `0:09 / 1:59`.
pub(crate) fn time_of_total(view: &View, now: Retrace) -> String {
    [now, view.last].map(|retrace| clock_time(view.machine.refresh(), retrace)).join(" / ")
}
