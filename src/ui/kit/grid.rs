//! A scrolling grid or list of equal cells. Only those in sight are laid out.

use egui::{Align2, Rect, Response, ScrollArea, Ui, Vec2, pos2, vec2};

use super::focus::{Moves, RowFocus};
use super::theme::{ACCENT, DETAIL, DIM, GAP, LIT_TILE, RADIUS, TEXT, TILE, TITLE, Type};
use super::widgets::{clickable, line, lines, outline};

/// Around the cells, for the focus's outline.
const MARGIN: f32 = 3.0;
/// Rows up to this height have longer pages, and scroll at once so as to keep up with a held key.
const DENSE: f32 = 24.0;

/// How many cells there are, and how they are laid out.
#[derive(Clone, Copy)]
pub(crate) struct CellGrid {
    pub(crate) count: usize,
    pub(crate) columns: usize,
    pub(crate) cell: Vec2,
    pub(crate) gap: f32,
}

impl CellGrid {
    /// The width that the cells may fill.
    pub(crate) fn width(ui: &Ui) -> f32 {
        (ui.available_width() - 2.0 * MARGIN - GAP).max(1.0)
    }

    pub(crate) fn list(ui: &Ui, count: usize, height: f32, widest: f32) -> Self {
        let gap = if height <= DENSE { 2.0 } else { 6.0 };
        Self { count, columns: 1, cell: vec2(Self::width(ui).min(widest), height), gap }
    }

    /// Moves the focus, lets `draw` fill each cell in view, and gives the one that was clicked or entered.
    pub(crate) fn show(
        self,
        ui: &mut Ui,
        name: &str,
        focus: &mut RowFocus,
        moves: Moves,
        mut draw: impl FnMut(&mut Ui, &GridCell) -> Response,
    ) -> Option<usize> {
        let Self { count, columns, cell, gap } = self;
        let (pitch, is_dense) = (cell + Vec2::splat(gap), cell.y <= DENSE);
        let page = if is_dense { 20 } else { 5 };
        let rows = moves.down + moves.pages * page + moves.ends * count.cast_signed();
        let steps = rows * columns.cast_signed() + if columns > 1 { moves.right } else { 0 };
        focus.columns = columns;
        focus.index = focus.index.saturating_add_signed(steps).min(count.checked_sub(1)?);
        let mut chosen = moves.enter.then_some(focus.index);
        ui.add_space(8.0);
        let area = ScrollArea::vertical().id_salt(name).auto_shrink(false).animated(!is_dense);
        area.show_viewport(ui, |ui, viewport| {
            let origin = ui.cursor().min + Vec2::splat(MARGIN);
            let rect = |index: usize| {
                let place = vec2((index % columns) as f32, (index / columns) as f32);
                Rect::from_min_size(origin + place * pitch, cell)
            };
            ui.set_height(count.div_ceil(columns) as f32 * pitch.y + 2.0 * MARGIN);
            if focus.reveal() {
                ui.scroll_to_rect(rect(focus.index).expand(gap), None);
            }
            let [first, last] = [viewport.top(), viewport.bottom()].map(|y| (y / pitch.y) as usize);
            for index in first * columns..count.min((last + 1) * columns) {
                let is_current = index == focus.index;
                let has_keys = is_current && !moves.are_elsewhere;
                if draw(ui, &GridCell { index, rect: rect(index), is_current, has_keys }).clicked()
                {
                    chosen = Some(index);
                }
            }
        });
        focus.index = chosen.unwrap_or(focus.index);
        chosen
    }
}

/// A cell that is in view.
pub(crate) struct GridCell {
    pub(crate) index: usize,
    pub(crate) rect: Rect,
    is_current: bool,
    has_keys: bool,
}

impl GridCell {
    /// Draws the cell's plate, and makes it a button by this name.
    pub(crate) fn button(&self, ui: &Ui, label: &str) -> Response {
        let response = clickable(ui, self.rect, self.index, label);
        let fill = if self.is_current || response.hovered() { LIT_TILE } else { TILE };
        ui.painter().rect_filled(self.rect, RADIUS, fill);
        if self.has_keys {
            outline(ui, self.rect);
        }
        response
    }

    /// A button with a title, and a detail below it.
    pub(crate) fn titled(&self, ui: &Ui, title: &str, detail: &str) -> Response {
        let response = self.button(ui, title);
        lines(ui, self.rect.shrink2(vec2(14.0, 0.0)), &[(title, TITLE), (detail, DETAIL)]);
        response
    }

    /// A button with a setting's name and detail on the left, and its value on the right.
    pub(crate) fn valued(&self, ui: &Ui, name: &str, detail: &str, value: &str) -> Response {
        let (response, field) = (self.button(ui, &format!("{name}: {value}")), self.field());
        let names = self.rect.with_max_x(field.left()).shrink2(vec2(14.0, 0.0));
        lines(ui, names, &[(name, TITLE), (detail, DETAIL)]);
        let (value, colour) = if value.is_empty() { ("Not set", DIM) } else { (value, ACCENT) };
        let width = field.width() - 2.0 * Self::ARROW;
        line(ui, field.center(), Align2::CENTER_CENTER, width, value, Type(15.0, colour));
        response
    }

    /// An arrow on each side of the value. Gives the step of one that was clicked.
    pub(crate) fn arrows(&self, ui: &Ui, name: &str) -> Option<isize> {
        let (field, width) = (self.field(), Self::ARROW);
        let arrows = [(-1, "⏴", "Previous", field.left()), (1, "⏵", "Next", field.right() - width)];
        let clicks = arrows.map(|(step, sign, way, left)| {
            let rect = Rect::from_min_size(pos2(left, field.top()), vec2(width, field.height()));
            let arrow = clickable(ui, rect, (self.index, step), &format!("{way} {name}"));
            let colour = if arrow.hovered() { TEXT } else { DIM };
            line(ui, rect.center(), Align2::CENTER_CENTER, width, sign, Type(16.0, colour));
            arrow.clicked().then_some(step)
        });
        clicks.into_iter().flatten().next()
    }

    const ARROW: f32 = 36.0;

    fn field(&self) -> Rect {
        self.rect.with_min_x(self.rect.right() - (self.rect.width() / 2.0).min(300.0))
    }
}
