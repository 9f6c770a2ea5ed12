//! The media browser: a list of items, the chosen one on a stage, and its settings below.
//!
//! Arrows, Enter and Escape reach everything, so a gamepad does too. Typing filters the list.

mod canvas;
mod controls;
mod facts;
mod list;
mod saving;
mod stage;
mod theme;
mod tiles;
mod view;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{
    Align, CentralPanel, Context, Key, Layout, RichText, ScrollArea, SidePanel, TopBottomPanel, Ui,
};

use controls::Controls;
use list::List;
use saving::Saver;
use view::{Preferences, View};

use crate::Error;
use crate::error::printable;
use crate::game::Game;
use crate::tools::media::{CREDIT, CREDIT_LINK, Collection, Decoded};
use crate::ui::library::look;
use crate::ui::platform::AudioOptions;
use crate::ui::task::{Task, pressed};

/// Leaves room for a screen at twice its size in the default window.
const SETTINGS_HEIGHT: f32 = 200.0;
const WIDEST_SETTINGS: f32 = 960.0;

/// What the browser asks of the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Back,
}

/// The browser's screen. Dropping it stops any tune.
pub(crate) struct Browser {
    label: String,
    audio: AudioOptions,
    opening: Task<Collection>,
    session: Option<Result<Session, Error>>,
}

impl Browser {
    /// Browses a file, a game in any form or a Battle Isle folder. It is read in the background.
    pub(crate) fn open(path: &Path, disc: Option<PathBuf>, audio: AudioOptions) -> Self {
        let (label, path) = (path.display().to_string(), path.to_owned());
        let opening = Task::start(move || Collection::open(&path, disc.as_deref()));
        Self { label, audio, opening, session: None }
    }

    /// Browses a game that is already open.
    pub(crate) fn of_game(game: Game, audio: AudioOptions) -> Self {
        let label = game.source().label().to_owned();
        Self {
            label,
            audio,
            opening: Task::start(move || Ok(Collection::of_game(game))),
            session: None,
        }
    }

    /// Fills the window for one frame.
    pub(crate) fn ui(&mut self, ctx: &Context) -> Option<Request> {
        theme::styled(ctx, || self.panels(ctx))
    }

    fn panels(&mut self, ctx: &Context) -> Option<Request> {
        if let Some(opened) = self.opening.poll(ctx) {
            self.session =
                Some(opened.map(|collection| Session::new(collection, self.audio.clone())));
        }
        let clicked_back =
            TopBottomPanel::top("browser title").show(ctx, |ui| self.title(ui)).inner;
        match &mut self.session {
            Some(Ok(session)) => session.ui(ctx),
            other => {
                CentralPanel::default().show(ctx, |ui| match other {
                    Some(Err(error)) => stage::fault(ui, error),
                    _ => look::notice(ui, "Opening…"),
                });
            }
        }
        (clicked_back || pressed(ctx, Key::Escape) > 0).then_some(Request::Back)
    }

    fn title(&self, ui: &mut Ui) -> bool {
        ui.add_space(4.0);
        let row = ui.horizontal(|ui| {
            let back = ui.button("⏴ Back").clicked();
            ui.label(RichText::new("Media").heading().color(look::ACCENT));
            ui.add(egui::Label::new(RichText::new(printable(&self.label)).weak()).truncate());
            back
        });
        ui.add_space(4.0);
        row.inner
    }
}

/// An open collection, and what the user is doing with it.
struct Session {
    collection: Arc<Collection>,
    list: List,
    controls: Controls,
    preferences: Preferences,
    /// The last item decoded stays up until the next is ready, so that nothing flickers.
    view: Option<View>,
    decoding: Task<(usize, Result<Decoded, Error>)>,
    saver: Saver,
    audio: AudioOptions,
}

impl Session {
    fn new(collection: Collection, audio: AudioOptions) -> Self {
        let collection = Arc::new(collection);
        let mut controls = Controls::default();
        if collection.items.len() == 1 {
            controls.enter();
        }
        Self {
            list: List::new(collection.clone()),
            collection,
            controls,
            preferences: Preferences::default(),
            view: None,
            decoding: Task::default(),
            saver: Saver::new(),
            audio,
        }
    }

    fn ui(&mut self, ctx: &Context) {
        let has_list = self.collection.items.len() != 1;
        let enter = self.take_keys(ctx, has_list);
        let width = ctx.content_rect().width();
        TopBottomPanel::bottom("browser help").show(ctx, |ui| self.footer(ui, has_list));
        if has_list {
            let panel = SidePanel::left("browser list")
                .resizable(false)
                .exact_width((width * 0.25).clamp(150.0, 340.0));
            if panel.show(ctx, |ui| self.list.ui(ui, !self.controls.is_entered())).inner {
                self.controls.leave();
            }
        }
        // After the list, since the text typed before this Enter may come in the same frame.
        if enter && self.list.selected().is_some() {
            self.controls.enter();
        }
        self.follow_selection(ctx);
        let panel = TopBottomPanel::bottom("browser settings").exact_height(SETTINGS_HEIGHT);
        panel.show(ctx, |ui| self.settings(ui));
        let backdrop = egui::Frame::new().fill(ctx.style().visuals.extreme_bg_color);
        CentralPanel::default().frame(backdrop).show(ctx, |ui| match &mut self.view {
            Some(view) => stage::show(ui, view, &self.preferences),
            None if self.list.selected().is_none() => look::notice(ui, "Nothing matches."),
            None => {}
        });
    }

    /// Returns whether Enter was pressed in the list. Escape is left for the browser when there is
    /// nothing here to back out of.
    fn take_keys(&mut self, ctx: &Context, has_list: bool) -> bool {
        if egui::Popup::is_any_open(ctx) {
            if pressed(ctx, Key::Escape) > 0 {
                egui::Popup::close_all(ctx);
            }
        } else if self.controls.is_entered() {
            self.controls.take_keys(ctx);
            if has_list && pressed(ctx, Key::Escape) > 0 {
                self.controls.leave();
            }
        } else {
            self.list.take_keys(ctx);
            return pressed(ctx, Key::Enter) > 0;
        }
        false
    }

    /// One item decodes at a time, so holding a key down skips those that it races past.
    fn follow_selection(&mut self, ctx: &Context) {
        if let Some(Ok((position, decoded))) = self.decoding.poll(ctx) {
            self.view = Some(View::new(self.collection.clone(), position, decoded));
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

    /// The cursor passes through the columns in the order in which they are filled.
    fn settings(&mut self, ui: &mut Ui) {
        let Some(view) = &mut self.view else { return };
        let (controls, preferences) = (&mut self.controls, &mut self.preferences);
        controls.begin();
        ui.add_space(6.0);
        ui.set_max_width(ui.available_width().min(WIDEST_SETTINGS));
        ui.columns_const(|[about, showing, saving]| {
            column(showing, "showing", |ui| view.controls(ui, controls, preferences, &self.audio));
            column(saving, "saving", |ui| {
                self.saver.controls(ui, controls, view, self.list.shown(), preferences)
            });
            column(about, "about", |ui| {
                facts::summary(ui, view);
                facts::users(ui, controls, view.item());
            });
        });
    }

    fn footer(&self, ui: &mut Ui, has_list: bool) {
        let keys = match (self.controls.is_entered(), has_list) {
            (false, _) => {
                "Up, Down: item   ·   Left, Right: kind   ·   Enter: settings   ·   Esc: back"
            }
            (true, true) => "Up, Down: setting   ·   Left, Right, Enter: change   ·   Esc: list",
            (true, false) => "Up, Down: setting   ·   Left, Right, Enter: change   ·   Esc: back",
        };
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.collection.has_battle_isle_data() {
                    ui.hyperlink_to(RichText::new(CREDIT_LINK).small(), CREDIT_LINK);
                    ui.small(CREDIT);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(RichText::new(keys).small().weak()).truncate());
                });
            });
        });
    }
}

fn column(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let area = ScrollArea::vertical().id_salt(name).auto_shrink(false);
    area.show(ui, |ui| ui.vertical(contents));
}

#[cfg(test)]
mod tests;
