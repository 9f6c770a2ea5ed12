//! Frames on their way to the viewer.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use crate::engine::machine::{Frame, Machine, Retrace, RunningScene};

/// A frame, and when it is shown.
#[derive(Clone, Debug, Default)]
pub struct TimedFrame {
    /// The screen and the DAC.
    pub frame: Frame,
    /// The retrace that it belongs to.
    pub retrace: Retrace,
    /// While this stays the same, so does the frame.
    pub serial: u64,
    /// How many retraces have been shown in play, with this one.
    pub(crate) played: u64,
    /// The scene that it shows, if that has a caption.
    pub(crate) captioned: Option<RunningScene>,
    /// None for a picture that stands still.
    span: Option<Range<Duration>>,
}

impl TimedFrame {
    /// How far its retrace has gone, from 0 to 1, if time is passing.
    pub fn progress(&self, now: Duration) -> Option<f32> {
        let Range { start, end } = self.span.clone()?;
        Some(now.saturating_sub(start).div_duration_f32(end - start).min(1.0))
    }
}

/// Holds frames back until their sound has got through the device.
#[derive(Clone, Default)]
pub(super) struct DelayLine {
    waiting: VecDeque<(Frame, Retrace, Option<RunningScene>)>,
    shown: TimedFrame,
}

impl DelayLine {
    pub(super) fn push(&mut self, machine: &Machine) {
        self.waiting.push_back((machine.frame().clone(), machine.retrace(), captioned(machine)));
    }

    /// Lets through all but the newest `delay` frames.
    pub(super) fn release(&mut self, delay: usize, now: Duration, period: Duration) {
        let changes = |frame: &Frame| (frame.screen_changes(), frame.dac_changes());
        let due = self.waiting.len().saturating_sub(delay);
        for (frame, retrace, captioned) in self.waiting.drain(..due) {
            let TimedFrame { serial, played, .. } = self.shown;
            let serial = serial + u64::from(changes(&frame) != changes(&self.shown.frame));
            let span = Some(now..now + period);
            self.shown = TimedFrame { frame, retrace, serial, played: played + 1, captioned, span };
        }
    }

    /// Shows the machine's frame in place of any that were waiting.
    pub(super) fn show_at_once(&mut self, machine: &Machine) {
        self.shown = TimedFrame {
            frame: machine.frame().clone(),
            retrace: machine.retrace(),
            serial: self.shown.serial + 1,
            played: self.shown.played + self.waiting.drain(..).count() as u64,
            captioned: captioned(machine),
            span: None,
        };
    }

    pub(super) fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn shown(&self) -> &TimedFrame {
        &self.shown
    }
}

fn captioned(machine: &Machine) -> Option<RunningScene> {
    machine.scene().filter(|scene| scene.caption().is_some()).cloned()
}
