//! Which files serve the open game, and how to add what is missing.

use egui::{Align2, Sense, Ui, vec2};

use crate::error::printable;
use crate::game::makeup::Ingredient;
use crate::game::source::unpacking_progress;
use crate::ui::kit::{self, Type};

/// What to say while a game is opened.
pub(super) fn opening() -> String {
    unpacking_progress()
        .map_or("Opening…".into(), |share| format!("Unpacking… {:.0}%", 100.0 * share))
}

/// One line for what was found, and one for each thing that was not.
pub(super) fn ui(ui: &mut Ui, makeup: &[Ingredient]) {
    let words = |part: &Ingredient| format!("{}: {}", part.role, printable(&part.text));
    let found = kit::dotted(makeup.iter().filter(|part| part.remedy.is_none()).map(words));
    let missing =
        makeup.iter().filter_map(|it| Some(format!("{}. To add: {}", words(it), it.remedy?)));
    for text in Some(found).filter(|it| !it.is_empty()).into_iter().chain(missing) {
        let (row, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
        kit::line(
            ui,
            row.left_center(),
            Align2::LEFT_CENTER,
            row.width(),
            &text,
            Type(12.0, kit::DIM),
        );
        response.on_hover_text(text);
    }
}
