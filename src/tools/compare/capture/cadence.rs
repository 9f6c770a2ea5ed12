//! When the frames of a video come.

use super::same_rate;

/// A longer wait for a frame than this many retraces means that the picture held, not that one was missed.
const LONGEST_DROP: usize = 7;

/// FFmpeg is asked for pictures at an even rate. These are the ones that tell something new.
#[derive(Debug, PartialEq)]
pub(super) struct Cadence {
    pub(super) hertz: f64,
    /// The number of each frame among those pictures. Empty if every one is a frame.
    slots: Vec<usize>,
}

impl Cadence {
    /// From the seconds at which frames come, in any order, and the rate that the file declares.
    pub(super) fn new(mut times: Vec<f64>, declared: f64, retrace_hertz: f64) -> Self {
        times.sort_by(f64::total_cmp);
        let first = times.first().copied().unwrap_or(0.0);
        let is_due =
            |(frame, time): (usize, &f64)| ((time - first) * declared - frame as f64).abs() < 0.3;
        if times.iter().enumerate().all(is_due) {
            let is_too_fast = declared > retrace_hertz && !same_rate(declared, retrace_hertz);
            return Self {
                hertz: if is_too_fast { retrace_hertz } else { declared },
                slots: Vec::new(),
            };
        }
        let mut slots = vec![0];
        let most = crate::tools::compare::observed::MOST_RETRACES;
        for time in times {
            let slot = (((time - first) * retrace_hertz).round() as usize).min(most);
            let last = slots[slots.len() - 1];
            match slot - last {
                0 => {}
                1..=LONGEST_DROP => slots.push(slot),
                _ => slots.extend(last + 1..=slot),
            }
        }
        Self { hertz: retrace_hertz, slots }
    }

    pub(super) fn is_even(&self) -> bool {
        self.slots.is_empty()
    }

    pub(super) fn slot(&self, frame: usize) -> usize {
        let beyond = || self.slots.last().map_or(frame, |last| last + frame + 1 - self.slots.len());
        self.slots.get(frame).copied().unwrap_or_else(beyond)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uneven_frames_keep_their_times_and_a_long_wait_is_a_hold() {
        assert!(Cadence::new(vec![1.0, 1.067, 1.033], 30.0, 70.0).is_even());
        let cadence = Cadence::new(vec![0.0, 0.03, 0.1, 0.3], 10.0, 70.0);
        assert_eq!([0, 1, 2, 3, 16, 17].map(|frame| cadence.slot(frame)), [0, 2, 7, 8, 21, 22]);
    }
}
