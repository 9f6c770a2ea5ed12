//! How something to watch is drawn: as a card, or as a row.

use egui::epaint::RectShape;
use egui::{Align2, Color32, CornerRadius, Rect, Response, TextureId, Ui, pos2, vec2};

use super::previews::Preview;
use crate::ui::kit::{self, CellGrid, DETAIL, GridCell, TITLE, Type, dotted};

const NARROWEST_CARD: f32 = 200.0;
const CARD_TEXT_HEIGHT: f32 = 70.0;
pub(super) const ROW_HEIGHT: f32 = 78.0;

#[derive(Default)]
pub(super) struct ShelfTile {
    pub(super) title: String,
    pub(super) facts: String,
    pub(super) detail: String,
    pub(super) length: String,
    pub(super) is_watched: bool,
    /// How much of it has been seen, from 0 to 1, if it was left half-way.
    pub(super) progress: Option<f32>,
    captions: String,
    thumbnail: Option<TextureId>,
    error: Option<String>,
}

impl ShelfTile {
    pub(super) fn new(title: &str, facts: &str, detail: &str, preview: Option<&Preview>) -> Self {
        let (title, facts, detail) = (title.into(), facts.into(), detail.into());
        let thumbnail = preview.and_then(|it| Some(it.thumbnail.as_ref()?.id()));
        let tile = Self { title, facts, detail, thumbnail, ..Self::default() };
        match preview.map(|preview| &preview.viewing) {
            Some(Ok(viewing)) => Self {
                length: viewing.length.to_string(),
                captions: viewing.captions.join("  /  "),
                ..tile
            },
            Some(Err(error)) => {
                Self { length: "error".into(), error: Some(error.message().into()), ..tile }
            }
            None => Self { length: "…".into(), ..tile },
        }
    }

    pub(super) fn card(&self, ui: &Ui, cell: &GridCell) -> Response {
        let response = cell.button(ui, &self.label(&self.facts, &self.detail));
        let (picture, text) =
            cell.rect.split_top_bottom_at_y(cell.rect.bottom() - CARD_TEXT_HEIGHT);
        self.picture(ui, picture, CornerRadius { sw: 0, se: 0, ..kit::RADIUS.into() });
        let last = self.last_line(&self.detail, DETAIL);
        let lines = [(&*self.title, TITLE), (&self.facts, DETAIL), last];
        kit::lines(ui, text.shrink2(vec2(10.0, 0.0)), &lines);
        response.on_hover_text(format!("{}\n{}", self.title, last.0).trim_end())
    }

    pub(super) fn row(&self, ui: &Ui, cell: &GridCell) -> Response {
        let facts = dotted([self.facts.clone(), self.detail.clone()]);
        let response = cell.button(ui, &self.label(&facts, &self.captions));
        let (picture, text) = cell.rect.split_left_right_at_x(cell.rect.left() + ROW_HEIGHT / 0.75);
        self.picture(ui, picture, CornerRadius { ne: 0, se: 0, ..kit::RADIUS.into() });
        let last = self.last_line(&self.captions, Type(DETAIL.0, kit::TEXT));
        kit::lines(
            ui,
            text.shrink2(vec2(14.0, 0.0)),
            &[(&self.title, TITLE), (&facts, DETAIL), last],
        );
        response
    }

    fn label(&self, facts: &str, last: &str) -> String {
        let watched = self.is_watched.then_some("watched");
        dotted(
            [&self.title, facts, &self.length, last].into_iter().chain(watched).map(String::from),
        )
    }

    fn last_line<'a>(&'a self, text: &'a str, kind: Type) -> (&'a str, Type) {
        self.error.as_ref().map_or((text, kind), |error| (error, Type(DETAIL.0, kit::TROUBLE)))
    }

    /// The picture at 4:3, with the length in its corner and how much has been watched.
    fn picture(&self, ui: &Ui, rect: Rect, corners: CornerRadius) {
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().add(match self.thumbnail {
            Some(id) => RectShape::filled(rect, corners, Color32::WHITE).with_texture(id, whole),
            None => RectShape::filled(rect, corners, kit::BAR),
        });
        let badge = |corner, anchor, text: &str, colour| {
            let plate = ui.painter().add(egui::Shape::Noop);
            let text = kit::line(ui, corner, anchor, rect.width(), text, Type(12.0, colour));
            ui.painter().set(plate, RectShape::filled(text.expand2(vec2(5.0, 2.0)), 4, kit::BAR));
        };
        badge(rect.right_bottom() - vec2(9.0, 8.0), Align2::RIGHT_BOTTOM, &self.length, kit::TEXT);
        if self.is_watched {
            badge(rect.left_bottom() + vec2(9.0, -8.0), Align2::LEFT_BOTTOM, "✔", kit::ACCENT);
        }
        if let Some(progress) = self.progress {
            let groove = rect.with_min_y(rect.bottom() - 4.0);
            let seen = groove.with_max_x(groove.left() + groove.width() * progress.min(1.0));
            ui.painter().rect_filled(groove, 0, kit::RULE);
            ui.painter().rect_filled(seen, 0, kit::ACCENT);
        }
    }
}

pub(super) fn card_grid(ui: &Ui, count: usize) -> CellGrid {
    let (room, gap) = (CellGrid::width(ui) + kit::GAP, kit::GAP);
    // A wide window shows larger pictures rather than a single long row.
    let columns = ((room / (NARROWEST_CARD + gap)) as usize).clamp(1, count.clamp(3, 5));
    let width = room / columns as f32 - gap;
    CellGrid { count, columns, cell: vec2(width, width * 0.75 + CARD_TEXT_HEIGHT), gap }
}
