//! When each retrace is due. Deadlines are absolute, so lateness never adds up.

use std::time::Duration;

use crate::engine::machine::Refresh;

/// Being later than this is a suspend or a disc spinning up. It counts as a pause, not as time to make up.
const STALL: Duration = Duration::from_millis(500);
const SPEEDS: [f64; 9] = [0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0];

/// One of the steps from a quarter of the game's speed to four times it.
#[derive(Clone, Copy)]
pub(super) struct Speed(usize);

impl Speed {
    pub(super) const NORMAL: Self = Self(3);

    /// The slowest that is as fast as `factor`, or else the fastest.
    pub(super) fn at_least(factor: f64) -> Self {
        Self(SPEEDS.partition_point(|&speed| speed < factor).min(SPEEDS.len() - 1))
    }

    pub(super) fn factor(self) -> f64 {
        SPEEDS[self.0]
    }

    pub(super) fn slower(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    pub(super) fn faster(self) -> Self {
        Self((self.0 + 1).min(SPEEDS.len() - 1))
    }
}

#[derive(Clone)]
pub(super) struct Pacer {
    refresh: Refresh,
    speed: Speed,
    /// None until it is first told the time, when the first retrace is due at once.
    start: Option<Duration>,
    /// The retraces run since `start`.
    count: u64,
}

impl Pacer {
    pub(super) fn new(refresh: Refresh, speed: Speed) -> Self {
        Self { refresh, speed, start: None, count: 0 }
    }

    /// The next retrace keeps its time.
    pub(super) fn set_speed(&mut self, speed: Speed) {
        self.start = self.start.map(|start| start + self.time_of(self.count));
        (self.speed, self.count) = (speed, 0);
    }

    /// The time between retraces.
    pub(super) fn period(&self) -> Duration {
        self.time_of(1)
    }

    pub(super) fn deadline(&mut self, now: Duration) -> Duration {
        *self.start.get_or_insert(now) + self.time_of(self.count)
    }

    /// Notes that the due retrace runs now. Gives its lateness, or none after a stall.
    pub(super) fn run(&mut self, now: Duration) -> Option<Duration> {
        let lateness = Some(now.saturating_sub(self.deadline(now))).filter(|&it| it <= STALL);
        if lateness.is_none() {
            (self.start, self.count) = (Some(now), 0);
        }
        self.count += 1;
        lateness
    }

    fn time_of(&self, retraces: u64) -> Duration {
        self.refresh.duration(retraces).div_f64(self.speed.factor())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of retraces that have run at each refresh of a display, for ten minutes.
    fn seen_by_display(hertz: u32) -> Vec<u64> {
        let mut pacer = Pacer::new(Refresh::VGA, Speed::NORMAL);
        let instants = (0..=600 * hertz).map(|frame| Duration::from_secs(frame.into()) / hertz);
        let counts = instants.map(|now| {
            while pacer.deadline(now) <= now {
                pacer.run(now).unwrap();
            }
            pacer.count
        });
        counts.collect()
    }

    #[test]
    fn any_display_sees_the_same_speed_with_evenly_spread_skips() {
        for hertz in [10, 30, 60, 75, 144, 240] {
            let seen = seen_by_display(hertz);
            assert_eq!(seen.last(), Some(&42_052), "{hertz} Hz");
            // Even means that any two stretches of one length differ by one retrace at most.
            for length in [1, 7, 50] {
                let advances = || seen.iter().zip(&seen[length..]).map(|(from, to)| to - from);
                assert!(advances().max().unwrap() - advances().min().unwrap() <= 1, "{hertz} Hz");
            }
        }
    }
}
