//! The whole interface, driven by made-up events and time.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, pos2};

use super::platform::{
    AudioOptions, PathKind, Platform, PlayRequest, Player, PlayingTune, Purpose, Stats,
};
use super::task::Task;
use super::trigger::{PadButton, Trigger};
use super::{App, Launch, Opening};
use crate::engine::machine::{Retrace, Settings};
use crate::engine::session::tests::game;
use crate::engine::session::{Activity, Budget, Heading, Order, Silence, View};
use crate::engine::sound::MusicDevice;
use crate::{Game, Result, Session};

/// A platform whose one session the test ticks itself. Its tunes never end, and its user picks the test game.
#[derive(Clone, Default)]
pub(super) struct Workbench(Rc<RefCell<Option<Session>>>);

impl Platform for Workbench {
    fn play(&self, request: PlayRequest, _: AudioOptions) -> Box<dyn Player> {
        self.0.replace(Some(request.into_session(MusicDevice::Off).unwrap()));
        Box::new(self.clone())
    }

    fn play_tune(
        &self,
        _: &str,
        _: Vec<u8>,
        _: Option<&Game>,
        _: &AudioOptions,
    ) -> Result<Box<dyn PlayingTune>> {
        Ok(Box::new(self.clone()))
    }

    fn pick(&self, _: PathKind, _: &str) -> Task<Option<PathBuf>> {
        Task::start(|| Ok(Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/game"))))
    }

    fn warn(&self, _: &str) {}
}

impl PlayingTune for Workbench {
    fn outcome(&mut self) -> Option<Result<()>> {
        None
    }
}

impl Player for Workbench {
    fn handle(&mut self, order: Order) {
        self.0.borrow_mut().as_mut().unwrap().handle(order);
    }

    fn restart(&mut self, rebuilt: Option<Game>, audio: AudioOptions) {
        let device = audio.device.unwrap_or(MusicDevice::Off);
        self.0.borrow_mut().as_mut().unwrap().restart(rebuilt.as_ref(), device);
    }

    fn set_volume(&mut self, _: f32) {}

    fn poll(&mut self, _: Purpose) -> Result<Option<View>> {
        Ok(self.0.borrow_mut().as_mut().map(Session::view))
    }

    fn stats(&self) -> Stats {
        Stats::default()
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.0.take();
        Ok(())
    }
}

/// A window of 960 × 720 on a display of 20 Hz.
struct Desk {
    app: App,
    bench: Workbench,
    now: Duration,
    /// All the text of the last frame.
    text: String,
}

impl Desk {
    fn open(opening: Opening) -> Self {
        let (preferences, picture, audio) = Default::default();
        let (bench, launch) =
            (Workbench::default(), Launch { opening, preferences, picture, audio });
        let app = App::new(&Context::default(), Rc::new(bench.clone()), launch);
        let mut desk = Self { app, bench, now: Duration::ZERO, text: String::new() };
        desk.wait(100);
        desk
    }

    fn playing(program: &str) -> Self {
        let request = PlayRequest::new(game(), Settings::new(program));
        Self::open(Opening::Play { request, debug: false, captures: None })
    }

    fn wait(&mut self, milliseconds: u32) {
        for _ in 0..milliseconds / 50 {
            self.now += Duration::from_millis(50);
            if let Some(session) = &mut *self.bench.0.borrow_mut() {
                session.work(Budget(10_000));
                session.tick(self.now, &mut Silence);
            }
            let screen_rect = Some(Rect::from_min_max(Pos2::ZERO, pos2(960.0, 720.0)));
            let output = self.app.frame(RawInput { screen_rect, ..RawInput::default() }, self.now);
            let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) => Some(text.galley.text()),
                _ => None,
            });
            self.text = texts.collect::<Vec<_>>().join("\n");
        }
    }

    fn key(&mut self, key: Key, pressed: bool) {
        let modifiers = Modifiers::NONE;
        self.app.event(
            Event::Key { key, physical_key: None, pressed, repeat: false, modifiers },
            self.now,
        );
    }

    fn press(&mut self, key: Key) {
        self.key(key, true);
        self.key(key, false);
        self.wait(150);
    }

    fn pad(&mut self, button: PadButton) {
        self.app.trigger(Trigger::Pad(button));
        self.wait(150);
    }

    fn click(&mut self, pos: Pos2) {
        self.app.event(Event::PointerMoved(pos), self.now);
        for pressed in [true, false] {
            self.wait(150);
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.app.event(Event::PointerButton { pos, button, pressed, modifiers }, self.now);
        }
        self.wait(150);
    }

    fn view(&mut self) -> View {
        self.bench.poll(Purpose::Notices).unwrap().unwrap()
    }

    #[track_caller]
    fn shows(&self, text: &str) {
        assert!(self.text.contains(text), "no {text:?} in {}", self.text);
    }
}

#[test]
fn keys_pause_seek_and_change_the_speed_and_say_so_for_a_moment() {
    let mut desk = Desk::playing("stills");
    desk.press(Key::P);
    desk.shows("Paused");
    desk.press(Key::PageDown);
    desk.shows("0:09  plain");
    desk.press(Key::Period);
    desk.press(Key::CloseBracket);
    desk.shows("Speed ×1.25");
    desk.wait(2000);
    assert_eq!((desk.view().picture.retrace, &*desk.text), (Retrace(701), ""));
}

#[test]
fn a_click_on_the_seek_bar_seeks_and_one_on_the_picture_reaches_the_script() {
    let mut desk = Desk::playing("stills");
    desk.press(Key::P);
    desk.app.event(Event::PointerMoved(pos2(9.0, 9.0)), desk.now);
    desk.wait(50);
    desk.click(pos2(480.0, 665.0));
    desk.shows("0:59 / 1:59");
    assert_eq!(desk.view().script.inputs().count(), 0);
    desk.press(Key::P);
    desk.click(pos2(480.0, 300.0));
    assert!(desk.app.is_closed(), "the click ended the last scene");
}

#[test]
fn a_gamepad_answers_a_card_and_a_held_key_does_not() {
    let mut desk = Desk::playing("campaign");
    for _ in 0..5 {
        desk.key(Key::Enter, true);
        desk.wait(100);
    }
    desk.shows("Mission 12");
    assert_eq!(desk.view().script.inputs().count(), 1);
    desk.pad(PadButton::DPad(Heading::Down));
    desk.pad(PadButton::South);
    assert_eq!(desk.view().machine.node().unwrap().to_string(), "campaign:2:1");
}

#[test]
fn the_help_takes_the_escape_that_closes_it() {
    let mut desk = Desk::playing("stills");
    desk.press(Key::F1);
    desk.shows("Skip the sequence");
    desk.press(Key::Escape);
    assert_eq!((desk.view().script.inputs().count(), &*desk.text), (0, ""));
}

#[test]
fn play_closes_the_window_at_its_end_with_its_error_unless_the_debugger_is_open() {
    let mut desk = Desk::playing("broken");
    desk.press(Key::F12);
    desk.press(Key::Space);
    assert!(matches!(desk.view().activity, Activity::Failed(_)));
    desk.shows("a return with no caller");
    desk.press(Key::F12);
    assert!(desk.app.is_closed());
    assert!(desk.app.finish().unwrap_err().message().contains("a return with no caller"));
}

#[test]
fn a_welcome_leads_to_the_library_and_so_does_its_key() {
    let mut desk = Desk::open(Opening::Welcome(PlayRequest::new(game(), Settings::new("stills"))));
    assert!(desk.app.is_being_watched());
    desk.press(Key::Escape);
    desk.shows("Settings");
    assert!(desk.app.layer().is_none() && desk.bench.0.borrow().is_none());

    let mut desk = Desk::playing("stills");
    desk.press(Key::L);
    desk.shows("Settings");
    assert!(!desk.app.is_closed());
}
