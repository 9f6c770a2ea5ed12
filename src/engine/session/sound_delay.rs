//! Shifting the sound against the picture, for a television or headphones that lag.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Delivery, SoundSink};
use crate::engine::sound::Command;

/// In milliseconds, either way.
pub(crate) const MOST_SOUND_DELAY: i16 = 500;

#[derive(Clone, Default)]
pub(super) struct SoundDelay {
    milliseconds: i16,
    /// The commands and the timer cycle of each retrace that is held back.
    waiting: VecDeque<(Vec<Command>, u64)>,
}

impl SoundDelay {
    /// Tells whether that changes how much is held back, so that the sound must start afresh.
    pub(super) fn set(&mut self, milliseconds: i16) -> bool {
        let milliseconds = milliseconds.clamp(-MOST_SOUND_DELAY, MOST_SOUND_DELAY);
        std::mem::replace(&mut self.milliseconds, milliseconds).max(0) != milliseconds.max(0)
    }

    pub(super) fn clear(&mut self) {
        self.waiting.clear();
    }

    /// Plays a retrace's sound, or an earlier one's. A delay below 0 holds the picture back instead.
    pub(super) fn play(
        &mut self,
        sink: &mut impl SoundSink,
        (commands, pit): (&[Command], u64),
        speed: f64,
        period: Duration,
    ) -> Delivery {
        let shift = Duration::from_millis(self.milliseconds.unsigned_abs().into());
        if self.milliseconds <= 0 {
            let delivery = sink.play(commands, pit, speed);
            return Delivery { latency: delivery.latency + shift, ..delivery };
        }
        self.waiting.push_back((commands.into(), pit));
        let mut delivery = Delivery::default();
        while self.waiting.len() > shift.div_duration_f64(period).round() as usize
            && let Some((commands, pit)) = self.waiting.pop_front()
        {
            let Delivery { latency, warnings } = sink.play(&commands, pit, speed);
            delivery.latency = latency;
            delivery.warnings.extend(warnings);
        }
        delivery
    }

    /// Plays the next retrace that is held back, and tells whether there was one.
    pub(super) fn play_out(&mut self, sink: &mut impl SoundSink, speed: f64) -> bool {
        self.waiting.pop_front().map(|(commands, pit)| sink.play(&commands, pit, speed)).is_some()
    }
}
