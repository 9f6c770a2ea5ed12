//! The whole interface: which screen shows, and how one leads to another.

mod act;
mod findings;
mod input;
mod menu;
#[cfg(target_family = "wasm")]
mod remote;
mod watching;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use egui::{Context, FullOutput, RawInput, Vec2, ViewportCommand, vec2};

use super::action::Action;
use super::bindings::Focus;
use super::browser::{Browser, BrowserRequest};
use super::choices::Choices;
use super::comparison::Comparison;
use super::kit;
use super::library::pending::PendingPath;
use super::library::{LibraryRequest, LibraryScreen};
use super::overlay::toasts::Toasts;
use super::overlay::{help, statistics};
use super::picture::PictureOptions;
use super::platform::{AudioOptions, Platform, PlayRequest, Purpose, ReportKind};
use super::playlist::Playlist;
use super::preferences::PreferencesFile;
use super::reload::Reloader;
use super::viewer::{AtEnd, Layer, Viewer};
use crate::engine::session::Notice;
use crate::engine::timeline::Playback;
use crate::{Game, Result};
use input::Devices;
use menu::MenuState;
use watching::{Remembered, Watching};

const WINDOW_SIZE: Vec2 = vec2(960.0, 720.0);
const DEBUGGER_SIZE: Vec2 = vec2(1280.0, 800.0);
/// Taken for a screen whose size is not known.
const SMALL_SCREEN: Vec2 = vec2(1280.0, 720.0);
/// What a window's frame and a desktop's panels take of a screen.
const SCREEN_FURNITURE: Vec2 = vec2(20.0, 90.0);

/// What the window opens on.
pub(crate) enum Opening {
    /// A playlist, at whose end the window closes.
    Play {
        /// For its first item.
        request: PlayRequest,
        playlist: Playlist,
        debug: bool,
        /// The same playback at its start, and the files of a capture to show beside it.
        captures: Option<(Box<Playback>, Vec<PathBuf>)>,
    },
    /// A presentation, and then its game's library.
    Welcome(PlayRequest),
    Library(Game),
    /// The library of a game that may be slow to open, or no longer there.
    Pending(PendingPath),
    /// The media browser.
    Browse(PathBuf),
}

pub(crate) struct Launch {
    pub(crate) opening: Opening,
    pub(crate) preferences: PreferencesFile,
    pub(crate) picture: PictureOptions,
    pub(crate) audio: AudioOptions,
}

enum AppScreen {
    Library,
    Browser(Box<Browser>),
    Viewer(Box<Viewer>),
    Closed,
}

/// A host gives it events and the time, and draws what it answers.
pub(crate) struct App {
    ctx: Context,
    platform: Rc<dyn Platform>,
    screen: AppScreen,
    /// It keeps its place while another screen shows.
    library: LibraryScreen,
    watching: Option<Watching>,
    remembered: Remembered,
    choices: Choices,
    devices: Devices,
    toasts: Toasts,
    menu: Option<MenuState>,
    /// What the window was last told to call itself.
    title: String,
    /// While a presentation plays.
    reloader: Option<Reloader>,
    shows_help: bool,
    shows_statistics: bool,
    /// How the presentation that the window opened with went.
    outcome: Result<()>,
}

impl App {
    pub(crate) fn new(ctx: &Context, platform: Rc<dyn Platform>, launch: Launch) -> Self {
        kit::set_style(ctx);
        let Launch { opening, preferences, picture, audio } = launch;
        let mut app = Self {
            ctx: ctx.clone(),
            platform,
            screen: AppScreen::Library,
            library: LibraryScreen::default(),
            watching: None,
            remembered: Remembered::default(),
            choices: Choices { preferences, picture, given_audio: audio, is_muted: false },
            devices: Devices::default(),
            toasts: Toasts::default(),
            menu: None,
            title: String::new(),
            reloader: None,
            shows_help: false,
            shows_statistics: false,
            outcome: Ok(()),
        };
        match opening {
            Opening::Play { request, playlist, debug, captures } => {
                app.warn_of_another_game(&request);
                app.watch(request, playlist, AtEnd::Close);
                let viewer = app.viewer_mut().expect("it has just been shown");
                viewer.comparison =
                    captures.map(|(playback, files)| Comparison::start(*playback, files, ctx));
                if debug {
                    viewer.toggle_debugger();
                }
            }
            Opening::Welcome(request) => app.play(request),
            Opening::Library(game) => app.library.offer(game),
            Opening::Pending(pending) => app.library.wait_for(pending),
            Opening::Browse(path) => app.browse(Browser::open(path)),
        }
        app
    }

    /// The size that suits what is showing and fits a screen of size `screen`, in points.
    pub(crate) fn size_on(&self, screen: Option<Vec2>) -> Vec2 {
        let room = screen.unwrap_or(SMALL_SCREEN) - SCREEN_FURNITURE;
        match self.viewer() {
            Some(viewer) if viewer.is_debugging() => DEBUGGER_SIZE.min(room),
            _ => (WINDOW_SIZE * (room / WINDOW_SIZE).min_elem().min(1.0)).round(),
        }
        .max(WINDOW_SIZE / 3.0)
    }

    /// The game's picture and its place, which the host draws under the interface.
    pub(crate) fn layer(&self) -> Option<Layer<'_>> {
        self.viewer()?.layer()
    }

    pub(crate) fn picture(&self) -> PictureOptions {
        self.choices.picture
    }

    /// Whether time is passing for someone who watches, so that the display must stay on.
    pub(crate) fn is_being_watched(&self) -> bool {
        self.viewer().is_some_and(Viewer::is_being_watched)
    }

    pub(crate) fn is_closed(&self) -> bool {
        matches!(self.screen, AppScreen::Closed)
    }

    /// Lays out one frame. `now` is on the clock that the host ticks its sessions by.
    pub(crate) fn frame(&mut self, mut input: RawInput, now: Duration) -> FullOutput {
        input.events.drain(..).for_each(|event| self.event(event, now));
        self.poll(Purpose::Drawing);
        (input.events, input.time) =
            (std::mem::take(&mut self.devices.for_egui), Some(now.as_secs_f64()));
        // egui would otherwise wake a frame early, and then draw flat out until the time has come.
        input.predicted_dt = 0.0;
        self.ctx.clone().run(input, |ctx| self.ui(ctx, now))
    }

    /// Takes what the session has to say. This goes on even while nothing can be drawn.
    pub(crate) fn attend(&mut self) {
        self.poll(Purpose::Notices);
    }

    /// Stops whatever plays, and tells how the presentation that the window opened with went.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.choices.preferences.flush();
        self.attend();
        self.show(AppScreen::Closed);
        self.outcome
    }

    fn viewer(&self) -> Option<&Viewer> {
        if let AppScreen::Viewer(viewer) = &self.screen { Some(viewer) } else { None }
    }

    fn viewer_mut(&mut self) -> Option<&mut Viewer> {
        if let AppScreen::Viewer(viewer) = &mut self.screen { Some(viewer) } else { None }
    }

    fn focus(&self) -> Focus {
        let is_typing = self.viewer().is_some() && self.ctx.wants_keyboard_input();
        if is_typing && self.menu.is_none() { Focus::Field } else { self.screen_focus() }
    }

    fn screen_focus(&self) -> Focus {
        match &self.screen {
            AppScreen::Viewer(_) if self.menu.is_some() => Focus::Options,
            AppScreen::Viewer(viewer) => viewer.focus(),
            AppScreen::Browser(browser) => browser.focus(),
            AppScreen::Library | AppScreen::Closed => self.library.focus(),
        }
    }

    fn ui(&mut self, ctx: &Context, now: Duration) {
        kit::scale_to_window(ctx);
        self.take_dropped_finding(ctx);
        self.follow_game();
        self.keep_place_if_due(now);
        self.menu_ui(ctx, now);
        let (mut actions, mut space) = (Vec::new(), ctx.content_rect());
        let dropped = ctx.input(|input| input.raw.dropped_files.first()?.path.clone());
        match &mut self.screen {
            AppScreen::Viewer(viewer) => {
                viewer.ui(
                    ctx,
                    now,
                    &self.choices,
                    self.menu.as_ref().map(MenuState::left),
                    &mut actions,
                );
                space = viewer.space();
                if let Some(view) = viewer.view().filter(|_| self.shows_statistics) {
                    let (stats, motion) = (viewer.player.stats(), self.choices.picture.motion);
                    statistics::ui(ctx, space, view, stats, motion);
                }
                if let Some(path) = dropped {
                    self.show(AppScreen::Library);
                    self.library.open(path, None);
                }
            }
            AppScreen::Browser(browser) => {
                match browser.ui(ctx, &*self.platform, &self.choices.audio()) {
                    Some(BrowserRequest::Back) => actions.push(Action::Library),
                    Some(BrowserRequest::Statement(game, node)) => self.open_statement(game, &node),
                    None => {}
                }
            }
            AppScreen::Library => self.library_ui(ctx),
            AppScreen::Closed => {}
        }
        if self.shows_help {
            help::ui(ctx, self.screen_focus());
        }
        actions.into_iter().for_each(|action| self.act(action));
        self.reloader.iter().for_each(|reloader| reloader.ui(ctx, space));
        self.toasts.ui(ctx, space);
        let title = self.viewer().map_or("retrace".into(), |it| format!("{} – retrace", it.title));
        if title != self.title {
            self.title.clone_from(&title);
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
        if let Some(wait) = self.choices.preferences.save_if_due(now) {
            ctx.request_repaint_after(wait);
        }
    }

    fn library_ui(&mut self, ctx: &Context) {
        let before = self.choices.preferences.get().clone();
        let request = self.library.ui(ctx, &*self.platform, &mut self.choices.preferences);
        self.choices.follow(&before, &self.choices.preferences.get().clone());
        match request {
            Some(LibraryRequest::Play(game, playlist, place)) => {
                self.watch_from(game, playlist, place)
            }
            Some(LibraryRequest::Browse(game)) => self.browse(Browser::of_game(game)),
            Some(LibraryRequest::BrowsePath(path)) => self.browse(Browser::open(path)),
            Some(LibraryRequest::Quit) => self.show(AppScreen::Closed),
            None => {}
        }
    }

    fn poll(&mut self, purpose: Purpose) {
        if let Some(game) = self.reloader.as_mut().and_then(|it| it.poll(&*self.platform)) {
            self.restart(Some(game));
            self.tell("Reloaded");
        }
        if let Some(trouble) = self.choices.preferences.trouble() {
            self.warn(trouble.into());
        }
        for notice in self.viewer_mut().map(|viewer| viewer.poll(purpose)).unwrap_or_default() {
            match notice {
                Notice::Warning(warning) => self.warn(warning.to_string()),
                notice if self.heed(&notice) => {}
                notice => {
                    let text = self.viewer().and_then(|viewer| viewer.wording(&notice));
                    text.into_iter().for_each(|text| self.tell(text));
                }
            }
        }
        if let Some(verdict) = self.viewer_mut().and_then(Viewer::take_verdict) {
            self.announce(ReportKind::Note, verdict);
        }
        match self.viewer().filter(|viewer| viewer.is_over()).map(|viewer| viewer.at_end) {
            Some(_) if self.play_on() => {}
            Some(AtEnd::Close) => self.show(AppScreen::Closed),
            Some(AtEnd::Library) => self.show(AppScreen::Library),
            None => {}
        }
    }

    /// Shows the effect of an action, or news of a device.
    pub(crate) fn tell(&mut self, text: impl Into<String>) {
        self.toasts.feedback(text.into());
        self.ctx.request_repaint();
    }

    /// Playback repeats a warning whenever it meets its cause, but the viewer is told once.
    fn warn(&mut self, text: String) {
        if self.toasts.is_news(&text) {
            self.complain(text);
        }
    }

    fn complain(&mut self, text: String) {
        self.announce(ReportKind::Warning, text);
    }

    fn announce(&mut self, kind: ReportKind, text: String) {
        self.platform.report(kind, &text);
        self.toasts.report(text);
        self.ctx.request_repaint();
    }

    /// Goes on from the same scene with the audio options as they now are, and in a rebuilt game if given.
    pub(super) fn restart(&mut self, rebuilt: Option<Game>) {
        if let AppScreen::Viewer(viewer) = &mut self.screen {
            viewer.game = rebuilt.clone().unwrap_or_else(|| viewer.game.clone());
            viewer.player.restart(rebuilt, self.choices.audio());
        }
    }

    fn browse(&mut self, browser: Browser) {
        self.show(AppScreen::Browser(browser.into()));
    }

    fn show(&mut self, screen: AppScreen) {
        self.stop_watching();
        self.reloader = match &screen {
            AppScreen::Viewer(viewer) => Some(Reloader::new(&*self.platform, &viewer.game)),
            _ => None,
        };
        self.ctx.memory_mut(|memory| memory.stop_text_input());
        self.ctx.request_repaint();
        self.menu.take_if(|_| !matches!(screen, AppScreen::Viewer(_)));
        let AppScreen::Viewer(viewer) = std::mem::replace(&mut self.screen, screen) else { return };
        let (game, at_end) = (viewer.game.clone(), viewer.at_end);
        let outcome = viewer.finish();
        if !self.is_closed() {
            self.library.offer(game);
            if let Err(error) = &outcome {
                self.complain(error.to_string());
            }
        }
        if at_end == AtEnd::Close && self.outcome.is_ok() {
            self.outcome = outcome;
        }
    }
}
