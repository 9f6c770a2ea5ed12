//! The list of controls.

use egui::{Align2, Area, Context, FontId, Grid, Id, Rangef, RichText, ScrollArea, Vec2};

use crate::ui::bindings::{self, Focus};
use crate::ui::kit::{ACCENT, dialog};

/// A row's height. No key scrolls the list, so its rows shrink to fit for as long as they can be read.
const ROW: Rangef = Rangef { min: 14.0, max: 22.0 };

pub(crate) fn ui(ctx: &Context, focus: Focus) {
    let (rows, room) = (bindings::help(focus), ctx.content_rect().height() - 50.0);
    let row = ROW.clamp((room / (rows.len() + 2) as f32).floor());
    let area = Area::new(Id::new("help")).order(egui::Order::Foreground).fade_in(false);
    area.anchor(Align2::CENTER_CENTER, Vec2::ZERO).default_height(room).show(ctx, |ui| {
        dialog().show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.style_mut().override_font_id = Some(FontId::proportional((row - 3.0).min(13.0)));
            ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
                Grid::new("controls").spacing([24.0, 0.0]).min_row_height(row).show(ui, |ui| {
                    for heading in ["Controls", "Keyboard", "Gamepad"] {
                        ui.label(RichText::new(heading).size(16.0).color(ACCENT));
                    }
                    ui.end_row();
                    for (action, [keys, buttons]) in rows {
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
