//! The buttons that step.

use egui::{Button, TextStyle, TextWrapMode, Ui, WidgetInfo, WidgetText, WidgetType};

use super::DebugScope;
use crate::engine::session::{Activity, Order};
use crate::engine::timeline::Direction::{self, Back, Forward};
use crate::engine::timeline::Goal;
use crate::ui::bindings::key_for;
use crate::ui::kit::{FINGER, Room};

const STEPS: [(&str, Goal); 6] = [
    ("Retrace", Goal::Retrace),
    ("Frame", Goal::Frame),
    ("Statement", Goal::Statement),
    ("Over", Goal::Over),
    ("Out", Goal::Out),
    ("Scene", Goal::Scene),
];

/// What a step takes beside its name.
const BUTTONS_WIDTH: f32 = 76.0;

pub(super) fn ui(ui: &mut Ui, shows_map: &mut bool, scope: &mut DebugScope) {
    ui.add_space(2.0);
    if Room::of(ui.ctx()) != Room::Ample {
        ui.spacing_mut().interact_size.y = FINGER;
    }
    ui.horizontal_wrapped(|ui| {
        let label = if scope.view.activity == Activity::Paused { "Play" } else { "Pause" };
        let pause = ui.add(Button::new(label).min_size([56.0, 0.0].into()));
        if pause.on_hover_text(key_for(Order::TogglePause)).clicked() {
            scope.order(Order::TogglePause);
        }
        for (name, goal) in STEPS {
            let keys = [Back, Forward].map(|way| key_for(Order::Step(goal.clone(), way)));
            if let Some(direction) = pair(ui, name, keys) {
                scope.order(Order::Step(goal, direction));
            }
        }
        let [back, on] = [Back, Forward].map(|way| key_for(Order::Continue(way)));
        if let Some(direction) =
            pair(ui, "Breakpoint", [back, format!("at once; {on} plays there")])
        {
            scope.order(Order::Step(Goal::Breakpoints(scope.view.breakpoints.to_vec()), direction));
        }
        ui.separator();
        ui.toggle_value(shows_map, "Map").on_hover_text("Show the campaign in place of the graph");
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
fn pair(ui: &mut Ui, name: &str, [back_key, forward_key]: [String; 2]) -> Option<Direction> {
    let arrow = |ui: &mut Ui, symbol, way, key| {
        let response = ui.button(symbol);
        let label = format!("{name} {way}");
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        response.on_hover_text(format!("{label} ({key})")).clicked()
    };
    // Left to itself, the row would wrap between a name and its buttons.
    let label =
        WidgetText::from(name).into_galley(ui, Some(TextWrapMode::Extend), 0.0, TextStyle::Body);
    if ui.available_size_before_wrap().x < label.size().x + BUTTONS_WIDTH {
        ui.end_row();
    } else {
        ui.separator();
    }
    let back = arrow(ui, "⏴", "back", back_key);
    ui.label(label);
    let forward = arrow(ui, "⏵", "forward", forward_key);
    back.then_some(Back).or(forward.then_some(Forward))
}
