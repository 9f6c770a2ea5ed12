//! One tune played by itself, outside any presentation.

use std::io::{BufWriter, Write};
use std::sync::Arc;

use super::signal::{Command, Signal, TICK_CYCLES};
use super::{DriverLog, Sequencer, Start, TuneLists, first_pass};
use crate::formats::launcher::Launcher;
use crate::formats::osl::{Device, Tune};
use crate::formats::{FormatError, ra};
use crate::{Error, Game, Result};

/// Time for the last notes to ring out: a second and a half.
pub(crate) const RELEASE_TICKS: u64 = 82;

/// A tune from its start at the volume of presentations, a tick at a time.
pub(crate) struct TunePlayback {
    name: String,
    tune: Arc<Tune>,
    launcher: Arc<Launcher>,
    sequencer: Sequencer,
    /// The number of the next tick. Tick 0 prepares the device and loads the tune.
    tick: u64,
    /// The last tick that plays; the notes are released at the next.
    last_tick: u64,
    signals: Vec<Signal>,
}

impl TunePlayback {
    /// Reads a tune, RA-packed or not, that plays for ever. `name` is for messages.
    pub(crate) fn new(name: &str, bytes: Vec<u8>, launcher: Arc<Launcher>) -> Result<Self> {
        let tune = ra::unpack_if_packed(bytes).and_then(|bytes| Tune::parse(&bytes));
        let tune = Arc::new(tune.map_err(|cause| Error::damaged(name, cause))?);
        let sequencer = Sequencer::new(tune.device(), launcher.clone());
        let name = name.to_owned();
        Ok(Self {
            name,
            tune,
            launcher,
            sequencer,
            tick: 0,
            last_tick: u64::MAX,
            signals: Vec::new(),
        })
    }

    /// Reads a tune that plays up to where it repeats, with the driver tables of its game.
    pub(crate) fn once(name: &str, bytes: Vec<u8>, game: Option<&Game>) -> Result<Self> {
        let launcher = game.map(|game| TuneLists::of(game).launcher().clone());
        let mut playback = Self::new(name, bytes, launcher.unwrap_or_default())?;
        playback.limit(None)?;
        Ok(playback)
    }

    /// Ends the tune after `ticks`, or else where it would first repeat. Returns that length.
    pub(crate) fn limit(&mut self, ticks: Option<u64>) -> Result<u64> {
        self.last_tick = match ticks {
            Some(ticks) => ticks,
            None => first_pass(&self.tune).map_err(|cause| self.error(cause))?.ticks,
        };
        Ok(self.last_tick)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn tune(&self) -> &Tune {
        &self.tune
    }

    pub(crate) fn device(&self) -> Device {
        self.tune.device()
    }

    pub(crate) fn last_tick(&self) -> u64 {
        self.last_tick
    }

    /// The signals of the next tick.
    pub(crate) fn next_signals(&mut self) -> Result<&[Signal]> {
        self.signals.clear();
        let out = &mut |signal| self.signals.push(signal);
        let played = if self.tick == 0 {
            self.sequencer.initialise(out);
            self.sequencer.play(self.tune.clone(), Start::default(), out)
        } else {
            if self.tick > self.last_tick {
                self.sequencer.stop(out);
            }
            self.sequencer.tick(out)
        };
        self.tick += 1;
        played.map_err(|cause| self.error(cause))?;
        Ok(&self.signals)
    }

    /// Replaces `commands` with those of the next tick, and returns its timer cycle.
    pub(crate) fn next_commands(&mut self, commands: &mut Vec<Command>) -> Result<u64> {
        let pit = self.tick * TICK_CYCLES;
        commands.clear();
        commands.extend(self.next_signals()?.iter().map(|&signal| Command { pit, signal }));
        Ok(pit)
    }

    /// Writes the driver log up to the last tick.
    pub(crate) fn write_log(mut self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::new(out);
        let mut log = DriverLog::new(&mut out, self.device(), &self.launcher)?;
        for tick in 0..=self.last_tick {
            log.write(tick, self.next_signals()?)?;
        }
        Ok(out.flush()?)
    }

    fn error(&self, cause: FormatError) -> Error {
        Error::damaged(&self.name, cause)
    }
}
