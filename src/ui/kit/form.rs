//! A column of mixed rows, which the mouse works directly, and the keys by a focus.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Atom, Button, ComboBox, FontId, Frame, Layout, Margin, Slider, Ui, vec2};

use super::focus::{Moves, RowFocus, wrap};
use super::theme::{DETAIL, DIM, RADIUS, TEXT, TILE, TROUBLE};
use super::widgets::outline;

const CAPTION_WIDTH: f32 = 50.0;
/// How many steps PageUp and PageDown take.
const LEAP: isize = 10;

/// Rows are declared anew in every frame, and counted as they come.
#[derive(Default)]
pub(crate) struct RowForm {
    /// `None` while the keys are elsewhere.
    focus: Option<RowFocus>,
    rows: usize,
    /// For the row that has the focus.
    moves: Moves,
}

impl RowForm {
    pub(crate) fn is_entered(&self) -> bool {
        self.focus.is_some()
    }

    pub(crate) fn enter(&mut self, row: usize) {
        self.focus = Some(RowFocus::at(row));
    }

    pub(crate) fn leave(&mut self) {
        (self.focus, self.moves) = (None, Moves::default());
    }

    /// Moves the focus round the rows, and keeps the other keys for the one that it is on.
    pub(crate) fn follow(&mut self, moves: Moves) {
        if let Some(focus) = self.focus.as_mut().filter(|_| self.rows > 0) {
            focus.index = wrap(focus.index, moves.down, self.rows);
        }
        self.moves = Moves { right: moves.right + LEAP * moves.pages, ..moves };
    }

    /// Comes before the first row of each frame.
    pub(crate) fn begin(&mut self) {
        self.rows = 0;
    }

    /// One of `count` values, each with a caption.
    pub(crate) fn choice(
        &mut self,
        ui: &mut Ui,
        caption: &str,
        value: &mut usize,
        count: usize,
        text: impl Fn(usize) -> String,
    ) {
        self.row(ui, caption, |ui, moves| {
            *value = wrap(*value, moves.advance(), count);
            let menu = ComboBox::from_id_salt(caption)
                .width(ui.available_width())
                .height(400.0)
                .truncate();
            menu.show_index(ui, value, count, text);
        });
    }

    /// A number from 1 to `count`, kept as one less. Returns whether the user changed it.
    pub(crate) fn slider(
        &mut self,
        ui: &mut Ui,
        caption: &str,
        value: &mut usize,
        count: usize,
    ) -> bool {
        self.row(ui, caption, |ui, moves| {
            let (before, mut number) = (*value, wrap(*value, moves.advance(), count) + 1);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_sized([30.0, ui.available_height()], egui::Label::new(number.to_string()));
                ui.spacing_mut().slider_width = ui.available_width();
                ui.add(Slider::new(&mut number, 1..=count).show_value(false).trailing_fill(true));
            });
            *value = number - 1;
            *value != before
        })
    }

    pub(crate) fn toggle(&mut self, ui: &mut Ui, caption: &str, value: &mut bool) {
        self.row(ui, "", |ui, moves| {
            *value ^= moves.advance() != 0;
            ui.checkbox(value, caption);
        });
    }

    /// Returns whether it was pressed.
    pub(crate) fn button(&mut self, ui: &mut Ui, caption: &str) -> bool {
        self.row(ui, "", |ui, moves| {
            let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
            ui.add_sized(size, Button::new(caption).truncate()).clicked() || moves.enter
        })
    }

    /// A button with a note below its label. One that is barred is dim, and its note red.
    pub(crate) fn answer(&mut self, ui: &mut Ui, label: &str, note: &str, is_open: bool) -> bool {
        let format = |size, colour| TextFormat::simple(FontId::proportional(size), colour);
        let (ink, note_ink) = if is_open { (TEXT, DIM) } else { (DIM, TROUBLE) };
        let mut text = LayoutJob::single_section(label.into(), format(15.0, ink));
        if !note.is_empty() {
            text.append(&format!("\n{note}"), 0.0, format(DETAIL.0, note_ink));
        }
        self.row(ui, "", |ui, moves| {
            ui.spacing_mut().button_padding = vec2(10.0, 3.0);
            ui.visuals_mut().widgets.inactive.weak_bg_fill = TILE;
            let button = Button::new(text).wrap().right_text(Atom::default()).corner_radius(RADIUS);
            ui.add(button.min_size(vec2(ui.available_width(), 26.0))).clicked() || moves.enter
        })
    }

    /// Two buttons, to go back and on. Returns the steps taken.
    pub(crate) fn stepper(&mut self, ui: &mut Ui, caption: &str, [back, on]: [&str; 2]) -> isize {
        self.row(ui, caption, |ui, moves| {
            let back = isize::from(ui.button(back).clicked());
            moves.advance() + isize::from(ui.button(on).clicked()) - back
        })
    }

    /// Returns whether it was followed.
    pub(crate) fn link(&mut self, ui: &mut Ui, text: &str, hint: &str) -> bool {
        self.row(ui, "", |ui, moves| ui.link(text).on_hover_text(hint).clicked() || moves.enter)
    }

    /// Any widgets, which get the keys while their row has the focus.
    pub(crate) fn row<R>(
        &mut self,
        ui: &mut Ui,
        caption: &str,
        widgets: impl FnOnce(&mut Ui, Moves) -> R,
    ) -> R {
        let focus = self.focus.as_mut().filter(|focus| focus.index == self.rows);
        self.rows += 1;
        let moves =
            if focus.is_some() { std::mem::take(&mut self.moves) } else { Moves::default() };
        let row = Frame::new().inner_margin(Margin::symmetric(6, 3)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            let line = ui.horizontal(|ui| {
                if !caption.is_empty() {
                    let width = ui.label(caption).rect.width();
                    ui.add_space((CAPTION_WIDTH - width).max(0.0));
                }
                widgets(ui, moves)
            });
            line.inner
        });
        if let Some(focus) = focus {
            outline(ui, row.response.rect.shrink2(vec2(3.0, 1.0)));
            if focus.reveal() {
                row.response.scroll_to_me(None);
            }
        }
        row.inner
    }
}
