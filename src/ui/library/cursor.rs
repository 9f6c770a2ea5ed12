//! A scrolling grid of equal cells, with a cursor that the keys move and the mouse places.

use egui::{Context, Key, Rect, Response, ScrollArea, Ui, Vec2, vec2};

use super::look;
use crate::ui::task::{pressed, steps};

/// The rows that PageUp and PageDown pass.
const LEAP: isize = 5;
/// Around the cells, for the cursor's outline.
const MARGIN: f32 = 3.0;

/// One frame's keys, as net movements.
#[derive(Clone, Copy, Default)]
pub(super) struct Keys {
    pub(super) down: isize,
    pub(super) right: isize,
    pub(super) enter: bool,
    /// Whether the keys belong to something else, so that no cursor should show.
    are_elsewhere: bool,
}

impl Keys {
    pub(super) fn take(ctx: &Context) -> Self {
        let far = i32::MAX as isize / 1024;
        let leaps =
            LEAP * steps(ctx, Key::PageUp, Key::PageDown) + far * steps(ctx, Key::Home, Key::End);
        Self {
            down: steps(ctx, Key::ArrowUp, Key::ArrowDown) + leaps,
            right: steps(ctx, Key::ArrowLeft, Key::ArrowRight),
            enter: pressed(ctx, Key::Enter) > 0,
            are_elsewhere: false,
        }
    }

    pub(super) fn elsewhere() -> Self {
        Self { are_elsewhere: true, ..Self::default() }
    }
}

/// How many cells there are, and how they are laid out.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) count: usize,
    pub(super) columns: usize,
    pub(super) cell: Vec2,
    pub(super) gap: f32,
}

impl Grid {
    /// The width that the cells may fill.
    pub(super) fn width(ui: &Ui) -> f32 {
        (ui.available_width() - 2.0 * MARGIN - look::GAP).max(1.0)
    }

    pub(super) fn list(ui: &Ui, count: usize, height: f32, widest: f32) -> Self {
        Self { count, columns: 1, cell: vec2(Self::width(ui).min(widest), height), gap: 6.0 }
    }
}

/// A cell that is in view.
pub(super) struct Cell {
    pub(super) index: usize,
    pub(super) rect: Rect,
    is_current: bool,
}

impl Cell {
    /// Draws the cell's plate, and makes it a button by this name.
    pub(super) fn button(&self, ui: &Ui, label: &str) -> Response {
        let response = look::clickable(ui, self.rect, self.index, label);
        look::plate(ui, &response, self.is_current);
        response
    }
}

#[derive(Default)]
pub(super) struct Cursor {
    pub(super) index: usize,
    columns: usize,
    /// Where it was when it was last brought into view.
    revealed: usize,
}

impl Cursor {
    pub(super) fn is_at_top(&self) -> bool {
        self.index < self.columns.max(1)
    }

    /// Lets `draw` fill each cell in view, and gives the one that was clicked or entered.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        grid: Grid,
        keys: Keys,
        mut draw: impl FnMut(&mut Ui, &Cell) -> Response,
    ) -> Option<usize> {
        self.follow(keys, grid)?;
        let Grid { count, columns, cell, gap } = grid;
        let pitch = cell + Vec2::splat(gap);
        let mut chosen = keys.enter.then_some(self.index);
        ui.add_space(8.0);
        let area = ScrollArea::vertical().id_salt(name).auto_shrink(false);
        area.show_viewport(ui, |ui, viewport| {
            let origin = ui.cursor().min + Vec2::splat(MARGIN);
            let rect = |index: usize| {
                let place = vec2((index % columns) as f32, (index / columns) as f32);
                Rect::from_min_size(origin + place * pitch, cell)
            };
            ui.set_height(count.div_ceil(columns) as f32 * pitch.y + 2.0 * MARGIN);
            if std::mem::replace(&mut self.revealed, self.index) != self.index {
                ui.scroll_to_rect(rect(self.index).expand(gap), None);
            }
            let rows =
                (viewport.top() / pitch.y) as usize..(viewport.bottom() / pitch.y) as usize + 1;
            for index in rows.start * columns..count.min(rows.end * columns) {
                let is_current = index == self.index && !keys.are_elsewhere;
                if draw(ui, &Cell { index, rect: rect(index), is_current }).clicked() {
                    chosen = Some(index);
                }
            }
        });
        self.index = chosen.unwrap_or(self.index);
        chosen
    }

    /// Gives `None` if there is nowhere to be.
    fn follow(&mut self, keys: Keys, grid: Grid) -> Option<()> {
        self.columns = grid.columns;
        let across = if grid.columns > 1 { keys.right } else { 0 };
        let moved =
            self.index.saturating_add_signed(keys.down * grid.columns.cast_signed() + across);
        self.index = moved.min(grid.count.checked_sub(1)?);
        Some(())
    }
}
