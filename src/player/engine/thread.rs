//! The engine's loop: wait for the deadline, obey, play a retrace, and publish it.

use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant};

use super::pacer::Pacer;
use super::pictures::DelayLine;
use super::scout::Scout;
use super::stats::{Recorder, Stats, milliseconds};
use super::transport::Transport;
use super::{Journal, Message, Notice, Presentation, SharedBoard};
use crate::machine::Phase;
use crate::player::audio::{AudioOptions, AudioOut};
use crate::sound::Music;
use crate::timeline::Timeline;
use crate::{Result, analysis};

/// How often a paused engine looks for the scout's return.
const SCOUT_POLL: Duration = Duration::from_millis(20);
/// Working out the statistics at every retrace would cost more than playing it.
const STATS_INTERVAL: u64 = 16;

pub(super) fn run(
    presentation: Presentation,
    audio: &AudioOptions,
    inbox: Receiver<Message>,
    board: SharedBoard,
    wake: &dyn Fn(),
) -> Result<()> {
    let Presentation { game, settings, script, tune, max_retraces, journal } = presentation;
    let audio = AudioOut::open(&game, audio);
    let tune = tune.or_else(|| analysis::inherited_tune(&game, &settings));
    let timeline =
        Timeline::new(&game, &settings, script, Music::new(&game, audio.device(), tune))?;
    let mut player = Player {
        transport: Transport::new(timeline),
        audio,
        inbox,
        board,
        wake,
        scout: Scout::start(),
        pacer: None,
        delay: DelayLine::default(),
        recorder: Recorder::new(),
        limit: max_retraces.unwrap_or(u64::MAX),
        journal,
        start: None,
        is_dismissed: false,
    };
    player.play();
    let outcome = player.transport.status().error.map_or(Ok(()), Err);
    let (stats, timeline) = (player.stats(), &player.transport.timeline);
    let journal = player.journal.filter(|_| player.start.is_some());
    journal.map_or(Ok(()), |journal| journal.finish(timeline, stats)).and(outcome)
}

struct Player<'a> {
    transport: Transport,
    audio: AudioOut,
    inbox: Receiver<Message>,
    board: SharedBoard,
    wake: &'a dyn Fn(),
    scout: Scout,
    /// None while time stands still.
    pacer: Option<Pacer>,
    delay: DelayLine,
    recorder: Recorder,
    limit: u64,
    journal: Option<Journal>,
    /// How long the window took to show its first frame, and the driver's part of that.
    start: Option<(Duration, Duration)>,
    /// Whether the window has gone.
    is_dismissed: bool,
}

impl Player<'_> {
    fn play(&mut self) {
        while !self.is_dismissed {
            if self.transport.is_finished()
                || self.transport.machine().position().retrace.0 >= self.limit
            {
                self.play_out();
                break;
            }
            self.scout.serve(&mut self.transport.timeline);
            self.set_pace();
            let has_obeyed = self.wait() | self.transport.is_searching();
            self.transport.work();
            if self.transport.take_jump() {
                self.follow_jump();
            }
            if self.pacer.is_some() && self.transport.is_running() {
                self.play_retrace();
            }
            self.publish(has_obeyed);
        }
        self.audio.pause();
    }

    /// Starts, stops or changes the clock to suit the transport.
    fn set_pace(&mut self) {
        let speed =
            (self.start.is_some() && self.transport.is_running()).then(|| self.transport.speed());
        if speed == self.pacer.as_ref().map(Pacer::speed) {
            return;
        }
        let start = self.pacer.as_ref().map_or_else(Instant::now, Pacer::deadline);
        self.pacer =
            speed.map(|speed| Pacer::new(self.transport.machine().refresh(), speed, start));
        if speed.is_none() {
            self.audio.pause();
            self.show_present();
            self.publish(true);
        }
    }

    /// Waits for the next deadline, or for an order if there is none. Tells whether anything came.
    fn wait(&mut self) -> bool {
        let mut has_news = false;
        match &self.pacer {
            Some(pacer) => spin_sleep::sleep_until(pacer.deadline()),
            None if self.transport.is_searching() => {}
            None => loop {
                let patience = if self.scout.is_away() { SCOUT_POLL } else { Duration::MAX };
                match self.inbox.recv_timeout(patience) {
                    Ok(message) => self.receive(message),
                    Err(RecvTimeoutError::Disconnected) => {}
                    Err(_) if self.scout.serve(&mut self.transport.timeline) => {}
                    Err(_) => continue,
                }
                has_news = true;
                break;
            },
        }
        loop {
            match self.inbox.try_recv() {
                Ok(message) => self.receive(message),
                Err(error) => {
                    self.is_dismissed = error == TryRecvError::Disconnected;
                    return has_news;
                }
            }
            has_news = true;
        }
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Order(order) => self.transport.obey(order),
            Message::Volume(gain) => self.audio.set_volume(gain),
            Message::Inspect(is_inspected) => self.transport.is_inspected = is_inspected,
            Message::Start(first_frame, graphics) => self.start = Some((first_frame, graphics)),
        }
    }

    fn follow_jump(&mut self) {
        self.audio.restore(self.transport.timeline.music());
        self.show_present();
        // The time that the seek took is not to be made up.
        let (refresh, speed) = (self.transport.machine().refresh(), self.transport.speed());
        self.pacer = self.pacer.take().map(|_| Pacer::new(refresh, speed, Instant::now()));
    }

    /// Shows the machine's picture at once, after any that were waiting.
    fn show_present(&mut self) {
        self.release_pictures(0);
        let machine = self.transport.machine();
        self.board.lock().mailbox.replace(machine.frame(), machine.retrace());
    }

    fn play_retrace(&mut self) {
        let Some(pacer) = &mut self.pacer else { return };
        let (now, period) = (Instant::now(), pacer.period());
        let lateness = pacer.run(now).unwrap_or_else(|| {
            self.audio.pause();
            Duration::ZERO
        });
        if !self.transport.play_retrace() {
            return;
        }
        let machine = self.transport.machine();
        self.audio.play(self.transport.timeline.commands(), machine.clocks().pit, pacer.speed());
        self.delay.push(machine.frame(), machine.retrace());
        // A menu's pointer must follow the hand, and the debugger's picture must agree with its panels.
        let is_choosing = machine.menu().is_some() && machine.phase() == Phase::Content;
        let is_urgent = is_choosing || self.transport.is_inspected;
        let latency = if is_urgent { Duration::ZERO } else { self.audio.latency() };
        self.recorder.retrace(now, lateness, period, now.elapsed());
        self.release_pictures(latency.div_duration_f64(period).round() as usize);
    }

    fn release_pictures(&mut self, delay: usize) {
        let period = self.pacer.as_ref().map_or(Duration::MAX, Pacer::period);
        let mut needs_drawing = false;
        self.delay.release(delay, |shot| {
            needs_drawing |= self.board.lock().mailbox.post(shot, Instant::now(), period);
        });
        if needs_drawing {
            (self.wake)();
        }
    }

    /// Lets the last pictures and their sound reach the viewer.
    fn play_out(&mut self) {
        self.audio.pause();
        for delay in (0..=self.delay.len()).rev() {
            self.release_pictures(delay);
            if let Some(pacer) = &mut self.pacer {
                spin_sleep::sleep_until(pacer.deadline());
                pacer.run(Instant::now());
            }
        }
    }

    fn publish(&mut self, has_news: bool) {
        let status = self.transport.status();
        let is_stats_due = has_news || status.position.retrace.0.is_multiple_of(STATS_INTERVAL);
        let stats = is_stats_due.then(|| self.stats());
        if let (Some(journal), Some(_)) = (&mut self.journal, self.start) {
            journal.keep(&self.transport.timeline, stats);
        }
        let warnings =
            self.transport.timeline.take_warnings().into_iter().chain(self.audio.take_notices());
        let feedback = self.transport.take_notice().map(Notice::Feedback);
        let notices: Vec<_> = warnings.map(Notice::Warning).chain(feedback).collect();

        let mut board = self.board.lock();
        let needs_drawing =
            has_news || !notices.is_empty() || status.is_in_menu != board.status.is_in_menu;
        board.stats = stats.unwrap_or(board.stats);
        board.status = status;
        board.notices.extend(notices);
        drop(board);
        if needs_drawing {
            (self.wake)();
        }
    }

    fn stats(&self) -> Stats {
        let (first_frame, graphics_start) = self.start.unwrap_or_default();
        Stats {
            presented: self.board.lock().mailbox.presented(),
            first_frame_ms: milliseconds(first_frame),
            graphics_start_ms: milliseconds(graphics_start),
            audio_lead_ms: milliseconds(self.audio.lead()),
            audio_underruns: self.audio.underruns(),
            tick: self.transport.machine().clocks().tick,
            ..self.recorder.stats()
        }
    }
}
