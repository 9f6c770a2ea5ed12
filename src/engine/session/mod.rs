//! The live player as a value.
//!
//! A [`Session`] takes orders, is handed the time, does long work in slices and gives a [`View`].
//! It owns no thread, clock, file or device, so a host is a thin loop. `examples/embed.rs` is one
//! with a window; this one has neither picture nor sound:
//!
//! ```
//! use std::time::Duration;
//!
//! use retrace::machine::{Key, Settings};
//! use retrace::session::{Activity, Order, Silence};
//! use retrace::sound::{Music, MusicDevice};
//! use retrace::timeline::{InputScript, Timeline};
//! use retrace::{Game, Session};
//!
//! let game = Game::demo()?;
//! let music = Music::new(&game, MusicDevice::Off, None);
//! let timeline = Timeline::new(&game, &Settings::new("film"), InputScript::default(), music)?;
//! let mut session = Session::new(timeline);
//! let mut now = Duration::ZERO;
//! while let Some(due) = session.tick(now, &mut Silence) {
//!     session.handle(Order::Key(Key::Escape));
//!     now = due;
//! }
//! assert_eq!(session.view().activity, Activity::Ended);
//! # Ok::<(), retrace::Error>(())
//! ```

mod input_recorder;
mod lookahead;
mod obey;
mod order;
mod outset;
mod pacer;
mod pacing;
mod pictures;
mod pointing;
pub(crate) mod question;
mod restart;
mod sink;
mod sound_delay;
#[cfg(test)]
pub(crate) mod tests;
mod tick;
mod view;

use std::sync::Arc;

use crate::Error;
use crate::engine::machine::{Frame, Locale, Machine, Retrace};
use crate::engine::timeline::{Breakpoint, Direction, InputScript, Search, Timeline};
use input_recorder::InputRecorder;
pub use lookahead::{Budget, Lookahead, Progress};
pub use order::{Heading, Order};
pub use outset::Outset;
use pacer::{Pacer, Speed};
pub use pacing::Pacing;
use pacing::PacingLog;
pub(crate) use pacing::milliseconds;
use pictures::DelayLine;
pub use pictures::TimedFrame;
pub(crate) use pointing::point_in_box;
use question::Question;
pub use sink::{Delivery, Silence, SoundSink};
pub(crate) use sound_delay::MOST_SOUND_DELAY;
use sound_delay::SoundDelay;
pub use view::{Activity, Arrival, Notice, View};

/// One presentation being watched: its pacing, seeking, cards, look-ahead and sound.
#[derive(Clone)]
pub struct Session {
    timeline: Timeline,
    state: SessionState,
    speed: Speed,
    input: InputRecorder,
    /// What the viewer has changed the language to, if anything.
    language: Option<Locale>,
    /// None while a host has borrowed it.
    lookahead: Option<Box<Lookahead>>,
    breakpoints: Arc<[Breakpoint]>,
    /// Whether a debugger is open. Only then do breakpoints stop play.
    is_inspected: bool,
    limit: u64,
    pictures: DelayLine,
    sound: SoundState,
    sound_delay: SoundDelay,
    glimpse: Option<(Retrace, Frame)>,
    pacing: PacingLog,
    notices: Vec<Notice>,
}

#[derive(Clone)]
enum SessionState {
    Playing(Pacer),
    Paused,
    AtCard(Afterwards),
    Searching { search: Box<Search>, step: Option<Direction>, then: Afterwards },
    Ended,
    Failed(Error),
}

/// What the viewer wants once a card or a search is out of the way.
#[derive(Clone, Copy, PartialEq)]
enum Afterwards {
    Play,
    Pause,
}

/// What the sink has to be told at the next tick.
#[derive(Clone, Copy, PartialEq)]
enum SoundState {
    Paused,
    Flowing,
    /// The timeline has left its course, and the sound must follow.
    Stale,
}

impl Session {
    /// A session that starts to play at its first [`tick`](Self::tick).
    pub fn new(mut timeline: Timeline) -> Self {
        // An input script is played by the rules of a trace, until the viewer takes over.
        if **timeline.script() == InputScript::default() {
            timeline.ask_viewer(Question::arises);
        }
        let mut session = Self {
            state: SessionState::Paused,
            speed: Speed::NORMAL,
            input: InputRecorder::default(),
            language: None,
            lookahead: Some(Lookahead::of(&timeline).into()),
            breakpoints: Arc::default(),
            is_inspected: false,
            limit: u64::MAX,
            pictures: DelayLine::default(),
            sound: SoundState::Paused,
            sound_delay: SoundDelay::default(),
            glimpse: None,
            pacing: PacingLog::default(),
            notices: Vec::new(),
            timeline,
        };
        if session.machine().position() != Default::default() {
            session.follow_jump();
        }
        session.settle(Afterwards::Play);
        session
    }

    /// Ends after this many retraces in all.
    pub fn with_limit(self, limit: Option<u64>) -> Self {
        Self { limit: limit.unwrap_or(u64::MAX), ..self }
    }

    /// The run so far, which has the machine and the recording.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Takes a search, or else the look-ahead, a slice further.
    pub fn work(&mut self, budget: Budget) -> Progress {
        if matches!(self.state, SessionState::Searching { .. }) {
            self.search_on(budget);
        } else if let Some(mut lookahead) = self.lend_lookahead() {
            lookahead.work(budget);
            self.return_lookahead(lookahead);
        } else {
            return Progress::Idle;
        }
        Progress::Busy
    }

    /// The look-ahead, if it has work to do, for a host that would do that on another thread.
    pub fn lend_lookahead(&mut self) -> Option<Box<Lookahead>> {
        self.lookahead.take_if(|lookahead| lookahead.prepare(&self.timeline))
    }

    /// Takes what a lent look-ahead has found, unless the viewer has changed the future meanwhile.
    pub fn return_lookahead(&mut self, lookahead: Box<Lookahead>) {
        self.timeline.adopt(lookahead.findings());
        self.lookahead = Some(lookahead);
    }

    /// What there is to show, with the notices since the last call.
    pub fn view(&mut self) -> View {
        self.notices.extend(self.timeline.drain_warnings().into_iter().map(Notice::Warning));
        let timeline = &self.timeline;
        View {
            picture: self.pictures.shown().clone(),
            activity: match &self.state {
                SessionState::Playing(_) => Activity::Playing,
                SessionState::Paused => Activity::Paused,
                SessionState::AtCard(_) => Activity::AtCard,
                SessionState::Searching { .. } => Activity::Searching,
                SessionState::Ended => Activity::Ended,
                SessionState::Failed(error) => Activity::Failed(error.clone()),
            },
            machine: timeline.machine().clone(),
            music: timeline.music().clone(),
            last: timeline.frontier().shown(),
            pacing: self.pacing.summary(),
            notices: std::mem::take(&mut self.notices),
            glimpse: self.glimpse.clone(),
            is_replaying: timeline.is_replaying(),
            origin: timeline.origin(),
            lanes: timeline.lanes().clone(),
            script: timeline.script().clone(),
            breakpoints: self.breakpoints.clone(),
        }
    }

    fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    fn wish(&self) -> Afterwards {
        match self.state {
            SessionState::Playing(_) | SessionState::Ended => Afterwards::Play,
            SessionState::Paused | SessionState::Failed(_) => Afterwards::Pause,
            SessionState::AtCard(then) | SessionState::Searching { then, .. } => then,
        }
    }

    /// Enters the state that the timeline's place and the viewer's wish come to.
    fn settle(&mut self, wish: Afterwards) {
        let state = match (wish, &self.state) {
            _ if self.timeline.is_asking() => SessionState::AtCard(wish),
            (Afterwards::Pause, _) => SessionState::Paused,
            (Afterwards::Play, SessionState::Playing(_)) => return,
            (Afterwards::Play, _) => {
                SessionState::Playing(Pacer::new(self.machine().refresh(), self.speed))
            }
        };
        self.enter(state);
    }

    fn enter(&mut self, state: SessionState) {
        if !matches!(state, SessionState::Playing(_)) {
            self.pictures.show_at_once(self.timeline.machine());
        }
        self.state = state;
    }

    fn follow_jump(&mut self) {
        self.sound = SoundState::Stale;
        self.pictures.show_at_once(self.timeline.machine());
    }
}
