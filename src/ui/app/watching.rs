//! Going through a playlist, and keeping the viewer's place in it.

use std::time::Duration;

use egui::ViewportCommand;

use super::{App, AppScreen};
use crate::Game;
use crate::engine::machine::{Control, Event, Locale, Position, Retrace, Settings};
use crate::engine::session::{Activity, Arrival, Notice, Order, View};
use crate::engine::timeline::{Direction, Input, InputScript};
use crate::ui::action::Action;
use crate::ui::bindings::key_for;
use crate::ui::overlay::clock_time;
use crate::ui::platform::{PlayRequest, Purpose};
use crate::ui::playlist::{Playlist, PlaylistItem};
use crate::ui::resume::{Bookmark, ResumeFile, WatchState};
use crate::ui::viewer::{AtEnd, Viewer};

/// The least time between saves in play.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);
/// An item that is skipped within this many retraces has not been begun.
const GLANCE: u64 = 700;

/// What the viewer's screen is playing.
pub(super) struct Watching {
    playlist: Playlist,
    settings: Settings,
    max_retraces: Option<u64>,
    /// A run that a script or a limit drives is not the viewer's own, and leaves no place.
    is_kept: bool,
    /// While it is on its way back to a kept place.
    is_resuming: bool,
    speed: Option<f64>,
    /// When the place was last saved, and the chapter or the still position that it was in.
    saved: Option<(Duration, Position)>,
}

/// The state file of the game on show, and whether the window was full-screen in the last frame.
#[derive(Default)]
pub(super) struct Remembered {
    file: Option<ResumeFile>,
    was_fullscreen: Option<bool>,
}

impl Remembered {
    fn is_for(&self, game: &Game) -> bool {
        self.file.as_ref().is_some_and(|file| file.is_for(game))
    }
}

impl App {
    /// Plays the current item of `playlist`, as `request` says.
    pub(super) fn watch(&mut self, request: PlayRequest, playlist: Playlist, at_end: AtEnd) {
        // The last one's sound devices must be free before the next opens them.
        self.show(AppScreen::Library);
        self.remember(&request.game);
        let watching = Watching {
            settings: request.settings.clone(),
            max_retraces: request.max_retraces,
            is_kept: request.max_retraces.is_none() && request.script == InputScript::default(),
            is_resuming: false,
            speed: request.outset.speed,
            saved: None,
            playlist,
        };
        let game = request.game.clone();
        let mut player = self.platform.play(request, self.choices.audio());
        self.choices.send_to(&mut *player);
        self.show(AppScreen::Viewer(Viewer::new(player, game, &watching.playlist, at_end).into()));
        watching.playlist.announcement().into_iter().for_each(|text| self.tell(text));
        self.watching = Some(watching);
    }

    /// Plays one program, and then shows the library.
    pub(super) fn play(&mut self, request: PlayRequest) {
        let item = PlaylistItem::of_program(request.settings.clone());
        self.watch(request, Playlist::of_one(item), AtEnd::Library);
    }

    /// Plays what was chosen in the library, from its start or from a kept place.
    pub(super) fn watch_from(&mut self, game: Game, playlist: Playlist, place: Option<Bookmark>) {
        let resumed = place.and_then(|place| {
            let request = place.request(game.clone(), playlist.current());
            request.map_err(|error| self.complain(error.to_string())).ok()
        });
        let resumed = resumed.filter(|request| request.outset.from != Position::default());
        let is_resuming = resumed.is_some();
        let request =
            resumed.unwrap_or(PlayRequest::new(game, playlist.current().settings.clone()));
        self.watch(request, playlist, AtEnd::Library);
        if let Some(watching) = &mut self.watching {
            (watching.is_kept, watching.is_resuming) = (true, is_resuming);
        }
    }

    /// Goes to the previous or the next item at the viewer's wish.
    pub(super) fn skip_item(&mut self, direction: Direction) {
        let Some(watching) = &self.watching else { return };
        let key = watching.playlist.current().key.clone();
        let is_glance =
            !watching.is_resuming && self.view().is_none_or(|view| view.picture.retrace.0 < GLANCE);
        if !self.move_in_playlist(direction) {
            let end = if direction == Direction::Back { "first" } else { "last" };
            self.tell(format!("This is the {end} item"));
        } else if is_glance {
            self.update_state(|state| state.forget(&key));
        }
    }

    /// Goes on from an item that is over, unless the viewer ended it. Tells whether it did.
    pub(super) fn play_on(&mut self) -> bool {
        let is_stopped = |view: &View| {
            let has_chosen = view
                .script
                .inputs()
                .any(|(_, input)| matches!(input, Input::Control(Control::Pointer(..))));
            let is_at_limit = view.activity == Activity::Ended && !view.machine.has_ended();
            // A menu's own way out is meant as one.
            view.machine.was_left()
                || is_at_limit
                || (has_chosen && view.machine.events().contains(&Event::Quit))
        };
        !self.view().is_some_and(is_stopped) && self.move_in_playlist(Direction::Forward)
    }

    /// The language, the speed, the menu and the debugger go along.
    fn move_in_playlist(&mut self, direction: Direction) -> bool {
        let (Some(watching), Some(viewer)) = (&self.watching, self.viewer()) else { return false };
        let Some(playlist) = watching.playlist.moved(direction) else { return false };
        let mut settings = playlist.current().settings.clone();
        settings.set_locale(self.language().unwrap_or(watching.settings.locale()));
        let played = viewer.view().map_or(0, |view| view.machine.position().retrace.0);
        let mut request = PlayRequest::new(viewer.game.clone(), settings);
        request.max_retraces = watching.max_retraces.map(|limit| limit.saturating_sub(played));
        request.outset.speed = watching.speed;
        let (at_end, is_debugging) = (viewer.at_end, viewer.is_debugging());
        let menu = self.menu.take();
        self.watch(request, playlist, at_end);
        self.menu = menu;
        self.viewer_mut().filter(|_| is_debugging).into_iter().for_each(Viewer::toggle_debugger);
        true
    }

    fn view(&self) -> Option<&View> {
        self.viewer()?.view()
    }

    fn language(&self) -> Option<Locale> {
        Some(self.view()?.machine.language())
    }

    /// Notes what a notice means for the playlist. Tells whether there is no more to say of it.
    pub(super) fn heed(&mut self, notice: &Notice) -> bool {
        let Some(watching) = &mut self.watching else { return false };
        match *notice {
            Notice::Speed(factor) => watching.speed = Some(factor),
            Notice::SearchCancelled => watching.is_resuming = false,
            Notice::Arrived(Arrival::Sought(at)) if watching.is_resuming => {
                watching.is_resuming = false;
                self.welcome_back(at);
                return true;
            }
            _ => {}
        }
        false
    }

    fn welcome_back(&mut self, at: Retrace) {
        let Some(view) = self.view() else { return };
        let time = clock_time(view.machine.refresh(), at);
        // The way here was replayed as it was seen, but the language may have been changed since.
        let chosen = self.choices.preferences.get().language;
        let chosen = chosen.and_then(|it| it.require_in(view.machine.game()).ok());
        self.act(Order::Language(chosen.unwrap_or(view.machine.language())).into());
        let home = key_for(Action::from(Order::SeekTo(Retrace(0))));
        self.tell(format!("Resumed at {time}. {home} goes to the start"));
    }

    /// Saves the place at a pause or a new scene, in case the run ends with no chance to.
    /// A write in mid-scene could hold up a picture.
    pub(super) fn keep_place_if_due(&mut self, now: Duration) {
        let (Some(watching), Some(view)) = (&self.watching, self.view()) else { return };
        let stage = match view.lanes.chapters.at(view.picture.retrace) {
            Some(&(start, _)) if view.activity == Activity::Playing => Position::start_of(start),
            _ => view.machine.position(),
        };
        let (time, saved) = watching.saved.unwrap_or((now, stage));
        let is_due = stage != saved && now >= time + SAVE_INTERVAL;
        if is_due {
            self.keep_place();
        } else if stage != saved {
            self.ctx.request_repaint_after(time + SAVE_INTERVAL - now);
        }
        if let Some(watching) = &mut self.watching {
            watching.saved = Some(if is_due { (now, stage) } else { (time, saved) });
        }
    }

    /// Keeps the place of what is playing, or marks it as watched.
    pub(super) fn stop_watching(&mut self) {
        // A picture that stands still is not drawn again, so the view may be old.
        self.viewer_mut().map(|viewer| viewer.poll(Purpose::Notices));
        self.keep_place();
        self.watching = None;
    }

    fn keep_place(&mut self) {
        let Some(watching) = self.watching.as_ref().filter(|it| it.is_kept) else { return };
        let key = watching.playlist.current().key.clone();
        match self.view() {
            Some(View { activity: Activity::Failed(_), .. }) => {
                self.update_state(|state| state.forget(&key));
            }
            None if self.viewer().is_some_and(Viewer::is_over) => {
                self.update_state(|state| state.forget(&key));
            }
            Some(view) if watching.is_resuming && view.activity == Activity::Searching => {}
            Some(view) if view.machine.has_ended() && !view.machine.was_left() => {
                self.update_state(|state| {
                    state.forget(&key);
                    state.watched.insert(key);
                });
            }
            Some(view) => {
                let place = Bookmark::of(&watching.playlist, &watching.settings, view);
                self.update_state(|state| state.keep(place));
            }
            None => {}
        }
    }

    /// Turns to the state of `game`.
    fn remember(&mut self, game: &Game) {
        if !self.remembered.is_for(game) {
            let file = ResumeFile::open(self.platform.kept(ResumeFile::NAME), game);
            self.remembered = Remembered { file: Some(file), was_fullscreen: None };
            self.report_state();
        }
    }

    fn update_state(&mut self, change: impl FnOnce(&mut WatchState)) {
        if let Some(file) = &mut self.remembered.file {
            file.update(change);
        }
        self.report_state();
    }

    fn report_state(&mut self) {
        if let Some(trouble) = self.remembered.file.as_mut().and_then(ResumeFile::take_trouble) {
            self.warn(trouble.to_string());
        }
    }

    /// Gives the library and the window what is kept of the game on show, and keeps their changes.
    pub(super) fn follow_game(&mut self) {
        let game = self.viewer().map(|viewer| &viewer.game).or(self.library.game()).cloned();
        game.iter().for_each(|game| self.remember(game));
        let Some(state) = self.remembered.file.as_ref().map(|it| it.state().clone()) else {
            return;
        };
        let is_full = self.ctx.input(|input| input.viewport().fullscreen) == Some(true);
        match self.remembered.was_fullscreen.replace(is_full) {
            None if state.fullscreen && !is_full => {
                self.ctx.send_viewport_cmd(ViewportCommand::Fullscreen(true));
            }
            was if was.unwrap_or(false) != is_full => {
                self.update_state(|it| it.fullscreen = is_full)
            }
            _ => {}
        }
        if self.library.game().is_some_and(|it| self.remembered.is_for(it)) {
            self.library.show_state(state);
        }
    }
}
