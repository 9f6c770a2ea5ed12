//! Straight play without a window or a history.

use std::fmt::{self, Display};
use std::time::Duration;

use super::run::Cursor;
use super::{InputScript, Timeline};
use crate::engine::machine::{
    Control, Locale, LoopDetector, Machine, Phase, Position, Retrace, Settings,
};
use crate::engine::sound::{Music, MusicDevice};
use crate::formats::graph::Place;
use crate::{Error, Game, Result};

/// How long a graph may play without a limit.
const LONGEST: Duration = Duration::from_secs(3600);
/// How many statements it may run. One retrace can hold 65,536, so time alone bounds little.
const MOST_STATEMENTS: u64 = 2_000_000;

/// Why a [`Playback`] will not go on alone. It prints as a clause about the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Halt {
    /// The presentation is over.
    Ended,
    /// It has run as many retraces as [`Playback::with_limit`] allows.
    Limit,
    /// A menu waits for a choice, and the script has no input left.
    Menu,
    /// A scene waits for a key, and the script has no input left.
    Key,
    /// It has made a request that the caller of [`Playback::play`] wants to stop at.
    Question,
    /// It has come round to a scene in just the state of an earlier time.
    Loop,
    /// It has played for an hour of emulated time. It may yet end.
    OutOfRetraces,
    /// It has run two million statements. It may yet end.
    OutOfStatements,
}

impl Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ended => "it has ended",
            Self::Limit => "it has reached its limit of retraces",
            Self::Menu => "it never ends: this menu waits for a choice, and there is no input left",
            Self::Key => "it never ends: this scene waits for a key, and there is no input left",
            Self::Question => "it waits for an answer",
            Self::Loop => "it never ends: it comes round to this scene for ever",
            Self::OutOfRetraces => "it has not ended after an hour of emulated time",
            Self::OutOfStatements => "it has not ended after 2 million statements",
        })
    }
}

/// Plays a presentation one retrace at a time, answering every request at once from the input script.
#[derive(Clone)]
pub struct Playback {
    machine: Machine,
    script: InputScript,
    cursor: Cursor,
    limit: Option<u64>,
    loops: LoopDetector,
    has_looped: bool,
    statements: u64,
}

impl Playback {
    /// Playback that is about to take its first step.
    pub fn new(game: &Game, settings: &Settings, script: InputScript) -> Result<Self> {
        let machine = Machine::new(game, settings)?;
        script.check(&machine)?;
        let (cursor, loops) = (Cursor::default(), LoopDetector::default());
        Ok(Self { machine, script, cursor, limit: None, loops, has_looped: false, statements: 0 })
    }

    /// Stops after this many retraces in all. Without a limit, a graph that never ends is an error.
    pub fn with_limit(self, limit: Option<u64>) -> Self {
        Self { limit, ..self }
    }

    /// Makes playback that has yet to move show one statement alone. Unlike starting anew, this
    /// does not declare every variable again.
    pub(crate) fn confined_to(mut self, place: Place, language: Locale) -> Result<Self> {
        self.machine.confine_to(place, language)?;
        Ok(self)
    }

    /// Runs one retrace, which is one row of a trace. Gives false when there was none left.
    pub fn step(&mut self) -> Result<bool> {
        match self.try_step(|_| false)? {
            None => Ok(true),
            Some(Halt::Ended | Halt::Limit) => Ok(false),
            // A finding is a run that was broken off, so it is over once it needs more input.
            Some(Halt::Menu | Halt::Key | Halt::Loop) if self.is_past_finding() == Some(true) => {
                Ok(false)
            }
            Some(halt) => {
                Err(Error::script(format!("{}: {halt}", self.machine.innermost().node()))
                    .with_hint(match halt {
                        Halt::OutOfStatements => "give it a length with --max-retraces N",
                        _ => "give it input with --input FILE, or a length with --max-retraces N",
                    }))
            }
        }
    }

    /// Plays as far as it goes alone, and tells why that is no further. It calls `watch` after each
    /// retrace, and stops at a request for which `is_question` holds.
    pub fn play(
        &mut self,
        mut is_question: impl FnMut(&Machine) -> bool,
        mut watch: impl FnMut(&mut Self),
    ) -> Result<Halt> {
        loop {
            match self.try_step(&mut is_question)? {
                Some(halt) => return Ok(halt),
                None => watch(self),
            }
        }
    }

    /// Runs to the end of the retrace, or tells why not.
    fn try_step(&mut self, mut is_question: impl FnMut(&Machine) -> bool) -> Result<Option<Halt>> {
        if let Some(halt) = self.halt() {
            return Ok(Some(halt));
        }
        let retrace = self.machine.position().retrace;
        while self.machine.position().retrace == retrace {
            self.statements += u64::from(self.machine.phase() == Phase::Statements);
            self.cursor.advance(&mut self.machine, &self.script)?;
            if self.machine.request().is_some() && is_question(&self.machine) {
                return Ok(Some(Halt::Question));
            }
        }
        let results_repeat = self.cursor.result + 1 >= self.script.results.len();
        if self.limit.is_none() && self.cursor.is_at_end(&self.script) && results_repeat {
            self.has_looped |= self.loops.has_looped(&self.machine);
        }
        Ok(None)
    }

    /// What keeps it from its next retrace. A limit takes the place of every reason but the end.
    fn halt(&self) -> Option<Halt> {
        let (machine, may_rest) = (&self.machine, self.is_past_finding() != Some(false));
        if machine.has_ended() {
            Some(Halt::Ended)
        } else if let Some(limit) = self.limit {
            (machine.position().retrace.0 >= limit).then_some(Halt::Limit)
        } else if may_rest && self.is_stuck() {
            Some(if machine.menu().is_some() { Halt::Menu } else { Halt::Key })
        } else if may_rest && self.has_looped {
            Some(Halt::Loop)
        } else if machine.retrace().0 >= machine.refresh().retraces_in(LONGEST) {
            Some(Halt::OutOfRetraces)
        } else {
            (self.statements >= MOST_STATEMENTS).then_some(Halt::OutOfStatements)
        }
    }

    /// None unless the script names a position.
    fn is_past_finding(&self) -> Option<bool> {
        self.script.header.position.map(|position| self.machine.position() >= position)
    }

    /// Goes straight to the start of a retrace, by the path that a player's seek takes.
    pub(crate) fn starting_at(mut self, settings: &Settings, retrace: Retrace) -> Result<Self> {
        let furthest = match self.limit {
            Some(limit) => Retrace(limit),
            // A seek knows no bounds, so straight play finds out how far it may go.
            None => {
                while self.machine.position().retrace < retrace
                    && self.try_step(|_| false)?.is_none()
                {}
                self.machine.position().retrace
            }
        };
        let game = self.machine.game();
        let mut timeline =
            Timeline::new(game, settings, self.script, Music::new(game, MusicDevice::Off, None))?;
        timeline.seek(Position::start_of(retrace.min(furthest)))?;
        // Coming back from a checkpoint holds the history to the standard of straight play.
        timeline.replay_to(timeline.machine().position())?;
        let (machine, script, cursor) = timeline.into_parts();
        Ok(Self { machine, script, cursor, ..self })
    }

    /// Takes input besides the script's.
    pub(crate) fn control(&mut self, control: Control) {
        self.machine.control(control);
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

    pub(crate) fn drain_warnings(&mut self) -> Vec<Error> {
        self.machine.drain_warnings()
    }
}
