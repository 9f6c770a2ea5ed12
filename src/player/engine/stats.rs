//! How well playback keeps time.

use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use crate::machine::Tick;

/// What `--stats` writes and the I key shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Stats {
    pub(crate) retraces: u64,
    /// Wall time from the first retrace to the last.
    pub(crate) seconds: f64,
    /// The part of that time spent paused or stalled.
    pub(crate) paused_seconds: f64,
    /// How far the last retrace was behind its time.
    pub(crate) drift_retraces: f64,
    /// Retraces whose picture reached the screen, counting those that needed no redraw.
    pub(crate) presented: u64,
    pub(crate) late_p99_ms: f64,
    pub(crate) slowest_step_ms: f64,
    /// From the start of the process to the first picture, and the graphics driver's part of that.
    pub(crate) first_frame_ms: f64,
    pub(crate) graphics_start_ms: f64,
    pub(crate) audio_lead_ms: f64,
    pub(crate) audio_underruns: u64,
    /// The clock that animations are played by.
    #[serde(serialize_with = "by_name")]
    pub(crate) tick: Tick,
}

impl Stats {
    pub(super) fn to_json(self) -> String {
        serde_json::to_string_pretty(&self).expect("numbers and a name are valid JSON") + "\n"
    }
}

fn by_name<S: Serializer>(tick: &Tick, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(tick)
}

const BUCKET: Duration = Duration::from_micros(50);
/// The last one holds all lateness from 100 ms up.
const BUCKETS: usize = 2001;

pub(super) struct Recorder {
    stats: Stats,
    /// A histogram, so that hours of play take no more memory than a second.
    lateness: Box<[u64; BUCKETS]>,
    first: Option<Instant>,
    /// When the retrace after the last would be due, had nothing paused.
    next_due: Option<Instant>,
}

impl Recorder {
    pub(super) fn new() -> Self {
        Self {
            stats: Stats::default(),
            lateness: Box::new([0; BUCKETS]),
            first: None,
            next_due: None,
        }
    }

    /// Notes a retrace that began at `now` and took `work`.
    pub(super) fn retrace(
        &mut self,
        now: Instant,
        late: Duration,
        period: Duration,
        work: Duration,
    ) {
        let due = now - late;
        let paused = due.saturating_duration_since(self.next_due.unwrap_or(due));
        self.next_due = Some(due + period);
        self.lateness[(late.div_duration_f64(BUCKET) as usize).min(BUCKETS - 1)] += 1;

        let stats = &mut self.stats;
        stats.retraces += 1;
        stats.seconds = (now - *self.first.get_or_insert(now)).as_secs_f64();
        stats.paused_seconds += if paused > period { paused.as_secs_f64() } else { 0.0 };
        stats.drift_retraces = late.div_duration_f64(period);
        stats.slowest_step_ms = stats.slowest_step_ms.max(milliseconds(work));
    }

    pub(super) fn stats(&self) -> Stats {
        let mut within = 0;
        let bucket = self.lateness.iter().position(|count| {
            within += count;
            within * 100 >= self.stats.retraces * 99
        });
        let late_p99_ms = milliseconds(BUCKET * (bucket.unwrap_or(BUCKETS) as u32 + 1));
        Stats { late_p99_ms, ..self.stats }
    }
}

pub(in crate::player) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_percentile_leaves_out_the_worst_and_a_pause_is_kept_apart() {
        let (mut recorder, start, period) =
            (Recorder::new(), Instant::now(), Duration::from_millis(10));
        for number in 0..200 {
            let late = Duration::from_micros(if number == 7 { 9000 } else { 120 });
            let pause = Duration::from_secs(u64::from(number >= 100));
            recorder.retrace(start + period * number + pause + late, late, period, Duration::ZERO);
        }
        let stats = recorder.stats();
        assert_eq!((stats.late_p99_ms, stats.paused_seconds, stats.seconds), (0.15, 1.0, 2.99));
    }
}
