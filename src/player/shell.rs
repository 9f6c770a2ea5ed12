//! Which screen the window shows, and what each action does. There is no window here.

use std::collections::HashSet;
use std::time::Duration;

use egui::{Context, ViewportCommand};

use super::action::{Action, Order};
use super::audio::AudioOptions;
use super::browser::{self, Browser};
use super::comparison::Comparison;
use super::engine::{Notice, Presentation};
use super::input;
use super::library::{self, Library};
use super::overlay::toasts::Toasts;
use super::overlay::{self, help, statistics};
use super::picture::{Choice, PictureOptions};
use super::preferences::{Preferences, PreferencesFile};
use super::viewer::Viewer;
use super::{Launch, Opening, Waker};
use crate::{Error, Result};

const VOLUME_STEP: u8 = 5;

pub(super) struct Shell {
    ctx: Context,
    wake: Waker,
    /// The topmost of these three is on the screen.
    viewer: Option<Viewer>,
    browser: Option<Browser>,
    library: Option<Library>,
    preferences: PreferencesFile,
    /// The preferences, with the command line's choices over them.
    picture: PictureOptions,
    audio: AudioOptions,
    is_muted: bool,
    shows_help: bool,
    shows_statistics: bool,
    toasts: Toasts,
    warn: fn(&str),
    /// Playback repeats a warning whenever it meets its cause, but the viewer is told once.
    warned: HashSet<String>,
    /// Whether the window closes when the presentation that it opened with ends.
    exits_at_end: bool,
    /// How the first presentation went.
    report: Result<()>,
    is_done: bool,
}

impl Shell {
    pub(super) fn new(ctx: &Context, wake: Waker, launch: Launch) -> Self {
        let mut shell = Self {
            ctx: ctx.clone(),
            wake,
            viewer: None,
            browser: None,
            library: None,
            preferences: launch.preferences,
            picture: launch.picture,
            audio: launch.audio,
            is_muted: false,
            shows_help: false,
            shows_statistics: false,
            toasts: Toasts::default(),
            warn: launch.warn,
            warned: HashSet::new(),
            exits_at_end: matches!(launch.opening, Opening::Play { .. }),
            report: Ok(()),
            is_done: false,
        };
        match launch.opening {
            Opening::Play { presentation, debug, captures } => {
                let wake = shell.wake.clone();
                let viewer = shell.play(presentation);
                viewer.comparison =
                    captures.map(|(playback, files)| Comparison::start(*playback, files, wake));
                if debug {
                    viewer.toggle_debugger();
                }
            }
            Opening::Welcome(presentation) => _ = shell.play(presentation),
            Opening::Library(game) => shell.library = Some(Library::new(Some(game))),
            Opening::Recent(game) => {
                shell.library.insert(Library::new(None)).open(game.path, game.disc)
            }
            Opening::Browse(path) => {
                shell.browser = Some(Browser::open(&path, None, shell.audio_options()))
            }
        }
        shell
    }

    pub(super) fn viewer(&self) -> Option<&Viewer> {
        self.viewer.as_ref()
    }

    pub(super) fn picture(&self) -> PictureOptions {
        self.picture
    }

    pub(super) fn is_done(&self) -> bool {
        self.is_done
    }

    pub(super) fn input_context(&self) -> input::Context {
        match self.viewer.as_ref().map(|viewer| &viewer.status) {
            _ if self.ctx.wants_keyboard_input() => input::Context::Interface,
            None => input::Context::Interface,
            Some(status) if status.is_asking => input::Context::Card,
            Some(status) if status.is_in_menu => input::Context::Menu,
            Some(_) => input::Context::Scene,
        }
    }

    /// Draws one frame of whichever screen is on top.
    pub(super) fn ui(&mut self) {
        let ctx = &self.ctx.clone();
        overlay::scale_to_window(ctx);
        let mut actions = Vec::new();
        let mut space = ctx.content_rect();
        // The help takes the key that closes it.
        if self.shows_help
            && ctx.input_mut(|it| it.consume_key(egui::Modifiers::NONE, egui::Key::Escape))
        {
            self.shows_help = false;
        }
        if let Some(viewer) = &mut self.viewer {
            viewer.ui(ctx, self.picture, &mut actions);
            space = viewer.space();
            if self.shows_statistics {
                statistics::ui(
                    ctx,
                    space,
                    &viewer.status,
                    viewer.engine.stats(),
                    self.picture.motion,
                );
            }
            self.take_dropped_file();
        } else if let Some(browser) = &mut self.browser {
            if browser.ui(ctx) == Some(browser::Request::Back) {
                actions.push(Action::Library);
            }
        } else {
            self.library_ui();
        }
        if self.shows_help {
            help::ui(ctx);
        }
        actions.into_iter().for_each(|action| self.act(action));
        self.toasts.ui(ctx, space);
        if let Some(wait) = self.preferences.save_if_due() {
            ctx.request_repaint_after(wait);
        }
    }

    fn library_ui(&mut self) {
        let before = self.preferences.get().picture;
        let request = self.library.get_or_insert_default().ui(&self.ctx, &mut self.preferences);
        self.picture.follow(before, self.preferences.get().picture);
        match request {
            Some(library::Request::Play(game, settings)) => {
                self.play(Presentation::new(game, *settings));
            }
            Some(library::Request::Browse(game)) => {
                self.browser = Some(Browser::of_game(game, self.audio_options()))
            }
            Some(library::Request::BrowsePath(path)) => {
                self.browser = Some(Browser::open(&path, None, self.audio_options()))
            }
            Some(library::Request::Quit) => self.is_done = true,
            Some(library::Request::Back) | None => return,
        }
        self.ctx.request_repaint();
    }

    fn take_dropped_file(&mut self) {
        if let Some(path) = self.ctx.input(|input| input.raw.dropped_files.first()?.path.clone()) {
            self.act(Action::Library);
            self.library.get_or_insert_default().open(path, None);
        }
    }

    /// Takes what the engine has to say. This goes on even while nothing can be drawn.
    pub(super) fn attend(&mut self) {
        self.preferences.save_if_due();
        let notices = self.viewer.iter_mut().flat_map(Viewer::take_notices);
        let trouble = self.preferences.take_notice().map(Notice::Warning);
        for notice in notices.chain(trouble).collect::<Vec<_>>() {
            match notice {
                Notice::Feedback(text) => self.toasts.feedback(text),
                Notice::Warning(text) if self.warned.insert(text.clone()) => self.warning(text),
                Notice::Warning(_) => {}
            }
        }
        if self.viewer.as_ref().is_some_and(|viewer| viewer.engine.is_finished()) {
            self.is_done |= self.exits_at_end;
            self.leave_viewer();
        }
    }

    fn warning(&mut self, text: String) {
        (self.warn)(&text);
        self.toasts.warning(text);
    }

    fn play(&mut self, presentation: Presentation) -> &mut Viewer {
        self.ctx.memory_mut(|memory| memory.stop_text_input());
        let viewer = Viewer::new(presentation, self.audio_options(), self.wake.clone());
        viewer.engine.set_volume(self.gain());
        self.viewer.insert(viewer)
    }

    /// Starts the clock of a presentation that has been waiting for the window.
    pub(super) fn start_playing(&mut self, first_frame: Duration, graphics: Duration) {
        self.viewer.iter_mut().for_each(|viewer| viewer.engine.start(first_frame, graphics));
    }

    fn leave_viewer(&mut self) {
        let Some(viewer) = self.viewer.take() else { return };
        let game = viewer.game.clone();
        let report = viewer.finish();
        if !self.is_done {
            self.library.get_or_insert_with(|| Library::new(Some(game)));
        }
        let error = report.as_ref().err();
        if let Some(text) = error.filter(|_| !self.is_done).map(Error::to_string) {
            self.warning(text);
        }
        if std::mem::take(&mut self.exits_at_end) {
            self.report = report;
        }
        self.ctx.request_repaint();
    }

    /// Stops whatever plays, and tells how the presentation that the window opened with went.
    pub(super) fn finish(mut self) -> Result<()> {
        self.preferences.flush();
        self.attend();
        self.is_done = true;
        self.leave_viewer();
        self.report
    }

    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Order(Order::Key(crate::machine::Key::Escape)) if self.shows_help => {
                self.shows_help = false
            }
            Action::Order(order) => {
                return self.viewer.iter().for_each(|it| it.order(order.clone()));
            }
            Action::VolumeUp => self.change_volume(u8::saturating_add),
            Action::VolumeDown => self.change_volume(u8::saturating_sub),
            Action::Mute => {
                self.is_muted ^= true;
                self.send_volume();
                self.toasts.feedback(if self.is_muted { "Muted" } else { "Sound on" });
            }
            Action::Fullscreen => {
                let is_full = self.ctx.input(|input| input.viewport().fullscreen) == Some(true);
                self.ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
            }
            Action::NextAspect => self.cycle(|picture| &mut picture.aspect),
            Action::NextFilter => self.cycle(|picture| &mut picture.filter),
            Action::NextMotion => self.cycle(|picture| &mut picture.motion),
            Action::WholePixels => {
                let is_on = !self.picture.whole_pixels;
                self.choose(|picture| &mut picture.whole_pixels, is_on);
                self.toasts.feedback(if is_on { "Whole pixels" } else { "Fill the window" });
            }
            Action::Screenshot => match self.viewer.as_ref().map(Viewer::screenshot) {
                Some(Ok(path)) => self.toasts.feedback(format!("Saved {}", path.display())),
                Some(Err(error)) => self.warning(error.to_string()),
                None => {}
            },
            Action::Library => {
                self.browser = None;
                self.leave_viewer();
            }
            Action::Debugger => self.toggle_debugger(),
            Action::Statistics => self.shows_statistics ^= true,
            Action::Help => self.shows_help ^= true,
            Action::NextComparisonView => {
                if let Some(view) = self.viewer.as_mut().and_then(Viewer::next_comparison_view) {
                    self.toasts.feedback(view);
                }
            }
            Action::NextDifference => {
                if self.viewer.as_ref().and_then(Viewer::show_next_difference) == Some(false) {
                    self.toasts.feedback("No difference found");
                }
            }
            Action::Quit => self.is_done = true,
        }
        self.ctx.request_repaint();
    }

    pub(super) fn tell(&mut self, text: String) {
        self.toasts.feedback(text);
        self.ctx.request_repaint();
    }

    fn toggle_debugger(&mut self) {
        let Some(viewer) = &mut self.viewer else { return };
        viewer.toggle_debugger();
        let size = self.ctx.content_rect().size();
        let screen = self.ctx.input(|input| input.viewport().monitor_size).unwrap_or(size);
        let roomy = size.max(super::DEBUGGER_SIZE.min(screen));
        if viewer.is_debugging() && roomy != size {
            self.ctx.send_viewport_cmd(ViewportCommand::InnerSize(roomy));
        }
    }

    fn cycle<T: Choice>(&mut self, field: fn(&mut PictureOptions) -> &mut T) {
        let next = field(&mut self.picture).next();
        self.choose(field, next);
        self.toasts.feedback(next.label());
    }

    /// Changes one picture option, now and for later runs.
    fn choose<T: Copy>(&mut self, field: fn(&mut PictureOptions) -> &mut T, value: T) {
        *field(&mut self.picture) = value;
        self.preferences.update(|preferences| *field(&mut preferences.picture) = value);
    }

    fn change_volume(&mut self, change: fn(u8, u8) -> u8) {
        self.preferences
            .update(|it| it.volume = change(it.volume, VOLUME_STEP).min(Preferences::FULL_VOLUME));
        self.is_muted = false;
        self.send_volume();
        self.toasts.feedback(format!("Volume {}%", self.preferences.get().volume));
    }

    fn send_volume(&self) {
        self.viewer.iter().for_each(|viewer| viewer.engine.set_volume(self.gain()));
    }

    fn gain(&self) -> f32 {
        let level = f32::from(self.preferences.get().volume) / f32::from(Preferences::FULL_VOLUME);
        // Squared, so that equal steps sound about equal.
        if self.is_muted { 0.0 } else { level * level }
    }

    /// The command line's choices, and the preferences where it made none.
    fn audio_options(&self) -> AudioOptions {
        let (given, kept) = (self.audio.clone(), self.preferences.get().clone());
        let implies_device = given.soundfont.is_some() || given.midi_port.is_some();
        AudioOptions {
            device: given.device.or(kept.music.filter(|_| !implies_device)),
            soundfont: given.soundfont.or(kept.soundfont),
            midi_port: given.midi_port.or(kept.midi_port),
        }
    }
}
