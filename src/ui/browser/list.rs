//! The filtered list of items. Only the rows in sight are laid out.

use std::sync::Arc;

use egui::{
    Align2, ComboBox, Context, Key, Rect, ScrollArea, Sense, TextEdit, TextStyle, Ui, WidgetInfo,
    WidgetType, vec2,
};

use super::controls::wrap;
use crate::error::printable;
use crate::tools::media::{Collection, Item};
use crate::ui::library::look;
use crate::ui::task::{pressed, steps};

const ROW_HEIGHT: f32 = 24.0;
const PAGE: isize = 20;

pub(super) struct List {
    collection: Arc<Collection>,
    /// Each choice of the filter with its caption. The first is every kind.
    kinds: Vec<(Option<&'static str>, String)>,
    kind: usize,
    words: String,
    /// The positions of the items that pass the filter.
    shown: Vec<usize>,
    /// A place in `shown`.
    cursor: usize,
    reveal_cursor: bool,
}

impl List {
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
            cursor: collection
                .items
                .iter()
                .position(|item| item.format.is_pictorial())
                .unwrap_or(0),
            collection,
            kind: 0,
            words: String::new(),
            reveal_cursor: true,
        }
    }

    /// The chosen item's position in the collection.
    pub(super) fn selected(&self) -> Option<usize> {
        self.shown.get(self.cursor).copied()
    }

    pub(super) fn shown(&self) -> &[usize] {
        &self.shown
    }

    pub(super) fn take_keys(&mut self, ctx: &Context) {
        let rows = steps(ctx, Key::ArrowUp, Key::ArrowDown)
            + PAGE * steps(ctx, Key::PageUp, Key::PageDown)
            + self.shown.len().cast_signed() * steps(ctx, Key::Home, Key::End);
        if rows != 0 {
            self.cursor =
                self.cursor.saturating_add_signed(rows).min(self.shown.len().saturating_sub(1));
            self.reveal_cursor = true;
        }
        let kinds = steps(ctx, Key::ArrowLeft, Key::ArrowRight);
        if kinds != 0 {
            self.kind = wrap(self.kind, kinds, self.kinds.len());
            self.filter();
        }
        if !self.words.is_empty() && pressed(ctx, Key::Escape) > 0 {
            self.words.clear();
            self.filter();
        }
    }

    /// The chosen item stays chosen if it passes.
    fn filter(&mut self) {
        let (selected, items) = (self.selected(), &self.collection.items);
        self.shown = (0..items.len())
            .filter(|&at| items[at].matches(self.kinds[self.kind].0, &self.words))
            .collect();
        self.cursor = self.shown.iter().position(|&at| Some(at) == selected).unwrap_or(0);
        self.reveal_cursor = true;
    }

    /// Returns whether the user turned to the list by clicking or typing.
    pub(super) fn ui(&mut self, ui: &mut Ui, active: bool) -> bool {
        ui.add_space(6.0);
        let filtered = self.filter_ui(ui);
        if filtered {
            self.filter();
        }
        ui.separator();
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows = ScrollArea::vertical().auto_shrink(false).animated(false);
        let rows = rows.show_rows(ui, ROW_HEIGHT, self.shown.len(), |ui, visible| {
            if std::mem::take(&mut self.reveal_cursor) {
                let rows_down = self.cursor as f32 - visible.start as f32;
                let corner = ui.cursor().min + vec2(0.0, rows_down * ROW_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, ROW_HEIGHT)), None);
            }
            let items = &self.collection.items;
            visible.filter(|&at| row(ui, &items[self.shown[at]], at == self.cursor, active)).max()
        });
        self.cursor = rows.inner.unwrap_or(self.cursor);
        filtered || rows.inner.is_some()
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

/// Returns whether it was clicked.
fn row(ui: &mut Ui, item: &Item, selected: bool, active: bool) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    response.widget_info(|| {
        WidgetInfo::selected(WidgetType::SelectableLabel, true, selected, &item.name)
    });

    if selected || response.hovered() {
        ui.painter().rect_filled(rect, 4.0, look::LIT_TILE);
    }
    if selected && active {
        look::outline(ui, rect.shrink(2.0));
    }
    let (ink, faint) = (look::TEXT, look::DIM);
    let (inner, font) =
        (rect.shrink2(vec2(8.0, 0.0)), |style: TextStyle| style.resolve(ui.style()));
    let kind = ui.painter().text(
        inner.right_center(),
        Align2::RIGHT_CENTER,
        item.format.name(),
        font(TextStyle::Small),
        faint,
    );
    let name = ui.painter_at(inner.with_max_x(kind.left() - 6.0));
    name.text(
        inner.left_center(),
        Align2::LEFT_CENTER,
        printable(&item.name),
        font(TextStyle::Body),
        ink,
    );
    response.clicked()
}
