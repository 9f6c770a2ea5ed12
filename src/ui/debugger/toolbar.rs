//! The buttons that step.

use egui::{Button, Ui, WidgetInfo, WidgetType};

use super::Scope;
use crate::engine::session::{Activity, Order};
use crate::engine::timeline::Direction::{self, Back, Forward};
use crate::engine::timeline::Goal;

/// Each step's name, its goal, and its keys back and forward.
const STEPS: [(&str, Goal, [&str; 2]); 6] = [
    ("Retrace", Goal::Retrace, [",", "."]),
    ("Frame", Goal::Frame, ["Shift+F6", "F6"]),
    ("Statement", Goal::Statement, ["Shift+F7", "F7"]),
    ("Over", Goal::Over, ["Shift+F8", "F8"]),
    ("Out", Goal::Out, ["Shift+F9", "F9"]),
    ("Scene", Goal::Scene, ["Shift+F10", "F10"]),
];

pub(super) fn ui(ui: &mut Ui, scope: &mut Scope) {
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        let label = if scope.view.activity == Activity::Paused { "Play" } else { "Pause" };
        if ui.add(Button::new(label).min_size([56.0, 0.0].into())).on_hover_text("P").clicked() {
            scope.order(Order::TogglePause);
        }
        for (name, goal, keys) in STEPS {
            if let Some(direction) = pair(ui, name, keys) {
                scope.order(Order::Step(goal, direction));
            }
        }
        if let Some(direction) = pair(ui, "Breakpoint", ["Shift+F5", "at once; F5 plays there"]) {
            scope.order(Order::Step(Goal::Breakpoints(scope.view.breakpoints.to_vec()), direction));
        }
        ui.separator();
        match &scope.view.activity {
            Activity::Failed(error) => {
                ui.colored_label(ui.visuals().error_fg_color, error.message())
            }
            Activity::Searching => ui.weak("Searching: any key cancels"),
            _ if scope.view.is_replaying => ui.weak("Replaying: new input starts a new future"),
            _ => ui.weak(""),
        };
    });
    ui.add_space(2.0);
}

/// A step's name between its two buttons. Gives the direction of one that was clicked.
fn pair(ui: &mut Ui, name: &str, [back_key, forward_key]: [&str; 2]) -> Option<Direction> {
    let arrow = |ui: &mut Ui, symbol, way, key| {
        let response = ui.button(symbol);
        let label = format!("{name} {way}");
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        response.on_hover_text(format!("{label} ({key})")).clicked()
    };
    ui.separator();
    let back = arrow(ui, "⏴", "back", back_key);
    ui.label(name);
    let forward = arrow(ui, "⏵", "forward", forward_key);
    back.then_some(Back).or(forward.then_some(Forward))
}
