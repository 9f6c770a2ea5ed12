//! When each retrace is due. Deadlines are absolute, so lateness never adds up.

use std::time::{Duration, Instant};

use crate::machine::Refresh;

/// Being later than this is a suspend or a disc spinning up. It counts as a pause, not as time to make up.
const STALL: Duration = Duration::from_millis(500);

pub(super) struct Pacer {
    refresh: Refresh,
    speed: f64,
    start: Instant,
    /// The retraces run since `start`.
    count: u64,
}

impl Pacer {
    /// The first retrace is due at once.
    pub(super) fn new(refresh: Refresh, speed: f64, now: Instant) -> Self {
        Self { refresh, speed, start: now, count: 0 }
    }

    pub(super) fn speed(&self) -> f64 {
        self.speed
    }

    /// The time between retraces.
    pub(super) fn period(&self) -> Duration {
        self.refresh.duration(1).div_f64(self.speed)
    }

    pub(super) fn deadline(&self) -> Instant {
        self.start + self.refresh.duration(self.count).div_f64(self.speed)
    }

    /// Notes that the due retrace runs now. Gives its lateness, or none after a stall.
    pub(super) fn run(&mut self, now: Instant) -> Option<Duration> {
        let lateness =
            Some(now.saturating_duration_since(self.deadline())).filter(|&it| it <= STALL);
        if lateness.is_none() {
            (self.start, self.count) = (now, 0);
        }
        self.count += 1;
        lateness
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of retraces that have run at each refresh of a display, for ten minutes.
    fn seen_by_display(hertz: u32) -> Vec<u64> {
        let start = Instant::now();
        let mut pacer = Pacer::new(Refresh::VGA, 1.0, start);
        let instants =
            (0..=600 * hertz).map(|frame| start + Duration::from_secs(frame.into()) / hertz);
        let counts = instants.map(|now| {
            while pacer.deadline() <= now {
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

    #[test]
    fn a_short_delay_is_made_up_and_a_stall_is_not() {
        let start = Instant::now();
        let mut pacer = Pacer::new(Refresh::VGA, 1.0, start);
        assert_eq!(pacer.run(start + Duration::from_millis(400)), Some(Duration::from_millis(400)));
        assert_eq!(pacer.deadline(), start + pacer.period());
        let resumed = start + Duration::from_secs(60);
        assert_eq!(pacer.run(resumed), None);
        assert_eq!(pacer.deadline(), resumed + pacer.period());
    }
}
