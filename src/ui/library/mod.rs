//! The window's home screen: a game's presentations and visual groups, other games, and settings.
//!
//! Arrows, Enter and Escape reach everything, so a gamepad does too.

mod cursor;
mod editor;
mod games;
mod header;
pub(crate) mod look;
mod previews;
mod settings;
mod shelf;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use egui::{CentralPanel, Context, Frame, Key, Label, Margin, RichText, TopBottomPanel, Ui};

use super::preferences::PreferencesFile;
use super::task::pressed;
use crate::Game;
use crate::engine::machine::Settings;
use crate::error::printable;
use cursor::Keys;
use games::{Games, Opened};
use header::{Header, Tab};
use settings::SettingsPage;
use shelf::Shelf;

/// What the library asks of the window.
pub(crate) enum Request {
    /// Play this, and come back. The settings hold the chosen language and pilot.
    Play(Game, Box<Settings>),
    /// Open the media browser on a game.
    Browse(Game),
    /// Open the media browser on something that is not a game.
    BrowsePath(PathBuf),
    /// Go back to whatever was playing, if anything was.
    Back,
    Quit,
}

/// The home screen. It keeps its place while something plays.
#[derive(Default)]
pub(crate) struct Library {
    header: Header,
    shelf: Option<Shelf>,
    games: Games,
    settings: SettingsPage,
}

impl Library {
    /// A library that shows `game`, or else offers to open one.
    pub(crate) fn new(game: Option<Game>) -> Self {
        let mut library = Self { shelf: game.map(Shelf::new), ..Self::default() };
        library.header.show(if library.shelf.is_some() { Tab::Presentations } else { Tab::Games });
        library
    }

    /// Shows `game`, unless another is open already.
    pub(crate) fn offer(&mut self, game: Game) {
        if self.shelf.is_none() {
            *self = Self::new(Some(game));
        }
    }

    /// Opens a game in the background, and remembers it if that works.
    pub(crate) fn open(&mut self, path: PathBuf, disc: Option<PathBuf>) {
        self.games.open(path, disc);
        self.header.show(Tab::Games);
    }

    /// Whether keys are being taken as text, so that the window should not act on them.
    pub(crate) fn is_typing(&self) -> bool {
        self.games.is_typing() || self.settings.is_typing()
    }

    /// Fills the window for one frame.
    pub(crate) fn ui(
        &mut self,
        ctx: &Context,
        preferences: &mut PreferencesFile,
    ) -> Option<Request> {
        if let Some(path) = ctx.input(|input| input.raw.dropped_files.first()?.path.clone()) {
            self.open(path, None);
        }
        match self.games.poll(ctx, preferences) {
            Some(Opened::Game(game)) => {
                self.shelf = Some(Shelf::new(game));
                self.header.show(Tab::Presentations);
            }
            Some(Opened::Media(path)) => return Some(Request::BrowsePath(path)),
            None => {}
        }
        let (back, keys) = self.take_keys(ctx);
        let bar = Frame::new().fill(look::BAR).inner_margin(Margin::symmetric(20, 10));
        let top = TopBottomPanel::top("library header").frame(bar).show_separator_line(false);
        let chosen = top.show(ctx, |ui| self.header.ui(ui, keys)).inner;
        if chosen.is_some() {
            self.games.stop_typing();
            self.settings.stop_typing(preferences);
        }
        let bottom = TopBottomPanel::bottom("library help").frame(bar).show_separator_line(false);
        bottom.show(ctx, |ui| self.footer(ui, preferences));
        let page = Frame::new().fill(look::PAGE).inner_margin(Margin {
            left: 20,
            right: 8,
            top: 14,
            bottom: 0,
        });
        let keys =
            if chosen.is_some() || self.header.has_focus() { Keys::elsewhere() } else { keys };
        let request =
            CentralPanel::default().frame(page).show(ctx, |ui| self.page(ui, keys, preferences));
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            look::drop_target(ctx);
        }
        match (chosen, &self.shelf) {
            (Some(Tab::Quit), _) => Some(Request::Quit),
            (Some(Tab::Media), Some(shelf)) => Some(Request::Browse(shelf.game().clone())),
            _ => request.inner.or(back.then_some(Request::Back)),
        }
    }

    /// Whether the user asks to leave, and the keys that are left for the tabs or the page.
    fn take_keys(&mut self, ctx: &Context) -> (bool, Keys) {
        if self.is_typing() {
            return (false, Keys::default());
        }
        let keys = Keys::take(ctx);
        let escape = pressed(ctx, Key::Escape) > 0;
        if self.header.has_focus() {
            return (escape, keys);
        }
        if escape || keys.down < 0 && self.is_at_top() {
            self.header.take_focus();
            return (false, Keys::default());
        }
        (false, keys)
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
        keys: Keys,
        preferences: &mut PreferencesFile,
    ) -> Option<Request> {
        let was_clicked = ui.input(|input| input.pointer.any_pressed())
            && ui.rect_contains_pointer(ui.max_rect());
        if was_clicked {
            self.header.show(self.header.page());
        }
        match (self.header.page(), &mut self.shelf) {
            (Tab::Games, _) => self.games.ui(ui, keys, preferences.get()),
            (Tab::Settings, _) => self.settings.ui(ui, keys, preferences),
            (page, Some(shelf)) => return shelf.ui(ui, page, keys, preferences.get()),
            (_, None) => {
                look::notice(ui, "No game is open. Choose one under Games, or drop it here.")
            }
        }
        None
    }

    fn footer(&self, ui: &mut Ui, preferences: &PreferencesFile) {
        if let Some(trouble) = preferences.trouble() {
            ui.label(RichText::new(printable(trouble)).color(look::TROUBLE));
        }
        let help = match self.header.page() {
            _ if self.is_typing() => editor::HELP,
            _ if self.header.has_focus() => {
                "Left, Right: choose a page   ·   Enter: open it   ·   Escape: back"
            }
            Tab::Settings => {
                "Up, Down: choose   ·   Left, Right, Enter: change   ·   Escape: pages"
            }
            Tab::Games => "Up, Down: choose   ·   Enter: open   ·   Escape: pages",
            Tab::Groups => "Left, Right: another program   ·   Enter: play   ·   Escape: pages",
            _ => "Enter: play   ·   Escape: pages   ·   While playing, L comes back here",
        };
        ui.add(Label::new(RichText::new(help).color(look::DIM)).truncate().selectable(false));
    }
}
