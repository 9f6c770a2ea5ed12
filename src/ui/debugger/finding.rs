//! The note of a finding, and the button that saves it.

use egui::{Align, Layout, TextEdit, Ui, WidgetInfo, WidgetType};

use super::DebugScope;
use crate::engine::session::View;
use crate::engine::timeline::InputScript;
use crate::ui::action::Action;
use crate::ui::bindings::key_for;

#[derive(Default)]
pub(super) struct FindingField {
    /// What the run's own script says, which takes the field's place when it changes.
    given: Vec<String>,
    note: String,
}

impl FindingField {
    pub(super) fn finding(&mut self, view: &View) -> InputScript {
        self.follow(view);
        view.finding(&self.note)
    }

    fn follow(&mut self, view: &View) {
        let given = &view.script.header.notes;
        if self.given != *given {
            *self = Self { given: given.clone(), note: given.join("\n") };
        }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, scope: &mut DebugScope) {
        self.follow(scope.view);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let key = key_for(Action::SaveFinding);
            let hint =
                format!("Save the run so far as a file that opens at this very position ({key})");
            if ui.button("Save finding").on_hover_text(hint).clicked() {
                scope.actions.push(Action::SaveFinding);
            }
            let field = TextEdit::multiline(&mut self.note).desired_rows(1).hint_text("A note");
            let response = ui.add(field.desired_width(f32::INFINITY));
            response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Note"));
        });
    }
}
