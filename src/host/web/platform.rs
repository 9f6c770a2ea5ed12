//! What the screens get of a browser.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::time::Duration;

use super::page::{self, StoredText};
use super::player::{LiveSession, PagePlayer};
use crate::engine::sound::tune_playback::TunePlayback;
use crate::host::audio::TuneRun;
use crate::ui::platform::{
    AudioOptions, PathKind, Platform, PlayRequest, Player, PlayingTune, ReportKind,
};
use crate::ui::preferences::KeptText;
use crate::ui::task::Task;
use crate::{Game, Result};

type DialogAnswer = Box<dyn FnOnce(Option<PathBuf>)>;

/// The screens own what plays, and this only finds it again.
#[derive(Default)]
pub(super) struct WebPlatform {
    live: RefCell<Weak<RefCell<LiveSession>>>,
    tune: RefCell<Weak<RefCell<TuneRun>>>,
    dialog: Cell<Option<DialogAnswer>>,
}

impl WebPlatform {
    pub(super) fn live(&self) -> Option<Rc<RefCell<LiveSession>>> {
        self.live.borrow().upgrade()
    }

    /// Plays what is due of a tune, and says when to come back.
    pub(super) fn turn_tune(&self, now: Duration) -> Option<Duration> {
        self.tune.borrow().upgrade()?.borrow_mut().turn(now)
    }

    /// The way to answer the screen that asked for a path, if one did.
    pub(super) fn take_dialog(&self) -> Option<DialogAnswer> {
        self.dialog.take()
    }
}

impl PlayingTune for Rc<RefCell<TuneRun>> {
    fn outcome(&mut self) -> Option<Result<()>> {
        self.borrow().outcome.clone()
    }
}

impl Platform for WebPlatform {
    fn play(&self, request: PlayRequest, audio: AudioOptions) -> Box<dyn Player> {
        let live = LiveSession::start(request, &audio).map(|live| Rc::new(live.into()));
        self.live.replace(live.as_ref().map(Rc::downgrade).unwrap_or_default());
        Box::new(PagePlayer(live))
    }

    fn play_tune(
        &self,
        name: &str,
        bytes: Vec<u8>,
        game: Option<&Game>,
        audio: &AudioOptions,
    ) -> Result<Box<dyn PlayingTune>> {
        let tune =
            Rc::new(RefCell::new(TuneRun::open(TunePlayback::once(name, bytes, game)?, audio)?));
        self.tune.replace(Rc::downgrade(&tune));
        Ok(Box::new(tune))
    }

    fn pick(&self, kind: PathKind, _: &'static str) -> Task<Option<PathBuf>> {
        let (task, answer) = Task::promised();
        if let Some(earlier) = self.dialog.replace(Some(Box::new(answer))) {
            earlier(None);
        }
        page::pick(matches!(kind, PathKind::Folder));
        task
    }

    fn kept(&self, name: &str) -> Option<Box<dyn KeptText>> {
        Some(StoredText::named(name))
    }

    fn report(&self, _: ReportKind, text: &str) {
        page::announce(text);
    }
}
