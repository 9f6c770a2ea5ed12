//! A caption in lossy video, read at the sharpness that the video has.

use std::ops::Range;

use super::stage::SceneModel;
use super::{DifferenceKind, FrameFault};
use crate::formats::{PIXELS, WIDTH};
use crate::tools::compare::expected::Pose;
use crate::tools::compare::image::{PaddedRgb, luma};

/// A letter counts as shown if this share of its contrast is there.
const SHOWN: f32 = 0.4;
/// The side of the squares that are judged, which is about that of a letter.
const SQUARE: usize = 8;
/// What a square may be off by, and the share of the letters' contrast that is added to that.
const TOLERANCE: (f32, f32) = (4.0, 0.3);
/// The ways in which scaling and coding change a picture: see [`distortions`].
const WAYS: usize = 7;

impl SceneModel {
    /// How many characters their frame shows. Blur leaves a thin stroke far from its colour, so what counts
    /// is how much of each letter's pattern is there.
    pub(super) fn fit_blurred_reveal(&mut self, theirs: &[PaddedRgb], pose: Pose) -> u32 {
        let band = self.lettering.band.clone();
        let bare = self.brightness(Pose { visible: 0, ..pose }, &band);
        let above_bare =
            |plane: Vec<f32>| -> Vec<f32> { plane.iter().zip(&bare).map(|(a, b)| a - b).collect() };
        let ink = above_bare(self.brightness(Pose { visible: u32::MAX, ..pose }, &band));
        let (found, due) =
            (blurred(&above_bare(plane(&theirs[band.clone()]))), blurred(&blurred(&ink)));
        let (mut error, mut start) = (0.0f32, 0);
        let mut best = (0, pose.visible, 0);
        for (visible, &end) in (1u32..).zip(&self.lettering.ends) {
            for &(place, _) in &self.lettering.strokes[start..end] {
                let at = usize::from(place) - band.start;
                error -= ink[at] * (found[at] - SHOWN * due[at]);
            }
            best = best.min((error as i64, visible.abs_diff(pose.visible), visible));
            start = end;
        }
        best.2
    }

    /// Blurs our caption as theirs is blurred, and finds the letters that are still unlike.
    pub(super) fn judge_letters(&mut self, theirs: &[PaddedRgb], pose: Pose) -> Option<FrameFault> {
        let band = self.lettering.band.clone();
        if band.is_empty() || self.lettering.masked {
            return None;
        }
        let (ours, theirs) = (self.brightness(pose, &band), plane(&theirs[band.clone()]));
        let bare = self.brightness(Pose { visible: 0, ..pose }, &band);
        let square = |at: usize| at / WIDTH / SQUARE * (WIDTH / SQUARE) + at % WIDTH / SQUARE;
        let mut is_inked = vec![false; PIXELS / (SQUARE * SQUARE)];
        (0..ours.len())
            .filter(|&at| ours[at] != bare[at])
            .for_each(|at| is_inked[square(at)] = true);
        let inner = WIDTH + 1..ours.len().saturating_sub(WIDTH + 1);
        let places: Vec<_> = inner.filter(|&at| is_inked[square(at)]).collect();
        let wide = blurred(&blurred(&ours));
        let ways = |at: usize| distortions(&ours, &wide, at);
        let weights = least_squares(places.iter().map(|&at| (ways(at), theirs[at] - ours[at])));

        let mut squares = vec![(0.0f32, 0.0f32); is_inked.len()];
        let (mut contrast, smooth) = (0.0f32, blurred(&wide));
        for &at in &places {
            let due = ours[at] + ways(at).iter().zip(weights).map(|(a, b)| a * b).sum::<f32>();
            squares[square(at)].0 += (theirs[at] - due).powi(2);
            squares[square(at)].1 += 1.0;
            contrast += (due - smooth[at]).powi(2) / places.len() as f32;
        }
        // The letter that is just appearing may have been read either way.
        let ends = &self.lettering.ends;
        if (pose.visible as usize) < ends.len() && self.lettering.reveals {
            let end = |count: u32| {
                count.checked_sub(1).map_or(0, |it| ends[(it as usize).min(ends.len() - 1)])
            };
            for &(place, _) in
                &self.lettering.strokes[end(pose.visible.saturating_sub(2))..end(pose.visible + 2)]
            {
                squares[square(usize::from(place) - band.start)].0 = 0.0;
            }
        }
        let error = |at: usize| (squares[square(at)].0 / squares[square(at)].1.max(48.0)).sqrt();
        let mut errors: Vec<_> = places.iter().step_by(SQUARE).map(|&at| error(at)).collect();
        errors.sort_by(f32::total_cmp);
        // A codec's noise is in all the letters, and a wrong word in a few. Past this, all are wrong.
        let noise = errors.get(errors.len() / 2)?.min(TOLERANCE.1 * contrast.sqrt());
        let limit = TOLERANCE.0 + (TOLERANCE.1 * contrast.sqrt()).max(2.2 * noise);
        let wrong: Vec<_> = places.into_iter().filter(|&at| error(at) > limit).collect();
        let weight = wrong.iter().map(|&at| error(at) as u64).sum::<u64>() / 16;
        let places = wrong.iter().map(|at| band.start + at);
        (!wrong.is_empty()).then(|| FrameFault::new(DifferenceKind::Caption, places, weight))
    }

    fn brightness(&mut self, pose: Pose, places: &Range<usize>) -> Vec<f32> {
        let levels = plane(&self.colours(pose.dimmed));
        self.compose(pose)[places.clone()].iter().map(|&index| levels[usize::from(index)]).collect()
    }
}

fn plane(colours: &[PaddedRgb]) -> Vec<f32> {
    colours.iter().map(|&[r, g, b, _]| luma([r.into(), g.into(), b.into(), 0]) as f32).collect()
}

/// Rows of the screen, blurred by about a pixel.
fn blurred(plane: &[f32]) -> Vec<f32> {
    let along = |plane: &[f32], step: usize| {
        let mut blurred = plane.to_vec();
        let taps = plane.iter().zip(plane.get(2 * step..).unwrap_or_default());
        for (middle, (before, after)) in blurred.iter_mut().skip(step).zip(taps) {
            *middle = (before + after) * 0.25 + *middle * 0.5;
        }
        blurred
    };
    along(&along(plane, 1), WIDTH)
}

/// What is added to a pixel by an offset, a gain, a blur across, down or wide, and a shift across or down.
fn distortions(ours: &[f32], wide: &[f32], at: usize) -> [f32; WAYS] {
    let (own, left, right) = (ours[at], ours[at - 1], ours[at + 1]);
    let (above, below) = (ours[at - WIDTH], ours[at + WIDTH]);
    let shifts = [
        wide[at + 1] - wide[at - 1] + right - left,
        wide[at + WIDTH] - wide[at - WIDTH] + below - above,
    ];
    [
        16.0,
        own - 128.0,
        left + right - 2.0 * own,
        above + below - 2.0 * own,
        wide[at] - own,
        shifts[0],
        shifts[1],
    ]
}

/// The weights that bring each sum of terms nearest to its target.
fn least_squares(samples: impl Iterator<Item = ([f32; WAYS], f32)>) -> [f32; WAYS] {
    let (mut products, mut targets) = ([[0.0f32; WAYS]; WAYS], [0.0f32; WAYS]);
    for (terms, target) in samples {
        for row in 0..WAYS {
            targets[row] += terms[row] * target;
            for column in 0..WAYS {
                products[row][column] += terms[row] * terms[column];
            }
        }
    }
    // Each weight in turn is made the best for the others, which settles on the solution.
    let mut weights = [0.0f32; WAYS];
    for row in (0..WAYS).cycle().take(200 * WAYS) {
        let sum: f32 = products[row].iter().zip(weights).map(|(a, b)| a * b).sum();
        weights[row] += (targets[row] - sum) / (products[row][row] + 1.0);
    }
    weights
}
