//! What only a desktop has: an event loop of our own, threads, signals and a screensaver.

mod closing;
mod journal;
mod rebuilding;
mod session_thread;

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use winit::event_loop::{EventLoop, EventLoopProxy};

use super::audio::TunePlayer;
use super::gamepad;
pub(crate) use super::midi::{close_ports, port_names};
pub(crate) use super::window::WindowPlan;
use super::window::{Startup, WindowHost, WindowSignal};
use crate::engine::sound::tune_playback::TunePlayback;
use crate::ui::platform::{
    AudioOptions, PathKind, Platform, PlayRequest, Player, PlayingTune, Rebuilds, ReportKind,
};
use crate::ui::preferences::{KeptText, kept_file};
use crate::ui::task::Task;
use crate::ui::{App, Launch};
use crate::{Error, Game, Result};
pub(crate) use journal::Journal;
use session_thread::{SessionThread, WindowLink};

/// The way to the window from a signal handler.
static WINDOW: OnceLock<EventLoopProxy<WindowSignal>> = OnceLock::new();

/// The connection to the user's display.
pub(crate) struct Display(EventLoop<WindowSignal>);

impl Display {
    pub(crate) fn connect() -> Result<Self> {
        // The cause is left out, since winit words it with a path of its own source.
        EventLoop::with_user_event().build().map(Self).map_err(|_| {
            Error::refused("there is no display to open a window on").with_hint(
                "run this on a desktop with X11 or Wayland, or write a film with `retrace export`",
            )
        })
    }

    /// Runs the window until it closes. `journal` keeps the first presentation, and `report` repeats
    /// messages outside the window.
    pub(crate) fn run(
        self,
        launch: Launch,
        plan: WindowPlan,
        journal: Option<Journal>,
        report: fn(ReportKind, &str),
    ) -> Result<()> {
        let host = self.host(launch, plan, journal, report);
        closing::run_to_the_end(self.0, host)
    }

    fn host(
        &self,
        launch: Launch,
        plan: WindowPlan,
        journal: Option<Journal>,
        report: fn(ReportKind, &str),
    ) -> WindowHost {
        WINDOW.get_or_init(|| self.0.create_proxy());
        gamepad::listen(|event| signal(WindowSignal::Pad(event)));
        let (ctx, epoch) = (egui::Context::default(), plan.epoch);
        ctx.set_request_repaint_callback(move |request| {
            epoch.elapsed().checked_add(request.delay).map(|at| signal(WindowSignal::Redraw(at)));
        });
        let startup = Arc::default();
        let desktop =
            Desktop { epoch, startup: Arc::clone(&startup), journal: journal.into(), report };
        let app = App::new(&ctx, Rc::new(desktop), launch);
        WindowHost::new(app, ctx, plan, startup)
    }
}

fn signal(signal: WindowSignal) -> bool {
    WINDOW.get().is_some_and(|window| window.send_event(signal).is_ok())
}

/// Asks the window to close as if by its user. Tells whether there was one to ask.
pub(crate) fn ask_to_close() -> bool {
    signal(WindowSignal::Quit)
}

struct Desktop {
    epoch: Instant,
    startup: Arc<OnceLock<Option<Startup>>>,
    journal: Cell<Option<Journal>>,
    report: fn(ReportKind, &str),
}

impl Platform for Desktop {
    fn play(&self, request: PlayRequest, audio: AudioOptions) -> Box<dyn Player> {
        let redraw = || _ = signal(WindowSignal::Redraw(Default::default()));
        let window = WindowLink { epoch: self.epoch, startup: self.startup.clone(), redraw };
        Box::new(SessionThread::start(request, audio, window, self.journal.take()))
    }

    fn play_tune(
        &self,
        name: &str,
        bytes: Vec<u8>,
        game: Option<&Game>,
        audio: &AudioOptions,
    ) -> Result<Box<dyn PlayingTune>> {
        Ok(Box::new(TunePlayer::perform(TunePlayback::once(name, bytes, game)?, audio)))
    }

    /// A dialog blocks its thread until it closes.
    fn pick(&self, kind: PathKind, title: &'static str) -> Task<Option<PathBuf>> {
        Task::start(move || {
            let dialog = rfd::FileDialog::new().set_title(title);
            Ok(match kind {
                PathKind::File => dialog.pick_file(),
                PathKind::Folder => dialog.pick_folder(),
            })
        })
    }

    fn kept(&self, name: &str) -> Option<Box<dyn KeptText>> {
        kept_file(name)
    }

    fn pictures_folder(&self) -> Option<PathBuf> {
        dirs::picture_dir().or_else(|| Some(dirs::home_dir()?.join("Pictures")))
    }

    fn soundfonts(&self) -> Vec<PathBuf> {
        crate::tools::soundfont::installed()
    }

    fn midi_ports(&self) -> Option<Vec<String>> {
        Some(port_names().unwrap_or_default())
    }

    fn watch(&self, game: &Game) -> Option<Rebuilds> {
        rebuilding::start(game, || _ = signal(WindowSignal::Redraw(Default::default())))
    }

    fn report(&self, kind: ReportKind, text: &str) {
        (self.report)(kind, text);
    }
}
