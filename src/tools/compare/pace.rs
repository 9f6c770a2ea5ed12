//! How fast an animation or a reveal runs, how well that is known, and which BIOS tick it points to.

use serde::Serialize;

use crate::engine::machine::Tick;

/// A larger step in an animation or a reveal is a key press, and says nothing of the pace.
pub(super) const LONGEST_STEP: u32 = 8;
/// The launcher's ticks are unevenly spaced by this many retraces.
const TICK_JITTER: f64 = 1.3;
/// Recorders' clocks, and rates such as 70 for 70.086, are off by up to this share.
const CLOCK_ERROR: f64 = 0.005;

/// A measured value, and the most by which it is likely to be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) uncertainty: f64,
}

impl Estimate {
    pub(super) fn allows(self, value: f64) -> bool {
        (self.value - value).abs() <= self.uncertainty
    }

    /// From retraces a step to steps a second, where a second has `hertz` retraces.
    pub(super) fn inverted(self, hertz: f64) -> Self {
        let value = hertz / self.value;
        Self { value, uncertainty: value * self.uncertainty / self.value }
    }
}

/// A count that rises with time: of an animation's frames, or of a caption's characters.
pub(super) struct Ascent(Vec<(f64, f64)>);

impl Ascent {
    /// From the count at some times. The wait for the first rise is left out.
    ///
    /// A loop of `period` steps looks the same in each pass, so whole passes are counted by the `usual` pace.
    pub(super) fn new(
        counts: impl Iterator<Item = (usize, u32)>,
        looping: Option<(u32, f64)>,
    ) -> Self {
        let mut counts = counts.map(|(time, count)| (time as f64, f64::from(count)));
        let Some((mut seen_at, mut reached)) = counts.next() else { return Self(Vec::new()) };
        let (mut points, mut changed_at) = (Vec::<(f64, f64)>::new(), 0.0);
        for (time, count) in counts {
            let mut step = count - reached;
            if let Some((period, usual)) = looping.filter(|_| step != 0.0 && step != 1.0) {
                let (period, due) = (f64::from(period), (time - seen_at) / usual);
                step -= period * ((step - due) / period).round();
            }
            seen_at = time;
            // A noisy picture may be taken for the one before.
            if step == 0.0 || step == -1.0 {
                continue;
            }
            match points.last() {
                None => points.push((0.0, 0.0)),
                Some(&(steps, retraces)) if (1.0..=f64::from(LONGEST_STEP)).contains(&step) => {
                    points.push((steps + step, retraces + time - changed_at));
                }
                Some(_) => {}
            }
            (reached, changed_at) = (count, time);
        }
        // After a fade in, an animation's first frame is overdue, and so off the beat.
        if looping.is_some() && points.len() > 3 {
            points.remove(0);
        }
        Self(points)
    }

    /// The retraces from its first rise to its last.
    pub(super) fn duration(&self) -> f64 {
        self.0.first().zip(self.0.last()).map_or(0.0, |(first, last)| last.1 - first.1)
    }

    /// The mean retraces in a step, where the picture is looked at every `interval` retraces.
    pub(super) fn pace(&self, interval: f64) -> Option<Estimate> {
        let (points, count) = (&self.0, self.0.len() as f64);
        let span = points.get(2..)?.last()?.0 - points[0].0;
        // Each time is rounded to a frame, so a line through them all says more than the first and the last.
        let steps = points.iter().map(|point| point.0).sum::<f64>() / count;
        let time = points.iter().map(|point| point.1).sum::<f64>() / count;
        let run: f64 = points.iter().map(|point| (point.0 - steps).powi(2)).sum();
        let value = points.iter().map(|point| (point.0 - steps) * point.1).sum::<f64>() / run;
        let misses = points.iter().map(|point| point.1 - time - value * (point.0 - steps));
        let scatter = misses.map(|miss| miss * miss).sum::<f64>() / (count - 2.0);
        let rounding = (interval.powi(2) + TICK_JITTER.powi(2)) / 12.0;
        // Rounding is not all chance: where the two rates beat, it leans one way for long.
        let uncertainty = 3.0 * (scatter.max(rounding) / run).sqrt() + interval / 2.0 / span;
        Some(Estimate { value, uncertainty: uncertainty + CLOCK_ERROR * value })
    }
}

/// The rate of the BIOS tick, from that which each animation gives.
pub(super) fn pooled(rates: &[Estimate]) -> Option<Estimate> {
    let weight = |rate: &Estimate| (rate.value / rate.uncertainty).powi(2);
    let total: f64 = rates.iter().map(weight).sum();
    let value = rates.iter().map(|rate| rate.value * weight(rate)).sum::<f64>() / total;
    (!rates.is_empty())
        .then(|| Estimate { value, uncertainty: value * total.sqrt().recip().max(CLOCK_ERROR) })
}

/// The ticks that a measured rate leaves possible.
pub(super) fn possible_ticks(rate: Estimate) -> Vec<Tick> {
    Tick::ALL.into_iter().filter(|tick| rate.allows(tick.hertz())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pace of a loop of five frames, seen in every `interval`th retrace.
    fn measured(pace: f64, retraces: usize, interval: usize) -> Estimate {
        let counts = (0..retraces).step_by(interval).map(|at| (at, (at as f64 / pace) as u32 % 5));
        Ascent::new(counts, Some((5, 3.5))).pace(interval as f64).unwrap()
    }

    #[test]
    fn a_long_animation_tells_the_ticks_apart_and_a_short_one_does_not() {
        let ticks = |retraces| possible_ticks(measured(3.85, retraces, 3).inverted(70.086));
        assert_eq!(ticks(200), [Tick::Nominal]);
        assert_eq!(ticks(24), Tick::ALL);
    }

    #[test]
    fn a_loop_at_half_speed_is_not_taken_for_one_that_skips_passes() {
        let pace = measured(7.0, 200, 1);
        assert!(pace.allows(7.0) && !pace.allows(6.7), "{pace:?}");
    }
}
