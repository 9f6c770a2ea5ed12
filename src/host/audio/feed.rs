//! Keeps the ring at a steady level, although the card's clock is not the engine's.

use super::ring::{FADE_FRAMES, Inlet};
use crate::engine::sound::StereoFrame;
use crate::engine::sound::resample::Resampler;

/// Seconds of sound that should still be waiting when the next retrace's arrive, apart from the
/// card's own period. It is how late the engine may be.
pub(super) const FIRST_MARGIN: f64 = 0.030;
/// Each underrun shows that this machine needs more.
const MARGIN_STEP: f64 = 0.015;
const MAX_MARGIN: f64 = 0.150;
/// A level this far off is not drift, and is put right at once.
const TOLERANCE: f64 = 0.025;
/// For so many seconds, that is.
const PATIENCE: f64 = 0.25;

/// Turns the ring's level into a trim of the resampler's ratio.
#[derive(Default)]
struct Drift {
    /// Seconds of sound too many, smoothed since the card takes them in lumps.
    excess: f64,
    /// For how long the excess has been past the tolerance.
    astray: f64,
}

impl Drift {
    const SMOOTHING_SECONDS: f64 = 1.0;
    /// A clock that is 0.1% off thus settles 5 ms from the goal, with no overshoot.
    const CORRECTION_SECONDS: f64 = 5.0;
    const MAX_TRIM: f64 = 0.005;

    fn observe(&mut self, excess: f64, seconds: f64) {
        self.excess += (excess - self.excess) * (seconds / Self::SMOOTHING_SECONDS).min(1.0);
        self.astray = if excess.abs() > TOLERANCE { self.astray + seconds } else { 0.0 };
    }

    fn trim(&self) -> f64 {
        1.0 - (self.excess / Self::CORRECTION_SECONDS).clamp(-Self::MAX_TRIM, Self::MAX_TRIM)
    }
}

/// Resamples the mixer's frames into the ring. It reads no clock: its time is the sound that it is given.
pub(super) struct Feed {
    pub inlet: Inlet,
    resampler: Resampler<2>,
    card_rate: f64,
    margin: f64,
    /// `None` while the stream is broken, by a pause, a seek or an underrun.
    drift: Option<Drift>,
    /// Frames written since the last break.
    written: usize,
    /// The card's count of requests, and the seconds of sound since it last changed.
    pulse: (u64, f64),
    pub underruns: u64,
}

impl Feed {
    /// `period` is the seconds of sound that the card takes at a time.
    pub fn new(inlet: Inlet, mix_rate: u32, card_rate: u32, period: f64) -> Self {
        Self {
            inlet,
            resampler: Resampler::pushing(f64::from(card_rate) / f64::from(mix_rate)),
            card_rate: card_rate.into(),
            margin: FIRST_MARGIN + period,
            drift: None,
            written: 0,
            pulse: (0, 0.0),
            underruns: 0,
        }
    }

    /// Takes the sound up to a retrace that is due now, `seconds` after the one before.
    /// After a break, `frames` may reach further back; `backlog` says by how many seconds.
    pub fn push(&mut self, frames: &[StereoFrame], seconds: f64, backlog: f64) {
        self.regulate(seconds);
        let trim = match &self.drift {
            Some(drift) => drift.trim(),
            None => self.restart(backlog),
        };
        self.resampler.trim(trim);
        // The fade-in waits until the filter has passed the abrupt start of its input.
        let settled = 2 * self.resampler.delay();
        self.resampler.push(frames, |frames| {
            for (frame, number) in frames.iter_mut().zip(self.written..settled + FADE_FRAMES) {
                let gain = number.saturating_sub(settled) as f32 / FADE_FRAMES as f32;
                *frame = frame.map(|sample| sample * gain);
            }
            self.written = self.written.saturating_add(frames.len());
            self.inlet.write(frames.iter().copied());
        });
    }

    /// Lets the ring play to its end without counting that as an underrun.
    pub fn pause(&mut self) {
        self.drift = None;
    }

    pub fn flush(&mut self) {
        self.pause();
        self.inlet.flush();
    }

    /// The seconds of sound that are meant to be waiting just before a push.
    pub fn margin(&self) -> f64 {
        self.margin
    }

    /// The seconds of sound that are waiting.
    pub fn lead(&self) -> f64 {
        self.inlet.waiting() as f64 / self.card_rate
    }

    /// For how many seconds of play the card has asked for nothing.
    pub fn card_idle(&self) -> f64 {
        self.pulse.1
    }

    fn regulate(&mut self, seconds: f64) {
        let asked = self.inlet.asked();
        self.pulse = (asked, if asked == self.pulse.0 { self.pulse.1 + seconds } else { 0.0 });

        let excess = self.lead() - self.margin;
        let Some(drift) = &mut self.drift else { return };
        drift.observe(excess, seconds);
        if self.inlet.take_ran_dry() {
            self.underruns += 1;
            self.margin = (self.margin + MARGIN_STEP).min(MAX_MARGIN).max(self.margin);
            self.drift = None;
        } else if drift.astray > PATIENCE {
            self.drift = None;
        }
    }

    /// Begins anew behind a margin of silence, and returns the trim to begin with.
    fn restart(&mut self, backlog: f64) -> f64 {
        self.inlet.flush();
        let silence = ((self.margin - backlog) * self.card_rate) as usize;
        self.inlet.write(std::iter::repeat_n([0.0; 2], silence.max(FADE_FRAMES)));
        self.inlet.take_ran_dry();
        self.resampler.reset();
        self.written = 0;
        self.drift.insert(Drift::default()).trim()
    }
}

#[cfg(test)]
mod tests {
    use super::super::ring::{Outlet, ring};
    use super::*;

    const RETRACE: f64 = 359_200.0 / 25_175_000.0;
    const PERIOD: usize = 512;

    /// An engine and a card on clocks of their own. The sound is a steady level, so any step is a click.
    struct Bench {
        feed: Feed,
        outlet: Outlet,
        /// The card's true rate.
        card_rate: f64,
        now: f64,
        retraces: u32,
        heard: Vec<f32>,
    }

    impl Bench {
        fn new(nominal_rate: u32, error: f64) -> Self {
            let (inlet, outlet) = ring(nominal_rate as usize);
            inlet.set_volume(1.0);
            let period = PERIOD as f64 / f64::from(nominal_rate);
            let feed = Feed::new(inlet, 49_716, nominal_rate, period);
            let card_rate = f64::from(nominal_rate) * (1.0 + error);
            Self { feed, outlet, card_rate, now: 0.0, retraces: 0, heard: Vec::new() }
        }

        fn wait(&mut self, seconds: f64) {
            self.now += seconds;
            while (self.heard.len() as f64) < self.now * self.card_rate {
                self.heard.extend((0..PERIOD).map(|_| self.outlet.next_frame()[0]));
            }
        }

        fn push(&mut self) {
            let frames = |retraces: u32| (f64::from(retraces) * RETRACE * 49_716.0) as usize;
            let count = frames(self.retraces + 1) - frames(self.retraces);
            self.retraces += 1;
            self.feed.push(&vec![[0.5; 2]; count], RETRACE, 0.0);
        }

        fn play(&mut self, seconds: f64) {
            for _ in 0..(seconds / RETRACE) as u32 {
                self.push();
                self.wait(RETRACE);
            }
        }

        fn largest_step(&self) -> f32 {
            self.heard.windows(2).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max)
        }

        fn is_in_step(&self) -> bool {
            (self.feed.lead() - self.feed.margin()).abs() < RETRACE
        }
    }

    /// Ten minutes of real samples would be slow to test, so here only their count passes.
    #[test]
    fn ten_minutes_stay_within_a_retrace_on_a_fast_or_slow_card() {
        let mut random = fastrand::Rng::with_seed(1);
        for (rate, error) in
            [(44_100.0, 0.001), (44_100.0, -0.001), (48_000.0, 0.001), (48_000.0, -0.001)]
        {
            let period = PERIOD as f64 / rate;
            let (mut drift, mut written) = (Drift::default(), 0.0);
            for retrace in 0..(600.0 / RETRACE) as u32 {
                let due = f64::from(retrace) * RETRACE;
                let card_time = (due + 0.002 * random.f64()) * (1.0 + error);
                let excess = written - (card_time / period).round() * period;
                drift.observe(excess, RETRACE);
                assert!(excess.abs() < RETRACE && drift.astray == 0.0, "{excess} s at {due} s");
                assert!((written - due * (1.0 + error)).abs() < RETRACE / 2.0);
                assert!((drift.trim() - 1.0).abs() < 0.0015, "an audible change of pitch");
                written += RETRACE * drift.trim();
            }
        }
    }

    #[test]
    fn the_trim_reaches_the_samples_without_a_break() {
        for (rate, error) in [(44_100, 0.003), (48_000, -0.003)] {
            let mut bench = Bench::new(rate, error);
            bench.play(14.0);
            // Uncorrected, the ring would be 42 ms off by now.
            assert!((bench.feed.lead() - bench.feed.margin()).abs() < 2.0 * RETRACE);
            assert!(bench.heard[4000..].iter().all(|sample| (sample - 0.5).abs() < 1e-3));
            assert_eq!(bench.feed.underruns, 0);
        }
    }

    #[test]
    fn pauses_seeks_and_changes_of_volume_do_not_click() {
        let mut bench = Bench::new(48_000, 0.0);
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..60 {
            bench.play(0.1 * random.f64());
            match random.u8(..3) {
                0 => bench.feed.pause(),
                1 => bench.feed.flush(),
                _ => {
                    bench.feed.inlet.set_volume(f32::from(random.u8(..3)) / 2.0);
                    continue;
                }
            }
            bench.wait(0.08 * random.f64() * random.f64());
        }
        assert!(bench.heard.iter().any(|&sample| sample > 0.49));
        assert!(bench.largest_step() < 0.005, "{}", bench.largest_step());
        assert_eq!(bench.feed.underruns, 0);
    }

    #[test]
    fn a_stalled_engine_is_one_underrun_and_then_back_in_step() {
        let mut bench = Bench::new(48_000, 0.0);
        bench.play(0.2);
        bench.wait(14.0 * RETRACE);
        (0..14).for_each(|_| bench.push());
        bench.play(0.5);
        assert_eq!(bench.feed.underruns, 1);
        assert!(bench.is_in_step());
        assert!(bench.largest_step() < 0.005);
    }

    #[test]
    fn a_card_that_stops_asking_is_noticed() {
        let mut bench = Bench::new(48_000, 0.0);
        bench.play(0.1);
        assert_eq!(bench.feed.card_idle(), 0.0);
        (0..5).for_each(|_| bench.feed.push(&[], 1.0, 0.0));
        assert_eq!(bench.feed.card_idle(), 4.0);
    }
}
