//! The two pages of an open game: its presentations as cards, and its visual groups as a list.

use std::path::Path;

use egui::epaint::RectShape;
use egui::{Align2, Color32, CornerRadius, Rect, Response, Ui, pos2, vec2};

use super::LibraryRequest;
use super::games::short_name;
use super::header::Tab;
use super::previews::{Preview, Previews};
use crate::engine::machine::Settings;
use crate::tools::counted;
use crate::tools::listing::{Presentation, VisualGroup, presentations};
use crate::ui::kit::{self, CellGrid, DETAIL, GridCell, Moves, RowFocus, TITLE, Type, dotted};
use crate::ui::preferences::Preferences;
use crate::ui::task::Task;
use crate::{Game, Result};

const NARROWEST_CARD: f32 = 200.0;
const CARD_TEXT_HEIGHT: f32 = 70.0;
const ROW_HEIGHT: f32 = 78.0;

pub(super) struct GameShelf {
    game: Game,
    reading: Task<Contents>,
    contents: Option<Result<Contents>>,
    previews: Previews,
    cards: RowFocus,
    rows: RowFocus,
}

struct Contents {
    edition: Option<&'static str>,
    presentations: Vec<Presentation>,
    groups: Vec<VisualGroup>,
}

impl Contents {
    fn of(game: &Game) -> Self {
        let presentations = presentations(game, &game.programs());
        let groups = presentations.iter().flat_map(|it| it.groups.clone()).collect();
        Self { edition: game.edition().map(|edition| edition.name), presentations, groups }
    }

    fn summary(&self) -> String {
        let counts = [
            counted(self.presentations.len(), "presentation"),
            counted(self.groups.len(), "group"),
        ];
        dotted(self.edition.map(String::from).into_iter().chain(counts)) + " of scenes"
    }

    /// The first group of the next or the previous program.
    fn program_start(&self, from: usize, direction: isize) -> usize {
        let program = |index: usize| &self.groups[index].start.program;
        let mut starts =
            (0..self.groups.len()).filter(|&at| at == 0 || program(at - 1) != program(at));
        if direction > 0 { starts.find(|&at| at > from) } else { starts.rfind(|&at| at < from) }
            .unwrap_or(from)
    }
}

impl GameShelf {
    pub(super) fn new(game: Game) -> Self {
        let reader = game.clone();
        let reading = Task::start(move || Ok(Contents::of(&reader)));
        let (previews, cards, rows) = Default::default();
        Self { game, reading, contents: None, previews, cards, rows }
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    pub(super) fn is_at_top(&self, page: Tab) -> bool {
        if page == Tab::Groups { &self.rows } else { &self.cards }.is_at_top()
    }

    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        page: Tab,
        moves: Moves,
        preferences: &Preferences,
    ) -> Option<LibraryRequest> {
        self.contents = self.reading.poll(ui.ctx()).or(self.contents.take());
        let Self { game, contents, previews, cards, rows, .. } = self;
        let name = if game.is_demo() {
            "The built-in demo".into()
        } else {
            short_name(Path::new(game.source().label()))
        };
        let contents = match contents {
            Some(Ok(contents)) => &*contents,
            other => {
                kit::heading(ui, &name, "Looking for its presentations…");
                if let Some(Err(error)) = other {
                    kit::trouble(ui, error.message());
                }
                return None;
            }
        };
        kit::heading(ui, &name, &contents.summary());
        if let Some(warning) = game.warnings().first() {
            kit::trouble(ui, warning);
        }
        let personal = |mut settings| {
            preferences.apply(game, &mut settings);
            settings
        };
        let chosen = if page == Tab::Groups {
            let groups = &contents.groups;
            if moves.right != 0 {
                rows.index = contents.program_start(rows.index, moves.right);
            }
            let grid = CellGrid::list(ui, groups.len(), ROW_HEIGHT, f32::INFINITY);
            let chosen = grid.show(ui, "groups", rows, moves, |ui, cell| {
                let group = &groups[cell.index];
                row(ui, cell, group, previews.get(personal(group.settings())))
            });
            chosen.map(|index| groups[index].settings())
        } else {
            let all = &contents.presentations;
            let settings = |index: usize| Settings::new(&all[index].program);
            let chosen = card_grid(ui, all.len()).show(ui, "cards", cards, moves, |ui, cell| {
                card(ui, cell, &all[cell.index], previews.get(personal(settings(cell.index))))
            });
            chosen.map(settings)
        };
        previews.work(ui.ctx(), game);
        chosen.map(|settings| LibraryRequest::Play(game.clone(), Box::new(personal(settings))))
    }
}

fn card_grid(ui: &Ui, count: usize) -> CellGrid {
    let (room, gap) = (CellGrid::width(ui) + kit::GAP, kit::GAP);
    // A wide window shows larger pictures rather than a single long row.
    let columns = ((room / (NARROWEST_CARD + gap)) as usize).clamp(1, count.clamp(3, 5));
    let width = room / columns as f32 - gap;
    CellGrid { count, columns, cell: vec2(width, width * 0.75 + CARD_TEXT_HEIGHT), gap }
}

fn card(
    ui: &Ui,
    cell: &GridCell,
    presentation: &Presentation,
    preview: Option<&Preview>,
) -> Response {
    let Presentation { program, subject, scenes, music, .. } = presentation;
    let title = subject.unwrap_or(program);
    let facts =
        dotted(subject.map(|_| program.clone()).into_iter().chain([counted(*scenes, "scene")]));
    let music = format!("♫ {music}");
    let label = dotted([title.into(), facts.clone(), length(preview), music.clone()]);
    let response = cell.button(ui, &label);
    let (picture, text) = cell.rect.split_top_bottom_at_y(cell.rect.bottom() - CARD_TEXT_HEIGHT);
    thumbnail(ui, picture, CornerRadius { sw: 0, se: 0, ..kit::RADIUS.into() }, preview);
    let last =
        error(preview).map_or((&*music, DETAIL), |error| (error, Type(DETAIL.0, kit::TROUBLE)));
    kit::lines(ui, text.shrink2(vec2(10.0, 0.0)), &[(title, TITLE), (&facts, DETAIL), last]);
    response.on_hover_text(last.0)
}

fn row(ui: &Ui, cell: &GridCell, group: &VisualGroup, preview: Option<&Preview>) -> Response {
    let VisualGroup { start, function, offset, scenes, music, .. } = group;
    let title = format!("{}: {function}", start.program);
    let facts =
        dotted([format!("offset {offset:#x}"), counted(*scenes, "scene"), format!("♫ {music}")]);
    let viewing = preview.and_then(|preview| preview.viewing.as_ref().ok());
    let captions = viewing.map(|viewing| viewing.captions.join("  /  ")).unwrap_or_default();
    let response =
        cell.button(ui, &dotted([title.clone(), facts.clone(), length(preview), captions.clone()]));
    let (picture, text) = cell.rect.split_left_right_at_x(cell.rect.left() + ROW_HEIGHT / 0.75);
    thumbnail(ui, picture, CornerRadius { ne: 0, se: 0, ..kit::RADIUS.into() }, preview);
    let (last, colour) =
        error(preview).map_or((&*captions, kit::TEXT), |error| (error, kit::TROUBLE));
    kit::lines(
        ui,
        text.shrink2(vec2(14.0, 0.0)),
        &[(&title, TITLE), (&facts, DETAIL), (last, Type(DETAIL.0, colour))],
    );
    response
}

/// The picture at 4:3, with the length in its corner.
fn thumbnail(ui: &Ui, rect: Rect, corners: CornerRadius, preview: Option<&Preview>) {
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().add(match preview.and_then(|preview| preview.thumbnail.as_ref()) {
        Some(texture) => {
            RectShape::filled(rect, corners, Color32::WHITE).with_texture(texture.id(), whole)
        }
        None => RectShape::filled(rect, corners, kit::BAR),
    });
    let badge = ui.painter().add(egui::Shape::Noop);
    let corner = rect.right_bottom() - vec2(9.0, 6.0);
    let (length, small) = (length(preview), Type(12.0, kit::TEXT));
    let text = kit::line(ui, corner, Align2::RIGHT_BOTTOM, rect.width(), &length, small);
    ui.painter().set(badge, RectShape::filled(text.expand2(vec2(5.0, 2.0)), 4, kit::BAR));
}

fn length(preview: Option<&Preview>) -> String {
    match preview.map(|preview| &preview.viewing) {
        Some(Ok(viewing)) => viewing.length.to_string(),
        Some(Err(_)) => "error".into(),
        None => "…".into(),
    }
}

fn error(preview: Option<&Preview>) -> Option<&str> {
    Some(preview?.viewing.as_ref().err()?.message())
}
