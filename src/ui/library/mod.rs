//! The window's home screen: a game's stories, programs and visual groups, other games, and settings.

mod contents;
mod games;
mod header;
mod makeup;
pub(super) mod pending;
mod previews;
mod search;
mod settings;
mod shelf;
#[cfg(test)]
mod tests;
mod tiles;

use std::path::PathBuf;
use std::rc::Rc;

use egui::{CentralPanel, Context, Frame, Margin, TopBottomPanel, Ui};

use super::action::Action;
use super::bindings::{Focus, hints, key_for};
use super::kit::{self, Moves};
use super::platform::Platform;
use super::playlist::Playlist;
use super::preferences::{GameLocation, PreferencesFile};
use super::resume::{Bookmark, WatchState};
use crate::Game;
use games::Games;
use header::{Tab, TabBar};
use pending::{OpenedPath, PendingPath};
use settings::SettingsPage;
use shelf::GameShelf;

/// What the library asks of the window.
pub(crate) enum LibraryRequest {
    /// Play these, perhaps from a kept place, and come back. They hold the chosen language and pilot.
    Play(Game, Playlist, Option<Bookmark>),
    /// Open the media browser on a game.
    Browse(Game),
    /// Open the media browser on something that is not a game.
    BrowsePath(PathBuf),
    Quit,
}

/// The home screen. It keeps its place while something plays.
#[derive(Default)]
pub(crate) struct LibraryScreen {
    header: TabBar,
    shelf: Option<GameShelf>,
    games: Games,
    settings: SettingsPage,
}

impl LibraryScreen {
    /// Shows `game`, unless another is open already.
    pub(crate) fn offer(&mut self, game: Game) {
        if self.shelf.is_none() {
            self.shelve(game);
        }
    }

    pub(super) fn shelve(&mut self, game: Game) {
        self.shelf = Some(GameShelf::new(game));
        self.header.show(Tab::Presentations);
    }

    pub(crate) fn game(&self) -> Option<&Game> {
        self.shelf.as_ref().map(GameShelf::game)
    }

    /// Takes what has been watched of its game.
    pub(crate) fn show_state(&mut self, state: Rc<WatchState>) {
        if let Some(shelf) = &mut self.shelf {
            shelf.show_state(state);
        }
    }

    /// Opens a game in the background, and remembers it if that works.
    pub(crate) fn open(&mut self, path: PathBuf, disc: Option<PathBuf>) {
        self.wait_for(PendingPath::start(GameLocation { path, disc }));
    }

    pub(crate) fn wait_for(&mut self, pending: PendingPath) {
        self.games.wait_for(pending);
        self.header.show(Tab::Games);
    }

    pub(crate) fn focus(&self) -> Focus {
        match self.header.page() {
            _ if self.games.is_typing() || self.settings.is_typing() => Focus::Spelling,
            _ if self.shelf.as_ref().is_some_and(|it| it.search.is_typing()) => Focus::Spelling,
            _ if self.header.has_focus() => Focus::Tabs,
            Tab::Settings => Focus::Settings,
            Tab::Games => Focus::Games,
            Tab::Groups => Focus::Groups,
            _ => Focus::Presentations,
        }
    }

    /// Fills the window for one frame.
    pub(crate) fn ui(
        &mut self,
        ctx: &Context,
        platform: &dyn Platform,
        preferences: &mut PreferencesFile,
    ) -> Option<LibraryRequest> {
        if let Some(path) = ctx.input(|input| input.raw.dropped_files.first()?.path.clone()) {
            self.open(path, None);
        }
        match self.games.poll(ctx, preferences) {
            Some(OpenedPath::Game(game)) => self.shelve(game),
            Some(OpenedPath::Media(path)) => return Some(LibraryRequest::BrowsePath(path)),
            None => {}
        }
        self.search(ctx);
        let moves = self.take_keys(ctx);
        let chosen =
            kit::bar(ctx, TopBottomPanel::top("library header"), |ui| self.header.ui(ui, moves));
        if chosen.is_some() {
            self.shelf.iter_mut().for_each(|shelf| shelf.search.stop_typing());
            self.games.stop_typing();
            self.settings.stop_typing(preferences);
        }
        kit::bar(ctx, TopBottomPanel::bottom("library help"), |ui| self.footer(ui, preferences));
        let margin = Margin { left: 20, right: 8, top: 14, bottom: 0 };
        let page = Frame::new().fill(kit::PAGE).inner_margin(margin);
        let moves =
            if chosen.is_some() || self.header.has_focus() { Moves::elsewhere() } else { moves };
        let request = CentralPanel::default()
            .frame(page)
            .show(ctx, |ui| self.page(ui, moves, platform, preferences));
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            kit::drop_target(ctx);
        }
        match (chosen, &self.shelf) {
            (Some(Tab::Quit), _) => Some(LibraryRequest::Quit),
            (Some(Tab::Media), Some(shelf)) => Some(LibraryRequest::Browse(shelf.game().clone())),
            _ => request.inner,
        }
    }

    /// Starts a search at its key, and gives it what is typed.
    fn search(&mut self, ctx: &Context) {
        let (page, focus) = (self.header.page(), self.focus());
        let Some(shelf) = &mut self.shelf else { return };
        if focus != Focus::Spelling && shelf.search.take_start(ctx) {
            self.header.show(if page == Tab::Groups { page } else { Tab::Presentations });
        }
        if matches!(self.header.page(), Tab::Presentations | Tab::Groups) {
            shelf.take_search_input(ctx);
        }
    }

    /// Gives the keys that are left for the tabs or the page.
    fn take_keys(&mut self, ctx: &Context) -> Moves {
        if self.focus() == Focus::Spelling {
            return Moves::default();
        }
        let moves = Moves::take(ctx);
        if moves.is_home() {
            self.header.show(self.header.page());
        } else if !self.header.has_focus()
            && (kit::escaped(ctx) || moves.rows() < 0 && self.is_at_top())
        {
            self.header.take_focus();
            return Moves::default();
        }
        moves
    }

    fn is_at_top(&self) -> bool {
        match self.header.page() {
            Tab::Games => self.games.is_at_top(),
            Tab::Settings => self.settings.is_at_top(),
            page => self.shelf.as_ref().is_none_or(|shelf| shelf.is_at_top(page)),
        }
    }

    fn page(
        &mut self,
        ui: &mut Ui,
        moves: Moves,
        platform: &dyn Platform,
        preferences: &mut PreferencesFile,
    ) -> Option<LibraryRequest> {
        let was_clicked = ui.input(|input| input.pointer.any_pressed())
            && ui.rect_contains_pointer(ui.max_rect());
        if was_clicked {
            self.header.show(self.header.page());
        }
        match (self.header.page(), &mut self.shelf) {
            (Tab::Games, _) => self.games.ui(ui, moves, platform, preferences.get()),
            (Tab::Settings, shelf) => {
                let game = shelf.as_ref().map(GameShelf::game);
                self.settings.ui(ui, moves, platform, game, preferences);
            }
            (page, Some(shelf)) => return shelf.ui(ui, page, moves, preferences.get()),
            (_, None) => {
                kit::notice(ui, "No game is open. Choose one under Games, or drop it here.")
            }
        }
        None
    }

    fn footer(&self, ui: &mut Ui, preferences: &PreferencesFile) {
        if let Some(trouble) = preferences.trouble() {
            kit::trouble(ui, trouble);
        }
        let mut hints = hints(self.focus(), None);
        hints.push(match self.focus() {
            Focus::Spelling => "or type".into(),
            _ => format!("While playing, {} comes back here", key_for(Action::Library)),
        });
        kit::hints(ui, hints);
    }
}
