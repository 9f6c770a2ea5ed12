//! Playing the retraces that are due.

use std::time::Duration;

use super::{Afterwards, Notice, Session, SessionState, SoundSink, SoundState};
use crate::Result;
use crate::engine::machine::Phase;

impl Session {
    /// Plays the retraces that are due by `now`, writes their sound, and says when the next is due.
    /// With no answer, time stands still until an order or some [work](Self::work).
    ///
    /// `now` counts from any instant, and never goes back.
    pub fn tick(&mut self, now: Duration, sound: &mut impl SoundSink) -> Option<Duration> {
        if self.sound == SoundState::Stale {
            self.sound_delay.clear();
            sound.restore(self.timeline.music());
            self.sound = SoundState::Flowing;
        }
        while let SessionState::Playing(pacer) = &mut self.state {
            let (due, period) = (pacer.deadline(now), pacer.period());
            if due > now {
                return Some(due);
            }
            let lateness = pacer.run(now);
            if lateness.is_none() {
                self.pause_sound(sound);
            }
            let machine = self.machine();
            if machine.has_ended() || machine.position().retrace.0 >= self.limit {
                self.play_out(now, period, sound);
            } else if self.play_retrace() {
                self.pacing.note(now, lateness.unwrap_or_default(), period);
                self.present(now, period, sound);
            }
        }
        self.pause_sound(sound);
        None
    }

    /// Plays to the end of the retrace, unless something stops it sooner. Tells whether it got there.
    fn play_retrace(&mut self) -> bool {
        let retrace = self.machine().position().retrace;
        let played = self.input.before_retrace(&mut self.timeline).and_then(|()| {
            self.keep_language()?;
            while matches!(self.state, SessionState::Playing(_))
                && self.machine().position().retrace == retrace
            {
                let wish = self.make_move()?;
                self.settle(wish);
            }
            Ok(())
        });
        if let Err(error) = played {
            self.enter(SessionState::Failed(error));
        }
        self.machine().position().retrace != retrace
    }

    fn make_move(&mut self) -> Result<Afterwards> {
        if !self.is_inspected || self.breakpoints.is_empty() {
            return self.timeline.advance().map(|()| Afterwards::Play);
        }
        let (before, after) = self.timeline.observe_move()?;
        let hit = self.breakpoints.iter().find(|it| it.is_hit(&before, &after));
        self.notices.extend(hit.cloned().map(Notice::Breakpoint));
        Ok(if hit.is_some() { Afterwards::Pause } else { Afterwards::Play })
    }

    fn present(&mut self, now: Duration, period: Duration, sound: &mut impl SoundSink) {
        let machine = self.timeline.machine();
        let retrace = (self.timeline.commands(), machine.clocks().pit);
        let delivery = self.sound_delay.play(sound, retrace, self.speed.factor(), period);
        self.sound = SoundState::Flowing;
        self.notices.extend(delivery.warnings.into_iter().map(Notice::Warning));
        // A menu's pointer must follow the hand, and the debugger's picture must agree with its panels.
        let is_choosing = machine.menu().is_some() && machine.phase() == Phase::Content;
        let latency =
            if is_choosing || self.is_inspected { Duration::ZERO } else { delivery.latency };
        self.pictures.push(machine);
        self.pictures.release(latency.div_duration_f64(period).round() as usize, now, period);
    }

    /// Lets the last pictures reach the viewer with their sound, one at each retrace.
    fn play_out(&mut self, now: Duration, period: Duration, sound: &mut impl SoundSink) {
        let has_sound = self.sound_delay.play_out(sound, self.speed.factor());
        if has_sound {
            self.sound = SoundState::Flowing;
        } else {
            self.pause_sound(sound);
        }
        match self.pictures.waiting().checked_sub(1) {
            Some(others) => self.pictures.release(others, now, period),
            None if has_sound => {}
            None => self.enter(SessionState::Ended),
        }
    }

    fn pause_sound(&mut self, sound: &mut impl SoundSink) {
        if std::mem::replace(&mut self.sound, SoundState::Paused) != SoundState::Paused {
            sound.pause();
        }
    }
}
