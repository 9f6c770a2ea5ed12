//! A session that the page's event loop ticks, between frames.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use web_time::Instant;

use crate::engine::machine::Settings;
use crate::engine::session::{Activity, Budget, Order, Progress, View, milliseconds};
use crate::engine::timeline::Playback;
use crate::game::demo::compact;
use crate::host::audio::AudioOut;
use crate::host::mailbox::Mailbox;
use crate::tools::output;
use crate::ui::platform::{AudioOptions, PlayRequest, Player, Purpose, Stats};
use crate::{Game, Result, Session};

/// Searches and the look-ahead share the thread with the sound and the picture, so they get little at a time.
const WORK_SLICE: Budget = Budget(32);
const WORK_TIME: Duration = Duration::from_millis(4);

pub(super) struct LiveSession {
    pub(super) session: Session,
    /// What it began with.
    pub(super) settings: Settings,
    pub(super) stats: Stats,
    audio: AudioOut,
    mailbox: Mailbox,
    has_orders: bool,
    waits_for_tab: bool,
}

impl LiveSession {
    pub(super) fn start(request: PlayRequest, audio: &AudioOptions) -> Result<Self> {
        let (audio, settings) = (AudioOut::open(&request.game, audio), request.settings.clone());
        Ok(Self {
            session: request.into_session(audio.device())?,
            settings,
            stats: Stats::default(),
            audio,
            mailbox: Mailbox::default(),
            has_orders: false,
            waits_for_tab: false,
        })
    }

    pub(super) fn view(&self) -> Option<&View> {
        self.mailbox.latest()
    }

    pub(super) fn is_playing(&self) -> bool {
        self.view().is_some_and(|view| view.activity == Activity::Playing)
    }

    pub(super) fn save_recording(&self) -> Result<()> {
        let name = format!("{}.input", self.settings.program);
        output::write(name.as_ref(), self.session.timeline().recording().to_string().as_bytes())
    }

    /// The run so far, from its start.
    pub(super) fn replay(&self) -> Result<Playback> {
        let timeline = self.session.timeline();
        Playback::new(timeline.machine().game(), &self.settings, (**timeline.script()).clone())
    }

    /// Looking ahead would restore the demo's animations here, when the worker is about to bring them.
    fn awaits_demo(&self) -> bool {
        let is_searching = self.view().is_some_and(|view| view.activity == Activity::Searching);
        !is_searching
            && !compact::is_restored()
            && self.session.timeline().machine().game().is_demo()
    }

    /// Does what is due, and says when to come back.
    pub(super) fn turn(
        &mut self,
        epoch: Instant,
        is_hidden: bool,
        ctx: &egui::Context,
    ) -> Option<Duration> {
        if is_hidden && self.is_playing() && !self.waits_for_tab || !is_hidden && self.waits_for_tab
        {
            self.waits_for_tab = is_hidden;
            self.session.handle(Order::TogglePause);
        }
        let (now, awaits_demo) = (epoch.elapsed(), self.awaits_demo());
        let due = self.session.tick(now, &mut self.audio);
        let (stats, ticked) = (&mut self.stats, epoch.elapsed());
        stats.slowest_step_ms = stats.slowest_step_ms.max(milliseconds(ticked - now));
        let mut progress = if awaits_demo { Progress::Idle } else { self.session.work(WORK_SLICE) };
        let has_worked = progress == Progress::Busy;
        while progress == Progress::Busy && epoch.elapsed() < ticked + WORK_TIME {
            progress = self.session.work(WORK_SLICE);
        }

        let view = self.session.view();
        let is_searching = view.activity == Activity::Searching;
        (stats.pacing, stats.tick) = (view.pacing, view.machine.clocks().tick);
        (stats.audio_lead_ms, stats.audio_underruns) =
            (milliseconds(self.audio.lead()), self.audio.underruns());
        if self.mailbox.post(view) | std::mem::take(&mut self.has_orders) {
            ctx.request_repaint();
        }
        stats.presented = self.mailbox.presented();
        let has_more = has_worked || is_searching;
        if has_more { Some(epoch.elapsed() + Duration::from_millis(1)) } else { due }
    }
}

/// The screen's end of a session. The page holds the other, weakly.
pub(super) struct PagePlayer(pub(super) Result<Rc<RefCell<LiveSession>>>);

impl PagePlayer {
    /// A session that could not start has no use for anything.
    fn with(&self, work: impl FnOnce(&mut LiveSession)) {
        if let Ok(live) = &self.0 {
            work(&mut live.borrow_mut());
        }
    }
}

impl Player for PagePlayer {
    fn handle(&mut self, order: Order) {
        self.with(|live| {
            live.has_orders |= !matches!(order, Order::Pointer(..));
            live.session.handle(order);
        });
    }

    fn restart(&mut self, rebuilt: Option<Game>, audio: AudioOptions) {
        self.with(|live| {
            let playing = live.session.timeline().machine().game();
            live.audio.reopen(rebuilt.as_ref().unwrap_or(playing), &audio);
            live.session.restart(rebuilt.as_ref(), live.audio.device());
        });
    }

    fn set_volume(&mut self, gain: f32) {
        self.with(|live| live.audio.set_volume(gain));
    }

    fn poll(&mut self, purpose: Purpose) -> Result<Option<View>> {
        Ok(self.0.clone()?.borrow_mut().mailbox.collect(purpose))
    }

    fn stats(&self) -> Stats {
        self.0.as_ref().map(|live| live.borrow().stats).unwrap_or_default()
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}
