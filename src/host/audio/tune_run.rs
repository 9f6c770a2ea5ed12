//! One tune played by itself, by whoever calls it on time: a thread, or a page's event loop.

use std::time::Duration;

use super::{AudioOptions, AudioOut};
use crate::engine::session::SoundSink;
use crate::engine::sound::tune_playback::{RELEASE_TICKS, TunePlayback};
use crate::host::wall_time::wall_time;
use crate::{ErrorKind, Result};

/// A longer delay, such as a suspend or a hidden tab, counts as a pause.
const STALL: Duration = Duration::from_millis(500);

pub(in crate::host) struct TuneRun {
    playback: TunePlayback,
    pub(super) audio: AudioOut,
    ticks_left: u64,
    /// When the next tick is due, and the timer cycle of the last.
    next: Option<(Duration, u64)>,
    /// How it ended, once it has.
    pub(in crate::host) outcome: Option<Result<()>>,
}

impl TuneRun {
    /// Opens the device that the tune is for, whichever `options` names.
    pub(in crate::host) fn open(playback: TunePlayback, options: &AudioOptions) -> Result<Self> {
        let audio = AudioOut::for_device(None, playback.device().into(), options)?;
        let ticks_left = 1 + playback.last_tick() + RELEASE_TICKS;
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

    /// Plays the next tick at once, and gives its timer cycle. The first only prepares the device.
    pub(super) fn tick(&mut self) -> Result<u64> {
        let mut commands = Vec::new();
        let pit = self.playback.next_commands(&mut commands)?;
        self.ticks_left -= 1;
        self.outcome = (self.ticks_left == 0).then_some(Ok(()));
        if !self.audio.play(&commands, pit, 1.0).warnings.is_empty() {
            return Err(ErrorKind::Io.error("the device that was playing the tune went away"));
        }
        Ok(pit)
    }
}
