//! All that touches a device: the window, its pacing, audio and MIDI output, gamepads and the overlay.

mod action;
pub(crate) mod audio;
mod browser;
mod comparison;
mod debugger;
mod engine;
mod framing;
mod input;
mod library;
mod overlay;
pub(crate) mod picture;
pub(crate) mod preferences;
mod question;
mod shell;
mod task;
mod viewer;
mod window;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use egui::{Vec2, vec2};
use winit::event_loop::{EventLoop, EventLoopProxy};

use crate::timeline::Playback;
use crate::{Error, Game, Result};
use audio::AudioOptions;
pub(crate) use engine::{Journal, Presentation};
use picture::PictureOptions;
use preferences::{GameLocation, PreferencesFile};
use shell::Shell;
use window::{App, Plan, Signal};

const WINDOW_SIZE: Vec2 = vec2(960.0, 720.0);
const DEBUGGER_SIZE: Vec2 = vec2(1280.0, 800.0);

/// The way to the window from a signal handler.
static WINDOW: OnceLock<EventLoopProxy<Signal>> = OnceLock::new();

/// Has the window draw a frame, from any thread.
type Waker = Arc<dyn Fn() + Send + Sync>;

/// What the window opens on.
pub(crate) enum Opening {
    /// A presentation, at whose end the window closes.
    Play {
        presentation: Presentation,
        debug: bool,
        /// The same playback at its start, and the files of a capture to show beside it.
        captures: Option<(Box<Playback>, Vec<PathBuf>)>,
    },
    /// A presentation, and then its game's library.
    Welcome(Presentation),
    Library(Game),
    /// The library of a game that may no longer be there.
    Recent(GameLocation),
    /// The media browser.
    Browse(PathBuf),
}

pub(crate) struct Launch {
    pub(crate) opening: Opening,
    pub(crate) preferences: PreferencesFile,
    pub(crate) picture: PictureOptions,
    pub(crate) audio: AudioOptions,
    pub(crate) fullscreen: bool,
    /// Added to every frame, to try a display that is too slow.
    pub(crate) present_delay: Duration,
    pub(crate) process_start: Instant,
    /// Repeats a warning outside the window.
    pub(crate) warn: fn(&str),
}

/// The connection to the user's display.
pub(crate) struct Display(EventLoop<Signal>);

impl Display {
    pub(crate) fn connect() -> Result<Self> {
        // The cause is left out, since winit words it with a path of its own source.
        EventLoop::with_user_event().build().map(Self).map_err(|_| {
            Error::new("there is no display to open a window on").with_hint(
                "run this on a desktop with X11 or Wayland, or write a film with `retrace export`",
            )
        })
    }

    /// Runs the window until it closes, and tells how an [`Opening::Play`] went.
    pub(crate) fn run(self, launch: Launch) -> Result<()> {
        let proxy = WINDOW.get_or_init(|| self.0.create_proxy());
        let signal = |signal| proxy.send_event(signal).is_ok();
        input::gamepad::listen(move |event| signal(Signal::Pad(event)));
        let ctx = egui::Context::default();
        overlay::set_style(&ctx);
        ctx.set_request_repaint_callback(move |request| {
            Instant::now().checked_add(request.delay).map(|at| signal(Signal::Redraw(at)));
        });
        let wake = Arc::new(move || {
            signal(Signal::Redraw(Instant::now()));
        });

        let is_debugging = matches!(launch.opening, Opening::Play { debug: true, .. });
        let plan = Plan {
            size: if is_debugging { DEBUGGER_SIZE } else { WINDOW_SIZE },
            fullscreen: launch.fullscreen,
            present_delay: launch.present_delay,
            process_start: launch.process_start,
        };
        let mut app = App::new(Shell::new(&ctx, wake, launch), ctx, plan);
        let ran = self.0.run_app(&mut app);
        app.finish()?;
        ran.map_err(|_| Error::new("the connection to the display was lost"))
    }
}

/// Asks the window to close as if by its user. Tells whether there was one to ask.
pub(crate) fn ask_to_close() -> bool {
    WINDOW.get().is_some_and(|window| window.send_event(Signal::Quit).is_ok())
}
