//! The filtered list of items.

use std::sync::Arc;

use egui::{Align2, ComboBox, Context, Response, TextEdit, Ui, vec2};

use crate::tools::media::{Collection, Item};
use crate::ui::kit::{self, CellGrid, GridCell, Moves, RowFocus, Type};

const ROW_HEIGHT: f32 = 22.0;

pub(super) struct ItemList {
    collection: Arc<Collection>,
    /// Each choice of the filter with its caption. The first is every kind.
    kinds: Vec<(Option<&'static str>, String)>,
    kind: usize,
    words: String,
    /// The positions of the items that pass the filter.
    shown: Vec<usize>,
    /// A place in `shown`.
    focus: RowFocus,
}

impl ItemList {
    pub(super) fn new(collection: Arc<Collection>) -> Self {
        let all = (None, format!("all kinds ({})", collection.items.len()));
        let each = collection
            .kinds()
            .into_iter()
            .map(|(kind, count)| (Some(kind), format!("{kind} ({count})")));
        Self {
            kinds: [all].into_iter().chain(each).collect(),
            shown: (0..collection.items.len()).collect(),
            // Opening on a picture shows at once what the browser is for.
            focus: RowFocus::at(
                collection.items.iter().position(|item| item.format.is_pictorial()).unwrap_or(0),
            ),
            collection,
            kind: 0,
            words: String::new(),
        }
    }

    /// The chosen item's position in the collection.
    pub(super) fn selected(&self) -> Option<usize> {
        self.shown.get(self.focus.index).copied()
    }

    pub(super) fn shown(&self) -> &[usize] {
        &self.shown
    }

    /// Filters by the keys, and gives them for moving.
    pub(super) fn take_keys(&mut self, ctx: &Context) -> Moves {
        let moves = Moves::take(ctx);
        if moves.right != 0 {
            self.kind = kit::wrap(self.kind, moves.right, self.kinds.len());
            self.filter();
        }
        if !self.words.is_empty() && kit::escaped(ctx) {
            self.words.clear();
            self.filter();
        }
        moves
    }

    /// The chosen item stays chosen if it passes.
    fn filter(&mut self) {
        let (selected, items) = (self.selected(), &self.collection.items);
        self.shown = (0..items.len())
            .filter(|&at| items[at].matches(self.kinds[self.kind].0, &self.words))
            .collect();
        let place = self.shown.iter().position(|&at| Some(at) == selected);
        self.focus = RowFocus::at(place.unwrap_or(0));
    }

    /// Returns whether the user turned to the list by clicking or typing.
    pub(super) fn ui(&mut self, ui: &mut Ui, moves: Moves) -> bool {
        ui.add_space(6.0);
        let filtered = self.filter_ui(ui);
        if filtered {
            self.filter();
        }
        let grid = CellGrid::list(ui, self.shown.len(), ROW_HEIGHT, f32::INFINITY);
        let clicked = grid.show(ui, "items", &mut self.focus, moves, |ui, cell| {
            row(ui, cell, &self.collection.items[self.shown[cell.index]])
        });
        filtered || clicked.is_some()
    }

    fn filter_ui(&mut self, ui: &mut Ui) -> bool {
        let field = ui.add(
            TextEdit::singleline(&mut self.words)
                .hint_text("Type to filter by name")
                .desired_width(f32::INFINITY),
        );
        // The field keeps egui's focus for good: the browser has taken the keys that it needs by now.
        if !field.has_focus() {
            field.request_focus();
        }
        let kinds = ComboBox::from_id_salt("kind").width(ui.available_width()).height(400.0);
        let kinds = kinds.show_index(ui, &mut self.kind, self.kinds.len(), |at| &self.kinds[at].1);
        field.changed() || kinds.changed()
    }
}

fn row(ui: &Ui, cell: &GridCell, item: &Item) -> Response {
    let (response, rect) = (cell.button(ui, &item.name), cell.rect.shrink2(vec2(8.0, 0.0)));
    let (kind, small) = (item.format.name(), Type(11.0, kit::DIM));
    let kind = kit::line(ui, rect.right_center(), Align2::RIGHT_CENTER, rect.width(), kind, small);
    let width = kind.left() - rect.left() - 6.0;
    kit::line(
        ui,
        rect.left_center(),
        Align2::LEFT_CENTER,
        width,
        &item.name,
        Type(13.0, kit::TEXT),
    );
    response
}
