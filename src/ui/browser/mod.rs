//! The media browser: a list of items, the chosen one on a stage, and its settings below.
//!
//! Typing filters the list.

mod canvas;
mod facts;
mod list;
mod saving;
mod stage;
mod tiles;
mod view;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{
    Align, CentralPanel, Context, Layout, RichText, ScrollArea, SidePanel, TopBottomPanel, Ui,
};

use list::ItemList;
use saving::Saver;
use view::{ItemView, ViewOptions};

use crate::Error;
use crate::engine::machine::Node;
use crate::engine::timeline::statement_named;
use crate::error::printable;
use crate::game::Game;
use crate::tools::media::{CREDIT, CREDIT_LINK, Collection, Decoded, MediaInput};
use crate::ui::bindings::{Focus, hints};
use crate::ui::kit::{self, Moves, Room, RowForm};
use crate::ui::platform::{AudioOptions, Platform};
use crate::ui::task::Task;

/// Leaves room for a screen at twice its size in the default window.
const SETTINGS_HEIGHT: f32 = 200.0;
const WIDEST_SETTINGS: f32 = 960.0;

/// Where the user asks to go from the browser.
pub(crate) enum BrowserRequest {
    Back,
    /// An entry of "Used by".
    Statement(Game, Node),
}

/// The browser's screen. Dropping it stops any tune.
pub(crate) struct Browser {
    label: String,
    opening: Task<Collection>,
    browsing: Option<Result<Browsing, Error>>,
}

impl Browser {
    /// Browses a file, a game in any form or a Battle Isle folder. It is read in the background.
    pub(crate) fn open(path: PathBuf) -> Self {
        let label = path.display().to_string();
        Self { label, opening: Task::start(move || Collection::open(&path, None)), browsing: None }
    }

    /// Browses a game that is already open.
    pub(crate) fn of_game(game: Game) -> Self {
        let label = game.source().label().to_owned();
        Self { label, opening: Task::start(move || Ok(Collection::of_game(game))), browsing: None }
    }

    pub(crate) fn focus(&self) -> Focus {
        self.browsing.iter().flatten().next().map_or(Focus::Items, Browsing::focus)
    }

    /// Fills the window for one frame.
    pub(crate) fn ui(
        &mut self,
        ctx: &Context,
        platform: &dyn Platform,
        audio: &AudioOptions,
    ) -> Option<BrowserRequest> {
        if let Some(opened) = self.opening.poll(ctx) {
            self.browsing = Some(opened.map(Browsing::new));
        }
        let clicked_back = kit::bar(ctx, TopBottomPanel::top("browser title"), |ui| self.title(ui));
        let request = match &mut self.browsing {
            Some(Ok(browsing)) => browsing.ui(ctx, platform, audio),
            other => {
                CentralPanel::default().show(ctx, |ui| match other {
                    Some(Err(error)) => stage::fault(ui, error),
                    _ => kit::notice(ui, "Opening…"),
                });
                None
            }
        };
        (clicked_back || kit::escaped(ctx)).then_some(BrowserRequest::Back).or(request)
    }

    fn title(&self, ui: &mut Ui) -> bool {
        let size = egui::vec2(ui.available_width(), 32.0);
        let row = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            let back = ui.button("⏴ Back").clicked();
            ui.label(RichText::new("Media").size(24.0).color(kit::ACCENT));
            ui.add(egui::Label::new(RichText::new(printable(&self.label)).weak()).truncate());
            back
        });
        row.inner
    }
}

/// An open collection, and what the user is doing with it.
struct Browsing {
    collection: Arc<Collection>,
    list: ItemList,
    controls: RowForm,
    shown_as: ViewOptions,
    /// The last item decoded stays up until the next is ready, so that nothing flickers.
    view: Option<ItemView>,
    decoding: Task<(usize, Result<Decoded, Error>)>,
    saver: Saver,
}

impl Browsing {
    fn new(collection: Collection) -> Self {
        let collection = Arc::new(collection);
        let mut controls = RowForm::default();
        if collection.items.len() == 1 {
            controls.enter(0);
        }
        Self {
            list: ItemList::new(collection.clone()),
            collection,
            controls,
            shown_as: ViewOptions::default(),
            view: None,
            decoding: Task::default(),
            saver: Saver::new(),
        }
    }

    fn focus(&self) -> Focus {
        if self.controls.is_entered() { Focus::ItemSettings } else { Focus::Items }
    }

    fn ui(
        &mut self,
        ctx: &Context,
        platform: &dyn Platform,
        audio: &AudioOptions,
    ) -> Option<BrowserRequest> {
        let has_list = self.collection.items.len() != 1;
        let mut moves = self.take_keys(ctx, has_list);
        let enter = std::mem::take(&mut moves.enter);
        let (room, width) = (Room::of(ctx), ctx.content_rect().width());
        kit::bar(ctx, TopBottomPanel::bottom("browser help"), |ui| self.footer(ui));
        let list = |ui: &mut Ui| self.list.ui(ui, moves);
        let is_list_used = match room {
            _ if !has_list => false,
            Room::Narrow => room.panel(ctx, "browser list", 0.33, list),
            Room::Ample | Room::Low => {
                let panel = SidePanel::left("browser list").resizable(false);
                panel.exact_width((width * 0.25).clamp(150.0, 340.0)).show(ctx, list).inner
            }
        };
        if is_list_used {
            self.controls.leave();
        }
        // After the list, since the text typed before this Enter may come in the same frame.
        if enter && self.list.selected().is_some() {
            self.controls.enter(0);
        }
        self.follow_selection(ctx);
        let settings = |ui: &mut Ui| self.settings(ui, platform, audio);
        let request = match room {
            Room::Ample => {
                let panel = TopBottomPanel::bottom("browser settings");
                panel.exact_height(SETTINGS_HEIGHT).show(ctx, settings).inner
            }
            _ => room.panel(ctx, "browser settings", 0.36, settings),
        };
        let backdrop = egui::Frame::new().fill(ctx.style().visuals.extreme_bg_color);
        CentralPanel::default().frame(backdrop).show(ctx, |ui| match &mut self.view {
            Some(view) => stage::show(ui, view, &self.shown_as),
            None if self.list.selected().is_none() => kit::notice(ui, "Nothing matches."),
            None => {}
        });
        request
    }

    /// Gives the keys that are for the list. Escape is left for the browser when there is nothing
    /// here to back out of.
    fn take_keys(&mut self, ctx: &Context, has_list: bool) -> Moves {
        if egui::Popup::is_any_open(ctx) {
            if kit::escaped(ctx) {
                egui::Popup::close_all(ctx);
            }
        } else if self.controls.is_entered() {
            self.controls.follow(Moves::take(ctx));
            if has_list && kit::escaped(ctx) {
                self.controls.leave();
                return Moves::default();
            }
        } else {
            return self.list.take_keys(ctx);
        }
        Moves::elsewhere()
    }

    /// One item decodes at a time, so holding a key down skips those that it races past.
    fn follow_selection(&mut self, ctx: &Context) {
        if let Some(Ok((position, decoded))) = self.decoding.poll(ctx) {
            self.view = Some(ItemView::new(self.collection.clone(), position, decoded));
        }
        match self.list.selected() {
            None => self.view = None,
            Some(wanted)
                if self.decoding.is_running()
                    || self.view.as_ref().is_some_and(|view| view.position == wanted) => {}
            Some(wanted) => {
                let collection = self.collection.clone();
                self.decoding =
                    Task::start(move || Ok((wanted, collection.items[wanted].decode())));
                ctx.request_repaint();
            }
        }
    }

    /// The focus passes through the columns in the order in which they are filled.
    fn settings(
        &mut self,
        ui: &mut Ui,
        platform: &dyn Platform,
        audio: &AudioOptions,
    ) -> Option<BrowserRequest> {
        let view = self.view.as_mut()?;
        let mut user = None;
        let (controls, shown_as) = (&mut self.controls, &mut self.shown_as);
        controls.begin();
        ui.add_space(6.0);
        ui.set_max_width(ui.available_width().min(WIDEST_SETTINGS));
        let mut fill = |ui: &mut Ui, group| match group {
            SettingGroup::Showing => view.controls(ui, controls, shown_as, platform, audio),
            SettingGroup::Saving => {
                self.saver.controls(ui, controls, view, self.list.shown(), shown_as, platform)
            }
            SettingGroup::About => {
                facts::summary(ui, view);
                user = facts::users(ui, controls, view.item());
            }
        };
        const GROUPS: [SettingGroup; 3] =
            [SettingGroup::Showing, SettingGroup::Saving, SettingGroup::About];
        if Room::of(ui.ctx()) == Room::Ample {
            ui.columns_const(|[about, showing, saving]| {
                for (ui, group) in [showing, saving, about].into_iter().zip(GROUPS) {
                    column(ui, group, |ui| fill(ui, group));
                }
            });
        } else {
            column(ui, GROUPS, |ui| {
                GROUPS.into_iter().for_each(|group| _ = ui.push_id(group, |ui| fill(ui, group)))
            });
        }
        let MediaInput::Game(game) = &self.collection.input else { return None };
        Some(BrowserRequest::Statement(game.clone(), statement_named(game, &user?).ok()?))
    }

    fn footer(&self, ui: &mut Ui) {
        kit::hints(ui, hints(self.focus(), None));
        if self.collection.has_battle_isle_data() {
            ui.horizontal_wrapped(|ui| {
                ui.small(CREDIT);
                ui.hyperlink_to(RichText::new(CREDIT_LINK).small(), CREDIT_LINK);
            });
        }
    }
}

/// A part of an item's settings.
#[derive(Clone, Copy, Hash)]
enum SettingGroup {
    Showing,
    Saving,
    About,
}

fn column(ui: &mut Ui, name: impl std::hash::Hash, contents: impl FnOnce(&mut Ui)) {
    let area = ScrollArea::vertical().id_salt(name).auto_shrink(false);
    area.show(ui, |ui| ui.vertical(contents));
}

#[cfg(test)]
mod tests;
