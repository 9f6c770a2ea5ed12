//! *Take me there*: finding a route in the background, and taking it up.

use egui::{Context, Ui};

use super::DebugScope;
use crate::engine::session::Order;
use crate::tools::route::{self, RouteAnswer};
use crate::ui::task::Task;

#[derive(Default)]
pub(super) struct Journey {
    pub(super) finding: Task<RouteAnswer>,
    refusal: Option<String>,
}

impl Journey {
    pub(super) fn set_out(&mut self, target: String, scope: &DebugScope) {
        let (game, settings) = (scope.machine().game().clone(), scope.view.origin.0.clone());
        let finding = Task::start(move || route::find(&game, &target, &settings));
        *self = Self { finding, refusal: None };
    }

    pub(super) fn attend(&mut self, ctx: &Context, scope: &mut DebugScope) {
        match self.finding.poll(ctx) {
            Some(Ok(RouteAnswer::Found(script))) => scope.order(Order::TakeUp(script)),
            Some(Ok(RouteAnswer::NoWay(why))) => self.refusal = Some(why),
            Some(Err(error)) => self.refusal = Some(error.message().into()),
            None => {}
        }
    }

    pub(super) fn status(&mut self, ui: &mut Ui) {
        if self.finding.is_running() {
            ui.weak("Looking for a way…");
        } else if let Some(refusal) = self.refusal.clone() {
            ui.horizontal_wrapped(|ui| {
                self.refusal.take_if(|_| ui.small_button("×").on_hover_text("Close").clicked());
                ui.colored_label(ui.visuals().error_fg_color, refusal);
            });
        }
    }
}
