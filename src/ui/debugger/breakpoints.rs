//! The list of breakpoints, and the field that adds one.

use egui::{Key, TextEdit, Ui};

use super::DebugScope;
use crate::engine::session::Order;
use crate::engine::timeline::Breakpoint;

const FORMS: &str = "A retrace (1200), a statement (tfx:2:5), a variable, a condition (rank >= 2), \
                     or the name of a picture, an animation, a tune or a program; or launch 401";

#[derive(Default)]
pub(super) struct BreakpointsPanel {
    text: String,
    complaint: Option<String>,
}

impl BreakpointsPanel {
    pub(super) fn ui(&mut self, ui: &mut Ui, scope: &mut DebugScope) {
        for breakpoint in scope.view.breakpoints.iter() {
            ui.horizontal(|ui| {
                if ui.small_button("×").on_hover_text("Remove").clicked() {
                    scope.order(Order::ToggleBreakpoint(breakpoint.clone()));
                }
                ui.label(breakpoint.to_string())
                    .on_hover_text(format!("--break \"{}\"", breakpoint.form()));
            });
        }
        ui.horizontal(|ui| {
            let label = ui.label("Break on");
            let field = TextEdit::singleline(&mut self.text).hint_text("1200, rank, rank >= 2");
            let response =
                ui.add(field.desired_width(190.0)).labelled_by(label.id).on_hover_text(FORMS);
            if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                match Breakpoint::parse(&self.text, scope.machine()) {
                    Ok(breakpoint) => {
                        *self = Self::default();
                        scope.order(Order::ToggleBreakpoint(breakpoint));
                    }
                    Err(error) => self.complaint = Some(error.message().into()),
                }
            }
        });
        if let Some(complaint) = &self.complaint {
            ui.colored_label(ui.visuals().error_fg_color, complaint);
        }
    }
}
