//! The variables, each of which can be edited. They have a place of their own, and keep it.

use egui::{Button, Key, Rect, RichText, TextEdit, TextStyle, Ui, Vec2, vec2};

use super::DebugScope;
use crate::engine::session::Order;
use crate::engine::timeline::{Breakpoint, Input};

const ROW_HEIGHT: f32 = 18.0;
const NAME_WIDTH: f32 = 72.0;
const NARROWEST_COLUMN: f32 = 140.0;

#[derive(Default)]
pub(super) struct VariablesPanel {
    /// The variable being typed in, and the text so far.
    editing: Option<(String, String)>,
}

impl VariablesPanel {
    pub(super) fn ui(&mut self, ui: &mut Ui, scope: &mut DebugScope) {
        let variables = scope.machine().variables();
        let columns = ((ui.available_width() / NARROWEST_COLUMN) as usize).max(1);
        let rows = variables.iter().count().div_ceil(columns);
        let cell = vec2(ui.available_width() / columns as f32, ROW_HEIGHT);
        let (_, all) = ui.allocate_space(cell * vec2(columns as f32, rows as f32));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(all));
        (ui.spacing_mut().button_padding, ui.spacing_mut().interact_size) =
            (vec2(2.0, 0.0), Vec2::ZERO);
        for (number, (name, value)) in variables.iter().enumerate() {
            let corner = all.min + cell * vec2((number / rows) as f32, (number % rows) as f32);
            let place = Rect::from_min_size(corner, cell - vec2(4.0, 2.0));
            let (left, right) = place.split_left_right_at_x(place.left() + NAME_WIDTH);

            let watch = Breakpoint::Change(name.into());
            let is_watched = scope.view.breakpoints.contains(&watch);
            let label = Button::selectable(is_watched, RichText::new(name).size(12.0));
            let label = ui.put(left, label.right_text(egui::Atom::default()).truncate());
            let label = label.on_hover_text(format!("Break when {name} changes"));
            if label.clicked() {
                scope.order(Order::ToggleBreakpoint(watch));
            }

            let typed = self.editing.take_if(|(edited, _)| edited == name);
            let mut text = typed.map_or_else(|| value.to_string(), |(_, text)| text);
            let field = TextEdit::singleline(&mut text).id_salt(name).font(TextStyle::Small);
            let response = ui.put(right, field.margin(vec2(3.0, 1.0))).labelled_by(label.id);
            if response.has_focus() {
                self.editing = Some((name.into(), text));
            } else if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                scope.order(Order::Edit(Input::Set(name.into(), text)));
            } else {
                response.on_hover_text(text);
            }
        }
    }
}
