//! The list of controls.

use egui::{Align2, Area, Context, Grid, Id, RichText, ScrollArea, Vec2};

use super::{ACCENT, plate};

const CONTROLS: [[&str; 3]; 19] = [
    ["Finish the caption, or next scene", "Space, Enter", "South"],
    ["Skip the sequence", "Escape", "East"],
    ["Leave with a fade", "Shift+Q", ""],
    ["In a menu: move, choose", "Arrows, Enter", "D-pad, South"],
    ["Pause", "P", "Start"],
    ["Back and forward 5 s", "Left, Right", "D-pad left, right"],
    ["Previous and next scene", "PageUp, PageDown", "Shoulders"],
    ["To the start", "Home", ""],
    ["One retrace back and forward", ",   .", ""],
    ["Slower, faster, normal", "[   ]   Backspace", ""],
    ["Volume, mute", "9   0   M", "D-pad down, up"],
    ["Full-screen", "F, F11, Alt+Enter", ""],
    ["Aspect, filter", "A   C", ""],
    ["Whole pixels, motion", "W   V", ""],
    ["Screenshot", "S", ""],
    ["Capture: view, next difference", "D   N", ""],
    ["Library", "L", "Select"],
    ["Debugger, statistics, help", "F12   I   F1 or ?", ""],
    ["Quit", "Ctrl+Q", "From the library"],
];

pub(in crate::player) fn ui(ctx: &Context) {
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
                    for [action, keys, buttons] in CONTROLS {
                        ui.label(action);
                        ui.strong(keys);
                        ui.label(buttons);
                        ui.end_row();
                    }
                });
            });
        });
    });
}
