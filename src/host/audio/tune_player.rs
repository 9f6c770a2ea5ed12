//! Plays one tune on a thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use super::{AudioOptions, Output, TuneRun};
use crate::engine::sound::tune_playback::TunePlayback;
use crate::tools::parallel::{self, Job};
use crate::ui::platform::PlayingTune;
use crate::{ErrorKind, Result};

/// A tune playing on a thread of its own, until it ends or this is dropped.
pub(crate) struct TunePlayer {
    stop: Arc<AtomicBool>,
    thread: Option<Job<Result<()>>>,
}

impl TunePlayer {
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

fn play(playback: TunePlayback, options: &AudioOptions, stop: &AtomicBool) -> Result<()> {
    let mut run = TuneRun::open(playback, options)?;
    if let Output::Speakers(speakers) = &mut run.audio.output {
        speakers.wait_until_open().map_err(|fault| {
            ErrorKind::Missing
                .error(fault)
                .with_hint("`retrace tune FILE -o X.wav` writes the tune to a file")
        })?;
    }
    run.tick()?;
    if let Output::Port(port) = &mut run.audio.output {
        port.wait_until_sent();
    }

    let start = Instant::now();
    while let Some(due) = run.turn(start.elapsed()).filter(|_| !stop.load(Relaxed)) {
        thread::sleep(due.saturating_sub(start.elapsed()));
    }
    run.outcome.unwrap_or(Ok(()))
}
