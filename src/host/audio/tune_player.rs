//! Plays one tune by itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::{AudioOptions, AudioOut, Output};
use crate::engine::session::SoundSink;
use crate::engine::sound::TuneLists;
use crate::engine::sound::tune_playback::{RELEASE_TICKS, TunePlayback};
use crate::game::Game;
use crate::host::wall_time::wall_time;
use crate::tools::parallel::{self, Job};
use crate::ui::platform::PlayingTune;
use crate::{ErrorKind, Result};

/// A longer delay, such as a suspend, counts as a pause.
const STALL: Duration = Duration::from_millis(500);

/// A tune playing on a thread of its own, until it ends or this is dropped.
pub(crate) struct TunePlayer {
    stop: Arc<AtomicBool>,
    thread: Option<Job<Result<()>>>,
}

impl TunePlayer {
    /// Plays a tune's bytes, RA-packed or not, up to where it repeats, with the game's driver tables.
    pub(crate) fn start(
        name: &str,
        bytes: Vec<u8>,
        game: Option<&Game>,
        options: &AudioOptions,
    ) -> Result<Self> {
        let launcher = game.map(|game| TuneLists::of(game).launcher().clone());
        let mut playback = TunePlayback::new(name, bytes, launcher.unwrap_or_default())?;
        playback.limit(None)?;
        Ok(Self::perform(playback, options))
    }

    /// Plays on the device that the tune is for, whichever `options` names.
    pub(crate) fn perform(playback: TunePlayback, options: &AudioOptions) -> Self {
        let stop = Arc::<AtomicBool>::default();
        let (stopped, options) = (stop.clone(), options.clone());
        Self { stop, thread: Some(parallel::spawn(move || play(playback, &options, &stopped))) }
    }

    /// Waits for the end. An error says why the tune could not be heard.
    pub(crate) fn wait(&mut self) -> Result<()> {
        self.thread.take().map_or(Ok(()), Job::join)
    }
}

impl PlayingTune for TunePlayer {
    fn outcome(&mut self) -> Option<Result<()>> {
        self.thread.as_ref().is_none_or(Job::is_finished).then(|| self.wait())
    }
}

impl Drop for TunePlayer {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
    }
}

fn play(mut playback: TunePlayback, options: &AudioOptions, stop: &AtomicBool) -> Result<()> {
    let mut audio = AudioOut::for_device(None, playback.device().into(), options)?;
    let mut commands = Vec::new();
    playback.next_commands(&mut commands)?;
    audio.play(&commands, 0, 1.0);
    match &mut audio.output {
        Output::Speakers(speakers) => speakers.wait_until_open().map_err(|fault| {
            ErrorKind::Missing
                .error(fault)
                .with_hint("`retrace tune FILE -o X.wav` writes the tune to a file")
        })?,
        Output::Port(port) => port.wait_until_sent(),
        Output::Silent => {}
    }

    let mut start = Instant::now();
    for _ in (0..playback.last_tick() + RELEASE_TICKS).take_while(|_| !stop.load(Relaxed)) {
        let pit = playback.next_commands(&mut commands)?;
        let due = start + wall_time(pit, 1.0);
        thread::sleep(due.saturating_duration_since(Instant::now()));
        if due.elapsed() > STALL {
            start += due.elapsed();
            audio.pause();
        }
        if !audio.play(&commands, pit, 1.0).warnings.is_empty() {
            return Err(ErrorKind::Io.error("the device that was playing the tune went away"));
        }
    }
    Ok(())
}
