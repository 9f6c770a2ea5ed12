//! Finished frames on their way to the window. Nothing here allocates once it is running.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::machine::{Frame, Retrace};

/// A frame with its retrace. It shares no pixels with the machine.
#[derive(Default)]
pub(in crate::player) struct Shot {
    pub(in crate::player) frame: Frame,
    pub(in crate::player) retrace: Retrace,
}

impl Shot {
    fn copy_from(&mut self, frame: &Frame, retrace: Retrace) {
        self.frame.copy_from(frame);
        self.retrace = retrace;
    }
}

/// Holds pictures back until their sound has got through the audio device.
#[derive(Default)]
pub(super) struct DelayLine {
    waiting: VecDeque<Shot>,
    spare: Vec<Shot>,
}

impl DelayLine {
    pub(super) fn push(&mut self, frame: &Frame, retrace: Retrace) {
        let mut shot = self.spare.pop().unwrap_or_default();
        shot.copy_from(frame, retrace);
        self.waiting.push_back(shot);
    }

    /// Lets through all but the newest `delay` pictures.
    pub(super) fn release(&mut self, delay: usize, mut show: impl FnMut(&Shot)) {
        while self.waiting.len() > delay
            && let Some(shot) = self.waiting.pop_front()
        {
            show(&shot);
            self.spare.push(shot);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }
}

/// The one picture that the window would draw now. A newer one replaces it, drawn or not.
#[derive(Default)]
pub(super) struct Mailbox {
    shot: Shot,
    /// When it was posted, and how long a retrace lasts, if playback is running.
    timing: Option<(Instant, Duration)>,
    is_taken: bool,
    /// The retraces that have had this picture.
    retraces: u64,
    /// The retraces that had an earlier picture which was taken.
    presented: u64,
}

impl Mailbox {
    /// Posts the picture of a retrace that was played. Tells whether it needs drawing.
    pub(super) fn post(&mut self, shot: &Shot, now: Instant, period: Duration) -> bool {
        let changes = |frame: &Frame| (frame.screen_changes(), frame.dac_changes());
        let is_new = changes(&shot.frame) != changes(&self.shot.frame);
        if is_new {
            self.replace(&shot.frame, shot.retrace);
        }
        self.shot.retrace = shot.retrace;
        self.timing = Some((now, period));
        self.retraces += 1;
        is_new
    }

    /// Posts a picture that was reached some other way, and stands still.
    pub(super) fn replace(&mut self, frame: &Frame, retrace: Retrace) {
        self.presented = self.presented();
        self.shot.copy_from(frame, retrace);
        (self.timing, self.is_taken, self.retraces) = (None, false, 0);
    }

    /// Brings `shot` up to date. Gives how far its retrace has gone, from 0 to 1, if playback is running.
    pub(super) fn take(&mut self, shot: &mut Shot, now: Instant) -> Option<f32> {
        if !std::mem::replace(&mut self.is_taken, true) {
            shot.frame.copy_from(&self.shot.frame);
        }
        shot.retrace = self.shot.retrace;
        self.timing.map(|(at, period)| (now - at).div_duration_f32(period).min(1.0))
    }

    pub(super) fn presented(&self) -> u64 {
        self.presented + if self.is_taken { self.retraces } else { 0 }
    }
}
