//! A column of settings that the mouse works directly, and the arrows and Enter by a cursor.

use egui::{Align, Button, ComboBox, Context, Frame, Key, Layout, Margin, Slider, Ui, vec2};

use crate::ui::library::look;
use crate::ui::task::{pressed, steps};

const CAPTION_WIDTH: f32 = 50.0;
/// How many steps PageUp and PageDown take.
const LEAP: isize = 10;

/// Rows are declared anew in every frame, and the cursor counts them as they come.
#[derive(Default)]
pub(super) struct Controls {
    /// `None` while the keys belong to the list.
    cursor: Option<usize>,
    rows: usize,
    reveal_cursor: bool,
    /// For the row at the cursor.
    keys: Keys,
}

#[derive(Clone, Copy, Default)]
struct Keys {
    /// Right less left.
    steps: isize,
    enter: bool,
}

impl Keys {
    /// For a setting that Enter moves on, as Right does.
    fn advance(self) -> isize {
        self.steps + isize::from(self.enter)
    }
}

impl Controls {
    pub(super) fn is_entered(&self) -> bool {
        self.cursor.is_some()
    }

    pub(super) fn enter(&mut self) {
        (self.cursor, self.reveal_cursor) = (Some(0), true);
    }

    pub(super) fn leave(&mut self) {
        (self.cursor, self.keys) = (None, Keys::default());
    }

    pub(super) fn take_keys(&mut self, ctx: &Context) {
        let down = steps(ctx, Key::ArrowUp, Key::ArrowDown);
        self.cursor = self.cursor.map(|cursor| wrap(cursor, down, self.rows.max(1)));
        self.reveal_cursor |= down != 0;
        self.keys = Keys {
            steps: steps(ctx, Key::ArrowLeft, Key::ArrowRight)
                + LEAP * steps(ctx, Key::PageUp, Key::PageDown),
            enter: pressed(ctx, Key::Enter) > 0,
        };
    }

    /// Comes before the first row of each frame.
    pub(super) fn begin(&mut self) {
        self.rows = 0;
    }

    /// One of `count` values, each with a caption.
    pub(super) fn choice(
        &mut self,
        ui: &mut Ui,
        caption: &str,
        value: &mut usize,
        count: usize,
        text: impl Fn(usize) -> String,
    ) {
        self.row(ui, caption, |ui, keys| {
            *value = wrap(*value, keys.advance(), count);
            let menu = ComboBox::from_id_salt(caption)
                .width(ui.available_width())
                .height(400.0)
                .truncate();
            menu.show_index(ui, value, count, text);
        });
    }

    /// A number from 1 to `count`, kept as one less. Returns whether the user changed it.
    pub(super) fn slider(
        &mut self,
        ui: &mut Ui,
        caption: &str,
        value: &mut usize,
        count: usize,
    ) -> bool {
        self.row(ui, caption, |ui, keys| {
            let (before, mut number) = (*value, wrap(*value, keys.advance(), count) + 1);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_sized([30.0, ui.available_height()], egui::Label::new(number.to_string()));
                ui.spacing_mut().slider_width = ui.available_width();
                ui.add(Slider::new(&mut number, 1..=count).show_value(false).trailing_fill(true));
            });
            *value = number - 1;
            *value != before
        })
    }

    pub(super) fn toggle(&mut self, ui: &mut Ui, caption: &str, value: &mut bool) {
        self.row(ui, "", |ui, keys| {
            *value ^= keys.advance() != 0;
            ui.checkbox(value, caption);
        });
    }

    /// Returns whether it was pressed.
    pub(super) fn button(&mut self, ui: &mut Ui, caption: &str) -> bool {
        self.row(ui, "", |ui, keys| {
            let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
            ui.add_sized(size, Button::new(caption).truncate()).clicked() || keys.enter
        })
    }

    /// Two buttons, to go back and on. Returns the steps taken.
    pub(super) fn stepper(&mut self, ui: &mut Ui, caption: &str, [back, on]: [&str; 2]) -> isize {
        self.row(ui, caption, |ui, keys| {
            let back = isize::from(ui.button(back).clicked());
            keys.advance() + isize::from(ui.button(on).clicked()) - back
        })
    }

    /// A line that only the cursor's passing scrolls into sight.
    pub(super) fn line(&mut self, ui: &mut Ui, text: &str) {
        self.row(ui, "", |ui, _| ui.add(egui::Label::new(text).truncate()));
    }

    fn row<R>(
        &mut self,
        ui: &mut Ui,
        caption: &str,
        widgets: impl FnOnce(&mut Ui, Keys) -> R,
    ) -> R {
        let at_cursor = self.cursor == Some(self.rows);
        self.rows += 1;
        let keys = if at_cursor { std::mem::take(&mut self.keys) } else { Keys::default() };
        let row = Frame::new().inner_margin(Margin::symmetric(6, 3)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            let line = ui.horizontal(|ui| {
                if !caption.is_empty() {
                    let width = ui.label(caption).rect.width();
                    ui.add_space((CAPTION_WIDTH - width).max(0.0));
                }
                widgets(ui, keys)
            });
            line.inner
        });
        if at_cursor {
            look::outline(ui, row.response.rect.shrink2(vec2(3.0, 1.0)));
            if std::mem::take(&mut self.reveal_cursor) {
                row.response.scroll_to_me(None);
            }
        }
        row.inner
    }
}

/// Moves round a ring of `count` places.
pub(super) fn wrap(place: usize, steps: isize, count: usize) -> usize {
    (place.cast_signed() + steps).rem_euclid(count.cast_signed()).cast_unsigned()
}
