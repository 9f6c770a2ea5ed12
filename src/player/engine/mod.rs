//! The thread that owns the timeline, the pacing and the synthesis.
//!
//! The window sends it orders and takes finished frames, so slow drawing cannot starve the sound.

mod hands;
mod journal;
mod pacer;
mod pictures;
mod pointing;
mod scout;
mod stats;
mod thread;
mod transport;

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub(crate) use journal::Journal;
pub(super) use pictures::Shot;
pub(crate) use stats::Stats;
#[cfg(test)]
pub(super) use transport::Transport;
pub(super) use transport::{Detail, Status, clock_time};

use super::action::Order;
use super::audio::AudioOptions;
use crate::machine::Settings;
use crate::timeline::InputScript;
use crate::{Game, Result};
use pictures::Mailbox;

/// What to play.
pub(crate) struct Presentation {
    pub(crate) game: Game,
    pub(crate) settings: Settings,
    pub(crate) script: InputScript,
    /// The tune to start with, in place of the one that the game would have playing.
    pub(crate) tune: Option<u8>,
    pub(crate) max_retraces: Option<u64>,
    pub(crate) journal: Option<Journal>,
}

impl Presentation {
    /// One that plays to its end, with no input but the viewer's.
    pub(crate) fn new(game: Game, settings: Settings) -> Self {
        Self {
            game,
            settings,
            script: InputScript::default(),
            tune: None,
            max_retraces: None,
            journal: None,
        }
    }
}

enum Message {
    Order(Order),
    Volume(f32),
    Inspect(bool),
    /// The window is ready, so the clock can start.
    Start(Duration, Duration),
}

/// Something to tell the viewer.
pub(super) enum Notice {
    /// The effect of an order.
    Feedback(String),
    Warning(String),
}

/// What the two threads share. Neither holds the lock for longer than a copy takes.
#[derive(Default)]
struct Board {
    mailbox: Mailbox,
    status: Status,
    stats: Stats,
    notices: Vec<Notice>,
}

#[derive(Clone, Default)]
struct SharedBoard(Arc<Mutex<Board>>);

impl SharedBoard {
    fn lock(&self) -> MutexGuard<'_, Board> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The window's end of the engine.
pub(super) struct Engine {
    messages: Sender<Message>,
    board: SharedBoard,
    thread: JoinHandle<Result<()>>,
    has_started: bool,
}

impl Engine {
    /// Opens the sound and loads the graph. `wake` is called whenever there is something new to draw.
    pub(super) fn spawn(
        presentation: Presentation,
        audio: AudioOptions,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (messages, inbox) = channel();
        let board = SharedBoard::default();
        let shared = board.clone();
        let thread = std::thread::spawn(move || {
            let report = thread::run(presentation, &audio, inbox, shared, &wake);
            wake();
            report
        });
        Self { messages, board, thread, has_started: false }
    }

    pub(super) fn start(&mut self, first_frame: Duration, graphics: Duration) {
        if !std::mem::replace(&mut self.has_started, true) {
            self.send(Message::Start(first_frame, graphics));
        }
    }

    pub(super) fn order(&self, order: Order) {
        self.send(Message::Order(order));
    }

    pub(super) fn set_volume(&self, gain: f32) {
        self.send(Message::Volume(gain));
    }

    pub(super) fn inspect(&self, is_inspected: bool) {
        self.send(Message::Inspect(is_inspected));
    }

    fn send(&self, message: Message) {
        // An engine that has finished has no use for it.
        let _ = self.messages.send(message);
    }

    /// Brings `shot` up to date. Gives how far its retrace has gone, from 0 to 1, if playback is running.
    pub(super) fn take_picture(&self, shot: &mut Shot, now: Instant) -> Option<f32> {
        self.board.lock().mailbox.take(shot, now)
    }

    pub(super) fn status(&self) -> Status {
        self.board.lock().status.clone()
    }

    pub(super) fn stats(&self) -> Stats {
        let board = self.board.lock();
        Stats { presented: board.mailbox.presented(), ..board.stats }
    }

    pub(super) fn take_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut self.board.lock().notices)
    }

    /// Whether the thread has let go of the board, which it does before its last call of `wake`.
    pub(super) fn is_finished(&self) -> bool {
        Arc::strong_count(&self.board.0) == 1
    }

    /// Stops playback if it is still going.
    pub(super) fn finish(self) -> Result<()> {
        drop(self.messages);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
