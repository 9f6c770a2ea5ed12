//! The end that macOS gives a program, played out on X11.

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, Instant};

use winit::platform::x11::EventLoopBuilderExtX11;

use super::*;
use crate::Game;
use crate::engine::machine::Settings;
use crate::host::desktop::{Display, Journal, WindowPlan};
use crate::host::midi::Port;
use crate::testing::in_own_process;
use crate::tools::ledger::{Batch, Maker};
use crate::tools::output::Draft;
use crate::ui::platform::PlayRequest;
use crate::ui::{Launch, Opening};

/// On Cmd+Q, winit calls `exiting`, and the system then ends the process with nothing dropped.
struct QuitByTheSystem(Closing);

impl ApplicationHandler<WindowSignal> for QuitByTheSystem {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.resumed(event_loop);
        self.0.exiting(event_loop);
        std::process::exit(self.0.outcome.is_err().into());
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

fn quit_in_the_middle_of_everything() {
    let mut synthesiser = File::create("midi").unwrap();
    let _port = Port::sending_with(move |message| synthesiser.write_all(message).is_ok());
    let _draft = Draft::new("film.avi".as_ref()).unwrap();
    let batch = Batch::new(Maker::Extract, ".".as_ref()).unwrap();
    batch.write("picture.png", b"half of it").unwrap();

    let display = Display(EventLoop::with_user_event().with_any_thread(true).build().unwrap());
    let opening = Opening::Welcome(PlayRequest::new(Game::demo().unwrap(), Settings::new("film")));
    let (preferences, picture, audio) = Default::default();
    let launch = Launch { opening, preferences, picture, audio };
    let plan =
        WindowPlan { fullscreen: false, present_delay: Duration::ZERO, epoch: Instant::now() };
    let host =
        display.host(launch, plan, Some(Journal::new(Some("run.input".into()), None)), |_, _| {});
    let ended =
        display.0.run_app(&mut QuitByTheSystem(Closing { host: Some(host), outcome: Ok(()) }));
    unreachable!("the event loop came back with {ended:?}");
}

#[test]
fn a_loop_that_never_returns_releases_the_notes_removes_the_drafts_and_saves_the_run() {
    let under_x11 = ["xvfb-run", "--auto-servernum"];
    let Some(folder) = in_own_process(&under_x11, quit_in_the_middle_of_everything) else { return };
    let all_notes_off = Vec::from_iter((0..16).flat_map(|channel| [0xB0 + channel, 0x7B, 0]));
    assert_eq!(fs::read(folder.path().join("midi")).unwrap(), all_notes_off);
    let mut left = Vec::from_iter(fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name()));
    left.sort();
    assert_eq!(left, ["midi", "retrace", "run.input"]);
    assert!(folder.path().join("retrace/resume.json").is_file());
}
