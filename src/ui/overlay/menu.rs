//! The menu at the side of the picture: the chapters, and the settings. Playback goes on behind it.

use egui::{Align, Align2, Area, Context, Id, Layout, RichText, Ui, vec2};

use super::{clock_time, icon};
use crate::engine::session::{Order, View};
use crate::engine::timeline::Direction;
use crate::ui::action::Action;
use crate::ui::bindings::{Focus, hints};
use crate::ui::kit::{self, ACCENT, CellGrid, DIM, Moves, RowFocus, TEXT, Type};
use crate::ui::platform::Platform;
use crate::ui::preferences::Preferences;
use crate::ui::setting_list::{ChapterWish, ListScope, SettingList};

const WIDTH: f32 = 520.0;
const TALLEST: f32 = 780.0;
/// The window's margin and the dialog's, on both sides.
const MARGINS: f32 = 62.0;

#[derive(Default)]
pub(crate) struct PlaybackMenu {
    settings: SettingList,
    /// Set while the chapters show in place of the settings.
    chapters: Option<RowFocus>,
    left: f32,
}

impl PlaybackMenu {
    pub(crate) fn left(&self) -> f32 {
        self.left
    }

    /// Shows `values`, and makes the user's changes to them. It takes the keys, so it comes before
    /// whatever lies under it.
    pub(crate) fn ui(
        &mut self,
        ctx: &Context,
        view: &View,
        platform: &dyn Platform,
        values: &mut Preferences,
    ) -> Option<Action> {
        let (moves, has_escaped) = (Moves::take(ctx), kit::escaped(ctx));
        let size = (ctx.content_rect().size() - vec2(MARGINS, MARGINS))
            .clamp(vec2(160.0, 120.0), vec2(WIDTH, TALLEST));
        let area = Area::new(Id::new("menu")).order(egui::Order::Foreground).fade_in(false);
        let shown = area.anchor(Align2::RIGHT_TOP, vec2(-12.0, 12.0)).show(ctx, |ui| {
            let contents = kit::dialog().show(ui, |ui| {
                ui.set_width(size.x);
                ui.set_height(size.y);
                let goes_back = self.header(ui) || has_escaped;
                let rows = vec2(size.x, ui.available_height() - 28.0);
                let action =
                    ui.allocate_ui(rows, |ui| self.rows(ui, moves, view, platform, values));
                ui.add_space(6.0);
                kit::hints(ui, hints(Focus::Options, None));
                action
                    .inner
                    .or((goes_back && self.chapters.take().is_none()).then_some(Action::Menu))
            });
            contents.inner
        });
        self.left = shown.response.rect.left();
        let pressed =
            ctx.input(|it| it.pointer.press_origin().filter(|_| it.pointer.any_pressed()));
        let is_dismissed = pressed.is_some_and(|at| !shown.response.rect.contains(at));
        if has_escaped {
            ctx.request_repaint();
        }
        shown.inner.or(is_dismissed.then_some(Action::Menu))
    }

    /// Tells whether its button was clicked.
    fn header(&self, ui: &mut Ui) -> bool {
        let (title, sign, name) = match self.chapters {
            Some(_) => ("Chapters", "⏴", "Back"),
            None => ("Menu", "🗙", "Close the menu"),
        };
        let row = ui.horizontal(|ui| {
            ui.label(RichText::new(title).size(22.0).color(TEXT));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| icon(ui, sign, name)).inner
        });
        row.inner
    }

    fn rows(
        &mut self,
        ui: &mut Ui,
        moves: Moves,
        view: &View,
        platform: &dyn Platform,
        values: &mut Preferences,
    ) -> Option<Action> {
        let (chapters, now) = (view.lanes.chapters.marks(), view.picture.retrace);
        let current = chapters.partition_point(|&(start, _)| start <= now).saturating_sub(1);
        let Some(focus) = &mut self.chapters else {
            let scope = ListScope {
                platform,
                game: Some(view.machine.game()),
                chapter: Some(view.title_at(now)),
                row_height: 44.0,
            };
            match self.settings.ui(ui, moves, &scope, values)? {
                ChapterWish::Step(..0) => return Some(Order::SeekScene(Direction::Back).into()),
                ChapterWish::Step(_) => return Some(Order::SeekScene(Direction::Forward).into()),
                ChapterWish::List => self.chapters = Some(RowFocus::at(current)),
            }
            return None;
        };
        let grid = CellGrid::list(ui, chapters.len(), 36.0, WIDTH);
        let chosen = grid.show(ui, "chapters", focus, moves, |ui, cell| {
            let (start, chapter) = &chapters[cell.index];
            let response = cell.button(ui, &chapter.title);
            let (rect, time) =
                (cell.rect.shrink2(vec2(14.0, 0.0)), clock_time(view.machine.refresh(), *start));
            let ink = Type(16.0, if cell.index == current { ACCENT } else { TEXT });
            let room = rect.width() - 60.0;
            kit::line(ui, rect.left_center(), Align2::LEFT_CENTER, room, &chapter.title, ink);
            kit::line(ui, rect.right_center(), Align2::RIGHT_CENTER, 60.0, &time, Type(14.0, DIM));
            response
        });
        chosen.map(|index| Action::Chapter(chapters[index].0))
    }
}
