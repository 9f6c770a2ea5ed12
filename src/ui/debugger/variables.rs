//! The variables, each of which can be edited.

use egui::{Grid, Key, TextEdit, Ui};

use super::DebugScope;
use crate::engine::session::Order;
use crate::engine::timeline::{Breakpoint, Input};

#[derive(Default)]
pub(super) struct VariablesPanel {
    /// The variable being typed in, and the text so far.
    editing: Option<(String, String)>,
}

impl VariablesPanel {
    pub(super) fn ui(&mut self, ui: &mut Ui, scope: &mut DebugScope) {
        Grid::new("variables").num_columns(3).striped(true).show(ui, |ui| {
            for (name, value) in scope.machine().variables().iter() {
                let label = ui.monospace(name);
                let typed = self.editing.take_if(|(edited, _)| edited == name);
                let mut text = typed.map_or_else(|| value.to_string(), |(_, text)| text);
                let field =
                    TextEdit::singleline(&mut text).id_salt(name).min_size([110.0, 0.0].into());
                let response = ui.add(field.desired_width(110.0)).labelled_by(label.id);
                if response.has_focus() {
                    self.editing = Some((name.into(), text));
                } else if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                    scope.order(Order::Edit(Input::Set(name.into(), text)));
                }
                let watch = Breakpoint::Change(name.into());
                let toggle = ui.selectable_label(scope.view.breakpoints.contains(&watch), "watch");
                if toggle.on_hover_text("Break when it changes").clicked() {
                    scope.order(Order::ToggleBreakpoint(watch));
                }
                ui.end_row();
            }
        });
    }
}
