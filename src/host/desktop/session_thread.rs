//! A session on a thread of its own, so that slow drawing cannot starve the sound.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use super::journal::Journal;
use crate::engine::session::{Budget, Lookahead, Order, Progress, View, milliseconds};
use crate::host::audio::AudioOut;
use crate::host::mailbox::Mailbox;
use crate::host::window::Startup;
use crate::tools::parallel::{self, Job};
use crate::ui::platform::{AudioOptions, PlayRequest, Player, Purpose, Stats};
use crate::{Error, Game, Result, Session};

/// Short enough for an order to get its turn soon.
const SEARCH_SLICE: Budget = Budget(512);
/// Short enough for little to be lost when the viewer changes the future.
const LOOKAHEAD_SLICE: Budget = Budget(2048);

pub(super) struct WindowLink {
    /// What the window counts time from.
    pub(super) epoch: Instant,
    /// Set once it has drawn a frame, or given up. The clock waits for that.
    pub(super) startup: Arc<OnceLock<Option<Startup>>>,
    pub(super) redraw: fn(),
}

enum SessionMessage {
    Order(Order),
    Restart(Option<Game>, AudioOptions),
    Volume(f32),
    Explored(Box<Lookahead>),
    Stop,
}

/// What the two threads share. Neither holds the lock for longer than a copy takes.
#[derive(Default)]
struct Board {
    mailbox: Mailbox,
    stats: Stats,
    failure: Option<Error>,
}

fn lock(board: &Mutex<Board>) -> MutexGuard<'_, Board> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct SessionThread {
    messages: Sender<SessionMessage>,
    board: Arc<Mutex<Board>>,
    job: Job<Result<()>>,
}

impl SessionThread {
    pub(super) fn start(
        request: PlayRequest,
        audio: AudioOptions,
        window: WindowLink,
        journal: Option<Journal>,
    ) -> Self {
        let ((messages, inbox), board) = (channel(), Arc::<Mutex<Board>>::default());
        let (explored, shared) = (messages.clone(), board.clone());
        let job = parallel::spawn(move || {
            let audio = AudioOut::open(&request.game, &audio);
            match request.into_session(audio.device()) {
                Ok(session) => {
                    let (explorer, board) = (explorer(explored), shared);
                    SessionLoop { session, audio, window, board, explorer, journal }.run(&inbox)
                }
                Err(error) => {
                    lock(&shared).failure = Some(error);
                    (window.redraw)();
                    Ok(())
                }
            }
        });
        Self { messages, board, job }
    }

    fn send(&self, message: SessionMessage) {
        // A session that could not start has no use for it.
        let _ = self.messages.send(message);
    }
}

impl Player for SessionThread {
    fn handle(&mut self, order: Order) {
        self.send(SessionMessage::Order(order));
    }

    fn restart(&mut self, rebuilt: Option<Game>, audio: AudioOptions) {
        self.send(SessionMessage::Restart(rebuilt, audio));
    }

    fn set_volume(&mut self, gain: f32) {
        self.send(SessionMessage::Volume(gain));
    }

    fn poll(&mut self, purpose: Purpose) -> Result<Option<View>> {
        let mut board = lock(&self.board);
        board.failure.clone().map_or_else(|| Ok(board.mailbox.collect(purpose)), Err)
    }

    fn stats(&self) -> Stats {
        lock(&self.board).stats
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.send(SessionMessage::Stop);
        self.job.join()
    }
}

/// Does the look-ahead's slices on a third thread, since loading a scene can outlast a retrace.
fn explorer(explored: Sender<SessionMessage>) -> Sender<Box<Lookahead>> {
    let (explorer, lent) = channel::<Box<Lookahead>>();
    parallel::spawn(move || {
        for mut lookahead in lent {
            lookahead.work(LOOKAHEAD_SLICE);
            // A session that has stopped does not want it back.
            let _ = explored.send(SessionMessage::Explored(lookahead));
        }
    });
    explorer
}

struct SessionLoop {
    session: Session,
    audio: AudioOut,
    window: WindowLink,
    board: Arc<Mutex<Board>>,
    explorer: Sender<Box<Lookahead>>,
    journal: Option<Journal>,
}

impl SessionLoop {
    fn run(mut self, inbox: &Receiver<SessionMessage>) -> Result<()> {
        self.lend_lookahead();
        let Some(Startup { first_frame, graphics }) = *self.window.startup.wait() else {
            return Ok(());
        };
        let (first_frame_ms, graphics_start_ms) =
            (milliseconds(first_frame), milliseconds(graphics));
        let mut stats = Stats { first_frame_ms, graphics_start_ms, ..Stats::default() };
        let (epoch, mut awaited) = (self.window.epoch, None);
        loop {
            let mut has_orders = false;
            for message in awaited.take().into_iter().chain(inbox.try_iter()) {
                match message {
                    SessionMessage::Order(order) => {
                        has_orders |= !matches!(order, Order::Pointer(..));
                        self.session.handle(order);
                    }
                    SessionMessage::Restart(rebuilt, audio) => {
                        let playing = self.session.timeline().machine().game();
                        self.audio.reopen(rebuilt.as_ref().unwrap_or(playing), &audio);
                        self.session.restart(rebuilt.as_ref(), self.audio.device());
                    }
                    SessionMessage::Volume(gain) => self.audio.set_volume(gain),
                    SessionMessage::Explored(lookahead) => self.session.return_lookahead(lookahead),
                    SessionMessage::Stop => {
                        self.publish(&mut stats, false);
                        return self
                            .journal
                            .map_or(Ok(()), |it| it.finish(self.session.timeline(), stats));
                    }
                }
            }
            self.lend_lookahead();
            let progress = self.session.work(SEARCH_SLICE);
            let now = epoch.elapsed();
            let due = self.session.tick(now, &mut self.audio);
            stats.slowest_step_ms = stats.slowest_step_ms.max(milliseconds(epoch.elapsed() - now));
            self.publish(&mut stats, has_orders);
            match (progress, due) {
                (Progress::Busy, _) => {}
                (Progress::Idle, Some(due)) => spin_sleep::sleep_until(epoch + due),
                (Progress::Idle, None) => {
                    awaited = Some(inbox.recv().unwrap_or(SessionMessage::Stop))
                }
            }
        }
    }

    fn lend_lookahead(&mut self) {
        if let Some(lookahead) = self.session.lend_lookahead() {
            self.explorer
                .send(lookahead)
                .expect("the explorer runs for as long as this sender is there");
        }
    }

    fn publish(&mut self, stats: &mut Stats, has_orders: bool) {
        let view = self.session.view();
        (stats.pacing, stats.tick) = (view.pacing, view.machine.clocks().tick);
        (stats.audio_lead_ms, stats.audio_underruns) =
            (milliseconds(self.audio.lead()), self.audio.underruns());
        let mut board = lock(&self.board);
        let needs_drawing = board.mailbox.post(view);
        stats.presented = board.mailbox.presented();
        board.stats = *stats;
        drop(board);
        if needs_drawing || has_orders {
            (self.window.redraw)();
        }
        self.journal.iter_mut().for_each(|journal| journal.keep(self.session.timeline(), *stats));
    }
}
