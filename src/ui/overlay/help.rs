//! The list of controls.

use egui::{Align2, Area, Context, Grid, Id, RichText, ScrollArea, Vec2};

use crate::ui::bindings::{self, Focus};
use crate::ui::kit::{ACCENT, dialog};

pub(crate) fn ui(ctx: &Context, focus: Focus) {
    let area = Area::new(Id::new("help")).order(egui::Order::Foreground).fade_in(false);
    area.anchor(Align2::CENTER_CENTER, Vec2::ZERO).default_height(600.0).show(ctx, |ui| {
        dialog().show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ScrollArea::vertical().max_height(ctx.content_rect().height() - 50.0).show(ui, |ui| {
                Grid::new("controls").spacing([24.0, 4.0]).show(ui, |ui| {
                    for heading in ["Controls", "Keyboard", "Gamepad"] {
                        ui.label(RichText::new(heading).size(16.0).color(ACCENT));
                    }
                    ui.end_row();
                    for (action, [keys, buttons]) in bindings::help(focus) {
                        ui.label(action);
                        ui.strong(keys.join("   "));
                        ui.label(buttons.join(", "));
                        ui.end_row();
                    }
                });
            });
        });
    });
}
