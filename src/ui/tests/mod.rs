//! The whole interface, driven by made-up events and time.

mod findings;
mod habits;
mod menu;
mod playback;
mod watching;

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use egui::{
    Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, TouchPhase,
    ViewportCommand, pos2,
};

use super::platform::{
    AudioOptions, PathKind, Platform, PlayRequest, Player, PlayingTune, Purpose, ReportKind, Stats,
};
use super::playlist::{Playlist, PlaylistItem};
use super::preferences::KeptText;
use super::task::Task;
use super::trigger::{PadButton, Trigger};
use super::{App, Launch, Opening};
use crate::engine::machine::{Retrace, Settings};
use crate::engine::session::tests::game;
use crate::engine::session::{Activity, Budget, Heading, Order, Silence, View};
use crate::engine::sound::MusicDevice;
use crate::{Game, Result, Session};

const ON_THE_BAR: Pos2 = pos2(480.0, 660.0);

/// A platform whose one session the test ticks itself. Its tunes never end, and its user picks the test game.
/// It notes the audio options of each restart, and keeps pictures and texts in the folder that a test gives it.
#[derive(Clone, Default)]
pub(super) struct Workbench(
    Rc<RefCell<Option<Session>>>,
    Rc<RefCell<Vec<AudioOptions>>>,
    Rc<OnceCell<PathBuf>>,
);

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

    fn pictures_folder(&self) -> Option<PathBuf> {
        self.2.get().cloned()
    }

    fn soundfonts(&self) -> Vec<PathBuf> {
        vec!["/fonts/Choir.sf2".into(), "/fonts/Organ.sf2".into()]
    }

    fn midi_ports(&self) -> Option<Vec<String>> {
        Some(vec!["Munt".into()])
    }

    fn kept(&self, name: &str) -> Option<Box<dyn KeptText>> {
        Some(Box::new(self.2.get()?.join(name)))
    }

    fn report(&self, _: ReportKind, _: &str) {}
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
        self.1.borrow_mut().push(audio);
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

/// What `retrace play` opens on.
fn alone(request: PlayRequest) -> Opening {
    let playlist = Playlist::of_one(PlaylistItem::of_program(request.settings.clone()));
    Opening::Play { request, playlist, debug: false, captures: None }
}

/// A window of 960 × 720 on a display of 20 Hz.
struct Desk {
    app: App,
    bench: Workbench,
    now: Duration,
    /// All the text of the last frame.
    text: String,
    /// The middle of each of its texts.
    places: Vec<(String, Pos2)>,
    title: String,
    /// A file to drop on the window in the next frame.
    dropped: Option<PathBuf>,
}

impl Desk {
    fn open(opening: Opening) -> Self {
        let (preferences, picture, audio) = Default::default();
        Self::launch(Launch { opening, preferences, picture, audio })
    }

    fn launch(launch: Launch) -> Self {
        Self::launch_on(Workbench::default(), launch)
    }

    fn launch_on(bench: Workbench, launch: Launch) -> Self {
        let (now, text, places, title) = Default::default();
        let app = App::new(&Context::default(), Rc::new(bench.clone()), launch);
        let mut desk = Self { app, bench, now, text, places, title, dropped: None };
        desk.wait(100);
        desk
    }

    fn playing(program: &str) -> Self {
        let request = PlayRequest::new(game(), Settings::new(program));
        Self::open(alone(request))
    }

    fn wait(&mut self, milliseconds: u32) {
        for _ in 0..milliseconds / 50 {
            self.now += Duration::from_millis(50);
            if let Some(session) = &mut *self.bench.0.borrow_mut() {
                session.work(Budget(10_000));
                session.tick(self.now, &mut Silence);
            }
            let screen_rect = Some(Rect::from_min_max(Pos2::ZERO, pos2(960.0, 720.0)));
            let dropped = |path| egui::DroppedFile { path: Some(path), ..Default::default() };
            let dropped_files = self.dropped.take().map(dropped).into_iter().collect();
            let input = RawInput { screen_rect, dropped_files, ..RawInput::default() };
            let output = self.app.frame(input, self.now);
            let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) => {
                    Some((text.galley.text().into(), text.visual_bounding_rect().center()))
                }
                _ => None,
            });
            self.places = texts.collect();
            self.text = self.places.iter().map(|(text, _)| &**text).collect::<Vec<_>>().join("\n");
            for command in output.viewport_output.into_values().flat_map(|it| it.commands) {
                if let ViewportCommand::Title(title) = command {
                    self.title = title;
                }
            }
        }
    }

    /// For what comes from work in the background.
    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        for _ in 0..10_000 {
            self.wait(50);
            if self.text.contains(text) {
                return;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        self.shows(text);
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

    /// Sends what a touch screen does: the touch, and a pointer that follows it and then leaves.
    fn tap(&mut self, pos: Pos2) {
        for (phase, pressed) in [(TouchPhase::Start, true), (TouchPhase::End, false)] {
            let (device_id, id) = (egui::TouchDeviceId(0), egui::TouchId(0));
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            let touch = Event::Touch { device_id, id, phase, pos, force: None };
            let click = Event::PointerButton { pos, button, pressed, modifiers };
            let events = match pressed {
                true => [touch, Event::PointerMoved(pos), click],
                false => [touch, click, Event::PointerGone],
            };
            events.into_iter().for_each(|event| self.app.event(event, self.now));
            self.wait(150);
        }
    }

    /// Where a text was last drawn.
    #[track_caller]
    fn place_of(&self, text: &str) -> Pos2 {
        let found = self.places.iter().rfind(|(shown, _)| shown == text);
        found.unwrap_or_else(|| panic!("no {text:?} in {}", self.text)).1
    }

    fn view(&mut self) -> View {
        self.bench.poll(Purpose::Notices).unwrap().unwrap()
    }

    #[track_caller]
    fn shows(&self, text: &str) {
        assert!(self.text.contains(text), "no {text:?} in {}", self.text);
    }
}
