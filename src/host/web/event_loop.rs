//! The page's event loop: the desktop's window, and between its events all that has a thread there.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use super::link::RunLink;
use super::{INBOX, PLATFORM, page};
use crate::engine::machine::{Key, Retrace};
use crate::engine::session::Order;
use crate::host::gamepad::PadPoller;
use crate::host::window::{Startup, WindowHost, WindowSignal};
use crate::tools::downloads;
use crate::tools::export::ShotSize;
use crate::tools::media::Collection;
use crate::ui::Action;
use crate::{Game, Result};

/// Browsers refuse a page that changes its address more often.
const ADDRESS_INTERVAL: Duration = Duration::from_millis(500);
const PAD_INTERVAL: Duration = Duration::from_millis(16);

pub(super) enum PageMessage {
    Follow(String),
    Command(String),
    Seek(Retrace),
    /// By the name of the dialog.
    Chosen(String, Vec<PathBuf>),
}

pub(super) struct PageHost {
    window: WindowHost,
    ctx: egui::Context,
    epoch: Instant,
    startup: Arc<OnceLock<Option<Startup>>>,
    pads: Option<PadPoller>,
    is_hidden: bool,
    /// A link into a game that the reader has yet to open.
    awaited: Option<RunLink>,
    /// The game that the page's own button plays, and a link into a game tries first.
    game: Game,
    /// As last set, and when it may be next.
    address: (String, Duration),
}

impl PageHost {
    pub(super) fn new(
        window: WindowHost,
        ctx: egui::Context,
        epoch: Instant,
        startup: Arc<OnceLock<Option<Startup>>>,
        game: Game,
    ) -> Self {
        let (pads, is_hidden, awaited, address) = Default::default();
        Self { window, ctx, epoch, startup, pads, is_hidden, awaited, game, address }
    }

    fn obey(&mut self, message: PageMessage) -> Result<()> {
        let app = self.window.app();
        match message {
            PageMessage::Follow(fragment) => self.follow(&fragment)?,
            PageMessage::Command(name) => self.command(&name)?,
            PageMessage::Seek(retrace) => app.perform(Order::SeekTo(retrace).into()),
            PageMessage::Chosen(dialog, paths) => match (&*dialog, &paths[..]) {
                ("soundfont" | "captures", []) => {}
                ("soundfont", [path, ..]) => app.use_soundfont(path.clone()),
                ("captures", _) => self.compare(paths)?,
                _ => self.open(path_of(&paths))?,
            },
        }
        Ok(())
    }

    fn command(&mut self, name: &str) -> Result<()> {
        let (app, live) = (self.window.app(), PLATFORM.with(|platform| platform.live()));
        let is_playing = live.as_ref().map(|live| live.borrow().is_playing());
        match (name, is_playing) {
            ("play", _) if self.awaited.is_some() => page::pick(false),
            ("play", None) => app.play_intro(&self.game)?,
            ("play", Some(false)) | ("pause", Some(true)) => app.perform(Order::TogglePause.into()),
            ("skip", _) => app.perform(Order::Key(Key::Escape).into()),
            ("library", _) => app.perform(Action::Library),
            ("fullscreen", _) => app.perform(Action::Fullscreen),
            ("debugger", _) => app.perform(Action::Debugger),
            ("screenshot", _) => app.perform(Action::Screenshot(ShotSize::AsSeen)),
            ("help", _) => app.perform(Action::Help),
            ("menu", _) => app.perform(Action::Menu),
            ("recording", _) => live.map_or(Ok(()), |live| live.borrow().save_recording())?,
            ("hidden" | "shown", _) => self.is_hidden = name == "hidden",
            ("gamepad", _) => self.pads = self.pads.take().or_else(PadPoller::new),
            _ => {}
        }
        Ok(())
    }

    fn follow(&mut self, fragment: &str) -> Result<()> {
        self.await_game(None);
        match RunLink::parse(fragment)? {
            None => self.window.app().play_intro(&self.game),
            Some(link) if !link.needs_game => self.show(&link, &Game::demo()?),
            Some(link) if !self.game.is_demo() => self.show(&link, &self.game.clone()),
            link => {
                self.await_game(link);
                self.command("pause")
            }
        }
    }

    fn await_game(&mut self, link: Option<RunLink>) {
        let text = link.as_ref().map(|RunLink { program, at, .. }| {
            format!("Open or drop your copy of the game to see {program} at retrace {at}.")
        });
        page::notify(&text.unwrap_or_default());
        self.awaited = link;
    }

    fn show(&mut self, link: &RunLink, game: &Game) -> Result<()> {
        self.window.app().play_request(link.request(game)?);
        Ok(())
    }

    fn open(&mut self, mut path: Option<PathBuf>) -> Result<()> {
        if let Some(answer) = PLATFORM.with(|platform| platform.take_dialog()) {
            // The screen that asked gets it, unless a link is waiting for it.
            answer(path.take_if(|_| self.awaited.is_none()));
        }
        let Some(path) = path else { return Ok(()) };
        page::notify("");
        match Game::open(&path, None) {
            Ok(game) => {
                page::announce(&format!("Opened {}. Play starts its intro.", path.display()));
                self.game = game.clone();
                self.window.app().show_library_of(game.clone());
                self.awaited.take().map_or(Ok(()), |link| self.show(&link, &game))
            }
            // The library shows what is wrong, or finds it to be media.
            Err(error) => {
                page::announce(&match Collection::is_media(&path) {
                    true => format!("Opened {} in the media browser.", path.display()),
                    false => error.to_string(),
                });
                self.window.app().open_path(path);
                Ok(())
            }
        }
    }

    fn compare(&mut self, captures: Vec<PathBuf>) -> Result<()> {
        let Some(live) = PLATFORM.with(|platform| platform.live()) else { return Ok(()) };
        let playback = live.borrow().replay()?;
        self.window.app().compare(playback, captures);
        Ok(())
    }

    /// Does what the desktop's other threads do, and says when there is more.
    fn turn(&mut self) -> Option<Duration> {
        let events = self.pads.as_mut().map(PadPoller::events);
        let next_poll = events.as_ref().map(|_| self.epoch.elapsed() + PAD_INTERVAL);
        events.into_iter().flatten().for_each(|event| super::signal(WindowSignal::Pad(event)));
        downloads::take().iter().for_each(|(name, bytes)| page::download(name, bytes));

        let platform = PLATFORM.with(Clone::clone);
        let (live, now) = (platform.live(), self.epoch.elapsed());
        // As on a desktop, the clock waits for the first frame.
        let ready = live.as_ref().filter(|_| self.startup.get().is_some());
        let next_tick =
            ready.and_then(|live| live.borrow_mut().turn(self.epoch, self.is_hidden, &self.ctx));
        let next_note = if self.is_hidden { None } else { platform.turn_tune(now) };

        let next_address = Some(self.address.1).filter(|&at| at > now);
        if next_address.is_none() && self.awaited.is_none() {
            match live.map(|live| RunLink::to(&live.borrow())) {
                Some(Some(link)) => self.set_address(link.to_string(), now),
                Some(None) => {}
                None => self.set_address(String::new(), now),
            }
        }
        let next_address = Some(self.address.1).filter(|&at| at > now);
        [next_poll, next_tick, next_note, next_address].into_iter().flatten().min()
    }

    fn set_address(&mut self, fragment: String, now: Duration) {
        if fragment != self.address.0 {
            page::set_address(&fragment);
            self.address = (fragment, now + ADDRESS_INTERVAL);
        }
    }
}

/// What to open of things that were chosen together: the only one, their cue sheet, or else them all.
fn path_of(paths: &[PathBuf]) -> Option<PathBuf> {
    let is_sheet =
        |path: &&PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("cue"));
    match (paths, &Vec::from_iter(paths.iter().filter(is_sheet))[..]) {
        ([only], _) => Some(only.clone()),
        (_, &[sheet]) => Some(sheet.clone()),
        _ => paths.first()?.parent().map(Path::to_owned),
    }
}

impl ApplicationHandler<WindowSignal> for PageHost {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.obey_page();
        self.window.resumed(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, mut event: WindowEvent) {
        if let WindowEvent::Resized(size) = &mut event {
            let ratio = page::uncounted_ratio(size.width);
            *size = LogicalSize::new(size.width, size.height).to_physical(ratio);
        }
        self.window.window_event(event_loop, id, event);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: WindowSignal) {
        self.window.user_event(event_loop, signal);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.obey_page();
        let next = self.turn().map(|at| self.epoch + at);
        self.window.about_to_wait(event_loop);
        match (next, event_loop.control_flow()) {
            (Some(next), ControlFlow::WaitUntil(theirs)) if theirs < next => {}
            (Some(next), _) => event_loop.set_control_flow(ControlFlow::WaitUntil(next)),
            (None, _) => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        page::fail(&self.window.error().map_or("retrace has ended.".into(), ToString::to_string));
    }
}

impl PageHost {
    fn obey_page(&mut self) {
        for message in INBOX.take() {
            if let Err(error) = self.obey(message) {
                self.window.app().report(&error);
            }
        }
    }
}
