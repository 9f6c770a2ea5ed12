//! Straight play without a window or a history.

use std::time::Duration;

use super::run::Cursor;
use super::{InputScript, Timeline};
use crate::machine::{LoopDetector, Machine, Position, Retrace, Settings};
use crate::sound::{Music, MusicDevice};
use crate::{Error, Game, Result};

/// How long a graph may play without a limit before it is taken never to end.
const PATIENCE: Duration = Duration::from_secs(3600);

/// Plays a presentation one retrace at a time, answering every request at once from the input script.
#[derive(Clone)]
pub struct Playback {
    machine: Machine,
    script: InputScript,
    cursor: Cursor,
    limit: Option<u64>,
    loops: LoopDetector,
}

impl Playback {
    /// Playback that is about to take its first step.
    pub fn new(game: &Game, settings: &Settings, script: InputScript) -> Result<Self> {
        let machine = Machine::new(game, settings)?;
        script.check(&machine)?;
        Ok(Self::resume(machine, script, Cursor::default()))
    }

    pub(super) fn resume(machine: Machine, script: InputScript, cursor: Cursor) -> Self {
        Self { machine, script, cursor, limit: None, loops: LoopDetector::default() }
    }

    /// Stops after this many retraces in all. Without a limit, a graph that never ends is an error.
    pub fn with_limit(self, limit: Option<u64>) -> Self {
        Self { limit, ..self }
    }

    /// Runs one retrace, which is one row of a trace. Gives false when there was none left.
    pub fn step(&mut self) -> Result<bool> {
        let retrace = self.machine.position().retrace;
        if self.machine.has_ended() || self.limit.is_some_and(|limit| retrace.0 >= limit) {
            return Ok(false);
        }
        if self.limit.is_none()
            && let Some(reason) = self.why_endless()
            && let Some(node) = self.machine.node()
        {
            return Err(Error::new(format!("{node}: {reason}"))
                .with_hint("give it input with --input FILE, or a length with --max-retraces N"));
        }
        while self.machine.position().retrace == retrace {
            self.cursor.advance(&mut self.machine, &self.script)?;
        }
        Ok(true)
    }

    /// Goes straight to the start of a retrace, by the path that a player's seek takes.
    pub(crate) fn starting_at(self, settings: &Settings, retrace: Retrace) -> Result<Self> {
        let furthest = self.limit.unwrap_or(settings.refresh.retraces_in(PATIENCE) + 1);
        let game = self.machine.game();
        let mut timeline =
            Timeline::new(game, settings, self.script, Music::new(game, MusicDevice::Off, None))?;
        let target = Position::start_of(retrace.min(Retrace(furthest)));
        timeline.seek(target)?;
        // Coming back from a checkpoint holds the history to the standard of straight play.
        timeline.replay_to(timeline.machine().position())?;
        Ok(timeline.into_playback().with_limit(self.limit))
    }

    /// The machine after the latest step.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// Whether a menu or an endless wait holds it, and the script has no input left.
    pub fn is_stuck(&self) -> bool {
        self.cursor.is_at_end(&self.script) && self.machine.waits_for_input()
    }

    /// Takes the machine's warnings so far.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.machine.take_warnings()
    }

    fn why_endless(&mut self) -> Option<&'static str> {
        let results_repeat = self.cursor.result + 1 >= self.script.results.len();
        let is_unaided = self.cursor.is_at_end(&self.script) && results_repeat;
        if self.is_stuck() {
            Some(match self.machine.menu() {
                Some(_) => {
                    "it never ends: this menu waits for a choice, and there is no input left"
                }
                None => "it never ends: this scene waits for a key, and there is no input left",
            })
        } else if is_unaided && self.loops.has_looped(&self.machine) {
            Some("it never ends: it comes round to this scene for ever")
        } else if self.machine.retrace().0 >= self.machine.refresh().retraces_in(PATIENCE) {
            Some("it has not ended after an hour of emulated time")
        } else {
            None
        }
    }
}
