//! The music of a presentation as a value (`docs/formats/audio.md`, section 1).

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::choice::{AudioEffect, TuneChoice};
use super::shadow::Shadow;
use super::signal::{Command, Emit, PIT_RATE, Signal, TICK_CYCLES};
use super::tunes::Repertoire;
use super::{MusicDevice, Sequencer, Start, Voice};
use crate::engine::machine::{Event, is_mission};
use crate::formats::osl::Tune;
use crate::game::Game;
use crate::{Error, error};

/// Only a graph that loads tunes in an endless loop gets near this; the rest is dropped.
const MAX_COMMANDS_A_STEP: usize = 1 << 21;

/// The sequencer, the driver, the pending tune and the CD's position.
///
/// It clones cheaply and ticks from emulated time alone, so it belongs in snapshots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Music {
    /// `None` when the music is off.
    state: Option<MusicState>,
    device: MusicDevice,
    inherited: Option<u8>,
    pit: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct MusicState {
    shared: SharedMusic,
    sequencer: Sequencer,
    shadow: Shadow,
    plays_cd: bool,
    /// Whether the driver has been initialised.
    started: bool,
    /// The tune selected last, or before the start the inherited one.
    selected: Option<u8>,
    choice: TuneChoice,
    /// The track, and the timer cycle at which it began.
    cd: Option<(u8, u64)>,
}

/// What all snapshots of one run share. It cannot change a result, so it takes no part in equality.
#[derive(Clone)]
struct SharedMusic {
    repertoire: Arc<Repertoire>,
    warnings: Arc<Mutex<MusicWarnings>>,
}

#[derive(Default)]
struct MusicWarnings {
    given: BTreeSet<String>,
    waiting: Vec<Error>,
}

/// What the music is doing, for display.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MusicStatus {
    /// The tune that is playing.
    pub tune: Option<TuneStatus>,
    /// The tune that will take the place of the next one asked for.
    pub pending: Option<u8>,
    /// The nine FM voices or the sixteen MIDI channels.
    pub voices: Vec<Voice>,
    /// The CD track started last, unless it was stopped.
    pub cd: Option<CdStatus>,
}

/// A playing tune.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TuneStatus {
    /// Its number in the launcher's list.
    pub number: u8,
    /// Its path in the game.
    pub name: String,
    /// The position in its order list.
    pub position: u8,
    /// The row of that position's pattern.
    pub row: usize,
}

/// A playing CD track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CdStatus {
    /// Its number on the disc.
    pub track: u8,
    /// The time since it began.
    pub seconds: f64,
}

impl Music {
    /// The music before a presentation's first retrace. `inherited` is a tune that plays from the start.
    pub fn new(game: &Game, device: MusicDevice, inherited: Option<u8>) -> Self {
        let state = device.driver().map(|driver| {
            let repertoire = Repertoire::new(game, driver);
            MusicState {
                sequencer: Sequencer::new(driver, repertoire.launcher().clone()),
                shared: SharedMusic { repertoire: Arc::new(repertoire), warnings: Arc::default() },
                shadow: Shadow::default(),
                plays_cd: device == MusicDevice::Fm,
                started: false,
                selected: inherited,
                choice: TuneChoice::default(),
                cd: None,
            }
        });
        Self { state, device, inherited, pit: 0 }
    }

    /// The same presentation's music before its first retrace, on any device.
    pub(crate) fn afresh(&self, game: &Game, device: MusicDevice) -> Self {
        Self::new(game, device, self.inherited)
    }

    /// Another presentation's, on the same device.
    pub(crate) fn inheriting(&self, game: &Game, inherited: Option<u8>) -> Self {
        Self::new(game, self.device, inherited)
    }

    /// Reads its tunes ahead. A read error that may pass shows here, and so never as silence.
    pub(crate) fn load_tunes(&self, game: &Game) -> crate::Result<()> {
        self.state.as_ref().map_or(Ok(()), |state| state.shared.repertoire.load_all(game))
    }

    /// Runs the sequencer up to timer cycle `pit`, then follows that retrace's events.
    /// The commands are appended to `out` in order of time.
    pub fn step(&mut self, game: &Game, pit: u64, events: &[Event], out: &mut Vec<Command>) {
        let from = std::mem::replace(&mut self.pit, pit);
        let Some(state) = &mut self.state else { return };
        let first_new = out.len();
        if !std::mem::replace(&mut state.started, true) {
            state.start(game, &mut stamp(from, out, first_new));
        }
        for tick in from / TICK_CYCLES + 1..=pit / TICK_CYCLES {
            state.tick(&mut stamp(tick * TICK_CYCLES, out, first_new));
        }
        for event in events {
            state.follow(game, event, pit, &mut stamp(pit, out, first_new));
        }
        for command in &out[first_new..] {
            state.shadow.follow(command.signal);
        }
    }

    /// Warnings not yet taken from this value or any clone of it. Each is given once.
    pub fn take_warnings(&self) -> Vec<String> {
        error::messages(self.drain_warnings())
    }

    pub(crate) fn drain_warnings(&self) -> Vec<Error> {
        let waiting = |state: &MusicState| std::mem::take(&mut state.shared.warnings().waiting);
        self.state.as_ref().map(waiting).unwrap_or_default()
    }

    /// Keeps its warnings from its earlier clones, for a copy that plays ahead of them.
    pub(crate) fn warn_nobody(&mut self) {
        self.state.iter_mut().for_each(|state| state.shared.warnings = Arc::default());
    }

    /// Sends its warnings where those of `other` go.
    pub(crate) fn warn_like(&mut self, other: &Self) {
        if let (Some(state), Some(other)) = (&mut self.state, &other.state) {
            state.shared.warnings = other.shared.warnings.clone();
        }
    }

    /// What is playing.
    pub fn status(&self) -> MusicStatus {
        let Some(state) = &self.state else { return MusicStatus::default() };
        let tune = state.selected.zip(state.sequencer.place()).map(|(number, (position, row))| {
            TuneStatus { number, name: state.shared.repertoire.name(number), position, row }
        });
        let cd = state.cd.map(|(track, since)| CdStatus {
            track,
            seconds: self.pit.saturating_sub(since) as f64 / PIT_RATE as f64,
        });
        let voices = state.sequencer.driver.fm_voices();
        let voices = voices.unwrap_or_else(|| state.shadow.midi_voices());
        MusicStatus { tune, pending: state.choice.pending, voices, cd }
    }

    /// The timer cycle of the last step.
    pub(crate) fn pit(&self) -> u64 {
        self.pit
    }

    pub(super) fn cd(&self) -> Option<(u8, u64)> {
        self.state.as_ref()?.cd
    }

    /// The tune that is playing, whose instruments a device must hold.
    fn tune(&self) -> Option<&Arc<Tune>> {
        self.state.as_ref()?.sequencer.tune()
    }

    /// Sends what a device needs after power-on, unless the first step has yet to send it.
    pub(crate) fn send_initialisation(&self, out: Emit) {
        if let Some(state) = self.state.as_ref().filter(|state| state.started) {
            state.sequencer.initialise(out);
        }
    }

    /// Sends the instruments of the playing tune again.
    pub(crate) fn send_instruments(&self, out: Emit) {
        if let Some((state, tune)) = self.state.as_ref().zip(self.tune()) {
            // They loaded when the tune started, so they cannot fail now.
            let _ = state.sequencer.clone().load(tune, out);
        }
    }

    /// Sends the registers, or the channels' settings and held notes.
    pub(crate) fn send_state(&self, out: Emit) {
        if let Some(state) = self.state.as_ref().filter(|state| state.started) {
            state.shadow.replay(&state.sequencer.driver, out);
        }
    }
}

/// Turns signals into the commands of one instant.
fn stamp(pit: u64, commands: &mut Vec<Command>, first_new: usize) -> impl FnMut(Signal) {
    move |signal| {
        if commands.len() - first_new < MAX_COMMANDS_A_STEP {
            commands.push(Command { pit, signal });
        }
    }
}

impl MusicState {
    fn start(&mut self, game: &Game, out: Emit) {
        self.sequencer.initialise(out);
        if let Some(inherited) = self.selected {
            self.play(game, inherited, out);
        }
    }

    fn tick(&mut self, out: Emit) {
        if let (Err(cause), Some(number)) = (self.sequencer.tick(out), self.selected) {
            let name = self.shared.repertoire.name(number);
            self.shared.warn(Error::damaged(name, cause).with_remedy("the tune stops here"));
        }
    }

    fn follow(&mut self, game: &Game, event: &Event, pit: u64, out: Emit) {
        match *event {
            Event::Audio(audio) => match self.choice.follow(audio) {
                Some(AudioEffect::PlayTune(number)) => self.play(game, number, out),
                Some(AudioEffect::StopTune) => self.sequencer.stop(out),
                Some(AudioEffect::PlayTrack(track)) if self.plays_cd => {
                    self.cd = Some((track, pit));
                    out(Signal::CdPlay(track));
                }
                Some(AudioEffect::BadTrack(number)) if self.plays_cd => {
                    self.stop_cd(out);
                    self.shared
                        .warn(Error::script(format!("CD track {number} is not an audio track")));
                }
                Some(AudioEffect::StopCd) => self.stop_cd(out),
                _ => {}
            },
            // The flight that we pass over would have replaced the music, and stopped it on return.
            Event::Launch(ref name) if is_mission(name) => {
                self.sequencer.stop(out);
                self.stop_cd(out);
                self.choice = TuneChoice::default();
            }
            Event::End => {
                self.sequencer.stop(out);
                self.stop_cd(out);
            }
            _ => {}
        }
    }

    fn play(&mut self, game: &Game, number: u8, out: Emit) {
        self.sequencer.stop(out);
        self.selected = Some(number);
        let repertoire = &self.shared.repertoire;
        if let Some(notice) = repertoire.notice().filter(|_| !game.is_demo()) {
            self.shared.warn(crate::ErrorKind::Missing.error(notice));
        }
        let started = repertoire.tune(game, number).and_then(|tune| {
            let played = self.sequencer.play(tune, Start::default(), out);
            played.map_err(|cause| Error::damaged(repertoire.name(number), cause))
        });
        if let Err(error) = started {
            self.shared.warn(error.with_remedy("silence takes its place"));
        }
    }

    fn stop_cd(&mut self, out: Emit) {
        if self.cd.take().is_some() {
            out(Signal::CdStop);
        }
    }
}

impl SharedMusic {
    fn warnings(&self) -> MutexGuard<'_, MusicWarnings> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn warn(&self, warning: Error) {
        let mut warnings = self.warnings();
        if warnings.given.insert(warning.message().into()) {
            warnings.waiting.push(warning);
        }
    }
}

impl PartialEq for SharedMusic {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for SharedMusic {}

impl fmt::Debug for SharedMusic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedMusic").finish_non_exhaustive()
    }
}
