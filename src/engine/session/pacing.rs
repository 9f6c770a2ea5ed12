//! How well playback keeps time.

use std::time::Duration;

use serde::Serialize;

const BUCKET: Duration = Duration::from_micros(50);
/// The last one holds all lateness from 100 ms up.
const BUCKETS: usize = 2001;

/// How well a session has kept time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pacing {
    /// The retraces played.
    pub retraces: u64,
    /// The time from the first retrace to the last.
    pub seconds: f64,
    /// The part of that time spent paused or stalled.
    pub paused_seconds: f64,
    /// How far the last retrace was behind its time.
    pub drift_retraces: f64,
    /// Lateness at the 99th percentile, rounded up to 0.05 ms.
    pub late_p99_ms: f64,
}

#[derive(Clone, Default)]
pub(super) struct PacingLog {
    pacing: Pacing,
    /// A histogram, so that hours of play take no more memory than a second.
    lateness: Vec<u64>,
    first: Option<Duration>,
    /// When the retrace after the last would be due, had nothing paused.
    next_due: Option<Duration>,
}

impl PacingLog {
    /// Notes a retrace that began at `now`.
    pub(super) fn note(&mut self, now: Duration, late: Duration, period: Duration) {
        let due = now - late;
        let paused = due.saturating_sub(self.next_due.unwrap_or(due));
        self.next_due = Some(due + period);
        self.lateness.resize(BUCKETS, 0);
        self.lateness[(late.div_duration_f64(BUCKET) as usize).min(BUCKETS - 1)] += 1;

        let pacing = &mut self.pacing;
        pacing.retraces += 1;
        pacing.seconds = (now - *self.first.get_or_insert(now)).as_secs_f64();
        pacing.paused_seconds += if paused > period { paused.as_secs_f64() } else { 0.0 };
        pacing.drift_retraces = late.div_duration_f64(period);
    }

    pub(super) fn summary(&self) -> Pacing {
        let mut within = 0;
        let bucket = self.lateness.iter().position(|count| {
            within += count;
            within * 100 >= self.pacing.retraces * 99
        });
        let late_p99_ms = milliseconds(BUCKET * bucket.map_or(0, |bucket| bucket as u32 + 1));
        Pacing { late_p99_ms, ..self.pacing }
    }
}

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_percentile_leaves_out_the_worst_and_a_pause_is_kept_apart() {
        let (mut log, period) = (PacingLog::default(), Duration::from_millis(10));
        for number in 0..200 {
            let late = Duration::from_micros(if number == 7 { 9000 } else { 120 });
            let pause = Duration::from_secs(u64::from(number >= 100));
            log.note(period * number + pause + late, late, period);
        }
        let stats = log.summary();
        assert_eq!((stats.late_p99_ms, stats.paused_seconds, stats.seconds), (0.15, 1.0, 2.99));
    }
}
