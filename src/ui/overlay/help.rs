//! The list of controls.

use egui::{Align2, Area, Context, Grid, Id, RichText, ScrollArea, Vec2};

use super::{ACCENT, plate};
use crate::ui::bindings::{BINDINGS, Focus, action_of};
use crate::ui::trigger::Trigger;

/// What each action is, with its keys and its gamepad buttons, where `focus` has the keys.
fn rows(focus: Focus) -> Vec<(&'static str, [Vec<String>; 2])> {
    let mut rows: Vec<(_, [Vec<_>; 2])> = Vec::new();
    for line in BINDINGS.iter().filter(|line| line.focuses.contains(&focus)) {
        if rows.last().is_none_or(|(label, _)| *label != line.label) {
            rows.push((line.label, Default::default()));
        }
        for (trigger, _) in line
            .triggers
            .iter()
            .filter(|(it, action)| action_of(*it, focus).as_ref() == Some(action))
        {
            let last = rows.len() - 1;
            rows[last].1[usize::from(matches!(trigger, Trigger::Pad(_)))].push(trigger.to_string());
        }
    }
    rows
}

pub(crate) fn ui(ctx: &Context, focus: Focus) {
    let area = Area::new(Id::new("help")).order(egui::Order::Foreground).fade_in(false);
    area.anchor(Align2::CENTER_CENTER, Vec2::ZERO).default_height(600.0).show(ctx, |ui| {
        plate().fill(egui::Color32::from_gray(16)).inner_margin(18).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ScrollArea::vertical().max_height(ctx.content_rect().height() - 50.0).show(ui, |ui| {
                Grid::new("controls").spacing([24.0, 4.0]).show(ui, |ui| {
                    for heading in ["Controls", "Keyboard", "Gamepad"] {
                        ui.label(RichText::new(heading).size(16.0).color(ACCENT));
                    }
                    ui.end_row();
                    for (action, [keys, buttons]) in rows(focus) {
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
