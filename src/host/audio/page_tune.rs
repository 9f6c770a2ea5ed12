//! Plays one tune by itself in a browser, where it has no thread to sleep on.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use super::{AudioOptions, AudioOut};
use crate::engine::session::SoundSink;
use crate::engine::sound::TuneLists;
use crate::engine::sound::tune_playback::{RELEASE_TICKS, TunePlayback};
use crate::host::wall_time::wall_time;
use crate::ui::platform::PlayingTune;
use crate::{Game, Result};

/// A longer delay, such as that of a hidden tab, counts as a pause.
const STALL: Duration = Duration::from_millis(500);

pub(in crate::host) struct PageTune {
    playback: TunePlayback,
    audio: AudioOut,
    ticks_left: u64,
    /// When the next tick is due, and the timer cycle of the last.
    next: Option<(Duration, u64)>,
    outcome: Option<Result<()>>,
}

impl PageTune {
    pub(in crate::host) fn start(
        name: &str,
        bytes: Vec<u8>,
        game: Option<&Game>,
        options: &AudioOptions,
    ) -> Result<Self> {
        let launcher = game.map(|game| TuneLists::of(game).launcher().clone());
        let mut playback = TunePlayback::new(name, bytes, launcher.unwrap_or_default())?;
        playback.limit(None)?;
        let audio = AudioOut::for_device(None, playback.device().into(), options)?;
        let ticks_left = playback.last_tick() + RELEASE_TICKS;
        Ok(Self { playback, audio, ticks_left, next: None, outcome: None })
    }

    /// Plays the ticks that are due, and says when the next is.
    pub(in crate::host) fn turn(&mut self, now: Duration) -> Option<Duration> {
        while self.outcome.is_none() {
            let (mut due, pit) = self.next.unwrap_or((now, 0));
            if due > now {
                return Some(due);
            }
            if now - due > STALL {
                due = now;
                self.audio.pause();
            }
            match self.tick() {
                Ok(later) => self.next = Some((due + wall_time(later - pit, 1.0), later)),
                Err(error) => self.outcome = Some(Err(error)),
            }
        }
        None
    }

    fn tick(&mut self) -> Result<u64> {
        let mut commands = Vec::new();
        let pit = self.playback.next_commands(&mut commands)?;
        self.ticks_left -= 1;
        self.outcome = (self.ticks_left == 0).then_some(Ok(()));
        self.audio.play(&commands, pit, 1.0).warnings.pop().map_or(Ok(pit), Err)
    }
}

impl PlayingTune for Rc<RefCell<PageTune>> {
    fn outcome(&mut self) -> Option<Result<()>> {
        self.borrow().outcome.clone()
    }
}
